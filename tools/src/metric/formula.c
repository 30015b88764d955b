// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "machine/cpuid.h"
#include "metric/formula.h"
#include "metric/machine.h"

#define MAX_NESTING	32
#define MAX_OPERANDS	512	/* events, caps and metrics, with those of inner metrics */

static const char too_deep[] = "its metrics are nested more than 32 deep";

static struct formula *resolve(struct pmu *pmu, const struct metric *metric, unsigned int nesting);

/* "PMU@TERMS@" and "EVENT@TERMS@" become plain terms. Returns NULL if it is another PMU's. */
static char *event_terms(const struct pmu *pmu, const char *name)
{
	size_t len = strcspn(name, "@");
	char *before, *inside, *terms = NULL;

	if (!name[len] || !ends_with(name + len + 1, "@"))
		return format("%s", name);
	before = must(strndup(name, len));
	inside = must(strndup(name + len + 1, strlen(name) - len - 2));
	if (pmu_event(pmu, before))
		terms = format("%s,%s", before, inside);
	else if (starts_with(pmu->name, before) || pmu_name_matches(pmu, before))
		terms = format("%s", inside);
	free(before);
	free(inside);
	return terms;
}

static bool has_event(const struct pmu *pmu, const char *name)
{
	char *terms = event_terms(pmu, name);
	char *first = must(strndup(terms ?: "", strcspn(terms ?: "", ",")));
	char *fault = NULL;
	bool has = pmu_event(pmu, first) || strchr(first, '=');

	if (has)
		fault = check_terms(pmu, terms);
	has = has && !fault;
	free(fault);
	free(first);
	free(terms);
	return has;
}

/* An event comes before a metric of its name, unless only the metric is spelled so. */
static const struct metric *named_metric(const struct pmu *pmu, const char *name)
{
	if (pmu_has_event(pmu, name))
		return NULL;
	return map_get(&pmu->metric_names, name) ?:
	       (pmu_event(pmu, name) ? NULL : pmu_metric(pmu, name));
}

/* Operands are kept by their spelling, and the name of a literal starts with '#'. */
static struct operand *find_operand(const struct pmu *pmu, const struct expr_node *leaf)
{
	char key[EXPR_MAX_LENGTH + 1] = "#";

	if (leaf->kind == EXPR_NAME)
		return map_get(&pmu->operands, leaf->name);
	strcat(key, leaf->name);
	return map_get(&pmu->operands, key);
}

/* NAN unless the value is known without measuring. */
double formula_constant(const struct expr_node *leaf, const void *context)
{
	const struct pmu *pmu = context;

	switch (leaf->kind) {
	case EXPR_HAS_EVENT:
		return has_event(pmu, leaf->name);
	case EXPR_CPUID:
		return cpu_id_matches(leaf->name);
	case EXPR_LITERAL:
		return find_operand(pmu, leaf) || pmu_cap(pmu, leaf->name) > 0 ?
		       NAN : machine_constant(leaf->name);
	case EXPR_NAME:
		return pmu_event(pmu, leaf->name) || pmu_metric(pmu, leaf->name) ?
		       NAN : machine_constant(leaf->name);
	default:
		return NAN;
	}
}

static struct operand *new_operand(struct pmu *pmu, const char *key, const char *name)
{
	struct operand *operand = zalloc(sizeof(*operand));

	operand->name = name;
	map_set(&pmu->operands, key, operand);
	return operand;
}

/* Makes sure that the leaf has an operand. Returns NULL, or why it cannot have one. */
static const char *define_operand(struct pmu *pmu, const struct expr_node *leaf,
				  unsigned int nesting)
{
	const struct metric *metric = named_metric(pmu, leaf->name);
	struct operand *operand;
	struct formula *inner;
	char *terms, *fault;

	if (find_operand(pmu, leaf))
		return NULL;
	if (leaf->kind == EXPR_LITERAL) {
		if (pmu_cap(pmu, leaf->name) <= 0)
			return format("%s has no number in caps/%s, nor has this machine a #%s",
				      pmu->name, leaf->name, leaf->name);
		operand = new_operand(pmu, format("#%s", leaf->name), leaf->name);
		operand->is_cap = true;
		operand->cap = pmu_cap(pmu, leaf->name);
		return NULL;
	}
	if (metric) {
		if (nesting == MAX_NESTING)
			return too_deep;
		inner = resolve(pmu, metric, nesting + 1);
		if (inner->busy)
			return format("%s refers to itself", metric->name);
		if (!inner->fault)
			new_operand(pmu, leaf->name, leaf->name)->formula = inner;
		return inner->fault;
	}
	if (!pmu_event(pmu, leaf->name) && machine_has_time(leaf->name))
		return NULL;
	terms = event_terms(pmu, leaf->name);
	if (!terms)
		return format("%s is not an event of %s", leaf->name, pmu->name);
	fault = check_terms(pmu, terms);
	if (!fault)
		new_operand(pmu, leaf->name, leaf->name)->terms = terms;
	return fault;
}

static void add_once(struct formula *formula, struct vec *list, struct operand *operand)
{
	if (operand->added_to != formula)
		vec_add(list, operand);
	operand->added_to = formula;
}

static void add_operand(struct formula *formula, struct operand *operand)
{
	const struct formula *inner = operand->formula;
	struct operand *each;

	if (!inner) {
		add_once(formula, operand->is_cap ? &formula->caps : &formula->events, operand);
		return;
	}
	if (operand->added_to == formula)
		return;
	vec_for_each(each, &inner->events)
		add_once(formula, &formula->events, each);
	vec_for_each(each, &inner->caps)
		add_once(formula, &formula->caps, each);
	vec_for_each(each, &inner->inner)
		add_once(formula, &formula->inner, each);
	add_once(formula, &formula->inner, operand);
	formula->has_names |= inner->has_names;
	if (formula->depth <= inner->depth)
		formula->depth = inner->depth + 1;
}

static bool takes_operand(const struct expr_node *node)
{
	return node->kind == EXPR_NAME || node->kind == EXPR_LITERAL;
}

/* Inner metrics are finished first, since add_once() serves one formula at a time. */
static const char *find_operands(struct pmu *pmu, struct formula *formula, unsigned int nesting)
{
	const struct expr *expr = formula->metric->expr;
	const struct expr_node *nodes = expr->nodes;
	bool needed[expr->len];

	expr_find_needed(expr, formula_constant, pmu, needed);
	for (unsigned int i = 1; i < expr->len; i++) {
		const char *fault = needed[i] && takes_operand(&nodes[i]) ?
				    define_operand(pmu, &nodes[i], nesting) : NULL;

		if (fault)
			return fault;
	}
	for (unsigned int i = 1; i < expr->len; i++) {
		struct operand *operand = needed[i] && takes_operand(&nodes[i]) ?
					  find_operand(pmu, &nodes[i]) : NULL;

		formula->has_names |= nodes[i].kind == EXPR_NAME && !(operand && operand->formula);
		if (operand)
			add_operand(formula, operand);
		if (formula->events.len + formula->caps.len + formula->inner.len > MAX_OPERANDS)
			return format("it comes to more than %d events and metrics", MAX_OPERANDS);
	}
	return formula->depth > MAX_NESTING ? too_deep : NULL;
}

static struct formula *resolve(struct pmu *pmu, const struct metric *metric, unsigned int nesting)
{
	struct formula *formula = map_get(&pmu->formulas, metric->name);

	if (!formula) {
		formula = zalloc(sizeof(*formula));
		map_set(&pmu->formulas, metric->name, formula);
	/* One that lay too deep within another may yet do from higher up. */
	} else if (formula->fault != too_deep || formula->depth > MAX_NESTING || formula->busy) {
		return formula;
	}
	*formula = (struct formula){ .metric = metric, .pmu = pmu, .busy = true };
	formula->fault = metric->fault ?: find_operands(pmu, formula, nesting);
	formula->busy = false;
	return formula;
}

/* The PMU only keeps the results. */
const struct formula *formula_of(const struct pmu *pmu, const struct metric *metric)
{
	return resolve((struct pmu *)pmu, metric, 0);
}

/* An event that is asked for by itself is a metric with a one-word formula. */
const struct formula *formula_of_event(const struct pmu *pmu, const char *terms)
{
	const struct event *event = pmu_event(pmu, terms);
	char *key = format("/%s", event ? event->name : terms);
	struct formula *formula = map_get(&pmu->formulas, key);
	struct operand *operand;
	struct metric *metric;

	if (formula) {
		free(key);
		return formula;
	}
	metric = zalloc(sizeof(*metric));
	*metric = (struct metric){
		.name = key + 1, .formula = key + 1, .expr = expr_of_name(key + 1),
		.description = "", .assumption = "", .omission = "", .withheld = "",
		.scale = event ? event->scale : 1, .unit = event ? event->unit : "",
	};
	operand = map_get(&pmu->operands, metric->name) ?:
		  new_operand((struct pmu *)pmu, metric->name, metric->name);
	operand->terms = metric->name;

	formula = zalloc(sizeof(*formula));
	*formula = (struct formula){ .metric = metric, .pmu = pmu, .has_names = true };
	vec_add(&formula->events, operand);
	map_set(&((struct pmu *)pmu)->formulas, key, formula);
	return formula;
}

/* NULL, or a sentence that names the file and says why the metric cannot be measured. */
char *formula_fault(const struct formula *formula)
{
	const struct metric *metric = formula->metric;

	if (!formula->fault && formula->has_names)
		return NULL;
	return format("%s: metric '%s': %s", metric->file->path, metric->name,
		      formula->fault ?: "the formula names no event");
}

/* Its own and those of its inner metrics; free it. */
char *formula_assumption(const struct formula *formula)
{
	const struct operand *inner;
	struct vec sentences = {};
	char *text;

	if (*formula->metric->assumption)
		vec_add(&sentences, formula->metric->assumption);
	vec_for_each(inner, &formula->inner) {
		const char *sentence = inner->formula->metric->assumption;

		if (*sentence && !vec_has_string(&sentences, sentence))
			vec_add(&sentences, sentence);
	}
	text = sentences.len ? vec_join(&sentences, " ") : must(strdup(""));
	free(sentences.at);
	return text;
}
