/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of a PMU that can be counted apart, and the terms that choose them. */
#ifndef SLICES_H
#define SLICES_H

#include "metric/formula.h"

#define WHOLE_PMU (-1)

/* Their numbers rise, but can have gaps: on a mesh they are node IDs. */
struct slices {
	int *at;
	size_t len;
};

/* None if the formula cannot be counted by slice, or if @filter picks one. Free .at. */
struct slices slices_of(const struct formula *formula, const char *filter);

/*
 * The perf events whose counts add up to the event @terms in @slice, each as terms to add to those.
 * Most events are one; an event of a kind of port is one for each port. vec_free_items() it.
 */
struct vec slice_parts(const struct pmu *pmu, const char *terms, int slice);

/* For a memory bandwidth: the same on the PMU, but with the channels as its slices. Else NULL. */
const struct formula *formula_by_channel(const struct formula *formula);

void slices_add(struct slices *slices, int number);

#endif
