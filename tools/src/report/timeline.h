/* SPDX-License-Identifier: GPL-2.0-only */
/* A value over time, in a fixed number of bins that widen as the run goes on. */
#ifndef TIMELINE_H
#define TIMELINE_H

#include <stdbool.h>

#define TIMELINE_BINS 1024

/* All zeroes is the empty one. Times are seconds since the run began. */
struct timeline {
	unsigned int doublings;
	struct bin {
		double weighted_sum;
		double seconds;		/* for which there was a value */
	} bins[TIMELINE_BINS];
};

void timeline_add(struct timeline *timeline, double start, double end, double value);
void timeline_widen(struct timeline *timeline, double end);
double timeline_bin_seconds(const struct timeline *timeline);
double timeline_coverage(const struct timeline *timeline, unsigned int bin, double end);
double timeline_value(const struct timeline *timeline, unsigned int bin, double end);

#endif
