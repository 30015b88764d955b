/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that it takes to turn counts into a value. An equation refers to no PMU, so one that is
 * made from a recording gives what it gave in the run.
 */
#ifndef EQUATION_H
#define EQUATION_H

#include "lib/util.h"

struct inner_formula {
	const char *name;
	const char *formula;
	const char *withheld;	/* NULL or "", or why it may have no value */
};

/* What a formula asks of the machine: "num_packages", "has_event(x)", "strcmp_cpuid_str(x)". */
struct constant {
	const char *name;
	double value;
};

/* The lists may have more than the formula needs. All texts must outlast the equation. */
struct equation {
	const char *formula;	/* or the name of one of the events, whatever its characters */
	double scale;
	struct vec events;	/* names, in the order of a tally's counts */
	struct vec caps;	/* names, in the order of a tally's caps */
	struct vec inner;	/* struct inner_formula: the metrics that it names */
	struct vec constants;	/* struct constant */
	const char *assumption, *omission, *withheld;	/* sentences; NULL or "" for none */

	/* Set by equation_compile(): */
	bool timed;		/* it has duration_time */
	bool machine_times;	/* it has user_time or system_time */
	bool *uses_event;
	struct vec steps;
};

/* What an equation is solved for. */
struct inputs {
	const double *counts, *caps;
	double seconds;
	unsigned int pmus;	/* source_count() */
	unsigned int sources;	/* aggr_nr() */
};

/* Returns NULL, or why it cannot be solved; free that. */
char *equation_compile(struct equation *equation);

/* Frees what equation_compile() has added. */
void equation_release(struct equation *equation);

/* Whether the counts of both can be summed, and put into either. */
bool equations_equal(const struct equation *a, const struct equation *b);

/*
 * NAN if a count that it needs is NAN, or if it divides by zero. @withheld then gets the sentence
 * of the innermost formula that has one and no value, unless it has a sentence already.
 */
double equation_solve(const struct equation *equation, const struct inputs *inputs,
		      const char **withheld);

/* user_time and system_time are counts of nanoseconds, the same in every row. */
bool is_machine_time(const char *event);

struct expr_node;

/* The name of a leaf among the constants; free it. */
char *constant_name(const struct expr_node *leaf);

#endif
