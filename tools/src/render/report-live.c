// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table for a terminal, in which names give way to the columns. When it is
 * redrawn, idle rows give way to busy ones too: the cursor cannot return to what
 * has scrolled away or wrapped.
 */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "render/entries.h"
#include "render/quantity.h"
#include "render/report.h"

#define CURSOR_UP	"\033[%dA"
#define ERASE_BELOW	"\r\033[J"
#define WRAP_OFF	"\033[?7l"
#define WRAP_ON		"\033[?7h"

#define VALUE_COLUMNS	26	/* from the value to the marks */
#define PLACE_COLUMNS	24	/* socket, node and address */
#define LEAST_NAME	16

/* A series: a line with its name and total, and its entries below. */
struct block {
	const struct series *series;
	struct vec entries;
	size_t shown;		/* 0 hides the whole block */
};

struct layout {
	struct block *blocks;
	size_t len;
	int name_width;
	bool has_place;
};

/* A rate is its own measure of traffic; a ratio is not, so its counts stand in. */
static double busyness(const struct series *series, const struct entry *entry)
{
	const struct counter *counter;
	double sum = 0;

	if (isnan(entry->result->value))
		return -1;
	if (series->timed || !entry->row)
		return fabs(entry->result->value);
	vec_for_each(counter, &entry->row->counters)
		sum += counter->is_clock ? 0 : fmax(counter->count, 0);
	return sum;
}

static int busiest_first(const void *a, const void *b, void *series)
{
	const struct entry *first = *(struct entry * const *)a;
	const struct entry *second = *(struct entry * const *)b;
	double difference = busyness(series, second) - busyness(series, first);

	return (difference > 0) - (difference < 0) ?: strverscmp(first->name, second->name);
}

static bool is_idle(const struct block *block)
{
	return busyness(block->series, block->entries.at[0]) <= 0;
}

/* Deals out lines in turns, to the blocks that are idle or else to those that are not. */
static void deal_lines(struct layout *layout, bool to_idle, int *room)
{
	for (bool dealt = true; dealt;) {
		dealt = false;
		for (struct block *block = layout->blocks; block < layout->blocks + layout->len;
		     block++) {
			const struct entry *next = block->entries.at[block->shown];
			int cost = block->shown ? 1 : 2;

			if (!next || cost > *room || (is_idle(block) && !to_idle) ||
			    (busyness(block->series, next) <= 0 && !to_idle))
				continue;
			block->shown++;
			*room -= cost;
			dealt = true;
		}
	}
}

static void shorten(struct layout *layout, int room)
{
	for (struct block *block = layout->blocks; block < layout->blocks + layout->len; block++) {
		qsort_r(block->entries.at, block->entries.len, sizeof(void *), busiest_first,
			(void *)block->series);
		block->shown = 0;
	}
	deal_lines(layout, false, &room);
	deal_lines(layout, true, &room);
}

static void print_place(FILE *out, const struct entry *entry)
{
	char socket[16] = "-", node[16] = "-";

	if (entry->socket >= 0)
		sprintf(socket, "%d", entry->socket);
	if (entry->node >= 0)
		sprintf(node, "%d", entry->node);
	fprintf(out, " %3s %4s %s", socket, node, entry->row->pmu->address);
}

static void print_entry(FILE *out, const struct layout *layout, const struct series *series,
			const struct entry *entry, int indent)
{
	char *name = elided(entry->name, layout->name_width - indent);
	char *unit = printable(series->metric->unit);
	struct quantity value = quantity(entry->result->value, unit);

	fprintf(out, "%*s%-*s %10s %-6s %3d%% %-2s", indent, "", layout->name_width - indent, name,
		value.number, value.unit, percent_measured(entry->result->share),
		marks_of(assumption_of(series, entry->row), entry->result));
	if (layout->has_place && entry->row)
		print_place(out, entry);
	fputc('\n', out);
	free(name);
	free(unit);
}

/* Returns the number of entries that it printed. */
static size_t print_blocks(FILE *out, const struct layout *layout)
{
	size_t printed = 0;

	fprintf(out, "%-*s %10s   MEASURED%s\n", layout->name_width, "METRIC, PMU", "VALUE",
		layout->has_place ? "     SKT NODE ADDRESS" : "");
	for (struct block *block = layout->blocks; block < layout->blocks + layout->len; block++) {
		const struct series *series = block->series;
		struct entry total = { .name = printable(series->label), .result = &series->total };

		if (block->shown)
			print_entry(out, layout, series, &total, 0);
		for (size_t i = 0; i < block->shown; i++, printed++)
			print_entry(out, layout, series, block->entries.at[i], 2);
		free(total.name);
	}
	return printed;
}

static int count_lines(const char *text)
{
	int lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

static struct layout lay_out(const struct report *report, int columns)
{
	struct layout layout = { .len = report->plan->len, .name_width = LEAST_NAME };
	const struct entry *entry;

	layout.blocks = zalloc((layout.len + 1) * sizeof(*layout.blocks));
	for (size_t i = 0; i < layout.len; i++) {
		struct block *block = &layout.blocks[i];

		block->series = report->plan->at[i];
		block->entries = entries_of(block->series, report->options);
		block->shown = block->entries.len;
		layout.name_width = MAX(layout.name_width, (int)strlen(block->series->label));
		vec_for_each(entry, &block->entries)
			layout.name_width = MAX(layout.name_width, 2 + (int)strlen(entry->name));
	}
	columns -= VALUE_COLUMNS;
	layout.has_place = columns - PLACE_COLUMNS >= LEAST_NAME;
	columns -= layout.has_place ? PLACE_COLUMNS : 0;
	layout.name_width = MIN(layout.name_width, MAX(columns, 12));
	return layout;
}

static char *footnotes_of(const struct vec *plan)
{
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	print_footnotes(out, plan);
	fclose(out);
	return text;
}

static void print_fitted(FILE *out, const struct report *report, int rows, int columns)
{
	struct layout layout = lay_out(report, columns);
	char *footnotes = footnotes_of(report->plan);
	/* Less the headings, the time, and the line of the cursor. */
	int room = rows - 3;
	size_t entries = 0, printed;

	for (size_t i = 0; i < layout.len; i++)
		entries += layout.blocks[i].entries.len;
	if ((int)(layout.len + entries) + count_lines(footnotes) > room) {
		if (count_lines(footnotes) > room / 4) {
			free(footnotes);
			footnotes = format("* Rests on an assumption; see 'mmio-pmu list'.\n");
		}
		shorten(&layout, room - count_lines(footnotes));
	}
	printed = print_blocks(out, &layout);
	fprintf(out, "%s%.3f s elapsed", room > 0 ? footnotes : "", report->time);
	if (printed < entries)
		fprintf(out, ". Shortened to fit: the busiest %zu of %zu rows.", printed, entries);
	fputc('\n', out);

	for (size_t i = 0; i < layout.len; i++)
		entries_free(&layout.blocks[i].entries);
	free(layout.blocks);
	free(footnotes);
}

void report_narrow_table(FILE *out, const struct report *report, int columns)
{
	print_fitted(out, report, INT_MAX, columns);
}

void report_live(FILE *out, const struct report *report, struct screen *screen)
{
	size_t size;
	char *text;
	FILE *draft = must(open_memstream(&text, &size));

	print_fitted(draft, report, screen->rows, screen->columns ?: 80);
	fclose(draft);
	if (screen->lines)
		fprintf(out, CURSOR_UP, screen->lines);
	fprintf(out, ERASE_BELOW WRAP_OFF "%s" WRAP_ON, text);
	screen->lines = count_lines(text);
	free(text);
}
