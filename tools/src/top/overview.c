// SPDX-License-Identifier: GPL-2.0-only
/* The first screen: sums by socket, and below them a panel for each kind of device. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "render/text.h"
#include "render/quantity.h"
#include "top/terminal.h"
#include "top/view.h"

#define PLACE_WIDTH	9	/* "socket 0" */
#define CELL_WIDTH	14
#define FIXED_WIDTH	25	/* of an item's line: all but its name, bar and history */

struct widths {
	int name, bar, history;
};

static void draw_cell(const struct column *column, const struct result *result, int width,
		      attr_t attributes)
{
	struct quantity value = quantity(result->value, column->unit ?: "");
	bool partial = result->share < 1 && !isnan(result->value);
	char *text = format("%s%s", partial ? "~" : "", value.text);

	put(attributes, "%*s", width - 1, text);
	put(tint(COLOUR_WARNING), result->impossible ? "!" : " ");
	free(text);
}

/* Returns the next free line. With one socket, the sum says it all. */
static int draw_sums(const struct model *model, int y)
{
	size_t sockets = model->socket_count > 1 ? MIN(model->socket_count, LINES / 4u) : 0;
	int narrowest = (COLS - PLACE_WIDTH) / (int)MAX(model->columns.len, 1), x = PLACE_WIDTH;
	const struct column *column;

	for (size_t i = 0; i < sockets; i++) {
		go_to(y + 1 + i, 1);
		put(A_NORMAL, model->sockets[i] < 0 ? "socket ?" : "socket %d", model->sockets[i]);
	}
	go_to(y + 1 + sockets, 1);
	put(A_BOLD, "total");
	vec_for_each(column, &model->columns) {
		int width = MAX(MIN(narrowest, CELL_WIDTH + 4), CELL_WIDTH);

		width = MAX(width, (int)strlen(column->heading) + 2);
		if (x + width > COLS)
			break;
		go_to(y, x);
		put(tint(COLOUR_HEADING) | A_BOLD, "%*s%s", width - 1, column->heading,
		    column->assumes ? "*" : "");
		for (size_t i = 0; i <= sockets; i++) {
			go_to(y + 1 + i, x);
			draw_cell(column, &column->results[i < sockets ? i : model->socket_count],
				  width, i < sockets ? A_NORMAL : A_BOLD);
		}
		x += width;
	}
	return y + sockets + 2;
}

static int compare_items(const void *a, const void *b, void *context)
{
	const struct item *first = *(struct item * const *)a, *second = *(struct item * const *)b;
	double one = fmax(first->history[0], -INFINITY);
	double other = fmax(second->history[0], -INFINITY);
	const struct view *view = context;
	int order = 0;

	if (view->order == ORDER_BUSIEST)
		order = (other > one) - (other < one);
	else if (view->order == ORDER_SOCKET)
		order = first->socket - second->socket;
	order = order ?: strverscmp(first->name, second->name);
	return view->reversed ? -order : order;
}

/* From 0 to @levels; only zero gives 0. */
int level_of(double value, double peak, int levels)
{
	return value > 0 && peak > 0 ? MAX(lround(fmin(value / peak, 1) * levels), 1) : 0;
}

static void draw_bar(const struct item *item, double peak, int width)
{
	int whole = level_of(item->history[0], peak, width);
	int first = whole ? lround(fmax(fmin(item->parts[0] / item->history[0], 1), 0) * whole) : 0;

	put_repeated(tint(COLOUR_FIRST_PART), glyphs->parts[0], first);
	put_repeated(tint(COLOUR_SECOND_PART), glyphs->parts[1], whole - first);
	put_repeated(A_NORMAL, " ", width - whole + 1);
}

/* Zero is the lowest mark, a missing value is blank, and the top is left free to part the rows. */
static void draw_history(const struct item *item, double peak, int width)
{
	for (int age = width - 1; age >= 0; age--) {
		double value = item->history[age];

		put(tint(COLOUR_HEADING), "%s",
		    glyphs->levels[isnan(value) ? 0 : 1 + level_of(value, peak, LEVELS - 2)]);
	}
}

static void draw_item(const struct panel *panel, const struct item *item, bool chosen,
		      const struct widths *widths, double peak)
{
	struct quantity value = quantity(item->history[0], panel->unit);
	char *name = elided(item->name, widths->name);
	attr_t attributes = chosen ? A_REVERSE : A_NORMAL;

	put(attributes, "%c%-*s", chosen ? '>' : ' ', widths->name, name);
	put(attributes, item->socket < 0 ? "   -" : " %3d", item->socket);
	put(attributes, " %11s", value.text);
	put(A_NORMAL, " ");
	draw_bar(item, peak, widths->bar);
	draw_history(item, peak, widths->history);
	put(item->share < 1 ? tint(COLOUR_WARNING) : A_NORMAL, " %4d%%",
	    percent_measured(item->share));
	free(name);
}

/* Bars and histories share one scale, so that any two can be compared. */
static double most_of(const struct panel *panel, int history)
{
	const struct item *item;
	double peak = 0;

	vec_for_each(item, &panel->items)
		for (int age = 0; age < MAX(history, 1); age++)
			peak = fmax(peak, item->history[age]);
	return peak;
}

static void draw_unevenness(const struct panel *panel)
{
	double sum = 0, most = -INFINITY, least = INFINITY;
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
	text = format(" %.1fx to %.1fx the mean ", least * count / sum, most * count / sum);
	if (column_now() + (int)strlen(text) < COLS) {
		put_repeated(A_DIM, glyphs->rule, COLS - column_now() - strlen(text) - 1);
		put(most * count / sum >= 2 ? tint(COLOUR_WARNING) | A_BOLD : A_NORMAL, "%s", text);
	}
	free(text);
}

static void draw_heading(const struct panel *panel, size_t rows)
{
	put(tint(COLOUR_HEADING) | A_BOLD, " %s%s ", panel->title, panel->assumes ? "*" : "");
	if (rows < panel->items.len)
		put(A_NORMAL, "%zu-%zu of %zu ", panel->scroll + 1, panel->scroll + rows,
		    panel->items.len);
	for (int part = 0; part < PANEL_PARTS && panel->legend[part]; part++) {
		put(tint(part ? COLOUR_SECOND_PART : COLOUR_FIRST_PART), " %s",
		    glyphs->parts[part]);
		put(A_NORMAL, " %s ", panel->legend[part]);
	}
	draw_unevenness(panel);
	put_repeated(A_DIM, glyphs->rule, COLS - column_now());
}

static void draw_panel(struct view *view, size_t index, int y, size_t rows,
		       const struct widths *widths)
{
	struct panel *panel = view->model.panels.at[index];
	double peak = most_of(panel, widths->history);

	qsort_r(panel->items.at, panel->items.len, sizeof(void *), compare_items, view);
	panel->cursor = MIN(panel->cursor, panel->items.len - 1);
	panel->scroll = MIN(MIN(panel->scroll, panel->cursor), panel->items.len - rows);
	if (panel->cursor >= panel->scroll + rows)
		panel->scroll = panel->cursor + 1 - rows;
	if (index == view->focus)
		view->page_height = rows;

	go_to(y, 0);
	draw_heading(panel, rows);
	for (size_t i = panel->scroll; i < panel->scroll + rows; i++) {
		go_to(++y, 0);
		draw_item(panel, panel->items.at[i], index == view->focus && i == panel->cursor,
			  widths, peak);
	}
}

/* A panel needs its heading and a row. The focused one is served first, the first one most. */
static void deal_rows(const struct view *view, int room, size_t *rows)
{
	const struct vec *panels = &view->model.panels;

	for (size_t i = 0; i < (view->zoomed ? 1 : panels->len) && room >= 2; i++) {
		size_t index = (view->focus + i) % panels->len;
		const struct panel *panel = panels->at[index];

		rows[index] = MIN(panel->items.len, 1);
		room -= 2 * rows[index];
	}
	for (int turns = room; turns > 0; turns--) {
		for (size_t i = 0; i <= panels->len && room; i++) {
			size_t index = i % panels->len;
			const struct panel *panel = panels->at[index];

			if (rows[index] && rows[index] < panel->items.len) {
				rows[index]++;
				room--;
			}
		}
	}
}

static struct widths widths_of(const struct model *model)
{
	struct widths widths = { .name = strlen("PMU") };
	const struct panel *panel;
	const struct item *item;
	int rest;

	vec_for_each(panel, &model->panels)
		vec_for_each(item, &panel->items)
			widths.name = MAX(widths.name, (int)strlen(item->name));
	widths.name = MIN(widths.name, MAX(COLS * 3 / 10, 8));
	rest = MAX(COLS - FIXED_WIDTH - widths.name, 0);
	widths.history = rest < 16 ? 0 : MIN(rest / 2, HISTORY_LEN);
	widths.bar = rest - widths.history;
	return widths;
}

void draw_overview(struct view *view)
{
	const struct model *model = &view->model;
	size_t *rows = zalloc((model->panels.len + 1) * sizeof(*rows));
	struct widths widths = widths_of(model);
	int y = view->zoomed || LINES < 10 ? 1 : draw_sums(model, 1);

	go_to(y++, 0);
	put(A_DIM, " %-*s SKT %11s %-*s %-*s", widths.name, "PMU", "VALUE", widths.bar, "",
	    widths.history, widths.history > 9 ? "HISTORY" : "");
	go_to(y - 1, column_now() - 2);
	put(A_DIM, "MEASURED");
	deal_rows(view, LINES - 1 - y, rows);
	for (size_t i = 0; i < model->panels.len; i++) {
		if (!rows[i])
			continue;
		draw_panel(view, i, y, rows[i], &widths);
		y += rows[i] + 1;
	}
	free(rows);
}
