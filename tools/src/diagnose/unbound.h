/* SPDX-License-Identifier: GPL-2.0-only */
/* Devices that the driver could serve but does not. */
#ifndef UNBOUND_H
#define UNBOUND_H

#include "lib/util.h"

struct unbound {
	const char *device;
	const char *description;
	const char *driver;	/* the one that has it, or NULL */
	const char *advice;
};

struct vec unbound_scan(const struct vec *pmus);
const char *why_no_pmus(void);

#endif
