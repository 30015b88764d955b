// SPDX-License-Identifier: GPL-2.0-only
/* Puts recorded counts through the evaluator: those of an interval, and their sums over the run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "recording/reader.h"

/* The file's numbers are rounded. */
#define TOLERANCE 0.000001

static struct bounds bounds_of(const struct recorded_metric *metric, const struct result *result)
{
	return (struct bounds){
		.unit = unit_parse(metric->is_utilization ? "B/s" : metric->unit),
		.peak = result->peak,
		.as_utilization = metric->is_utilization,
		.lacks = result->lacks,
	};
}

static uint64_t whole_number(const json_t *object, const char *key)
{
	double number = json_number(object, key);

	return number > 0 && number < 0x1p64 ? number : 0;
}

static void load_interval(const struct record *record, struct tally *tally)
{
	const json_t *counts = json_object_get(record->json, "counts");
	const json_t *caps = json_object_get(record->json, "caps");
	const struct equation *equation = tally->equation;

	for (size_t i = 0; i < equation->events.len; i++) {
		const json_t *count = json_object_get(counts, equation->events.at[i]);
		bool snapshot = json_is_true(json_object_get(count, "snapshot"));
		struct reading reading = {
			.count = whole_number(count, "count"),
			.enabled = whole_number(count, "enabled"),
			.running = whole_number(count, "running"),
		};

		if (record->result.reason == REASON_RESET)
			reading.running = 0;
		tally->counts[i] = count_of(reading, snapshot);
	}
	for (size_t i = 0; i < equation->caps.len; i++)
		tally->caps[i] = json_number(caps, equation->caps.at[i]);
	tally->sources = whole_number(record->json, "sources") ?: 1;
	tally->reason = record->result.reason;
}

static void start_tally(struct tally *tally, const struct track *track)
{
	tally_release(tally);
	tally_init(tally, recipe_equation(track->counts->recipe));
	tally->name = *track->subject.label ? track->subject.label : track->subject.pmu;
	tally->pmu = track->subject.pmu;
}

/* Counts that belong to two formulas, as in runs that were appended, cannot be summed. */
static void use_recipe(struct reader *reader, struct track *track, const struct recipe *recipe)
{
	size_t operands = recipe->recorded.events.len + recipe->recorded.caps.len;

	if (track->counts && track->counts->recipe == recipe)
		return;
	if (track->intervals)
		track->counts_differ = true;
	if (!track->counts)
		track->counts = zalloc(sizeof(*track->counts));
	reader_charge(reader, 2 * operands * sizeof(struct count));
	track->counts->recipe = recipe;
	start_tally(&track->counts->interval, track);
	start_tally(&track->counts->run, track);
}

static bool same_value(double a, double b)
{
	if (isnan(a) || isnan(b))
		return isnan(a) && isnan(b);
	return fabs(a - b) <= fabs(b) * TOLERANCE;
}

/* Not so if the file was edited, or if format 2 lacks what the formula took from the machine. */
static bool gives_recorded_value(const struct record *record, const struct bounds *bounds)
{
	struct row_counts *counts = record->track->counts;
	const struct equation *equation = counts->interval.equation;
	struct result result;

	counts->interval.equation = &counts->recipe->recorded;
	result = tally_evaluate(&counts->interval, bounds);
	counts->interval.equation = equation;
	return same_value(result.value, record->result.value);
}

static void replace_result(struct record *record, struct result result)
{
	if (isnan(result.value) && isnan(record->result.value))
		return;
	record->result = result;
}

/* Returns whether the row has counts that can be evaluated. */
static bool add_row(struct reader *reader, struct record *record, struct bounds bounds)
{
	const struct recipe *recipe = recipe_of(reader, record);
	struct track *track = record->track;

	if (!recipe || !recipe_equation(recipe)) {
		track->counts_differ = true;
		return false;
	}
	use_recipe(reader, track, recipe);
	load_interval(record, &track->counts->interval);
	if (recipe->recorded_is_whole && !gives_recorded_value(record, &bounds)) {
		if (recipe->is_corrected)
			fail("%s: %s cannot be worked out again: %s", reader->lines.name,
			     reader->entry.name, "its counts do not give the recorded values");
		track->counts_differ = true;
	}
	tally_add(&track->counts->run, &track->counts->interval, record->result.seconds);
	return true;
}

static bool has_correction(const struct recorded_metric *metric)
{
	const struct recipe *recipe;

	vec_for_each(recipe, &metric->recipes)
		if (recipe->is_corrected)
			return true;
	return false;
}

/* What the corrections make of the unit must be the same for all rows. */
static void take_corrected_unit(struct reader *reader, struct recorded_metric *metric)
{
	const struct recorded_entry *entry = &reader->entry;
	const char *unit = NULL;

	for (size_t i = 0; i < entry->len && entry->records[i].subject.scope <= SCOPE_SLICE; i++) {
		const struct recipe *recipe = entry->records[i].track->counts->recipe;
		const char *own = recipe->corrected_unit ?: entry->unit;

		if (unit && !streq(own, unit))
			fail("%s: --metrics gives %s the unit '%s' on one PMU, and '%s' on another",
			     reader->lines.name, entry->name, unit, own);
		unit = own;
	}
	metric->unit = reader_keep(reader, unit);
}

static void correct_row(struct record *record, const struct bounds *bounds)
{
	struct row_counts *counts = record->track->counts;

	replace_result(record, tally_evaluate(&counts->interval, bounds));
	record->assumption = counts->interval.equation->assumption;
}

static struct result evaluate_sum(const struct recorded_entry *entry, const struct record *sum,
				  const struct bounds *bounds, const char **assumption)
{
	struct vec tallies = {};
	struct result result;

	*assumption = "";
	for (const struct record *row = entry->records; row->subject.scope <= SCOPE_SLICE; row++) {
		if (row->subject.scope != SCOPE_PMU ||
		    !subject_is_part_of(&row->subject, &sum->subject))
			continue;
		vec_add(&tallies, &row->track->counts->interval);
		if (*row->assumption)
			*assumption = row->assumption;
	}
	result = tallies_evaluate(&tallies, bounds);
	free(tallies.at);
	return result;
}

/* With corrections, this replaces the results of the entry's records. */
void counts_add(struct reader *reader, struct recorded_metric *metric)
{
	const struct recorded_entry *entry = &reader->entry;
	struct record *record, *sums = entry_sums(entry), *end = entry->records + entry->len;
	struct bounds bounds = bounds_of(metric, &entry->records->result);
	bool all_counted = true, corrected;

	for (record = entry->records; record < sums; record++) {
		bounds.peak = record->result.peak;
		all_counted &= add_row(reader, record, bounds);
	}
	if (!all_counted || sums == entry->records) {
		if (has_correction(metric))
			fail("%s: %s cannot be worked out again: the run lacks some of its counts",
			     reader->lines.name, entry->name);
		for (record = sums; record < end; record++)
			record->track->counts_differ = true;
		return;
	}

	corrected = has_correction(metric);
	if (corrected)
		take_corrected_unit(reader, metric);
	if (!metric->kind_is_known) {
		struct unit unit = unit_parse(metric->unit);

		metric->kind = value_kind_of(&entry->records->track->counts->interval, &unit);
		metric->kind_is_known = true;
	}
	for (record = entry->records; corrected && record < sums; record++) {
		bounds = bounds_of(metric, &record->result);
		correct_row(record, &bounds);
	}
	for (record = sums; record < end; record++) {
		const char *assumption;
		struct result result;

		bounds = bounds_of(metric, &record->result);
		result = evaluate_sum(entry, record, &bounds, &assumption);
		if (corrected && record->result.reason != REASON_NO_TOTAL) {
			replace_result(record, result);
			record->assumption = assumption;
		} else if (!same_value(result.value, record->result.value)) {
			record->track->counts_differ = true;
		}
	}
}

/*
 * The evaluator takes each row to have been there all the time. For a sum of rates whose rows came
 * or went, the recorded sums know better.
 */
static bool collect_rows(const struct track *sum, struct vec *tallies)
{
	const struct recorded_metric *metric = sum->metric;
	bool is_level = metric->kind == VALUE_LEVEL && !metric->is_utilization;
	const struct track *row;

	vec_for_each(row, &metric->tracks[SCOPE_PMU]) {
		if (!subject_is_part_of(&row->subject, &sum->subject))
			continue;
		if (!row->counts || row->counts_differ)
			return false;
		if (row->intervals != sum->intervals && !is_level)
			return false;
		vec_add(tallies, &row->counts->run);
	}
	return tallies->len > 0;
}

/* The formula over the counts of the whole run: first of the rows, then of the sums. */
bool counts_evaluate_run(const struct track *track, struct result *result)
{
	struct bounds bounds = bounds_of(track->metric, &track->mean);
	struct vec tallies = {};
	bool possible;

	if (track->counts_differ)
		return false;
	if (track->subject.scope <= SCOPE_SLICE) {
		if (track->counts)
			*result = tally_evaluate(&track->counts->run, &bounds);
		return track->counts;
	}
	possible = collect_rows(track, &tallies);
	if (possible)
		*result = tallies_evaluate(&tallies, &bounds);
	free(tallies.at);
	return possible;
}
