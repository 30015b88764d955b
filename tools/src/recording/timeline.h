/* SPDX-License-Identifier: GPL-2.0-only */
/* A value over time: a step for each interval, until there are so many that neighbours merge. */
#ifndef RECORDING_TIMELINE_H
#define RECORDING_TIMELINE_H

#include <stddef.h>

struct step {
	double start, end;
	double seconds;		/* for which there was a value: less than its length at a gap */
	double mean;
};

/* All zeroes is the empty one. The steps are in no order. */
struct timeline {
	struct step *steps;
	size_t len, size;
};

void timeline_add(struct timeline *timeline, double start, double end, double value);

#endif
