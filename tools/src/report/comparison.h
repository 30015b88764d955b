/* SPDX-License-Identifier: GPL-2.0-only */
/* The metrics and rows of one run, or of two side by side. */
#ifndef REPORT_COMPARISON_H
#define REPORT_COMPARISON_H

#include "recording/recording.h"

#define MAX_RUNS 2

/* A run that lacks it has NULL. */
struct paired_row {
	const char *name;
	const struct track *in[MAX_RUNS];
};

struct paired_metric {
	const char *name, *label, *unit;
	const struct recorded_metric *in[MAX_RUNS];
	struct vec rows[SCOPES];	/* struct paired_row */
	struct paired_row overall;	/* the total, or the only PMU */
};

struct comparison {
	size_t runs;
	const struct recording *run[MAX_RUNS];
	struct vec metrics;		/* struct paired_metric */
};

/* Fills in the metrics from the runs. */
void comparison_pair(struct comparison *comparison);

/* The rows of a table: all but the sums that would only repeat another row. */
struct vec shown_rows(const struct paired_metric *metric);

/* select.c: the metrics that these names stand for, as in stat. Exits if one is unknown. */
struct vec select_metrics(const struct comparison *comparison, const struct vec *names);

#endif
