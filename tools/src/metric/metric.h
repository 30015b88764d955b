/* SPDX-License-Identifier: GPL-2.0-only */
/* Metrics, read from files in perf's JSON format. */
#ifndef METRIC_H
#define METRIC_H

#include <regex.h>

#include "metric/expr.h"
#include "pmu/pmu.h"

struct metric {
	const char *name;
	const char *file;	/* NULL for a plain event */
	const char *description;
	const char *assumption;	/* the description from "Assumes" on, or "" */
	const char *formula;
	struct expr *expr;
	double scale;
	const char *unit;
	struct vec groups;
	const char *pmu_name;	/* "Unit", or NULL */
	regex_t *compat;	/* or NULL */
	unsigned int rank;	/* a higher one replaces a metric of the same name */
};

/* What a formula needs of one PMU, with the metrics that it names followed. */
struct needs {
	struct vec events;	/* terms, such as "act_sent,rank=1" */
	struct vec caps;
	struct vec assumptions;
	struct vec formulas;	/* of the metrics that it names */
	bool duration;
};

struct vec metric_read_file(const char *path);

void metrics_attach(const struct vec *pmus, const struct vec *extra_paths);
const struct metric *pmu_metric(const struct pmu *pmu, const char *name);
const char *metric_file_of(const char *name);
bool metric_group_exists(const char *name);
char *metric_needs(const struct metric *metric, const struct pmu *pmu, struct needs *needs);

#endif
