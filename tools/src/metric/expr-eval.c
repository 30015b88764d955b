// SPDX-License-Identifier: GPL-2.0-only
/* NAN means missing. It results from a missing operand or a division by zero. */
#include <math.h>
#include <string.h>

#include "metric/expr.h"

static bool is_true(double value)
{
	return !isnan(value) && value;
}

static double calculate(enum expr_kind kind, double left, double right)
{
	switch (kind) {
	case EXPR_NEGATE:
		return 0 - left;
	case EXPR_ADD:
		return left + right;
	case EXPR_SUBTRACT:
		return left - right;
	case EXPR_MULTIPLY:
		return left * right;
	case EXPR_DIVIDE:
	case EXPR_RATIO:
		return right ? left / right : NAN;
	case EXPR_REMAINDER:
		return fmod(trunc(left), trunc(right));
	case EXPR_LESS:
		return left < right;
	case EXPR_GREATER:
		return left > right;
	case EXPR_AND:
		return left && right;
	case EXPR_OR:
		return left || right;
	case EXPR_XOR:
		return !left != !right;
	case EXPR_MIN:
		return fmin(left, right);
	default:
		return fmax(left, right);
	}
}

static double operate(const struct expr_node *node, const double *values)
{
	double left = values[node->operands[0]], right = values[node->operands[1]];

	/* With these, one operand can make another needless. */
	if (node->kind == EXPR_IF && !isnan(right))
		return right ? left : values[node->operands[2]];
	if (node->kind == EXPR_RATIO && right == 0)
		return 0;
	if (node->kind == EXPR_AND && (left == 0 || right == 0))
		return 0;
	if (node->kind == EXPR_OR && (is_true(left) || is_true(right)))
		return 1;
	return isnan(left) || isnan(right) ? NAN : calculate(node->kind, left, right);
}

static void eval_nodes(const struct expr *expr, expr_lookup_fn *lookup, const void *context,
		       double *values)
{
	values[0] = 0;
	for (unsigned int i = 1; i < expr->len; i++) {
		const struct expr_node *node = &expr->nodes[i];

		if (node->kind == EXPR_NUMBER)
			values[i] = node->number;
		else if (node->kind >= EXPR_NAME)
			values[i] = lookup(node, context);
		else
			values[i] = operate(node, values);
	}
}

double expr_eval(const struct expr *expr, expr_lookup_fn *lookup, const void *context)
{
	double values[expr->len];

	eval_nodes(expr, lookup, context, values);
	return values[expr->len - 1];
}

/*
 * Marks the nodes whose values must be measured, given the @constants, which are NAN for all else.
 * In "a if has_event(a) else b", only one of the events is needed, and the other need not exist.
 */
void expr_find_needed(const struct expr *expr, expr_lookup_fn *constants, const void *context,
		      bool *needed)
{
	double values[expr->len];

	eval_nodes(expr, constants, context, values);
	memset(needed, 0, expr->len * sizeof(*needed));
	needed[expr->len - 1] = true;
	for (unsigned int i = expr->len - 1; i; i--) {
		const uint16_t *operands = expr->nodes[i].operands;
		double condition = expr->nodes[i].kind == EXPR_IF ? values[operands[1]] : NAN;

		needed[i] = needed[i] && isnan(values[i]);
		if (!needed[i])
			continue;
		needed[operands[0]] = condition != 0;
		needed[operands[1]] = true;
		needed[operands[2]] = !is_true(condition);
	}
}
