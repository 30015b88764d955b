// SPDX-License-Identifier: GPL-2.0-only
/* A panel: a heading, and for each item a line with its value, its bar and its history. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "render/quantity.h"
#include "render/table.h"
#include "top/terminal.h"
#include "top/view.h"

#define PLACE_WIDTH	4
#define VALUE_WIDTH	12
#define SHARE_WIDTH	7	/* " >=100%" */
#define LEAST_NAME	8
#define LEAST_GRAPHS	16	/* in less, there is a bar but no history */

double limit_of(const struct item *item)
{
	return item->is_percent ? 100 : item->result.peak.bytes_per_second;
}

int level_of(double value, double full, int levels)
{
	if (!(value > 0 && full > 0))
		return 0;
	return MAX(lround(fmin(value / full, 1) * levels), 1);
}

static bool has_share(const struct item *item)
{
	return !item->is_percent && item->result.peak.bytes_per_second;
}

struct widths panel_widths(const struct model *model)
{
	struct widths widths = { .marks = 1 };
	const struct panel *panel;
	const struct item *item;
	int rest;

	vec_for_each(panel, &model->panels) {
		vec_for_each(item, &panel->items) {
			int marks = strlen(result_marks(&item->result, true).text);

			widths.name = MAX(widths.name, text_width(item->name));
			widths.marks = MAX(widths.marks, marks);
			if (has_share(item))
				widths.share = SHARE_WIDTH;
		}
	}
	rest = COLS - PLACE_WIDTH - VALUE_WIDTH - widths.marks - widths.share - 3;
	widths.name = MAX(MIN(widths.name, rest * 3 / 5), LEAST_NAME);
	rest = MAX(rest - widths.name, 0);
	if (rest >= LEAST_GRAPHS)
		widths.history = MIN(rest * 2 / 5, HISTORY_LEN);
	widths.bar = rest - widths.history;
	return widths;
}

void draw_panel_columns(const struct view *view, const struct widths *widths)
{
	put(A_DIM, "%*s", 1 + widths->name + PLACE_WIDTH,
	    grouping_heading(view->model.grouping));
	put(A_DIM, "%*s%*s", VALUE_WIDTH, "VALUE", widths->marks, "");
	put(A_DIM, "%*s %*s ", widths->share, widths->share ? "%PEAK" : "", widths->bar, "");
	if (widths->history >= (int)strlen("HISTORY"))
		put(A_DIM, "%*s", widths->history, "HISTORY");
}

static int compare_items(const void *a, const void *b, void *context)
{
	const struct item *first = *(struct item * const *)a, *second = *(struct item * const *)b;
	const struct view *view = context;
	enum grouping grouping = view->model.grouping;
	/* A missing value comes last. */
	double one = fmax(first->result.value, -INFINITY);
	double other = fmax(second->result.value, -INFINITY);
	int order = 0;

	if (view->order == ORDER_BUSIEST)
		order = (other > one) - (other < one);
	else if (view->order == ORDER_PLACE)
		order = first->subject->places[grouping] - second->subject->places[grouping];
	if (!order)
		order = strverscmp(first->name, second->name);
	if (!order)
		order = strverscmp(first->subject->pmu->id, second->subject->pmu->id);
	return view->reversed ? -order : order;
}

static const struct item *split_of(const struct model *model, const struct panel *panel,
				   const struct item *item)
{
	return panel->split ? model_item(model, item->subject, panel->split) : NULL;
}

/* @split is NULL, or the first part of the item. */
static void draw_bar(const struct item *item, const struct item *split, double full, int width)
{
	int whole = level_of(item->result.value, full, width);
	int first = item->part ? 0 : whole;

	if (split && !isnan(split->result.value))
		first = MIN(level_of(split->result.value, item->result.value, whole), whole);
	put_repeated(tint(COLOUR_FIRST_PART), glyphs->parts[0], first);
	put_repeated(tint(COLOUR_SECOND_PART), glyphs->parts[1], whole - first);
	put_repeated(A_DIM, limit_of(item) ? glyphs->track : " ", width - whole);
}

/* Zero is the lowest mark, a missing value is blank, and the top is left free to part the rows. */
static void draw_history(const struct item *item, double full, int width)
{
	for (int age = width - 1; age >= 0; age--) {
		double value = item->history[age];
		int level = isnan(value) ? 0 : 1 + level_of(value, full, LEVELS - 2);

		put_repeated(tint(COLOUR_HEADING), glyphs->levels[level], 1);
	}
}

static void draw_place(const struct model *model, const struct subject *subject, attr_t attributes)
{
	int place = subject->places[model->grouping];

	if (!subject->pmu)
		put(attributes, "%*s", PLACE_WIDTH, "");
	else if (place < 0)
		put(attributes, "%*s", PLACE_WIDTH, "?");
	else if (model->grouping == BY_SOCKET)
		put(attributes, "%*d", PLACE_WIDTH, socket_index(place));
	else
		put(attributes, "%*d", PLACE_WIDTH, place);
}

static void draw_share(const struct item *item, int width)
{
	struct result share = result_utilization(item->result);
	char *text;

	if (!has_share(item)) {
		put_repeated(A_NORMAL, " ", width);
		return;
	}
	text = format("%s%.0f%%", share.at_least ? glyphs->at_least : "", share.value);
	put_repeated(A_NORMAL, " ", width - text_width(text));
	put(A_NORMAL, "%s", text);
	free(text);
}

/* Items without a limit of their own share the scale @highest. */
static void draw_item(struct view *view, const struct panel *panel, const struct item *item,
		      bool chosen, const struct widths *widths, double highest)
{
	struct quantity value = quantity(item->result.value, item->unit);
	attr_t attributes = chosen ? A_REVERSE : A_NORMAL;
	double full = limit_of(item) ?: highest;

	put(attributes, "%c", chosen ? '>' : ' ');
	put_name(attributes, item->name, widths->name);
	draw_place(&view->model, item->subject, attributes);
	put(attributes, " %*s", VALUE_WIDTH - 1, value.text);
	put(tint(COLOUR_WARNING), "%-*s", widths->marks, result_marks(&item->result, true).text);
	legend_add(&view->legend, &item->result);
	if (isnan(item->result.value)) {
		put(tint(COLOUR_WARNING), " %s", reason_text(item->result.reason));
		return;
	}
	draw_share(item, widths->share);
	put(A_NORMAL, " ");
	draw_bar(item, split_of(&view->model, panel, item), full, widths->bar);
	put(A_NORMAL, " ");
	draw_history(item, full, widths->history);
}

/* In the histories of the items that have no limit. */
static double highest_of(const struct panel *panel, int history)
{
	const struct item *item;
	double highest = 0;

	vec_for_each(item, &panel->items)
		for (int age = 0; age < MAX(history, 1) && !limit_of(item); age++)
			if (item->history[age] > highest)
				highest = item->history[age];
	return highest;
}

static void draw_unevenness(const struct panel *panel)
{
	double sum = 0, most = -INFINITY, least = INFINITY, mean;
	const struct item *item;
	size_t count = 0;
	char *text;

	vec_for_each(item, &panel->items) {
		if (isnan(item->history[0]))
			continue;
		count++;
		sum += item->history[0];
		most = fmax(most, item->history[0]);
		least = fmin(least, item->history[0]);
	}
	if (count < 2 || sum <= 0)
		return;
	mean = sum / count;
	text = format(" %.1fx to %.1fx the mean ", least / mean, most / mean);
	if (column_now() + (int)strlen(text) < COLS) {
		put_repeated(A_DIM, glyphs->rule, COLS - column_now() - strlen(text) - 1);
		put(most >= 2 * mean ? tint(COLOUR_WARNING) | A_BOLD : A_NORMAL, "%s", text);
	}
	free(text);
}

static void draw_heading(const struct model *model, const struct panel *panel, size_t rows,
			 double highest)
{
	const struct item *first = panel->items.at[0];
	bool has_parts = panel->series[1] || split_of(model, panel, first);

	put(tint(COLOUR_HEADING) | A_BOLD, " %s ", panel->title);
	if (rows < panel->items.len)
		put(A_NORMAL, "%zu-%zu of %zu ", panel->scroll + 1, panel->scroll + rows,
		    panel->items.len);
	for (int part = 0; has_parts && part < PANEL_PARTS && panel->legend[part]; part++) {
		put(tint(part ? COLOUR_SECOND_PART : COLOUR_FIRST_PART), " %s",
		    glyphs->parts[part]);
		put(A_NORMAL, " %s ", panel->legend[part]);
	}
	if (highest)
		put(A_DIM, " scale %s ", quantity(highest, first->unit).text);
	if (!panel->of_sums && !panel->series[1])
		draw_unevenness(panel);
	put_repeated(A_DIM, glyphs->rule, COLS - column_now());
}

void draw_panel(struct view *view, size_t index, int y, size_t rows, const struct widths *widths)
{
	struct panel *panel = view->model.panels.at[index];
	double highest = highest_of(panel, widths->history);
	bool focused = index == view->focus;

	if (!panel->of_sums)
		qsort_r(panel->items.at, panel->items.len, sizeof(void *), compare_items, view);
	panel->cursor = MIN(panel->cursor, panel->items.len - 1);
	panel->scroll = MIN(MIN(panel->scroll, panel->cursor), panel->items.len - rows);
	if (panel->cursor >= panel->scroll + rows)
		panel->scroll = panel->cursor + 1 - rows;
	if (focused)
		view->page_height = rows;

	go_to(y, 0);
	draw_heading(&view->model, panel, rows, highest);
	for (size_t i = panel->scroll; i < panel->scroll + rows; i++) {
		go_to(++y, 0);
		draw_item(view, panel, panel->items.at[i], focused && i == panel->cursor, widths,
			  highest);
	}
}
