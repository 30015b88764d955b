/* SPDX-License-Identifier: GPL-2.0-only */
/* A metric on one PMU, with its names resolved. Each is worked out once, however often named. */
#ifndef FORMULA_H
#define FORMULA_H

#include "metric/equation.h"
#include "metric/metric.h"

/* What a name in a formula stands for on one PMU. */
struct operand {
	const char *name;
	const char *terms;		/* of an event, such as "act_sent,rank=1" */
	struct formula *formula;	/* or else of a metric */
	bool is_cap;			/* or else a number in caps/ */
	double cap;
	const struct formula *added_to;
};

struct formula {
	const struct metric *metric;
	const struct pmu *pmu;
	const char *fault;	/* why the PMU cannot measure it, or NULL */
	/* With those of the metrics that it names, directly or not: */
	struct vec events, caps;	/* struct operand */
	struct vec inner;		/* struct operand, each after those that it names */
	unsigned int depth;
	bool has_names, busy;
};

const struct formula *formula_of(const struct pmu *pmu, const struct metric *metric);
const struct formula *formula_of_event(const struct pmu *pmu, const char *terms);
char *formula_fault(const struct formula *formula);
char *formula_assumption(const struct formula *formula);

/* The value of a leaf on the PMU @context, if that is known without measuring; or NAN. */
double formula_constant(const struct expr_node *leaf, const void *context);

/* Of a formula without a fault. Its events are the formula's, and then the machine's times. */
const struct equation *formula_equation(const struct formula *formula);

#endif
