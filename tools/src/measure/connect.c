// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "lib/text.h"
#include "measure/connect.h"
#include "measure/refusal.h"
#include "measure/source.h"

/* A clock is not, and the machine's times are no events at all. */
static bool is_filtered(const struct counter *counter)
{
	return counter->parts.len && !counter->is_clock;
}

static const struct encoding *encoding_of(const struct counter *counter)
{
	const struct part *first = counter->parts.at[0];

	return first->encoding;
}

static char *describe_setting(const struct field *field, const struct encoding *encoding)
{
	return format(field->is_mask ? "%s=%#" PRIx64 : "%s=%" PRIu64, field->name,
		      field_value(field, encoding));
}

/* NULL, or the first device-wide filter on which the two disagree; free it. */
static char *shared_conflict(const struct pmu *pmu, const struct encoding *a,
			     const struct encoding *b)
{
	const struct field *field;
	char *first, *second, *text;

	vec_for_each(field, pmu_fields(pmu))
		if (field->shared && field_value(field, a) != field_value(field, b))
			break;
	if (!field)
		return NULL;
	first = describe_setting(field, a);
	second = describe_setting(field, b);
	text = format("%s conflicts with %s, as %s has one such filter for all its counters",
		      first, second, pmu->name);
	free(first);
	free(second);
	return text;
}

/* The same, between any of the row's counters and @other. */
static char *row_conflict(const struct row *row, const struct encoding *other)
{
	const struct counter *counter;
	char *conflict = NULL;

	vec_for_each(counter, &row->counters)
		if (other && is_filtered(counter) && !conflict)
			conflict = shared_conflict(row->pmu, other, encoding_of(counter));
	return conflict;
}

/* That of the first counter that filters concern, or NULL. */
static const struct encoding *row_filters(const struct row *row)
{
	const struct counter *counter;

	vec_for_each(counter, &row->counters)
		if (is_filtered(counter))
			return encoding_of(counter);
	return NULL;
}

static bool sets_shared_filter(const struct row *row)
{
	char *conflict = row_conflict(row, &(struct encoding){});
	bool sets = conflict;

	free(conflict);
	return sets;
}

/*
 * Where the driver lets the last event's filter hold for all, only rows that agree are counted.
 * Those without a filter come first.
 */
static void keep_filters_apart(const struct vec *rows)
{
	struct map held = {};
	struct row *row;

	vec_for_each(row, rows)
		if (row->pmu->driver->filters_clash && row_filters(row) && !sets_shared_filter(row))
			map_set(&held, row->pmu->id, row_filters(row));
	vec_for_each(row, rows) {
		const struct encoding *filters;
		char *conflict;

		if (!row->pmu->driver->filters_clash)
			continue;
		filters = map_get(&held, row->pmu->id) ?: row_filters(row);
		conflict = row_conflict(row, filters);
		if (conflict)
			row->refusal = REASON_CONFLICT;
		else
			map_set(&held, row->pmu->id, filters);
		if (conflict && row == row->series->rows.at[0])
			complain_once("%s is not measured: %s, %s", row->series->label, conflict,
				      "and its driver does not let them take turns");
		free(conflict);
	}
	map_clear(&held);
}

static bool is_one_group(const struct vec *parts)
{
	const struct part *first = *vec_begin(parts), *part;

	vec_for_each(part, parts)
		if (part->event->group != first->event->group)
			return false;
	return true;
}

static void explain_split(const struct row *row, enum strictness strictness)
{
	reporter_fn *report = strictness == PLAN_STRICT ? fail : complain_once;
	char *conflict = row_conflict(row, row_filters(row));

	if (conflict)
		report("%s: %s", row->series->label, conflict);
	free(conflict);
	if (row->pmu->driver->open_resets || row->pmu->driver->few_counters)
		return;
	if (row == row->series->rows.at[0])
		complain_once("%s: %s cannot count these events as a group, so %s",
			      row->series->label, row->pmu->name, "they are counted separately");
}

/* Says it once: the share of time measured shows the rest. */
static void warn_of_turns(const struct vec *rows)
{
	struct map firsts = {};
	const struct row *row;
	char *conflict = NULL;

	vec_for_each(row, rows) {
		const struct encoding *first = map_get(&firsts, row->pmu->id);

		if (row->refusal || conflict)
			continue;
		if (first)
			conflict = row_conflict(row, first);
		else
			map_set(&firsts, row->pmu->id, row_filters(row));
	}
	if (conflict)
		complain("%s; they take turns", conflict);
	free(conflict);
	map_clear(&firsts);
}

/* Adds the parts that have no event: those that are to be a group, or else all the others. */
static void add_waiting_parts(const struct row *row, bool grouped, struct vec *parts)
{
	const struct counter *counter;
	const struct part *part;

	vec_for_each(counter, &row->counters) {
		if (grouped != (!counter->of_ports && !row->metric->ungrouped))
			continue;
		vec_for_each(part, &counter->parts)
			if (!part->event)
				vec_add(parts, part);
	}
}

static void fit_parts(struct row *row, const struct vec *parts, enum strictness strictness)
{
	int error = row->refusal ? 0 : -source_fit(row->source, parts);

	if (error == ENODEV || (error == ENOENT && strictness == PLAN_RUNNING)) {
		source_note_absence(row->source);
		row->refusal = row->source->reason;
		if (strictness != PLAN_RUNNING)
			complain_once("%s is not measured: %s", row->pmu->name,
				      reason_text(row->refusal));
	} else if (error) {
		row->refusal = REASON_REFUSED;
		explain_refusal(row, parts, error, strictness);
	} else if (!row->refusal && !is_one_group(parts)) {
		explain_split(row, strictness);
	}
}

/* With the later rows on its source that were in the same braces. */
static void connect_group(struct row **rows, enum strictness strictness)
{
	unsigned int braces = rows[0]->series->braces;
	struct vec parts = {};

	add_waiting_parts(rows[0], true, &parts);
	for (size_t i = 1; braces && rows[i]; i++)
		if (rows[i]->series->braces == braces && rows[i]->source == rows[0]->source &&
		    rows[i]->slice == rows[0]->slice && !rows[i]->refusal)
			add_waiting_parts(rows[i], true, &parts);
	if (parts.len)
		fit_parts(rows[0], &parts, strictness);
	free(parts.at);
}

static void connect_singly(struct row *row, enum strictness strictness)
{
	struct vec parts = {};
	struct part *part;

	add_waiting_parts(row, false, &parts);
	vec_for_each(part, &parts)
		fit_parts(row, &(struct vec){ (void *[]){ part, NULL }, 1 }, strictness);
	free(parts.at);
}

/* Larger groups go first, so that smaller ones can share their counters. */
static void connect_rows(const struct vec *rows, enum strictness strictness)
{
	struct row **at = (struct row **)vec_begin(rows);
	size_t most = 0;

	for (size_t i = 0; at[i]; i++) {
		if (at[i]->series->braces)
			connect_group(at + i, strictness);
		if (at[i]->counters.len > most)
			most = at[i]->counters.len;
	}
	for (; most; most--)
		for (size_t i = 0; at[i]; i++)
			if (at[i]->counters.len == most)
				connect_group(at + i, strictness);
	for (size_t i = 0; at[i]; i++)
		connect_singly(at[i], strictness);
}

static void prepare_row(struct row *row, struct vec *rows)
{
	const struct counter *counter;
	struct part *part;

	vec_add(rows, row);
	row->refusal = REASON_NONE;
	if (!row->source->broken)
		return;
	vec_for_each(counter, &row->counters)
		vec_for_each(part, &counter->parts)
			part->event = NULL;
}

static bool any_waiting(const struct vec *rows)
{
	const struct row *row;

	vec_for_each(row, rows)
		if (row->refusal && row->refusal != REASON_CONFLICT)
			return true;
	return false;
}

bool plan_connect(const struct vec *plan, enum strictness strictness)
{
	struct vec wholes = {}, slices = {};
	const struct series *series;
	struct row *row, *slice;
	bool waiting;

	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows) {
			prepare_row(row, &wholes);
			vec_for_each(slice, &row->slices)
				prepare_row(slice, &slices);
		}
	}
	sources_close_broken();
	keep_filters_apart(&wholes);
	connect_rows(&wholes, strictness);
	connect_rows(&slices, strictness);
	if (strictness != PLAN_RUNNING)
		warn_of_turns(&wholes);

	waiting = any_waiting(&wholes) || any_waiting(&slices);
	free(wholes.at);
	free(slices.at);
	return !waiting;
}
