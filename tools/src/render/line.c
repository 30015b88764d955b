// SPDX-License-Identifier: GPL-2.0-only
/* One line an interval, as vmstat has. A column keeps its unit, so that it can be read down. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "render/columns.h"
#include "render/quantity.h"
#include "render/table.h"
#include "render/text.h"

#define LEAST_WIDTH 9

/* The name takes two lines, and the unit the third. */
enum { NAME_START, NAME_END, UNIT, VALUES, LINES };

struct lines {
	FILE *out[LINES];
	double least_share;
};

static void put_right(FILE *out, const char *text, int width)
{
	fprintf(out, " %*s%s", MAX(width - text_width(text), 0), "", text);
}

/* The marks that can change from line to line follow the value. */
static void put_value(FILE *out, const struct result *result, double value, bool has_unit,
		      int width)
{
	const char *mark = result->impossible ? "!" : "";
	char text[64] = "-";

	if (value && fabs(value) < 1)
		snprintf(text, sizeof(text), "%.2g%s", value, mark);
	else if (!isnan(value))
		snprintf(text, sizeof(text), "%.*f%s", fabs(value) < 1e6 && has_unit, value, mark);
	put_right(out, text, width);
}

static void add_column(struct lines *lines, const struct series *series, const char *place,
		       const struct result *result)
{
	bool in_megabytes = is_bandwidth(series->unit_text);
	char *label = printable(series->label);
	char *cut = strchr(label, '/') ?: strrchr(label, '_');
	char *unit = format("%s%s%s%s%s%s", place, *place ? " " : "", result->at_least ? ">=" : "",
			    in_megabytes ? "MB/s" : series->unit_text, result->assumed ? "*" : "",
			    result_is_partial(result) ? "+" : "");
	char *third = printable(unit);
	const char *headings[VALUES] = { cut ? label : "", cut ? cut + 1 : label, third };
	int width = LEAST_WIDTH;

	if (cut)
		*cut = '\0';
	for (int i = 0; i < VALUES; i++)
		width = MAX(width, text_width(headings[i]));
	/* Events, cycles and operations come in billions. */
	if (!in_megabytes && series->unit.kind != UNIT_PERCENT)
		width = MAX(width, 12);
	for (int i = 0; i < VALUES; i++)
		put_right(lines->out[i], headings[i], width);
	put_value(lines->out[VALUES], result, in_megabytes ? result->value / 1e6 : result->value,
		  !series->unit.is_none, width);
	lines->least_share = fmin(lines->least_share, result->share);
	free(label);
	free(unit);
	free(third);
}

/* A column is a total, unless its parts were asked for, or there is none. */
static bool is_part(const struct entry *entry)
{
	if (!entry->row)
		return entry->kind != ENTRY_TOTAL;
	if (entry->series->all.bounds.no_total)
		return !entry->row->slices.len;
	return entry->row->slice >= 0 || entry->row->device;
}

static void add_columns(struct lines *lines, const struct series *series,
			const struct report *report)
{
	struct vec entries = entries_of(report, series);
	const struct entry *entry;
	bool divided = false;

	vec_for_each(entry, &entries) {
		char *name = entry_name(entry);

		if (is_part(entry)) {
			add_column(lines, series, name, entry->result);
			divided = true;
		}
		free(name);
	}
	if (!divided)
		add_column(lines, series, "", &series->total);
	vec_free_items(&entries);
}

/* The default line is to fit a screen. It has both directions' sum only if it has neither. */
static bool is_left_out(const struct series *series, const struct report *report)
{
	if (!report->of_defaults)
		return false;
	if (streq(series->label, MEMORY_BANDWIDTH))
		return plan_find(&report->session->plan, MEMORY_READ_BANDWIDTH);
	return series->is_utilization || streq(series->label, REMOTE_BANDWIDTH);
}

void report_line(FILE *out, const struct report *report, struct screen *screen)
{
	struct lines lines = { .least_share = 1 };
	char *text[LINES], *headings, clock[16];
	const struct series *series;
	size_t size[LINES];

	for (int i = 0; i < LINES; i++)
		lines.out[i] = must(open_memstream(&text[i], &size[i]));
	vec_for_each(series, &report->session->plan)
		if (!is_left_out(series, report))
			add_columns(&lines, series, report);
	for (int i = 0; i < LINES; i++)
		fclose(lines.out[i]);

	headings = format("%8s%s\n%-8s%s measured\n%8s%s %8s\n", "", text[NAME_START],
			  "time", text[NAME_END], "", text[UNIT], "%");
	if (!screen->headings || !streq(headings, screen->headings) ||
	    (screen->rows && screen->lines >= MAX(screen->rows - VALUES - 1, 1))) {
		fputs(headings, out);
		screen->lines = 0;
	}
	free(screen->headings);
	screen->headings = headings;
	screen->lines++;

	strftime(clock, sizeof(clock), "%T", localtime(&report->date.tv_sec));
	fprintf(out, "%s%s %8d\n", clock, text[VALUES], percent_measured(lines.least_share));
	for (int i = 0; i < LINES; i++)
		free(text[i]);
}
