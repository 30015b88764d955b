// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "lib/text.h"
#include "render/table.h"
#include "render/text.h"
#include "report/sheet.h"

#define WIDE_WIDTH	100	/* takes every column of a comparison */
#define FEW_LINES	16	/* of details, which then need not be asked for */

/* 0 unless @out is a terminal. */
static int width_of(FILE *out)
{
	struct winsize window;

	return ioctl(fileno(out), TIOCGWINSZ, &window) ? 0 : window.ws_col;
}

static void print_line(FILE *out, const char *text)
{
	char *safe = printable(text);

	fprintf(out, "%s\n", safe);
	free(safe);
}

static void print_sheet(FILE *out, const struct sheet *sheet, const char *indent)
{
	struct text_table *table = table_new();
	const struct line *line;

	table_add_column(table, "", COLUMN_ELIDED);
	for (size_t i = 1; i < sheet->headings.len; i++) {
		table_add_column(table, sheet->headings.cells[i].text, COLUMN_RIGHT);
		table_add_column(table, "", COLUMN_OPTIONAL);
	}
	table_add_column(table, "", COLUMN_OPTIONAL | COLUMN_ELIDED);

	vec_for_each(line, &sheet->lines) {
		table_add_cell(table, "%s%s", line->kind == LINE_TITLE ? "" : indent,
			       line->cells[0].text);
		for (size_t i = 1; i < sheet->headings.len; i++) {
			table_add_cell(table, " %s", line->cells[i].text ?: "");
			table_add_cell(table, "%s", line->cells[i].marks.text);
		}
		if (line->note && !line->note_is_long)
			table_add_cell(table, " %s", line->note);
		else
			table_add_cell(table, "%s", "");
	}
	table_print(table, out, width_of(out));
	vec_for_each(line, &sheet->lines)
		if (line->note_is_long)
			print_line(out, format("%s: %s", line->cells[0].text, line->note));
}

static void print_facts(FILE *out, const struct recording *run)
{
	struct vec facts = run_facts(run);
	const struct fact *fact;

	print_line(out, format("%-14s%s", "Run", run->path));
	vec_for_each(fact, &facts)
		print_line(out, format("%-14s%s", fact->name, fact->text));
}

/* In a comparison, a run has one line. */
static void print_origin(FILE *out, const struct recording *run, size_t number)
{
	struct vec parts = {};

	vec_add(&parts, run->path);
	if (*run->program)
		vec_add(&parts, run->program);
	if (*run->machine)
		vec_add(&parts, format("%.*s", (int)strcspn(run->machine, ","), run->machine));
	if (*run->date)
		vec_add(&parts, format("%.*s", (int)strlen("2026-12-25T19:06"), run->date));
	if (run->corrected)
		vec_add(&parts, "corrected by --metrics");
	print_line(out, format("Run %zu  %s", number, vec_join(&parts, ", ")));
}

static void print_details(FILE *out, size_t runs, const struct vec *metrics)
{
	bool narrow = width_of(out) && width_of(out) < WIDE_WIDTH;
	struct sheet sheet = details_sheet(runs, metrics, narrow);
	const struct paired_metric *metric;
	const struct note *note;

	fputc('\n', out);
	print_sheet(out, &sheet, "  ");
	vec_for_each(metric, metrics) {
		struct vec notes = details_notes(metric);

		vec_for_each(note, &notes)
			print_line(out, note_text(note, metric->label));
	}
}

static bool has_few_rows(const struct comparison *comparison)
{
	const struct paired_metric *metric;
	size_t lines = 0;

	vec_for_each(metric, &comparison->metrics) {
		struct vec rows = shown_rows(metric);

		lines += 1 + rows.len;
		free(rows.at);
	}
	return lines <= FEW_LINES;
}

static void add_other_metrics(struct sheet *sheet, const struct comparison *comparison)
{
	struct vec topics = summary_topics(comparison);
	const struct paired_metric *metric, *topic;

	vec_for_each(metric, &comparison->metrics) {
		bool is_share = (metric->in[0] ?: metric->in[1])->is_utilization;

		vec_for_each(topic, &topics)
			if (topic == metric)
				break;
		if (!topic && !(is_share && has_common_traffic(comparison)))
			summary_add_mean(sheet, comparison->runs, metric);
	}
}

void print_text(FILE *out, const struct comparison *comparison, const struct vec *named)
{
	struct sheet summary = summary_sheet(comparison);
	const char *legend, *gap;

	if (comparison->runs == 1) {
		print_facts(out, comparison->run[0]);
	} else {
		print_origin(out, comparison->run[0], 1);
		print_origin(out, comparison->run[1], 2);
	}
	if (!named && !has_common_traffic(comparison) && has_few_rows(comparison))
		named = &comparison->metrics;
	if (!named)
		add_other_metrics(&summary, comparison);

	/* The length of a single run has been given. */
	if (comparison->runs == 2 || summary.lines.len > 1)
		print_sheet(out, &summary, "");
	legend = legend_line(&summary.legend, width_of(out) ?: USUAL_COLUMNS);
	if (legend)
		print_line(out, legend);
	if (named) {
		print_details(out, comparison->runs, named);
		return;
	}
	gap = first_gap(&comparison->metrics);
	if (gap)
		print_line(out, gap);
	print_line(out, "For each PMU's values, add a metric's name, or 'all'.");
}
