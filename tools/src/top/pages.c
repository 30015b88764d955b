// SPDX-License-Identifier: GPL-2.0-only
/* The screens behind the first: one row in detail, the notes, and help. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "render/quantity.h"
#include "render/text.h"
#include "top/terminal.h"
#include "top/view.h"

#define AXIS_WIDTH	13
#define TALLEST_CHART	12

static const char help[] =
	"Up, Down, j, k     Move in a panel; also PgUp, PgDn, Home and End\n"
	"Tab, Left, Right   Go to another panel\n"
	"z                  Give the panel the whole screen, or undo that\n"
	"Enter              Open the row: where it is, its metrics, a longer history\n"
	"s, r               Sort by traffic, name or place; reverse the order\n"
	"g                  Group by NUMA node, or by socket again\n"
	"p, Space           Pause; the next values are the mean over the pause\n"
	"a                  Show the notes: what is assumed or left out, and warnings\n"
	"q, Esc             Go back; q on the first screen quits\n"
	"\n"
	"A bar with a dotted track is full at the peak. The others share the scale in\n"
	"their panel's heading, which also compares the idlest and the busiest row\n"
	"with the mean: 1.0x to 1.0x is even traffic.\n"
	"\n"
	"-    No value; blank in a history\n"
	"~    Scaled up, as it had counters for only part of the time\n"
	"*    Rests on an assumption\n"
	"+    Leaves out a device, or a kind of traffic\n"
	">=   At least, as the peak is only an upper bound\n"
	"!    Cannot be true\n";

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

		if (lines >= skip && y < PAGE_END && go_to(y++, 1))
			put(A_NORMAL, "%.*s", len, text);
		text += len + (text[len] == '\n' || text[len] == ' ');
	}
	return lines;
}

/* Returns the next free line. */
static int draw_text(struct view *view, const char *title, const char *text)
{
	int lines = draw_wrapped(text, LINES, 0);

	view->page_height = MAX(PAGE_END - PAGE_TOP - 1, 1);
	view->text_scroll = MAX(MIN(view->text_scroll, lines - view->page_height), 0);
	go_to(PAGE_TOP, 1);
	put(tint(COLOUR_HEADING) | A_BOLD, "%s", title);
	if (lines > view->page_height)
		put(A_DIM, "  (Up and Down scroll)");
	return PAGE_TOP + 1 + draw_wrapped(text, PAGE_TOP + 1, view->text_scroll);
}

/* Drawing keeps the text within its ends. */
static bool scroll_text(struct view *view, int key)
{
	view->text_scroll += rows_of_key(view, key);
	return false;
}

static void draw_help(struct view *view)
{
	draw_text(view, "Keys and marks", help);
}

const struct page help_page = {
	.key = '?',
	.hint = "help",
	.draw = draw_help,
	.take_key = scroll_text,
};

static void draw_notes(struct view *view)
{
	const char *notes = view->model.notes, *messages = terminal_messages();
	char *text;

	if (!*notes)
		notes = "Nothing is assumed or left out.\n";
	text = format("%s%s%s", notes, *messages ? "\nWarnings:\n" : "", messages);
	draw_text(view, "Notes", text);
	free(text);
}

const struct page notes_page = {
	.key = 'a',
	.hint = "notes",
	.draw = draw_notes,
	.take_key = scroll_text,
};

/* Frees @text, which may be NULL. */
static void print_detail(FILE *out, const char *name, char *text)
{
	char *plain = printable(text ?: "");

	if (*plain)
		fprintf(out, "%-12s%s\n", name, plain);
	free(plain);
	free(text);
}

static void print_place(FILE *out, const struct subject *subject)
{
	const struct pmu *pmu = subject->pmu;

	print_detail(out, "PMU", format("%s", pmu->name));
	print_detail(out, "Address", format("%s", pmu->address));
	print_detail(out, "Socket", place_text(BY_SOCKET, subject->places[BY_SOCKET]));
	print_detail(out, "Node", place_text(BY_NODE, subject->places[BY_NODE]));
	print_detail(out, "Root ports", vec_join(&pmu->root_ports, " "));
	print_detail(out, "Devices", vec_join(&pmu->pci_devices, " "));
	print_detail(out, "Measures", format("%s", subject->scope));
}

static void print_value(FILE *out, const struct item *item)
{
	const struct result *result = &item->result;
	struct quantity value = quantity(result->value, item->unit);

	fprintf(out, "%-26s %10s %-6s%-4s %3d%% measured\n", item->label, value.number,
		value.unit, result_marks(result, true).text, percent_measured(result->share));
}

static void print_peak(FILE *out, const struct item *item)
{
	const struct peak *peak = &item->result.peak;
	struct quantity rate = quantity(peak->bytes_per_second, "B/s");
	const char *bound = peak->upper_bound ? "at most " : "";

	if (peak->bytes_per_second)
		print_detail(out, "Peak", format("%s%s, from %s", bound, rate.text, peak->source));
}

/* All that is measured where the opened item is, and where that is. */
static char *describe(struct view *view)
{
	const struct item *item, *opened = view->opened;
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	vec_for_each(item, &opened->subject->items) {
		if (item->round != view->model.round)
			continue;
		print_value(out, item);
		legend_add(&view->legend, &item->result);
	}
	print_detail(out, opened->result.impossible ? "Impossible" : "No value",
		     result_explain(&opened->result));
	print_detail(out, "Partial", result_lack(&opened->result));
	print_peak(out, opened);
	if (opened->subject->pmu)
		print_place(out, opened->subject);
	fclose(out);
	return text;
}

/* A column for each interval, the latest on the right. */
static void draw_chart(const struct view *view, const struct item *item, int top, int height)
{
	int width = MIN(COLS - AXIS_WIDTH - 1, HISTORY_LEN);
	double highest = 0;

	for (int age = 0; age < width; age++)
		highest = fmax(highest, item->history[age]);
	for (int i = 0; i < height; i++) {
		int below = (height - 1 - i) * LEVELS;

		go_to(top + i, AXIS_WIDTH);
		for (int age = width - 1; age >= 0; age--) {
			double value = item->history[age];
			int level = MAX(level_of(value, highest, height * LEVELS), !isnan(value));

			put(tint(COLOUR_FIRST_PART), "%s",
			    glyphs->levels[MAX(MIN(level - below, LEVELS), 0)]);
		}
	}
	go_to(top, 0);
	put(A_DIM, "%*s", AXIS_WIDTH - 1, quantity(highest, item->unit).text);
	go_to(top + height - 1, 0);
	put(A_DIM, "%*s", AXIS_WIDTH - 1, "0");
	go_to(top + height, AXIS_WIDTH);
	put(A_DIM, "%s ago", duration(width * view->interval).text);
	put(A_DIM, "%*s", AXIS_WIDTH + width - column_now(), "now");
}

static void draw_item_page(struct view *view)
{
	char *text = describe(view);
	int top = draw_text(view, view->opened->name, text) + 1;
	int height = MIN(PAGE_END - top - 1, TALLEST_CHART);

	if (height > 1 && COLS > 2 * AXIS_WIDTH)
		draw_chart(view, view->opened, top, height);
	free(text);
}

const struct page item_page = {
	.draw = draw_item_page,
	.take_key = scroll_text,
};
