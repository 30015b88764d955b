// SPDX-License-Identifier: GPL-2.0-only
/*
 * The percentile comes from a histogram that begins with a bucket for each
 * value, and so is exact. Whenever it fills up, it ignores one more bit of the
 * mantissa, which keeps the error relative.
 */
#include <math.h>
#include <string.h>

#include "lib/util.h"
#include "report/distribution.h"

#define MAX_BUCKETS	4096
#define SIGN		(1ULL << 63)

struct bucket {
	double largest;
	uint64_t count;
};

/* Keys sort as their values do. */
static uint64_t key_of(const struct distribution *distribution, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return (bits & SIGN ? ~bits : bits | SIGN) >> distribution->dropped_bits;
}

static void coarsen(struct distribution *distribution)
{
	struct bucket *buckets = distribution->buckets;
	size_t last = 0;

	distribution->dropped_bits++;
	for (size_t i = 1; i < distribution->len; i++) {
		struct bucket next = buckets[i];

		if (key_of(distribution, next.largest) ==
		    key_of(distribution, buckets[last].largest))
			next.count += buckets[last].count;
		else
			last++;
		buckets[last] = next;
	}
	distribution->len = last + 1;
}

static void count_in_bucket(struct distribution *distribution, double value)
{
	uint64_t key = key_of(distribution, value);
	size_t low = 0, high = distribution->len;
	struct bucket *bucket;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (key_of(distribution, distribution->buckets[middle].largest) < key)
			low = middle + 1;
		else
			high = middle;
	}
	bucket = &distribution->buckets[low];
	if (low == distribution->len || key_of(distribution, bucket->largest) != key) {
		memmove(bucket + 1, bucket, (distribution->len++ - low) * sizeof(*bucket));
		*bucket = (struct bucket){ value, 0 };
	}
	bucket->largest = fmax(bucket->largest, value);
	bucket->count++;
}

void distribution_add(struct distribution *distribution, double value, double seconds)
{
	if (!distribution->count++) {
		distribution->buckets = zalloc((MAX_BUCKETS + 1) * sizeof(struct bucket));
		distribution->min = value;
		distribution->max = value;
	}
	distribution->min = fmin(distribution->min, value);
	distribution->max = fmax(distribution->max, value);
	distribution->weighted_sum += value * seconds;
	distribution->seconds += seconds;
	count_in_bucket(distribution, value);
	while (distribution->len > MAX_BUCKETS)
		coarsen(distribution);
}

/* The mean is over time, and the percentile is by nearest rank. */
struct summary distribution_summary(const struct distribution *distribution)
{
	const struct bucket *bucket = distribution->buckets;
	uint64_t rank = (distribution->count * 95 + 99) / 100;

	if (!distribution->count)
		return (struct summary){ NAN, NAN, NAN, NAN };
	while (rank > bucket->count)
		rank -= bucket++->count;
	return (struct summary){
		.min = distribution->min,
		.mean = distribution->weighted_sum / distribution->seconds,
		.p95 = bucket->largest,
		.max = distribution->max,
	};
}
