/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What "stat" measures. A series is one metric or event with one set of
 * filters. It has a row for each PMU, and a row has a counter for each event.
 */
#ifndef MEASURE_H
#define MEASURE_H

#include "metric/metric.h"

/* As the kernel reports a counter; times are in nanoseconds. */
struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

struct counter {
	const char *terms;
	struct encoding encoding;
	bool is_clock;		/* which filters do not concern */
	int fd;
	struct reading last;
	/* Of the latest interval: */
	double count;		/* scaled up to the whole of it; NAN if it never ran */
	double seconds;
	double share;		/* of the time that it ran */
};

struct result {
	double value;		/* NAN if missing */
	double seconds;
	double share;
};

struct row {
	const struct pmu *pmu;
	struct vec counters;
	bool grouped;
	struct vec caps;	/* struct cap, for each that the formula names */
	struct result result;
};

struct cap {
	const char *name;
	double value;
};

struct series {
	const struct metric *metric;
	const char *filter;
	const char *label;	/* name/filter/ */
	const char *assumption;
	const char *inner_formulas;
	bool timed;		/* the formula has duration_time */
	struct vec rows;
	struct result total;
};

struct vec plan_series(const struct vec *pmus, const struct vec *requests);
void plan_add_names(const struct pmu *pmu, struct vec *names);

void counters_open(const struct vec *plan);
void counters_read(struct row *row);

void series_update(struct series *series);

#endif
