/* SPDX-License-Identifier: GPL-2.0-only */
/* A metric on one PMU, with its names resolved. Each is worked out once, however often named. */
#ifndef FORMULA_H
#define FORMULA_H

#include "metric/metric.h"

/* What a name in a formula stands for on one PMU. */
struct operand {
	const char *name;
	const char *terms;		/* of an event, such as "act_sent,rank=1" */
	struct formula *formula;	/* or else of a metric */
	bool is_cap;			/* or else a number in caps/ */
	double cap;
	double value;			/* while a formula is evaluated */
	const struct formula *added_to;
};

struct formula {
	const struct metric *metric;
	const struct pmu *pmu;
	const char *fault;	/* why the PMU cannot measure it, or NULL */
	/* With those of the metrics that it names, directly or not: */
	struct vec events, caps;	/* struct operand */
	struct vec inner;		/* struct operand, each after those that it names */
	bool timed;			/* it has duration_time */
	unsigned int depth;
	bool has_names, busy;
};

/* What a formula is evaluated over. */
struct extent {
	double seconds;
	unsigned int pmus, counts;
};

const struct formula *formula_of(const struct pmu *pmu, const struct metric *metric);
const struct formula *formula_of_event(const struct pmu *pmu, const char *terms);
char *formula_fault(const struct formula *formula);
char *formula_assumption(const struct formula *formula);
bool formulas_equal(const struct formula *a, const struct formula *b);

/* Once the value of each of its events and caps has been set. */
double formula_eval(const struct formula *formula, const struct extent *scope);

#endif
