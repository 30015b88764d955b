// SPDX-License-Identifier: GPL-2.0-only
/*
 * The percentile comes from a histogram that begins with a bucket for each value, and so is exact.
 * Whenever it fills up, it ignores one more bit of the mantissa, which keeps the error relative.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "recording/distribution.h"

#define MAX_BUCKETS	4096
#define MAX_UNSORTED	1024	/* new values, which wait behind the buckets */
#define SIGN		(1ULL << 63)

struct bucket {
	double largest;
	uint64_t count;
};

/* Keys sort as their values do. */
static uint64_t key_of(const struct distribution *distribution, const struct bucket *bucket)
{
	uint64_t bits;

	memcpy(&bits, &bucket->largest, sizeof(bits));
	if (bits & SIGN)
		return ~bits >> distribution->dropped_bits;
	return (bits | SIGN) >> distribution->dropped_bits;
}

static int compare_buckets(const void *a, const void *b)
{
	const struct bucket *first = a, *second = b;

	return (first->largest > second->largest) - (first->largest < second->largest);
}

static void sort_buckets(struct distribution *distribution)
{
	qsort(distribution->buckets, distribution->len, sizeof(struct bucket), compare_buckets);
}

static void merge_equal_keys(struct distribution *distribution)
{
	struct bucket *buckets = distribution->buckets;
	size_t last = 0;

	for (size_t i = 1; i < distribution->len; i++) {
		struct bucket next = buckets[i];

		if (key_of(distribution, &next) == key_of(distribution, &buckets[last]))
			next.count += buckets[last].count;
		else
			last++;
		buckets[last] = next;
	}
	distribution->len = last + 1;
}

static void make_room(struct distribution *distribution)
{
	if (distribution->size < MAX_BUCKETS + MAX_UNSORTED) {
		distribution->size = fmin(2 * distribution->size + 1, MAX_BUCKETS + MAX_UNSORTED);
		distribution->buckets = must(reallocarray(distribution->buckets, distribution->size,
							  sizeof(struct bucket)));
		return;
	}
	sort_buckets(distribution);
	merge_equal_keys(distribution);
	while (distribution->len > MAX_BUCKETS) {
		distribution->dropped_bits++;
		merge_equal_keys(distribution);
	}
}

void distribution_add(struct distribution *distribution, double value)
{
	if (!distribution->count || value < distribution->min)
		distribution->min = value;
	if (!distribution->count || value > distribution->max)
		distribution->max = value;
	distribution->count++;
	if (distribution->len == distribution->size)
		make_room(distribution);
	distribution->buckets[distribution->len++] = (struct bucket){ value, 1 };
}

/* The percentile is by nearest rank. */
struct spread distribution_spread(struct distribution *distribution)
{
	const struct bucket *bucket = distribution->buckets;
	uint64_t rank = (distribution->count * 95 + 99) / 100;

	if (!distribution->count)
		return (struct spread){ NAN, NAN, NAN };
	sort_buckets(distribution);
	while (rank > bucket->count) {
		rank -= bucket->count;
		bucket++;
	}
	return (struct spread){ distribution->min, bucket->largest, distribution->max };
}
