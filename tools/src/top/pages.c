// SPDX-License-Identifier: GPL-2.0-only
/* The screens behind the first: one row in detail, the assumptions, and help. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "render/quantity.h"
#include "top/terminal.h"
#include "top/view.h"

#define AXIS_WIDTH	13
#define TALLEST_CHART	12

static const char help[] =
	"Up, Down, j, k     Move in a panel; also PgUp, PgDn, Home and End\n"
	"Tab, Left, Right   Go to another panel\n"
	"z                  Give the panel the whole screen, or undo that\n"
	"Enter              Open the row: where it is, its metrics, a longer history\n"
	"s, r               Sort by traffic, name or socket; reverse the order\n"
	"p, Space           Pause; the next values are the mean over the pause\n"
	"a                  Show the assumptions, and any warnings\n"
	"?, h               Show this help\n"
	"q, Esc             Go back; q on the first screen quits\n"
	"\n"
	"A panel's bars and histories share one scale. Its heading compares the idlest\n"
	"and the busiest row with the mean: 1.0x to 1.0x is even traffic.\n"
	"\n"
	"MEASURED  The share of the time that the row had counters\n"
	"~         Scaled up, as it had them for only part of the time\n"
	"-         No value: the PMU is gone, or had no counters; blank in a history\n"
	"*         Rests on an assumption\n"
	"!         Cannot be true\n";

/* The length of the first line of @text when it is wrapped at spaces. */
static int wrapped_length(const char *text, int width)
{
	int len = strcspn(text, "\n");
	const char *space;

	if (len <= width)
		return len;
	space = memrchr(text + 1, ' ', width);
	return space ? space - text : width;
}

/* Draws what follows the first @skip lines, from @y on. Returns how many lines there are. */
static int draw_wrapped(const char *text, int y, int skip)
{
	int lines = 0;

	for (; *text; lines++) {
		int len = wrapped_length(text, MAX(COLS - 2, 1));

		if (lines >= skip && y < LINES - 1 && go_to(y++, 1))
			put(A_NORMAL, "%.*s", len, text);
		text += len + (text[len] == '\n' || text[len] == ' ');
	}
	return lines;
}

/* Returns the next free line. */
static int draw_text(struct view *view, const char *title, const char *text)
{
	int lines = draw_wrapped(text, LINES, 0);

	view->page_height = MAX(LINES - 3, 1);
	view->text_scroll = MAX(MIN(view->text_scroll, lines - view->page_height), 0);
	go_to(1, 1);
	put(tint(COLOUR_HEADING) | A_BOLD, "%s", title);
	if (lines > view->page_height)
		put(A_DIM, "  (Up and Down scroll)");
	return 2 + draw_wrapped(text, 2, view->text_scroll);
}

void draw_help(struct view *view)
{
	draw_text(view, "Keys and marks", help);
}

void draw_assumptions(struct view *view)
{
	const char *assumptions = view->model.assumptions, *messages = terminal_messages();
	char *text = format("%s%s%s", *assumptions ? assumptions : "There are none.\n",
			    *messages ? "\nWarnings:\n" : "", messages);

	draw_text(view, "Assumptions", text);
	free(text);
}

/* A column for each interval, the latest on the right. */
static void draw_chart(const struct view *view, const struct item *item, const char *unit,
		       int top, int height)
{
	int width = MIN(COLS - AXIS_WIDTH - 1, HISTORY_LEN);
	double peak = 0;

	for (int age = 0; age < width; age++)
		peak = fmax(peak, item->history[age]);
	for (int i = 0; i < height; i++) {
		int below = (height - 1 - i) * LEVELS;

		go_to(top + i, 0);
		put(A_DIM, "%*s ", AXIS_WIDTH - 1,
		    !i ? quantity(peak, unit).text : below ? "" : "0");
		for (int age = width - 1; age >= 0; age--) {
			double value = item->history[age];
			int level = MAX(level_of(value, peak, height * LEVELS), !isnan(value));

			put(tint(COLOUR_FIRST_PART), "%s",
			    glyphs->levels[MAX(MIN(level - below, LEVELS), 0)]);
		}
	}
	go_to(top + height, AXIS_WIDTH);
	put(A_DIM, "%s ago", duration(width * view->interval).text);
	put(A_DIM, "%*s", AXIS_WIDTH + width - column_now(), "now");
}

void draw_item_page(struct view *view)
{
	const struct panel *panel = view->model.panels.at[view->focus];
	const struct item *item;
	int y;

	vec_for_each(item, &panel->items)
		if (streq(item->name, view->opened))
			break;
	y = draw_text(view, view->opened, item && item->present ? item->details : "It has gone.\n");
	if (item && LINES - y - 3 > 1 && COLS > 2 * AXIS_WIDTH)
		draw_chart(view, item, panel->unit, y + 1, MIN(LINES - y - 3, TALLEST_CHART));
}
