/* SPDX-License-Identifier: GPL-2.0-only */
/* The extremes and the 95th percentile of any number of values, in bounded memory. */
#ifndef RECORDING_DISTRIBUTION_H
#define RECORDING_DISTRIBUTION_H

#include <stddef.h>
#include <stdint.h>

/* All zeroes is the empty one. */
struct distribution {
	uint64_t count;
	double min, max;
	struct bucket *buckets;
	size_t len, size;
	unsigned int dropped_bits;	/* values that differ only in these share a bucket */
};

/* Each is NAN if there are no values. */
struct spread {
	double min, p95, max;
};

void distribution_add(struct distribution *distribution, double value);
struct spread distribution_spread(struct distribution *distribution);

#endif
