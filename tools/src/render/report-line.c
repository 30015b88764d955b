// SPDX-License-Identifier: GPL-2.0-only
/* One line an interval, as vmstat has. A column keeps its unit, so that it can be read down. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "render/entries.h"
#include "render/quantity.h"
#include "render/report.h"

#define LEAST_WIDTH 9

/* The name takes two lines, and the unit the third. */
enum { NAME_START, NAME_END, UNIT, VALUES, LINES };

struct lines {
	FILE *out[LINES];
	double least_share;
};

static void add_column(struct lines *lines, const struct series *series, const char *place,
		       const struct result *result)
{
	bool in_megabytes = is_bandwidth(series->metric->unit);
	char *label = printable(series->label), *unit = printable(series->metric->unit);
	char *cut = *series->filter ? strchr(label, '/') : strrchr(label, '_');
	char *third = format("%s%s%s%s", place, *place ? " " : "", in_megabytes ? "MB/s" : unit,
			     *series->assumption ? "*" : "");
	const char *headings[VALUES] = { cut ? label : "", cut ? cut + 1 : label, third };
	double value = in_megabytes ? result->value / 1e6 : result->value;
	int width = LEAST_WIDTH;

	if (cut)
		*cut = '\0';
	for (int i = 0; i < VALUES; i++)
		width = MAX(width, (int)strlen(headings[i]));
	/* Events, cycles and operations come in billions. */
	if (!in_megabytes && !streq(unit, "%"))
		width = MAX(width, 12);
	for (int i = 0; i < VALUES; i++)
		fprintf(lines->out[i], " %*s", width, headings[i]);
	if (isnan(value))
		fprintf(lines->out[VALUES], " %*s", width, "-");
	else if (value && fabs(value) < 1)
		fprintf(lines->out[VALUES], " %*.2g", width, value);
	else
		fprintf(lines->out[VALUES], " %*.*f%s", width - result->impossible,
			fabs(value) < 1e6 && *unit, value, result->impossible ? "!" : "");
	lines->least_share = fmin(lines->least_share, result->share);
	free(label);
	free(unit);
	free(third);
}

static void add_columns(struct lines *lines, const struct series *series,
			const struct options *options)
{
	struct vec entries = entries_of(series, options);
	const struct entry *entry;
	bool divided = false;

	vec_for_each(entry, &entries) {
		if (entry->row && entry->row->slice < 0)
			continue;
		add_column(lines, series, entry->name, entry->result);
		divided = true;
	}
	if (!divided)
		add_column(lines, series, "", &series->total);
	entries_free(&entries);
}

/* By default, the sum of reads and writes shows only where they cannot be told apart. */
static bool is_redundant(const struct series *series, const struct report *report)
{
	return !report->options->session.requests.len && streq(series->label, MEMORY_BANDWIDTH) &&
	       plan_find(report->plan, MEMORY_READ_BANDWIDTH);
}

void report_line(FILE *out, const struct report *report, struct screen *screen)
{
	struct lines lines = { .least_share = 1 };
	char *text[LINES], *headings, clock[16];
	const struct series *series;
	size_t size[LINES];

	for (int i = 0; i < LINES; i++)
		lines.out[i] = must(open_memstream(&text[i], &size[i]));
	vec_for_each(series, report->plan)
		if (!is_redundant(series, report))
			add_columns(&lines, series, report->options);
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
