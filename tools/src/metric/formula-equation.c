// SPDX-License-Identifier: GPL-2.0-only
/* From a metric on one PMU to the equation that all PMUs of its kind share. */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "metric/formula.h"
#include "metric/machine.h"

static void add_constant(struct equation *equation, const struct expr_node *leaf, double value)
{
	struct constant *constant;
	char *name = constant_name(leaf);

	vec_for_each(constant, &equation->constants) {
		if (streq(constant->name, name)) {
			free(name);
			return;
		}
	}
	constant = zalloc(sizeof(*constant));
	*constant = (struct constant){ name, value };
	vec_add(&equation->constants, constant);
}

static void add_machine(struct equation *equation, const struct pmu *pmu, const struct expr *expr)
{
	for (unsigned int i = 1; i < expr->len; i++) {
		const struct expr_node *node = &expr->nodes[i];
		double value;

		if (node->kind == EXPR_NAME && vec_has_string(&equation->events, node->name))
			continue;
		value = formula_constant(node, pmu);
		if (!isnan(value))
			add_constant(equation, node, value);
		else if (node->kind == EXPR_NAME && machine_has_time(node->name))
			vec_add(&equation->events, node->name);
	}
}

static void add_sentence(struct vec *sentences, const char *sentence)
{
	if (sentence && *sentence && !vec_has_string(sentences, sentence))
		vec_add(sentences, sentence);
}

static char *join_and_free(struct vec *sentences)
{
	char *text = vec_join(sentences, " ");

	free(sentences->at);
	return text;
}

/* A metric inherits them from those that it names. */
static void add_sentences(struct equation *equation, const struct formula *formula)
{
	struct vec assumptions = {}, omissions = {};
	const struct operand *operand;

	add_sentence(&assumptions, formula->metric->assumption);
	add_sentence(&omissions, formula->metric->omission);
	equation->withheld = formula->metric->withheld;
	vec_for_each(operand, &formula->inner) {
		const struct metric *inner = operand->formula->metric;

		add_sentence(&assumptions, inner->assumption);
		add_sentence(&omissions, inner->omission);
		if (!equation->withheld || !*equation->withheld)
			equation->withheld = inner->withheld;
	}
	equation->assumption = join_and_free(&assumptions);
	equation->omission = join_and_free(&omissions);
}

static struct equation *describe(const struct formula *formula)
{
	struct equation *equation = zalloc(sizeof(*equation));
	const struct operand *operand;

	equation->formula = formula->metric->formula;
	equation->scale = formula->metric->scale;
	vec_for_each(operand, &formula->events)
		vec_add(&equation->events, operand->name);
	vec_for_each(operand, &formula->caps)
		vec_add(&equation->caps, operand->name);
	vec_for_each(operand, &formula->inner) {
		const struct metric *metric = operand->formula->metric;
		struct inner_formula *inner = zalloc(sizeof(*inner));

		*inner = (struct inner_formula){ metric->name, metric->formula, metric->withheld };
		vec_add(&equation->inner, inner);
		add_machine(equation, formula->pmu, metric->expr);
	}
	add_machine(equation, formula->pmu, formula->metric->expr);
	add_sentences(equation, formula);
	return equation;
}

static void discard(struct equation *equation)
{
	const struct constant *constant;

	vec_for_each(constant, &equation->constants)
		free((char *)constant->name);
	vec_free_items(&equation->constants);
	vec_free_items(&equation->inner);
	free(equation->events.at);
	free(equation->caps.at);
	free((char *)equation->assumption);
	free((char *)equation->omission);
	free(equation);
}

const struct equation *formula_equation(const struct formula *formula)
{
	static struct map by_formula;	/* lists of equations */
	struct equation *equation = describe(formula), *known;
	struct vec *list = map_get(&by_formula, equation->formula);
	char *fault;

	if (!list) {
		list = zalloc(sizeof(*list));
		map_set(&by_formula, equation->formula, list);
	}
	vec_for_each(known, list) {
		if (equations_equal(known, equation)) {
			discard(equation);
			return known;
		}
	}
	/* The formula is resolved already, so this is no fault of the user's. */
	fault = equation_compile(equation);
	if (fault)
		fail("%s: %s", formula->metric->name, fault);
	vec_add(list, equation);
	return equation;
}
