// SPDX-License-Identifier: GPL-2.0-only
/* The first screen: the table of sums, and below it a panel for each kind of device. */
#include <stdlib.h>
#include <sys/param.h>

#include "top/terminal.h"
#include "top/view.h"

#define LEAST_LINES_FOR_SUMS 12

static struct panel *focused_panel(const struct view *view)
{
	return view->model.panels.at[view->focus];
}

/* Panels with nothing in them are passed over. */
static void move_focus(struct view *view, int step)
{
	size_t count = view->model.panels.len;

	for (size_t i = 0; i < count; i++) {
		view->focus = (view->focus + count + step) % count;
		if (focused_panel(view)->items.len)
			return;
	}
}

/* A panel needs its heading and a row. The focused one is served first, and most. */
static void deal_rows(const struct view *view, int room, size_t *rows)
{
	const struct vec *panels = &view->model.panels;
	size_t shown = view->zoomed ? 1 : panels->len;

	for (size_t i = 0; i < shown && room >= 2; i++) {
		size_t index = (view->focus + i) % panels->len;
		const struct panel *panel = panels->at[index];

		rows[index] = MIN(panel->items.len, 1);
		room -= 2 * rows[index];
	}
	for (int turns = room; turns > 0; turns--) {
		for (size_t i = 0; i <= panels->len && room; i++) {
			size_t index = i < panels->len ? i : view->focus;
			const struct panel *panel = panels->at[index];

			if (rows[index] && rows[index] < panel->items.len) {
				rows[index]++;
				room--;
			}
		}
	}
}

static void draw_overview(struct view *view)
{
	const struct vec *panels = &view->model.panels;
	size_t *rows = zalloc(panels->len * sizeof(*rows));
	struct widths widths = panel_widths(&view->model);
	int y = PAGE_TOP;

	if (!focused_panel(view)->items.len)
		move_focus(view, 1);
	if (!view->zoomed && LINES >= LEAST_LINES_FOR_SUMS)
		y = draw_sums(view, y);
	go_to(y++, 0);
	draw_panel_columns(view, &widths);
	deal_rows(view, PAGE_END - y, rows);
	for (size_t i = 0; i < panels->len; i++) {
		if (!rows[i])
			continue;
		draw_panel(view, i, y, rows[i], &widths);
		y += rows[i] + 1;
	}
	free(rows);
}

static bool take_overview_key(struct view *view, int key)
{
	struct panel *panel = focused_panel(view);

	switch (key) {
	case '\n':
	case KEY_ENTER:
		if (panel->cursor < panel->items.len) {
			view->opened = panel->items.at[panel->cursor];
			view_open(view, &item_page);
		}
		return true;
	case '\t':
	case KEY_RIGHT:
		move_focus(view, 1);
		return true;
	case KEY_BTAB:
	case KEY_LEFT:
		move_focus(view, -1);
		return true;
	case 's':
		view->order = (view->order + 1) % ORDERS;
		return true;
	case 'r':
		view->reversed = !view->reversed;
		return true;
	case 'g':
		model_group(&view->model, (view->model.grouping + 1) % GROUPINGS);
		return true;
	case 'z':
		view->zoomed = !view->zoomed;
		return true;
	default:
		/* Drawing keeps the cursor above the panel's end. */
		panel->cursor = MAX((int)panel->cursor + rows_of_key(view, key), 0);
		return false;
	}
}

const struct page overview_page = {
	.draw = draw_overview,
	.take_key = take_overview_key,
};
