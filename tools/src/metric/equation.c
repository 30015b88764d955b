// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "metric/equation.h"
#include "metric/expr.h"

#define MAX_DEPTH	32
#define MAX_STEPS	512

/* Where the value of a leaf comes from. */
struct binding {
	enum { FROM_NUMBER, FROM_COUNT, FROM_CAP, FROM_STEP } from;
	size_t index;
	double number;
};

/* One formula. It comes after the steps that it names, and the last is the equation's own. */
struct step {
	const struct inner_formula *of;	/* NULL for the last */
	struct expr *expr;
	struct binding bindings[];	/* by node */
};

bool is_machine_time(const char *event)
{
	return !strcasecmp(event, "user_time") || !strcasecmp(event, "system_time");
}

char *constant_name(const struct expr_node *leaf)
{
	if (leaf->kind == EXPR_HAS_EVENT)
		return format("has_event(%s)", leaf->name);
	if (leaf->kind == EXPR_CPUID)
		return format("strcmp_cpuid_str(%s)", leaf->name);
	return format("%s", leaf->name);
}

/* Returns -1 if it is absent. */
static long index_of(const struct vec *names, const char *name)
{
	for (size_t i = 0; i < names->len; i++)
		if (streq(names->at[i], name))
			return i;
	return -1;
}

static const struct inner_formula *find_inner(const struct equation *equation, const char *name)
{
	const struct inner_formula *inner, *any_case = NULL;

	vec_for_each(inner, &equation->inner) {
		if (streq(inner->name, name))
			return inner;
		if (!strcasecmp(inner->name, name))
			any_case = inner;
	}
	return any_case;
}

static bool is_named(const struct expr_node *node)
{
	return node->kind == EXPR_NAME || node->kind == EXPR_LITERAL ||
	       node->kind == EXPR_HAS_EVENT || node->kind == EXPR_CPUID;
}

/* NAN unless the leaf is one of the constants. */
static double constant_value(const struct expr_node *leaf, const void *context)
{
	const struct equation *equation = context;
	const struct constant *constant;
	char *name;

	if (!is_named(leaf))
		return NAN;
	name = constant_name(leaf);
	vec_for_each(constant, &equation->constants)
		if (!strcasecmp(constant->name, name))
			break;
	free(name);
	return constant ? constant->value : NAN;
}

static void free_step(struct step *step)
{
	expr_free(step->expr);
	free(step);
}

static char *add_step(struct equation *equation, const struct inner_formula *inner, int depth);

static char *bind_inner(struct equation *equation, const struct inner_formula *inner,
			struct binding *binding, int depth)
{
	char *fault;

	binding->from = FROM_STEP;
	for (binding->index = 0; binding->index < equation->steps.len; binding->index++) {
		const struct step *step = equation->steps.at[binding->index];

		if (step->of == inner)
			return NULL;
	}
	if (depth == MAX_DEPTH || equation->steps.len > MAX_STEPS)
		return format("%s refers to itself, or to too many metrics", inner->name);
	fault = add_step(equation, inner, depth + 1);
	binding->index = equation->steps.len - 1;
	return fault;
}

static char *bind_leaf(struct equation *equation, const struct expr_node *leaf,
		       struct binding *binding, int depth)
{
	const struct inner_formula *inner = find_inner(equation, leaf->name);
	long event = index_of(&equation->events, leaf->name);
	long cap = index_of(&equation->caps, leaf->name);
	char *name, *fault;

	if (leaf->kind == EXPR_LITERAL && cap >= 0) {
		*binding = (struct binding){ .from = FROM_CAP, .index = cap };
		return NULL;
	}
	if (leaf->kind == EXPR_NAME && event >= 0) {
		*binding = (struct binding){ .from = FROM_COUNT, .index = event };
		equation->uses_event[event] = true;
		equation->machine_times |= is_machine_time(leaf->name);
		return NULL;
	}
	if (leaf->kind == EXPR_NAME && inner)
		return bind_inner(equation, inner, binding, depth);

	name = constant_name(leaf);
	fault = format("%s%s is not known", leaf->kind == EXPR_LITERAL ? "#" : "", name);
	free(name);
	return fault;
}

static char *bind_leaves(struct equation *equation, struct step *step, int depth)
{
	const struct expr *expr = step->expr;
	bool needed[expr->len];
	char *fault = NULL;

	expr_find_needed(expr, constant_value, equation, needed);
	for (unsigned int i = 1; i < expr->len && !fault; i++) {
		const struct expr_node *node = &expr->nodes[i];

		step->bindings[i].number = constant_value(node, equation);
		if (needed[i] && node->kind == EXPR_DURATION)
			equation->timed = true;
		if (needed[i] && is_named(node))
			fault = bind_leaf(equation, node, &step->bindings[i], depth);
	}
	return fault;
}

static char *add_step(struct equation *equation, const struct inner_formula *inner, int depth)
{
	const char *formula = inner ? inner->formula : equation->formula;
	char *fault = NULL;
	struct step *step;
	struct expr *expr;

	if (vec_has_string(&equation->events, formula))
		expr = expr_of_name(formula);
	else
		expr = expr_parse(formula, &fault);
	if (!expr)
		return fault;

	step = zalloc(sizeof(*step) + expr->len * sizeof(*step->bindings));
	step->of = inner;
	step->expr = expr;
	fault = bind_leaves(equation, step, depth);
	if (fault)
		free_step(step);
	else
		vec_add(&equation->steps, step);
	return fault;
}

char *equation_compile(struct equation *equation)
{
	char *fault;

	equation->uses_event = zalloc(equation->events.len + 1);
	fault = add_step(equation, NULL, 0);
	if (fault)
		equation_release(equation);
	return fault;
}

void equation_release(struct equation *equation)
{
	struct step *step;

	vec_for_each(step, &equation->steps)
		free_step(step);
	free(equation->steps.at);
	free(equation->uses_event);
	equation->steps = (struct vec){};
	equation->uses_event = NULL;
}

static bool same_text(const void *a, const void *b)
{
	return streq(a ?: "", b ?: "");
}

static bool same_inner(const void *a, const void *b)
{
	const struct inner_formula *one = a, *other = b;

	return streq(one->name, other->name) && streq(one->formula, other->formula);
}

static bool same_constant(const void *a, const void *b)
{
	const struct constant *one = a, *other = b;

	return streq(one->name, other->name) && one->value == other->value;
}

static bool same_list(const struct vec *a, const struct vec *b,
		      bool (*same)(const void *, const void *))
{
	if (a->len != b->len)
		return false;
	for (size_t i = 0; i < a->len; i++)
		if (!same(a->at[i], b->at[i]))
			return false;
	return true;
}

bool equations_equal(const struct equation *a, const struct equation *b)
{
	return streq(a->formula, b->formula) && a->scale == b->scale &&
	       same_text(a->assumption, b->assumption) && same_text(a->omission, b->omission) &&
	       same_text(a->withheld, b->withheld) &&
	       same_list(&a->events, &b->events, same_text) &&
	       same_list(&a->caps, &b->caps, same_text) &&
	       same_list(&a->inner, &b->inner, same_inner) &&
	       same_list(&a->constants, &b->constants, same_constant);
}

struct solving {
	const struct inputs *inputs;
	const struct step *step;
	const double *step_values;
};

static double leaf_value(const struct expr_node *leaf, const void *context)
{
	const struct solving *solving = context;
	const struct binding *binding = &solving->step->bindings[leaf - solving->step->expr->nodes];

	if (leaf->kind == EXPR_DURATION)
		return solving->inputs->seconds;
	if (leaf->kind == EXPR_SOURCES)
		return solving->inputs->pmus;
	if (leaf->kind == EXPR_AGGREGATED)
		return solving->inputs->sources;

	switch (binding->from) {
	case FROM_COUNT:
		return solving->inputs->counts[binding->index];
	case FROM_CAP:
		return solving->inputs->caps[binding->index];
	case FROM_STEP:
		return solving->step_values[binding->index];
	default:
		return binding->number;
	}
}

static const char *why_withheld(const struct equation *equation, const double *values)
{
	for (size_t i = 0; i + 1 < equation->steps.len; i++) {
		const struct step *step = equation->steps.at[i];

		if (isnan(values[i]) && !same_text(step->of->withheld, NULL))
			return step->of->withheld;
	}
	return same_text(equation->withheld, NULL) ? NULL : equation->withheld;
}

double equation_solve(const struct equation *equation, const struct inputs *inputs,
		      const char **withheld)
{
	double values[equation->steps.len], value = NAN;
	struct solving solving = { .inputs = inputs, .step_values = values };

	for (size_t i = 0; i < equation->steps.len; i++) {
		solving.step = equation->steps.at[i];
		value = expr_eval(solving.step->expr, leaf_value, &solving);
		values[i] = value;
	}
	if (isnan(value) && !*withheld)
		*withheld = why_withheld(equation, values);
	return value * equation->scale;
}
