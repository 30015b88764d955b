// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "metric/metric.h"
#include "report/correct.h"

/* Bounds a formula that refers to itself. A real one names a few metrics. */
#define MAX_EVALUATIONS 100

/* A metric being corrected. A row's recipe is its formula, scale and inner formulas. */
struct work {
	const struct vec *corrections;
	const char *run;
	json_t *entry;
	json_t *recipes;	/* one for each row */
	struct vec applied;	/* the corrections that they took */
	bool uses_old_formula;	/* on counts, so that the old assumption still holds */
};

/* A formula being evaluated over those rows that share its recipe. */
struct evaluation {
	struct work *work;
	const json_t *recipe;
	struct vec rows;
	double seconds;
	unsigned int evaluations;
	const char *formula;
	const char *lacking;
};

void corrections_read(struct vec *corrections, const char *path)
{
	struct metric_file *file = zalloc(sizeof(*file));
	const struct metric *metric;

	*file = (struct metric_file){ .path = path, .origin = ORIGIN_FILE };
	metric_file_read(file);
	vec_for_each(metric, &file->metrics) {
		if (metric->fault)
			fail("%s: metric '%s': %s", path, metric->name, metric->fault);
		vec_add(corrections, metric);
	}
	if (!file->metrics.len)
		fail("%s has no metrics", path);
}

/* The last one wins, as it would have in the run. */
static const struct metric *take_correction(struct work *work, const char *name, const json_t *row)
{
	struct pmu pmu = {
		.name = json_text(row, "name"), .identifier = json_text(row, "identifier"),
		.alias = "",
	};
	const struct metric *metric, *found = NULL;

	vec_for_each(metric, work->corrections)
		if (streq(metric->name, name) && target_matches(&metric->target, &pmu))
			found = metric;
	vec_for_each(metric, &work->applied)
		if (metric == found)
			break;
	if (found && !metric)
		vec_add(&work->applied, found);
	return found;
}

static json_t *recipe_of(struct work *work, const json_t *row)
{
	const json_t *source = json_object_get(row, "formula") ? row : work->entry;
	json_t *formulas = json_deep_copy(json_object_get(source, "formulas")) ?: json_object();
	json_t *text;
	const struct metric *metric;
	const char *name;

	json_object_foreach(formulas, name, text) {
		metric = take_correction(work, name, row);
		if (metric)
			json_string_set(text, metric->formula);
	}
	metric = take_correction(work, json_text(work->entry, "name"), row);
	if (!metric)
		return json_pack("{ss,sf,so}", "formula", json_text(source, "formula"),
				 "scale", json_number(source, "scale"), "formulas", formulas);
	json_object_set_new(work->entry, "unit", json_string(metric->unit));
	return json_pack("{ss,sf,so}", "formula", metric->formula, "scale", metric->scale,
			 "formulas", formulas);
}

static bool is_corrected(const struct work *work, const char *formula)
{
	const struct metric *metric;

	vec_for_each(metric, &work->applied)
		if (streq(metric->formula, formula))
			break;
	return metric;
}

/* As when it was measured: scaled up, and for a rate brought to the scope's time. */
static double sum_counts(const struct evaluation *evaluation, const char *name)
{
	bool timed = strstr(json_text(evaluation->work->entry, "unit"), "/s") ||
		     strstr(json_text(evaluation->work->entry, "unit"), "Hz");
	const json_t *row;
	double sum = 0;

	vec_for_each(row, &evaluation->rows) {
		const json_t *counts = json_object_get(json_object_get(row, "counts"), name);
		double running = json_number(counts, "running");
		double span = timed ? evaluation->seconds * 1e9 : json_number(counts, "enabled");

		sum += running > 0 ? json_number(counts, "count") * span / running : NAN;
	}
	return sum;
}

static double sum_caps(const struct evaluation *evaluation, const char *name)
{
	const json_t *row;
	double sum = 0;

	vec_for_each(row, &evaluation->rows)
		sum += json_number(json_object_get(row, "caps"), name);
	return sum;
}

static double evaluate(struct evaluation *evaluation, const char *formula);

static double lookup(const struct expr_node *leaf, const void *context)
{
	struct evaluation *evaluation = (struct evaluation *)context;
	const json_t *row = evaluation->rows.at[0];
	const json_t *counts = json_object_get(row, "counts");
	const json_t *formulas = json_object_get(evaluation->recipe, "formulas");

	if (leaf->kind == EXPR_DURATION)
		return evaluation->seconds;
	if (leaf->kind == EXPR_SOURCES || leaf->kind == EXPR_AGGREGATED)
		return evaluation->rows.len;
	if (leaf->kind == EXPR_HAS_EVENT)
		return !!json_object_get(counts, leaf->name);
	if (leaf->kind == EXPR_LITERAL && json_object_get(json_object_get(row, "caps"), leaf->name))
		return sum_caps(evaluation, leaf->name);
	if (leaf->kind == EXPR_NAME && json_object_get(counts, leaf->name)) {
		evaluation->work->uses_old_formula |= !is_corrected(evaluation->work,
								    evaluation->formula);
		return sum_counts(evaluation, leaf->name);
	}
	if (leaf->kind == EXPR_NAME && json_object_get(formulas, leaf->name))
		return evaluate(evaluation, json_text(formulas, leaf->name));
	evaluation->lacking = leaf->name;
	return NAN;
}

static double evaluate(struct evaluation *evaluation, const char *formula)
{
	const char *name = json_text(evaluation->work->entry, "name"), *outer = evaluation->formula;
	static struct map parsed;
	struct expr *expr = map_get(&parsed, formula);
	char *fault = NULL;
	double value;

	if (!expr) {
		expr = expr_parse(formula, &fault);
		if (!expr)
			fail("%s: %s: %s", evaluation->work->run, name, fault);
		map_set(&parsed, must(strdup(formula)), expr);
	}
	if (++evaluation->evaluations > MAX_EVALUATIONS)
		fail("%s: %s refers to itself", evaluation->work->run, name);
	evaluation->formula = formula;
	value = expr_eval(expr, lookup, evaluation);
	evaluation->formula = outer;
	if (isnan(value) && evaluation->lacking)
		fail("%s: %s cannot be worked out again: the run has no '%s' for it",
		     evaluation->work->run, name, evaluation->lacking);
	return value;
}

/* Frees the list of @rows. */
static double value_over(struct work *work, const json_t *recipe, struct vec rows,
			 const json_t *result)
{
	struct evaluation evaluation = {
		.work = work, .recipe = recipe, .rows = rows,
		.seconds = json_number(result, "seconds"),
	};
	double value = evaluate(&evaluation, json_text(recipe, "formula"));

	free(rows.at);
	return value * json_number(recipe, "scale");
}

static void set_value(json_t *result, double value)
{
	json_object_set_new(result, "value", json_real(value) ?: json_null());
}

static void correct_row(struct work *work, const json_t *recipe, json_t *row)
{
	struct vec alone = {};
	json_t *slice;
	size_t i;

	vec_add(&alone, row);
	set_value(row, value_over(work, recipe, alone, row));
	json_array_foreach(json_object_get(row, "slices"), i, slice)
		correct_row(work, recipe, slice);
}

/* Counts are summed over rows of one recipe. The values of different ones add up only as rates. */
static void correct_sum(struct work *work, json_t *sum)
{
	const json_t *socket = json_object_get(sum, "socket"), *recipe;
	const json_t *rows = json_object_get(work->entry, "pmus");
	bool *done = zalloc(json_array_size(rows) + 1);
	unsigned int recipes = 0;
	double value = 0;
	size_t i;

	json_array_foreach(work->recipes, i, recipe) {
		struct vec alike = {};

		for (size_t j = i; !done[i] && j < json_array_size(rows); j++) {
			const json_t *row = json_array_get(rows, j);

			if (!json_equal(recipe, json_array_get(work->recipes, j)))
				continue;
			if (!socket || json_equal(socket, json_object_get(row, "socket")))
				vec_add(&alike, row);
			done[j] = j > i;
		}
		recipes += alike.len > 0;
		value += alike.len ? value_over(work, recipe, alike, sum) : 0;
	}
	if (recipes != 1 && !ends_with(json_text(work->entry, "unit"), "/s"))
		value = NAN;
	set_value(sum, value);
	free(done);
}

static void correct_assumption(struct work *work)
{
	const char *old = json_text(work->entry, "assumption");
	const struct metric *metric;
	struct vec sentences = {};
	char *text;

	if (work->uses_old_formula && *old)
		vec_add(&sentences, old);
	vec_for_each(metric, &work->applied)
		if (*metric->assumption && !vec_has_string(&sentences, metric->assumption))
			vec_add(&sentences, metric->assumption);
	text = vec_join(&sentences, " ");
	json_object_set_new(work->entry, "assumption", json_string(text));
	free(sentences.at);
	free(text);
}

static void correct_values(struct work *work)
{
	json_t *part;
	size_t i;

	json_array_foreach(json_object_get(work->entry, "pmus"), i, part) {
		if (!json_object_get(part, "counts") || !json_array_get(work->recipes, i))
			fail("%s has no raw counts: it is CSV, or from the first release",
			     work->run);
		correct_row(work, json_array_get(work->recipes, i), part);
	}
	json_array_foreach(json_object_get(work->entry, "sockets"), i, part)
		correct_sum(work, part);
	correct_sum(work, json_object_get(work->entry, "total"));
	correct_assumption(work);
}

bool correct_metric(const struct vec *corrections, json_t *entry, const char *run)
{
	struct work work = {
		.corrections = corrections, .run = run, .entry = entry, .recipes = json_array(),
	};
	const json_t *row;
	size_t i;

	json_array_foreach(json_object_get(entry, "pmus"), i, row)
		json_array_append_new(work.recipes, recipe_of(&work, row));
	if (work.applied.len)
		correct_values(&work);
	json_decref(work.recipes);
	free(work.applied.at);
	return work.applied.len;
}
