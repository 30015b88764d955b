// SPDX-License-Identifier: GPL-2.0-only
/* Makes equations of the formulas in a JSON recording, and of those that correct them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "metric/metric.h"
#include "recording/reader.h"

#define MAX_RECIPES	256	/* of a metric */
#define MAX_OPERANDS	512	/* of each kind, as for a metric file */
/* What a compiled formula takes for each character. */
#define COMPILED_BYTES	48

static const char * const formula_keys[] = {
	"formula", "scale", "formulas", "constants", "omission", "withheld",
};

static bool same_keys(const json_t *object, const struct vec *names)
{
	const char *name;

	vec_for_each(name, names)
		if (!json_object_get(object, name))
			return false;
	return json_object_size(object) == names->len;
}

static bool describes(const struct recipe *recipe, const struct record *record)
{
	for (size_t i = 0; i < ARRAY_LEN(formula_keys); i++) {
		const json_t *kept = json_object_get(recipe->description, formula_keys[i]);
		const json_t *now = json_object_get(record->formula, formula_keys[i]);

		if ((kept || now) && !json_equal(kept, now))
			return false;
	}
	return streq(recipe->recorded.assumption, record->assumption) &&
	       same_keys(json_object_get(record->json, "counts"), &recipe->recorded.events) &&
	       same_keys(json_object_get(record->json, "caps"), &recipe->recorded.caps);
}

static json_t *operands(struct reader *reader, const json_t *object, const char *key)
{
	json_t *found = json_object_get(object, key);

	if (json_object_size(found) > MAX_OPERANDS)
		lines_refuse(&reader->lines, "a metric has more than %d %s", MAX_OPERANDS, key);
	reader_charge(reader, 64 * json_object_size(found));
	return found;
}

static void add_inner(struct equation *equation, const char *name, const char *formula)
{
	struct inner_formula *inner = zalloc(sizeof(*inner));

	*inner = (struct inner_formula){ .name = name, .formula = formula };
	vec_add(&equation->inner, inner);
}

static void add_constant(struct equation *equation, const char *name, double value)
{
	struct constant *constant = zalloc(sizeof(*constant));

	*constant = (struct constant){ name, value };
	vec_add(&equation->constants, constant);
}

static void read_equation(struct reader *reader, const struct record *record, struct recipe *recipe)
{
	const json_t *description = recipe->description;
	struct equation *equation = &recipe->recorded;
	json_t *object, *value;
	const char *name;

	equation->formula = json_text(description, "formula");
	equation->scale = json_number(description, "scale");
	equation->omission = json_text(description, "omission");
	equation->withheld = json_text(description, "withheld");
	equation->assumption = reader_keep(reader, record->assumption);
	object = operands(reader, record->json, "counts");
	json_object_foreach(object, name, value)
		vec_add(&equation->events, reader_keep(reader, name));
	object = operands(reader, record->json, "caps");
	json_object_foreach(object, name, value)
		vec_add(&equation->caps, reader_keep(reader, name));
	object = operands(reader, description, "formulas");
	json_object_foreach(object, name, value)
		add_inner(equation, name, json_string_value(value) ?: "");
	object = operands(reader, description, "constants");
	json_object_foreach(object, name, value)
		add_constant(equation, name, json_number_value(value));
}

/* The last one wins, as it would have in the run. */
static const struct metric *find_correction(const struct vec *corrections, const char *name)
{
	const struct metric *metric, *found = NULL;

	vec_for_each(metric, corrections)
		if (streq(metric->name, name))
			found = metric;
	return found;
}

static const char *recorded_formula(const struct equation *equation, const char *name)
{
	const struct inner_formula *inner;

	vec_for_each(inner, &equation->inner)
		if (streq(inner->name, name))
			return inner->formula;
	return NULL;
}

static void add_sentence(struct vec *sentences, const char *sentence)
{
	if (*sentence && !vec_has_string(sentences, sentence))
		vec_add(sentences, sentence);
}

/*
 * Adds the metrics that a formula names to the corrected equation. The recorded assumption still
 * holds if a formula that was not corrected names an event.
 */
static void add_named(struct recipe *recipe, const char *formula, const struct metric *correction,
		      struct vec *assumptions)
{
	struct equation *equation = &recipe->corrected;
	char *fault = NULL;
	struct expr *expr = expr_parse(formula, &fault);

	if (correction)
		add_sentence(assumptions, correction->assumption);
	for (unsigned int i = 1; expr && i < expr->len; i++) {
		const char *name = expr->nodes[i].name, *inner;
		const struct metric *metric;

		if (expr->nodes[i].kind != EXPR_NAME || recorded_formula(equation, name))
			continue;
		if (vec_has_string(&equation->events, name)) {
			if (!correction)
				add_sentence(assumptions, recipe->recorded.assumption);
			continue;
		}
		metric = find_correction(&recipe->corrections, name);
		inner = metric ? metric->formula : recorded_formula(&recipe->recorded, name);
		if (!inner)
			continue;
		if (metric)
			recipe->is_corrected = true;
		add_inner(equation, must(strdup(name)), inner);
		add_named(recipe, inner, metric, assumptions);
	}
	if (expr)
		expr_free(expr);
	free(fault);
}

static void correct(struct reader *reader, struct recipe *recipe)
{
	const struct metric *own = find_correction(&recipe->corrections, reader->entry.name);
	struct equation *equation = &recipe->corrected;
	struct vec assumptions = {};
	char *fault;

	*equation = recipe->recorded;
	equation->inner = (struct vec){};
	if (own) {
		equation->formula = own->formula;
		equation->scale = own->scale;
		equation->omission = own->omission;
		equation->withheld = own->withheld;
		recipe->corrected_unit = own->unit;
		recipe->is_corrected = true;
	}
	add_named(recipe, equation->formula, own, &assumptions);
	if (!recipe->is_corrected)
		return;
	equation->assumption = vec_join(&assumptions, " ");
	fault = equation_compile(equation);
	if (fault)
		fail("%s: %s cannot be worked out again from what the run counted: %s",
		     reader->lines.name, reader->entry.name, fault);
	reader->recording->corrected = true;
}

static struct recipe *new_recipe(struct reader *reader, const struct record *record,
				 struct vec corrections)
{
	struct recipe *recipe = zalloc(sizeof(*recipe));

	recipe->description = json_object();
	for (size_t i = 0; i < ARRAY_LEN(formula_keys); i++) {
		const json_t *value = json_object_get(record->formula, formula_keys[i]);

		if (!value)
			continue;
		reader_charge(reader, COMPILED_BYTES * json_dumpb(value, NULL, 0, JSON_ENCODE_ANY));
		json_object_set_new(recipe->description, formula_keys[i], json_deep_copy(value));
	}
	read_equation(reader, record, recipe);
	recipe->corrections = corrections;
	if (corrections.len)
		correct(reader, recipe);
	/* Format 2 lacks the machine's constants, such as #num_packages. */
	recipe->recorded_is_whole = !equation_compile(&recipe->recorded);
	return recipe;
}

/* One without Unit and Compat is for whichever PMU has a metric of its name. */
static struct vec corrections_for(const struct reader *reader, const struct record *record)
{
	struct pmu pmu = {
		.name = record->subject.pmu, .identifier = record->identifier, .alias = "",
	};
	const struct metric *metric;
	struct vec found = {};

	vec_for_each(metric, reader->corrections)
		if ((!metric->target.unit && !metric->target.compat) ||
		    target_matches(&metric->target, &pmu))
			vec_add(&found, metric);
	return found;
}

static bool same_items(const struct vec *a, const struct vec *b)
{
	return a->len == b->len && !memcmp(vec_begin(a), vec_begin(b), a->len * sizeof(*a->at));
}

static void refuse_correction(const struct reader *reader, const struct record *record)
{
	struct vec corrections = corrections_for(reader, record);

	if (find_correction(&corrections, reader->entry.name))
		fail("%s has no raw counts: it is CSV, or from the first release",
		     reader->lines.name);
	free(corrections.at);
}

/* Rows with the same formulas share a recipe. NULL if the file has no counts for the row. */
const struct recipe *recipe_of(struct reader *reader, const struct record *record)
{
	struct vec *recipes = &record->track->metric->recipes, corrections;
	const struct row_counts *counts = record->track->counts;
	struct recipe *recipe;

	if (!json_object_get(record->json, "counts")) {
		refuse_correction(reader, record);
		return NULL;
	}
	if (counts && describes(counts->recipe, record))
		return counts->recipe;

	corrections = corrections_for(reader, record);
	vec_for_each(recipe, recipes) {
		if (same_items(&recipe->corrections, &corrections) && describes(recipe, record)) {
			free(corrections.at);
			return recipe;
		}
	}
	if (recipes->len == MAX_RECIPES)
		lines_refuse(&reader->lines, "a metric has more than %d formulas", MAX_RECIPES);
	recipe = new_recipe(reader, record, corrections);
	vec_add(recipes, recipe);
	return recipe;
}

/* NULL if it cannot be solved. */
const struct equation *recipe_equation(const struct recipe *recipe)
{
	if (recipe->is_corrected)
		return &recipe->corrected;
	return recipe->recorded_is_whole ? &recipe->recorded : NULL;
}
