// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>

#include "lib/util.h"
#include "recording/timeline.h"

#define MERGED_STEPS	1024
#define MAX_STEPS	(2 * MERGED_STEPS - 1)

static int compare_steps(const void *a, const void *b)
{
	const struct step *first = a, *second = b;

	return (first->start > second->start) - (first->start < second->start);
}

static void absorb(struct step *step, const struct step *next)
{
	step->end = fmax(step->end, next->end);
	step->seconds += next->seconds;
	step->mean += (next->mean - step->mean) * (next->seconds / step->seconds);
}

/* A bin's width is a power of two, so that a later merge joins whole bins of an earlier one. */
static void merge_steps(struct timeline *timeline)
{
	struct step *steps = timeline->steps;
	size_t last = 0;
	double width;
	int exponent;

	qsort(steps, timeline->len, sizeof(*steps), compare_steps);
	frexp((steps[timeline->len - 1].start - steps[0].start) / MERGED_STEPS, &exponent);
	width = ldexp(1, exponent);
	for (size_t i = 1; i < timeline->len; i++) {
		if (steps[i].start - fmod(steps[i].start, width) <= steps[last].start)
			absorb(&steps[last], &steps[i]);
		else
			steps[++last] = steps[i];
	}
	timeline->len = last + 1;
}

void timeline_add(struct timeline *timeline, double start, double end, double value)
{
	if (end <= start)
		return;
	if (timeline->len == MAX_STEPS)
		merge_steps(timeline);
	if (timeline->len == timeline->size) {
		timeline->size = 2 * timeline->size + 1;
		timeline->steps = must(reallocarray(timeline->steps, timeline->size,
						    sizeof(struct step)));
	}
	timeline->steps[timeline->len++] = (struct step){ start, end, end - start, value };
}
