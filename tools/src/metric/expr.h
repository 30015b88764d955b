/* SPDX-License-Identifier: GPL-2.0-only */
/* The formulas of perf's MetricExpr. */
#ifndef EXPR_H
#define EXPR_H

enum expr_kind {
	EXPR_NUMBER,
	EXPR_ADD,
	EXPR_SUBTRACT,
	EXPR_MULTIPLY,
	EXPR_DIVIDE,
	EXPR_MIN,
	EXPR_MAX,
	/* The values of the rest come from the caller. */
	EXPR_NAME,	/* an event with its terms, or another metric */
	EXPR_CAP,	/* #slices: a file in caps/ */
	EXPR_DURATION,	/* duration_time */
	EXPR_SOURCES,	/* source_count(): how many PMUs were summed */
};

struct expr {
	enum expr_kind kind;
	double number;
	const char *name;
	const char *pmu;	/* of pmu@name@, or NULL */
	struct expr *left, *right;
};

struct expr *expr_parse(const char *text, char **fault);
double expr_eval(const struct expr *expr,
		 double (*lookup)(const struct expr *leaf, const void *context),
		 const void *context);

#endif
