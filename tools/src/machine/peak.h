/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PEAK_H
#define PEAK_H

#include <stdbool.h>

struct peak {
	double bytes_per_second;	/* 0 for none */
	const char *source;
	bool upper_bound;
};

#endif
