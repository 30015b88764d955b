// SPDX-License-Identifier: GPL-2.0-only
/* The first answer: a line for each socket, as far as the machine can tell. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "render/quantity.h"
#include "render/table.h"
#include "render/text.h"

enum figure { FIGURE_VALUE, FIGURE_BUSIEST, FIGURE_AMOUNT };

static const struct question {
	const char *headings[2];
	const char *series;
	enum figure figure;
} questions[] = {
	{ { "MEMORY", "READ" }, MEMORY_READ_BANDWIDTH, FIGURE_VALUE },
	{ { "MEMORY", "WRITE" }, MEMORY_WRITE_BANDWIDTH, FIGURE_VALUE },
	{ { "MEMORY", "BOTH" }, MEMORY_BANDWIDTH, FIGURE_VALUE },
	{ { "BYTES", "MOVED" }, MEMORY_BANDWIDTH, FIGURE_AMOUNT },
	{ { "OF", "PEAK" }, MEMORY_UTILIZATION, FIGURE_VALUE },
	{ { "BUSIEST", "CHANNEL" }, MEMORY_BANDWIDTH, FIGURE_BUSIEST },
	{ { "CACHE", "HITS" }, LLC_HIT_RATIO, FIGURE_VALUE },
	{ { "OTHER", "SOCKET" }, REMOTE_BANDWIDTH, FIGURE_VALUE },
	{ { "PCIE", "IN" }, PCIE_INBOUND_BANDWIDTH, FIGURE_VALUE },
	{ { "PCIE", "OUT" }, PCIE_OUTBOUND_BANDWIDTH, FIGURE_VALUE },
};

/* Each is tried in turn, until the table fits. */
enum fit { FIT_ROOMY, FIT_SHORT_NAMES, FIT_NO_UNITS };

#define ALL_PLACES (-2)

struct answer {
	const struct question *question;
	const struct series *series;
	struct marks marks;	/* that all its values have, and that go in the heading */
};

struct sheet {
	const struct report *report;
	struct answer answers[ARRAY_LEN(questions)];
	size_t len;
	int *places;		/* the IDs of the sockets or nodes, and then ALL_PLACES */
	size_t lines;
};

static const struct vec *sums_of(const struct sheet *sheet, const struct series *series)
{
	return sheet->report->per_node ? &series->nodes : &series->sockets;
}

static const struct subtotal *sum_at(const struct sheet *sheet, const struct series *series,
				     int place)
{
	const struct subtotal *sum;

	if (place == ALL_PLACES)
		return &series->all;
	vec_for_each(sum, sums_of(sheet, series))
		if (sum->id == place)
			break;
	return sum;
}

static const struct row *busier(const struct row *busiest, const struct row *row)
{
	if (!busiest || isnan(busiest->result.value) || row->result.value > busiest->result.value)
		return row;
	return busiest;
}

/* A cache or a mesh that stands in for the controllers is no channel, but its slices here are. */
static const struct row *busiest_channel(const struct subtotal *sum)
{
	const struct row *row, *slice, *busiest = NULL;

	vec_for_each(row, &sum->rows) {
		if (!row->metric->distance)
			busiest = busier(busiest, row);
		vec_for_each(slice, &row->slices) {
			/* One that was not measured may have been the busiest. */
			if (isnan(slice->result.value))
				return slice;
			busiest = busier(busiest, slice);
		}
	}
	return busiest;
}

/* NULL if the place has no PMU for it. */
static const struct result *result_at(const struct sheet *sheet, const struct answer *answer,
				      int place)
{
	const struct subtotal *sum = sum_at(sheet, answer->series, place);
	const struct row *channel;

	if (!sum)
		return NULL;
	if (answer->question->figure != FIGURE_BUSIEST)
		return &sum->result;
	channel = busiest_channel(sum);
	return channel ? &channel->result : NULL;
}

static bool is_answered(const struct sheet *sheet, const struct question *question,
			const struct series *series)
{
	const struct row *channel;

	if (question->figure == FIGURE_AMOUNT)
		return sheet->report->program;
	if (question->figure != FIGURE_BUSIEST)
		return true;
	channel = busiest_channel(&series->all);
	return channel && (channel->slice >= 0 || series->rows.len > sums_of(sheet, series)->len);
}

static void add_place(struct sheet *sheet, int place)
{
	size_t at = 0;

	while (at < sheet->lines && (unsigned int)sheet->places[at] < (unsigned int)place)
		at++;
	if (at < sheet->lines && sheet->places[at] == place)
		return;
	sheet->places = must(reallocarray(sheet->places, sheet->lines + 2, sizeof(int)));
	memmove(sheet->places + at + 1, sheet->places + at, (sheet->lines++ - at) * sizeof(int));
	sheet->places[at] = place;
}

static void find_answers(struct sheet *sheet)
{
	const struct subtotal *sum;

	for (size_t i = 0; i < ARRAY_LEN(questions); i++) {
		const struct series *series = plan_find(&sheet->report->session->plan,
							questions[i].series);

		if (!series || !is_answered(sheet, &questions[i], series))
			continue;
		sheet->answers[sheet->len++] = (struct answer){ &questions[i], series, {} };
		vec_for_each(sum, sums_of(sheet, series))
			add_place(sheet, sum->id);
	}
	if (sheet->lines > 1)
		sheet->places[sheet->lines++] = ALL_PLACES;
}

/* Those of @marks that are among @others, or those that are not. */
static struct marks pick_marks(struct marks marks, struct marks others, bool among)
{
	struct marks picked = {};
	size_t len = 0;

	for (const char *mark = marks.text; *mark; mark++)
		if (!!strchr(others.text, *mark) == among)
			picked.text[len++] = *mark;
	return picked;
}

static void gather_marks(const struct sheet *sheet, struct answer *answer, struct legend *legend)
{
	struct marks common = { "~*+" };
	bool has_value = false;

	for (size_t line = 0; line < sheet->lines; line++) {
		const struct result *result = result_at(sheet, answer, sheet->places[line]);

		if (!result)
			continue;
		legend_add(legend, result);
		if (isnan(result->value))
			continue;
		common = pick_marks(common, result_marks(result, true), true);
		has_value = true;
	}
	if (has_value)
		answer->marks = common;
}

/* Without the words that the names of all rows begin with. */
static const char *short_name(const struct row *channel)
{
	size_t common = strlen(channel->name);
	const struct row *row;

	vec_for_each(row, &channel->series->rows)
		while (strncmp(row->name, channel->name, common))
			common--;
	while (common && (!strchr("_: ", channel->name[common - 1]) || !channel->name[common]))
		common--;
	return channel->name + common;
}

static void add_channel(struct text_table *table, const struct subtotal *sum, enum fit fit)
{
	const struct row *channel = busiest_channel(sum);
	const char *name = fit == FIT_ROOMY ? channel->name : short_name(channel);

	table_add_cell(table, "%s%s", name[strspn(name, "0123456789")] ? "" : "#", name);
}

static void add_figure(struct text_table *table, const struct answer *answer,
		       const struct result *result, enum fit fit)
{
	struct marks marks = pick_marks(result_marks(result, true), answer->marks, false);
	const char *least = result->at_least && !isnan(result->value) ? ">=" : "";
	const struct series *series = answer->series;
	double value = result->value * series->unit.factor;
	const char *unit = "B/s";

	if (series->unit.kind == UNIT_PERCENT) {
		unit = "%";
	} else if (answer->question->figure == FIGURE_AMOUNT) {
		value = result_amount(result, &series->unit);
		unit = "B";
	}
	table_add_cell(table, "%s%s%s%s", fit == FIT_NO_UNITS ? "" : " ", least,
		       brief_quantity(value, unit, fit != FIT_NO_UNITS).text, marks.text);
}

static void add_line(struct text_table *table, const struct sheet *sheet, int place, enum fit fit)
{
	if (place == ALL_PLACES)
		table_add_cell(table, "total");
	else if (place < 0)
		table_add_cell(table, "?");
	else if (sheet->report->per_node)
		table_add_cell(table, "%d", place);
	else
		table_add_cell(table, "%s", socket_text(place).text);

	for (const struct answer *answer = sheet->answers; answer < sheet->answers + sheet->len;
	     answer++) {
		const struct result *result = result_at(sheet, answer, place);

		if (result)
			add_figure(table, answer, result, fit);
		else
			table_add_cell(table, "%s", "");
		if (answer->question->figure != FIGURE_BUSIEST)
			continue;
		if (result && result->value > 0)
			add_channel(table, sum_at(sheet, answer->series, place), fit);
		else
			table_add_cell(table, "%s", "");
	}
}

static struct text_table *lay_out(const struct sheet *sheet, enum fit fit)
{
	struct text_table *table = table_new();

	table_add_column(table, "", 0);
	for (size_t i = 0; i < sheet->len; i++) {
		table_add_column(table, sheet->answers[i].question->headings[0], COLUMN_RIGHT);
		if (sheet->answers[i].question->figure == FIGURE_BUSIEST)
			table_add_column(table, "", COLUMN_OPTIONAL | COLUMN_ELIDED);
	}
	table_add_cell(table, sheet->report->per_node ? "NODE" : "SOCKET");
	for (size_t i = 0; i < sheet->len; i++) {
		const struct answer *answer = &sheet->answers[i];

		table_add_cell(table, "%s%s", answer->question->headings[1], answer->marks.text);
		if (answer->question->figure == FIGURE_BUSIEST)
			table_add_cell(table, "%s", "");
	}
	for (size_t line = 0; line < sheet->lines; line++)
		add_line(table, sheet, sheet->places[line], fit);
	return table;
}

bool report_sockets(FILE *out, const struct report *report, int columns)
{
	struct sheet sheet = { .report = report };
	struct legend legend = {};
	struct text_table *table;
	enum fit fit = FIT_ROOMY;

	find_answers(&sheet);
	if (!sheet.len)
		return false;
	for (size_t i = 0; i < sheet.len; i++)
		gather_marks(&sheet, &sheet.answers[i], &legend);

	/* The footnote has no room for it. */
	if (legend.missing.reason == REASON_WITHHELD && legend.missing.detail)
		complain_once("%s", legend.missing.detail);

	columns = columns ?: USUAL_COLUMNS;
	table = lay_out(&sheet, fit);
	while (table_width(table) > columns && fit != FIT_NO_UNITS) {
		table_free(table);
		table = lay_out(&sheet, ++fit);
	}
	table_print(table, out, columns);
	print_footer(out, report, &legend, columns,
		     fit == FIT_NO_UNITS ? "; rates are in B/s" : "");
	free(sheet.places);
	return true;
}
