/* SPDX-License-Identifier: GPL-2.0-only */
/* Summarises any number of values in bounded memory. */
#ifndef DISTRIBUTION_H
#define DISTRIBUTION_H

#include <stddef.h>
#include <stdint.h>

/* All zeroes is the empty one. */
struct distribution {
	uint64_t count;
	double min, max;
	double weighted_sum, seconds;
	struct bucket *buckets;		/* in ascending order */
	size_t len;
	unsigned int dropped_bits;	/* values that differ only in these share a bucket */
};

/* Each is NAN if there are no values. */
struct summary {
	double min, mean, p95, max;
};

void distribution_add(struct distribution *distribution, double value, double seconds);
struct summary distribution_summary(const struct distribution *distribution);

#endif
