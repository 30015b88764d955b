// SPDX-License-Identifier: GPL-2.0-only
/* Builds a row: its counters, and the events that they need. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "machine/inventory.h"
#include "machine/slices.h"
#include "measure/duration.h"
#include "measure/plan.h"
#include "measure/source.h"

static const struct vec slice_terms = { (void *[]){ "slice", "slice_en", NULL }, 2 };

/* The terms that are among @names, or those that are not; free it. */
static char *pick_terms(const char *terms, const struct vec *names, bool among)
{
	struct vec words, kept = {};
	const char *word;
	char *text;

	if (!names->len || !*terms)
		return must(strdup(among ? "" : terms));
	words = split(terms, ", ");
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
	const struct operand *inner;

	if (!*filter)
		return &none;
	if (has_any_term(filter, &row->metric->overridable))
		return &row->metric->overridable;
	vec_for_each(inner, &row->formula->inner)
		if (has_any_term(filter, &inner->formula->metric->overridable))
			return &inner->formula->metric->overridable;
	return &none;
}

static bool is_clock(const struct pmu *pmu, const char *terms)
{
	struct encoding clock, own;

	return pmu_event(pmu, "cycles") && !encode_terms(pmu, "cycles", &clock) &&
	       !encode_terms(pmu, terms, &own) &&
	       !memcmp(own.config, clock.config, sizeof(own.config));
}

/* Whether a slice's event is also a part of the whole PMU's, and so need not be opened again. */
static bool is_one_of_several(const struct row *row, const char *terms)
{
	struct vec whole;
	bool several;

	if (row->slice == WHOLE_PMU)
		return false;
	whole = slice_parts(row->pmu, terms, WHOLE_PMU);
	several = whole.len > 1;
	vec_free_items(&whole);
	return several;
}

static char *add_parts(const struct row *row, struct counter *counter, const char *terms)
{
	struct vec choices = slice_parts(row->pmu, terms, row->slice);
	const char *choice;
	char *fault = NULL;

	vec_for_each(choice, &choices) {
		struct part *part = zalloc(sizeof(*part));
		char *whole = format("%s,%s", terms, choice);

		vec_add(&counter->parts, part);
		part->alone = row->metric->ungrouped || row->pmu->driver->open_resets;
		part->encoding = source_encoding(row->source, whole, &fault);
		free(whole);
		if (fault)
			break;
		counter->snapshot = part->encoding->snapshot;
	}
	counter->of_ports = choices.len > 1 || is_one_of_several(row, terms);
	if (!choices.len)
		fault = format("%s has nothing that counts %s", row->pmu->name, counter->terms);
	vec_free_items(&choices);
	return fault;
}

static struct counter *add_counter(struct row *row, const char *name)
{
	struct counter *counter = zalloc(sizeof(*counter));

	counter->name = name;
	counter->terms = name;
	counter->count = NAN;
	vec_add(&row->counters, counter);
	return counter;
}

static char *add_event(struct row *row, const struct operand *operand, const char *filter)
{
	struct counter *counter = add_counter(row, operand->name);
	char *own = pick_terms(operand->terms, overridden_terms(row, filter), false);
	char *terms = format("%s,%s", own, filter), *fault = NULL;

	counter->terms = operand->terms;
	counter->is_clock = is_clock(row->pmu, own);
	/* A metric's clock takes only the filters that choose a slice. */
	if (counter->is_clock && row->metric->file && *filter) {
		char *slice = pick_terms(filter, &slice_terms, true);

		fault = check_terms(row->pmu, terms);
		free(terms);
		terms = format("%s,%s", own, slice);
		free(slice);
	}
	if (!fault && row->pmu != tool_pmu())
		fault = add_parts(row, counter, terms);
	row->tally.counts[row->counters.len - 1].snapshot = counter->snapshot;
	free(terms);
	free(own);
	return fault;
}

static bool is_one_slice(const struct row *row, const char *filter)
{
	const struct field *enable = pmu_field(row->pmu, "slice_en");
	struct encoding encoding;

	if (row->slice != WHOLE_PMU)
		return true;
	return enable && !encode_terms(row->pmu, filter, &encoding) &&
	       field_value(enable, &encoding);
}

static char *add_counters(struct row *row, const char *filter)
{
	const struct formula *formula = row->formula;
	const struct equation *equation = formula_equation(formula);
	const struct operand *operand;

	tally_init(&row->tally, equation);
	row->tally.name = row->name;
	row->tally.pmu = row->pmu;
	for (size_t i = 0; i < formula->caps.len; i++) {
		operand = formula->caps.at[i];
		row->tally.caps[i] = operand->cap;
		if (streq(operand->name, "slices") && is_one_slice(row, filter))
			row->tally.caps[i] = 1;
	}
	vec_for_each(operand, &formula->events) {
		char *fault = add_event(row, operand, filter);

		if (fault)
			return fault;
	}
	/* The rest are the machine's times. */
	while (row->counters.len < equation->events.len)
		add_counter(row, equation->events.at[row->counters.len]);
	return NULL;
}

/* A label that several PMUs have cannot stand for one of them. */
static char *name_of_pmu(const struct pmu *pmu)
{
	const struct pmu *other;

	if (!*pmu->label)
		return must(strdup(pmu->name));
	vec_for_each(other, inventory_pmus())
		if (other != pmu && streq(other->label, pmu->label))
			return format("%s (%s)", pmu->label, pmu->name);
	return must(strdup(pmu->label));
}

static char *name_of(const struct row *row)
{
	char *whole = row->device ? must(strdup(row->device->name)) : name_of_pmu(row->pmu), *name;

	if (row->slice != WHOLE_PMU)
		name = format("%s:slice%d", whole, row->slice);
	else if (row->socket != row->pmu->socket)
		name = format("%s:socket%d", whole, socket_index(row->socket));
	else
		return whole;
	free(whole);
	return name;
}

static struct row *make_row(const struct formula *formula, const struct wish *wish, int socket,
			    int slice, char **fault)
{
	const struct subject *subject = wish->subject;
	const struct pmu *pmu = formula->pmu;
	struct row *row = zalloc(sizeof(*row));
	char *filter;

	*row = (struct row){
		.pmu = pmu, .socket = socket, .slice = slice,
		.node = pmu->spans_sockets ? socket_node(socket) : pmu->node,
		.device = subject->device, .view = subject->view,
		.metric = formula->metric, .formula = formula, .source = source_of(pmu, socket),
		.result = { .value = NAN },
	};
	row->name = name_of(row);
	if (row->view && *row->view->filter)
		filter = format("%s,%s", wish->filter, row->view->filter);
	else
		filter = must(strdup(wish->filter));
	*fault = add_counters(row, filter);
	free(filter);
	if (!*fault)
		return row;
	row_free(row);
	return NULL;
}

/* Returns NULL and sets @fault if the PMU does not take the filter. */
struct row *row_new(const struct formula *formula, const struct wish *wish, int socket,
		    char **fault)
{
	return make_row(formula, wish, socket, WHOLE_PMU, fault);
}

char *row_add_slices(struct row *row, const struct formula *formula, const struct wish *wish)
{
	struct slices slices = slices_of(formula, wish->filter);
	char *fault = NULL;

	for (size_t i = 0; i < slices.len; i++) {
		struct row *slice = make_row(formula, wish, row->socket, slices.at[i], &fault);

		if (!slice)
			break;
		slice->series = row->series;
		vec_add(&row->slices, slice);
	}
	free(slices.at);
	return fault;
}

void row_free(struct row *row)
{
	struct counter *counter;
	struct row *slice;

	vec_for_each(slice, &row->slices)
		row_free(slice);
	free(row->slices.at);
	vec_for_each(counter, &row->counters)
		vec_free_items(&counter->parts);
	vec_free_items(&row->counters);
	tally_release(&row->tally);
	free(row->name);
	free(row);
}
