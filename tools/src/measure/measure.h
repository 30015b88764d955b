/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is measured. A series is one metric or event with one set of filters.
 * It has a row for each PMU, and a row has a counter for each event.
 */
#ifndef MEASURE_H
#define MEASURE_H

#include "metric/metric.h"
#include "metric/tally.h"

struct counter {
	const char *name;	/* as the formula spells it: the name of its expr_node */
	const char *terms;
	struct encoding encoding;
	bool is_clock;		/* which filters do not concern */
	const struct open_event *event;	/* NULL while it is not counted */
	/* Of the latest interval: */
	struct reading raw;
	double count;		/* scaled up to the whole of it; NAN if it never ran */
	double seconds;
	double share;		/* of the time that it ran */
};

/* A PMU that spans sockets, as those of x86 do, has a row for each. */
struct row {
	const struct pmu *pmu;
	int node, socket;	/* -1 if unknown */
	int slice;		/* -1 for the whole PMU */
	struct vec slices;	/* with per_slice, a row for each slice of this one */
	const struct metric *metric;	/* a common name has a formula for each kind of PMU */
	struct vec inner;	/* the metrics that it names, directly or not */
	struct vec counters;
	struct vec caps;	/* struct cap, for each that the formula names */
	struct result result;

	const struct series *series;
	const struct formula *formula;
	const struct formula *kind;	/* the first of the series' formulas that is equal */
	struct source *source;
};

struct cap {
	const char *name;
	double value;
};

/* The rows of a series that are in one socket or node. */
struct subtotal {
	int id;			/* -1 for those whose place is unknown */
	struct vec rows;
	struct result result;
};

struct series {
	const struct metric *metric;	/* that of the first row */
	const char *filter;
	const char *label;	/* name/filter/ */
	struct vec assumptions;	/* one for each of its kinds, or "" */
	const char *assumption;	/* all of them */
	bool assumptions_differ;	/* among its rows, or from a namesake's */
	bool timed;		/* the formula has duration_time */
	bool swept;		/* its filter is one step of a range, as in rank=0-3 */
	struct vec rows;
	struct vec kinds;	/* the rows' different formulas */
	struct vec sockets, nodes;	/* struct subtotal, by rising id */
	struct result total;
	struct series *namesake;	/* an earlier one with the same label, or NULL */
};

/* That of @row, or without one that of a sum of rows. */
const char *assumption_of(const struct series *series, const struct row *row);
void series_update(struct series *series);
struct result series_result(const struct series *series, const struct vec *rows);

#endif
