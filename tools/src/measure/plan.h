/* SPDX-License-Identifier: GPL-2.0-only */
/* A plan is a list of series. */
#ifndef PLAN_H
#define PLAN_H

#include "lib/text.h"
#include "measure/session.h"
#include "metric/formula.h"

enum strictness {
	PLAN_STRICT,		/* whatever cannot be done ends the command */
	PLAN_IF_PRESENT,	/* what this machine lacks is left out */
	PLAN_RUNNING,		/* nothing ends the command */
};

/* What a row can be for: a whole PMU, or one device on it. */
struct subject {
	const struct pmu *pmu;
	const struct device *device;
	const struct device_view *view;
};

/* A request, on one subject. */
struct wish {
	const struct subject *subject;
	const char *filter;
	const char *name;		/* from name=, or NULL */
	const struct vec *swept;	/* the names of the terms that are a step of a range */
	unsigned int braces;
	bool names_pmu;			/* as in tad/memory_bandwidth/ */
	bool names_one_pmu;		/* and not by a name that its peers have too */
	bool as_utilization;
};

struct planner {
	const struct session_options *options;
	enum strictness strictness;
	struct vec subjects;
	struct vec plan;
	struct map last_of_label;
};

/* For what is wrong with a request. */
static inline reporter_fn *refusal(const struct planner *planner)
{
	return planner->strictness == PLAN_RUNNING ? complain_once : fail;
}

/* request.c */
struct vec plan_make(const struct session_options *options, enum strictness strictness);
void plan_add_names(const struct pmu *pmu, struct vec *names);

/* subjects.c */
void find_subjects(struct planner *planner);

/* unknown.c */
void fail_for_name(const struct planner *planner, const char *name) __attribute__((noreturn));
void fail_for_empty_plan(const struct planner *planner) __attribute__((noreturn));

/* syntax.c; a brace is a request of its own. */
void split_requests(const char *list, struct vec *requests);
char *take_name_term(char *request);
struct vec sweep_expand(const char *request, struct vec *swept);
char *sweep_masks(const struct pmu *pmu, const char *filter, const struct vec *swept, char **fault);

/* row.c */
struct row *row_new(const struct formula *formula, const struct wish *wish, int socket,
		    char **fault);
char *row_add_slices(struct row *row, const struct formula *formula, const struct wish *wish);
void row_free(struct row *row);

/* plan.c */
void plan_add(struct planner *planner, const struct formula *formula, const struct wish *wish);
void plan_finish(struct planner *planner);
void plan_free(struct vec *plan);

/* The name of a share of the peak by that of its bandwidth, and the reverse. NULL for others. */
const char *utilization_name(const char *bandwidth);
const char *bandwidth_name(const char *utilization);

/* totals.c */
void series_add_totals(struct series *series);
void series_free_totals(struct series *series);

#endif
