/* SPDX-License-Identifier: GPL-2.0-only */
/* A plan is a list of series. */
#ifndef PLAN_H
#define PLAN_H

#include "lib/text.h"
#include "measure/measure.h"
#include "metric/formula.h"

enum strictness {
	PLAN_STRICT,		/* whatever cannot be done ends the command */
	PLAN_IF_PRESENT,	/* what this machine lacks is left out */
	PLAN_RUNNING,		/* nothing ends the command */
};

struct planner {
	const struct vec *pmus;
	enum strictness strictness;
	bool per_slice;
	bool swept;		/* the request at hand is one step of a range */
	struct vec plan;
	struct map last_of_label;
};

/* For what is wrong with a request. */
static inline reporter_fn *refusal(const struct planner *planner)
{
	return planner->strictness == PLAN_RUNNING ? complain_once : fail;
}

/* request.c */
void plan_requests(struct planner *planner, const struct vec *requests);
void plan_add_names(const struct pmu *pmu, struct vec *names);

/* sweep.c */
struct vec sweep_expand(const char *request);
void split_requests(const char *list, struct vec *requests);

/* plan.c */
void plan_add(struct planner *planner, const struct formula *formula, const char *filter);
void plan_finish(struct planner *planner);
void plan_free(struct vec *plan);

#endif
