// SPDX-License-Identifier: GPL-2.0-only
/* The table with a line for each PMU, slice and sum, and the notes that explain its marks. */
#include <math.h>
#include <stdlib.h>

#include "report/sheet.h"

#define MAX_NOTES	16	/* of a metric */
#define GAPS		"Gaps in"

static struct result p95_of(const struct track *track)
{
	return extreme_of(track, track ? track->spread.p95 : NAN);
}

/* An assumption is marked once, beside the metric's name, and a partial value in its mean. */
static void add_value(struct line *line, struct result result, const char *unit, bool is_mean)
{
	result.assumed = false;
	if (!is_mean) {
		result.lacks = NULL;
		result.omission = NULL;
	}
	line_add_result(line, &result, unit, false);
}

static void add_statistics(struct line *line, const struct paired_row *row, const char *unit)
{
	const struct track *track = row->in[0];

	add_value(line, extreme_of(track, track->spread.min), unit, false);
	add_value(line, track->mean, unit, true);
	add_value(line, p95_of(track), unit, false);
	add_value(line, extreme_of(track, track->spread.max), unit, false);
	line_add_text(line, measured_text(1, row));
}

static void add_changes(struct line *line, const struct paired_row *row, const char *unit,
			bool narrow)
{
	struct result before = mean_of(row->in[0]), after = mean_of(row->in[1]);

	add_value(line, before, unit, true);
	add_value(line, after, unit, true);
	line_add_text(line, change_text(&before, &after, unit));
	before = p95_of(row->in[0]);
	after = p95_of(row->in[1]);
	if (!narrow) {
		add_value(line, before, unit, false);
		add_value(line, after, unit, false);
	}
	line_add_text(line, change_text(&before, &after, unit));
	for (size_t run = 0; run < MAX_RUNS; run++)
		if (row->in[run] && row->in[run]->mean.share < 1)
			line->note = format("measured %s", measured_text(MAX_RUNS, row));
}

static bool assumes(const struct paired_metric *metric)
{
	return (metric->in[0] && metric->in[0]->assumptions.len) ||
	       (metric->in[1] && metric->in[1]->assumptions.len);
}

static void add_metric(struct sheet *sheet, size_t runs, const struct paired_metric *metric,
		       bool narrow)
{
	struct vec rows = shown_rows(metric);
	const struct paired_row *row;

	sheet_add_line(sheet, LINE_TITLE,
		       format("%s%s", metric->label, assumes(metric) ? " *" : ""));
	vec_for_each(row, &rows) {
		bool is_sum = (row->in[0] ?: row->in[1])->subject.scope > SCOPE_SLICE;
		struct line *line = sheet_add_line(sheet, is_sum ? LINE_SUM : LINE_PLAIN,
						   row->name);

		if (runs == 1)
			add_statistics(line, row, metric->unit);
		else
			add_changes(line, row, metric->unit, narrow);
	}
	free(rows.at);
}

/* A @narrow comparison has only the change of the percentile. */
struct sheet details_sheet(size_t runs, const struct vec *metrics, bool narrow)
{
	const struct paired_metric *metric;
	struct sheet sheet = {};
	const char *heading;
	struct vec headings;

	if (runs == 1)
		headings = split("MIN,MEAN,P95,MAX,MEASURED", ",");
	else if (narrow)
		headings = split("MEAN 1,MEAN 2,CHANGE,OF P95", ",");
	else
		headings = split("MEAN 1,MEAN 2,CHANGE,P95 1,P95 2,CHANGE", ",");
	line_add_text(&sheet.headings, "");
	vec_for_each(heading, &headings)
		line_add_text(&sheet.headings, heading);
	vec_for_each(metric, metrics)
		add_metric(&sheet, runs, metric, narrow);
	return sheet;
}

/* One note for each cause, which names the first row that it applies to. */
static void add_note(struct vec *notes, const char *mark, const char *row, const char *cause)
{
	struct note *note;

	if (!cause || notes->len == MAX_NOTES)
		return;
	vec_for_each(note, notes) {
		if (streq(note->mark, mark) && streq(note->cause, cause)) {
			note->other_rows |= row && !streq(row, note->row);
			return;
		}
	}
	note = zalloc(sizeof(*note));
	*note = (struct note){ .mark = mark, .row = row, .cause = cause };
	vec_add(notes, note);
}

static void add_reason(struct vec *notes, const char *mark, const struct track *track,
		       struct result result)
{
	/* A sum would only repeat what is said of its row. */
	if (track->subject.scope > SCOPE_SLICE && track->metric->tracks[SCOPE_PMU].len &&
	    result.reason != REASON_NO_TOTAL && result.reason != REASON_NO_COUNTS)
		return;
	add_note(notes, mark, track->name, result_explain(&result));
}

static void add_standing(struct vec *notes, const struct track *track)
{
	add_note(notes, "+", NULL, result_lack(&track->mean));
	if (track->impossible.reason)
		add_note(notes, "!", track->name, reason_text(track->impossible.reason));
	else if (track->mean.impossible)
		add_note(notes, "!", track->name, reason_text(track->mean.reason));
	if (isnan(track->mean.value))
		add_reason(notes, "-", track, track->mean);
	else if (track->missing.reason != REASON_UNDEFINED)
		add_reason(notes, GAPS, track, track->missing);
}

/* Returns a list of struct note. */
struct vec details_notes(const struct paired_metric *metric)
{
	struct vec rows = shown_rows(metric), notes = {};
	const struct paired_row *row;
	const char *assumption;

	vec_for_each(row, &rows)
		for (size_t run = 0; run < MAX_RUNS; run++)
			if (row->in[run])
				add_standing(&notes, row->in[run]);
	for (size_t run = 0; run < MAX_RUNS; run++)
		if (metric->in[run])
			vec_for_each(assumption, &metric->in[run]->assumptions)
				add_note(&notes, "*", NULL, assumption);
	free(rows.at);
	return notes;
}

/* NULL, or a note on why some intervals have no value. */
const char *first_gap(const struct vec *metrics)
{
	const struct paired_metric *metric;
	const struct note *note;

	vec_for_each(metric, metrics) {
		struct vec notes = details_notes(metric);

		vec_for_each(note, &notes)
			if (streq(note->mark, GAPS))
				return format("%s %s%s: %s", GAPS, note->row,
					      note->other_rows ? " and others" : "", note->cause);
	}
	return NULL;
}

char *note_text(const struct note *note, const char *metric)
{
	if (!note->row)
		return format("%s %s: %s", note->mark, metric, note->cause);
	return format("%s %s on %s%s: %s", note->mark, metric, note->row,
		      note->other_rows ? " and others" : "", note->cause);
}
