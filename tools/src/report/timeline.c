// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "report/timeline.h"

/* A power of two, so that bins divide whole seconds. */
#define FIRST_BIN_SECONDS (1.0 / (1 << 20))

double timeline_bin_seconds(const struct timeline *timeline)
{
	return ldexp(FIRST_BIN_SECONDS, timeline->doublings);
}

/* Makes the bins reach @end. */
void timeline_widen(struct timeline *timeline, double end)
{
	struct bin *bins = timeline->bins;

	for (; end > timeline_bin_seconds(timeline) * TIMELINE_BINS; timeline->doublings++) {
		for (unsigned int i = 0; i < TIMELINE_BINS; i += 2) {
			bins[i / 2].weighted_sum = bins[i].weighted_sum + bins[i + 1].weighted_sum;
			bins[i / 2].seconds = bins[i].seconds + bins[i + 1].seconds;
		}
		memset(bins + TIMELINE_BINS / 2, 0, sizeof(timeline->bins) / 2);
	}
}

void timeline_add(struct timeline *timeline, double start, double end, double value)
{
	double width;

	timeline_widen(timeline, end);
	width = timeline_bin_seconds(timeline);
	for (unsigned int bin = start / width; bin * width < end; bin++) {
		double overlap = fmin(end, (bin + 1) * width) - fmax(start, bin * width);

		timeline->bins[bin].weighted_sum += value * overlap;
		timeline->bins[bin].seconds += overlap;
	}
}

/* The share of the bin that has a value, in a run that stops at @end. */
double timeline_coverage(const struct timeline *timeline, unsigned int bin, double end)
{
	double width = timeline_bin_seconds(timeline);

	return timeline->bins[bin].seconds / fmin(width, end - bin * width);
}

/* The mean of what was measured, or NAN if most of the bin was not. */
double timeline_value(const struct timeline *timeline, unsigned int bin, double end)
{
	if (timeline_coverage(timeline, bin, end) < 0.5)
		return NAN;
	return timeline->bins[bin].weighted_sum / timeline->bins[bin].seconds;
}
