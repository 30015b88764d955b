/* SPDX-License-Identifier: GPL-2.0-only */
/* The formulas of perf's MetricExpr. */
#ifndef EXPR_H
#define EXPR_H

#include <stdbool.h>
#include <stdint.h>

/* Twice the longest of perf's. It bounds the parser's recursion, and the number of nodes. */
#define EXPR_MAX_LENGTH 4096

enum expr_kind {
	EXPR_NUMBER,
	EXPR_NEGATE,
	EXPR_ADD,
	EXPR_SUBTRACT,
	EXPR_MULTIPLY,
	EXPR_DIVIDE,
	EXPR_REMAINDER,
	EXPR_LESS,
	EXPR_GREATER,
	EXPR_AND,
	EXPR_OR,
	EXPR_XOR,
	EXPR_MIN,
	EXPR_MAX,
	EXPR_RATIO,	/* d_ratio() */
	EXPR_IF,	/* its operands: the value if true, the condition, the value if false */
	/* The values of the rest come from the caller. */
	EXPR_NAME,	/* an event or another metric: "act_sent", "pmu@act_sent,rank=1@" */
	EXPR_LITERAL,	/* #slices, #num_packages */
	EXPR_DURATION,	/* duration_time */
	EXPR_SOURCES,	/* source_count(): how many PMUs were summed */
	EXPR_AGGREGATED,	/* aggr_nr(): how many counts were summed */
	EXPR_HAS_EVENT,
	EXPR_CPUID,	/* strcmp_cpuid_str() */
};

struct expr_node {
	uint8_t kind;
	uint16_t operands[3];	/* earlier nodes; 0 for none */
	union {
		double number;
		const char *name;
	};
};

/* Node 0 is unused, and the last is the whole formula. */
struct expr {
	unsigned int len;
	struct expr_node nodes[];
};

/* Returns NAN for a value that is missing. */
typedef double expr_lookup_fn(const struct expr_node *leaf, const void *context);

/* expr-parse.c */
struct expr *expr_parse(const char *text, char **fault);
struct expr *expr_of_name(const char *name);
void expr_free(struct expr *expr);

/* expr-eval.c */
double expr_eval(const struct expr *expr, expr_lookup_fn *lookup, const void *context);
void expr_find_needed(const struct expr *expr, expr_lookup_fn *constants, const void *context,
		      bool *needed);

#endif
