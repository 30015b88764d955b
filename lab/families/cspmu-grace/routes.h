/* SPDX-License-Identifier: GPL-2.0-only */
/* The routes of NVIDIA's traffic, which the filters of Grace and Tegra410 pick from. */
#ifndef LAB_ROUTES_H
#define LAB_ROUTES_H

#include "families.h"

/* How many values of each attribute there are, and the terms that pick one. */
struct routes {
	const char *variant;
	unsigned int ports, sources, destinations;
	uint32_t cycle_filter;
	const char *port_mask, *source_terms[4], *destination_terms[6];
};

/* Both end with an empty entry. */
extern const struct routes grace_routes[], tegra410_routes[];

/* The event @code with further @terms, which may be empty. */
struct event nvidia_event(const struct device *dev, unsigned int code, const char *terms);

#endif
