// SPDX-License-Identifier: GPL-2.0-only
/* Builds the series, rows and counters of a plan. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "measure/plan.h"
#include "measure/source.h"

static const struct result no_result = { .value = NAN };
static const struct vec slice_terms = { (void *[]){ "slice", "slice_en", NULL }, 2 };

/* The terms that are among @names, or those that are not; free it. */
static char *pick_terms(const char *terms, const struct vec *names, bool among)
{
	struct vec words = split(terms, ", "), kept = {};
	const char *word;
	char *text;

	vec_for_each(word, &words) {
		char *name = must(strndup(word, strcspn(word, "=")));

		if (vec_has_string(names, name) == among)
			vec_add(&kept, word);
		free(name);
	}
	text = vec_join(&kept, ",");
	free(kept.at);
	vec_free_items(&words);
	return text;
}

static bool has_any_term(const char *terms, const struct vec *names)
{
	char *picked = pick_terms(terms, names, true);
	bool has = *picked;

	free(picked);
	return has;
}

/* Filters add to a formula's terms, but can replace those that it says are only a default. */
static const struct vec *overridden_terms(const struct row *row, const char *filter)
{
	static const struct vec none;
	const struct metric *inner;

	if (has_any_term(filter, &row->metric->overridable))
		return &row->metric->overridable;
	vec_for_each(inner, &row->inner)
		if (has_any_term(filter, &inner->overridable))
			return &inner->overridable;
	return &none;
}

static bool is_clock(const struct pmu *pmu, const char *terms)
{
	struct encoding clock, own;

	return pmu_event(pmu, "cycles") && !encode_terms(pmu, "cycles", &clock) &&
	       !encode_terms(pmu, terms, &own) &&
	       !memcmp(own.config, clock.config, sizeof(own.config));
}

static char *add_counter(struct row *row, const struct operand *operand, const char *filter)
{
	struct counter *counter = zalloc(sizeof(*counter));
	char *own = pick_terms(operand->terms, overridden_terms(row, filter), false);
	char *slice = pick_terms(filter, &slice_terms, true), *terms, *fault;

	counter->name = operand->name;
	counter->terms = operand->terms;
	counter->count = NAN;
	counter->is_clock = is_clock(row->pmu, own);
	terms = format("%s,%s", own, filter);
	fault = encode_terms(row->pmu, terms, &counter->encoding);
	free(terms);
	if (!fault && counter->is_clock && row->metric->file) {
		terms = format("%s,%s", own, slice);
		encode_terms(row->pmu, terms, &counter->encoding);
		free(terms);
	}
	free(own);
	free(slice);
	vec_add(&row->counters, counter);
	return fault;
}

static bool picks_slice(const struct pmu *pmu, const char *filter)
{
	const struct field *enable = pmu_field(pmu, "slice_en");
	struct encoding encoding;

	return enable && !encode_terms(pmu, filter, &encoding) && field_value(enable, &encoding);
}

static void add_cap(struct row *row, const struct operand *operand, const char *filter)
{
	struct cap *cap = zalloc(sizeof(*cap));

	cap->name = operand->name;
	cap->value = streq(cap->name, "slices") && picks_slice(row->pmu, filter) ? 1 : operand->cap;
	vec_add(&row->caps, cap);
}

static void free_row(struct row *row)
{
	struct row *slice;

	vec_for_each(slice, &row->slices)
		free_row(slice);
	free(row->slices.at);
	free(row->inner.at);
	vec_free_items(&row->counters);
	vec_free_items(&row->caps);
	free(row);
}

/* Returns NULL and sets @fault if the PMU does not take the filter. */
static struct row *new_row(const struct formula *formula, const char *filter, int socket,
			   char **fault)
{
	const struct pmu *pmu = formula->pmu;
	struct row *row = zalloc(sizeof(*row));
	const struct operand *operand;

	*row = (struct row){
		.pmu = pmu, .socket = socket, .slice = -1, .metric = formula->metric,
		.node = pmu->spans_sockets ? socket_node(socket) : pmu->node,
		.formula = formula, .source = source_of(pmu, socket), .result = no_result,
	};
	vec_for_each(operand, &formula->inner)
		vec_add(&row->inner, operand->formula->metric);
	vec_for_each(operand, &formula->caps)
		add_cap(row, operand, filter);
	vec_for_each(operand, &formula->events) {
		*fault = add_counter(row, operand, filter);
		if (*fault) {
			free_row(row);
			return NULL;
		}
	}
	return row;
}

static char *add_slices(struct row *row, const char *filter)
{
	long slices = pmu_field(row->pmu, "slice_en") ? pmu_cap(row->pmu, "slices") : 0;
	char *fault = NULL;

	if (slices < 2 || has_any_term(filter, &slice_terms))
		return NULL;
	for (long i = 0; i < slices && !fault; i++) {
		char *terms = format("%s,slice=%ld,slice_en=1", filter, i);
		struct row *slice = new_row(row->formula, terms, row->socket, &fault);

		free(terms);
		if (!slice)
			break;
		slice->slice = i;
		slice->series = row->series;
		slice->kind = row->kind;
		vec_add(&row->slices, slice);
	}
	return fault;
}

/* Common rates of one Distance are of different traffic, so they add up whatever their formulas. */
static bool adds_up(const struct metric *a, const struct metric *b)
{
	return a->common && b->common && a->distance == b->distance && streq(a->unit, b->unit) &&
	       ends_with(a->unit, "/s");
}

static const struct formula *kind_in(const struct series *series, const struct formula *formula)
{
	const struct formula *kind;

	vec_for_each(kind, &series->kinds)
		if (formulas_equal(kind, formula) &&
		    kind->metric->distance == formula->metric->distance)
			break;
	return kind;
}

static void add_kind(struct series *series, const struct formula *formula)
{
	vec_add(&series->kinds, formula);
	vec_add(&series->assumptions, formula_assumption(formula));
	series->timed |= formula->timed;
}

/* PMUs share a series, and so a total, only if the metric means the same on each. */
static struct series *find_series(struct planner *planner, const struct formula *formula,
				  const char *filter)
{
	const struct metric *metric = formula->metric;
	char *label = *filter ? format("%s/%s/", metric->name, filter) : format("%s", metric->name);
	struct series *last = map_get(&planner->last_of_label, label), *series;

	for (series = last; series; series = series->namesake) {
		if (!kind_in(series, formula) && adds_up(series->metric, metric))
			add_kind(series, formula);
		if (kind_in(series, formula)) {
			free(label);
			return series;
		}
	}
	series = zalloc(sizeof(*series));
	*series = (struct series){
		.metric = metric, .filter = format("%s", filter), .label = label,
		.swept = planner->swept, .total = no_result, .namesake = last,
	};
	add_kind(series, formula);
	map_set(&planner->last_of_label, label, series);
	vec_add(&planner->plan, series);
	return series;
}

static char *add_row(struct planner *planner, const struct formula *formula, const char *filter,
		     int socket)
{
	char *fault = NULL;
	struct row *row = new_row(formula, filter, socket, &fault), *other;
	struct series *series;

	if (!row)
		return fault;
	series = find_series(planner, formula, filter);
	vec_for_each(other, &series->rows) {
		if (other->source == row->source) {
			free_row(row);
			return NULL;
		}
	}
	row->series = series;
	row->kind = kind_in(series, formula);
	vec_add(&series->rows, row);
	return planner->per_slice ? add_slices(row, filter) : NULL;
}

void plan_add(struct planner *planner, const struct formula *formula, const char *filter)
{
	const struct pmu *pmu = formula->pmu;
	char *fault = NULL;

	if (!pmu->spans_sockets)
		fault = add_row(planner, formula, filter, pmu->socket);
	for (size_t i = 0; pmu->spans_sockets && i < pmu->mask.len && !fault; i++)
		fault = add_row(planner, formula, filter, cpu_socket(pmu->mask.at[i]));
	if (fault)
		refusal(planner)(*filter ? "%s/%s/: %s" : "%s%s: %s",
				 formula->metric->name, filter, fault);
}

static int compare_subtotals(const void *a, const void *b)
{
	return (*(struct subtotal * const *)a)->id - (*(struct subtotal * const *)b)->id;
}

static void add_to_subtotal(struct vec *subtotals, int id, const struct row *row)
{
	struct subtotal *subtotal;

	vec_for_each(subtotal, subtotals)
		if (subtotal->id == id)
			break;
	if (!subtotal) {
		subtotal = zalloc(sizeof(*subtotal));
		subtotal->id = id;
		subtotal->result = no_result;
		vec_add(subtotals, subtotal);
		qsort(subtotals->at, subtotals->len, sizeof(*subtotals->at), compare_subtotals);
	}
	vec_add(&subtotal->rows, row);
}

static void gather_assumptions(struct series *series)
{
	struct vec sentences = {};
	const char *own;

	vec_for_each(own, &series->assumptions)
		if (*own && !vec_has_string(&sentences, own))
			vec_add(&sentences, own);
	series->assumption = vec_join(&sentences, " ");
	free(sentences.at);

	vec_for_each(own, &series->assumptions)
		series->assumptions_differ |= !streq(own, series->assumption);
	for (struct series *other = series->namesake; other; other = other->namesake) {
		if (streq(other->assumption, series->assumption))
			continue;
		other->assumptions_differ = true;
		series->assumptions_differ = true;
	}
}

void plan_finish(struct planner *planner)
{
	struct series *series;
	const struct row *row;

	map_clear(&planner->last_of_label);
	vec_for_each(series, &planner->plan) {
		gather_assumptions(series);
		vec_for_each(row, &series->rows) {
			add_to_subtotal(&series->sockets, row->socket, row);
			add_to_subtotal(&series->nodes, row->node, row);
		}
	}
}

static void free_subtotals(struct vec *subtotals)
{
	struct subtotal *subtotal;

	vec_for_each(subtotal, subtotals)
		free(subtotal->rows.at);
	vec_free_items(subtotals);
}

void plan_free(struct vec *plan)
{
	struct series *series;
	struct row *row;

	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows)
			free_row(row);
		free(series->rows.at);
		free(series->kinds.at);
		vec_free_items(&series->assumptions);
		free_subtotals(&series->sockets);
		free_subtotals(&series->nodes);
		free((char *)series->filter);
		free((char *)series->label);
		free((char *)series->assumption);
	}
	vec_free_items(plan);
}
