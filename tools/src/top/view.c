// SPDX-License-Identifier: GPL-2.0-only
/* What all pages have: the title, the footnote, and the keys that lead between them. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "render/quantity.h"
#include "top/terminal.h"
#include "top/view.h"

#define KEY_ESCAPE	27
#define KEY_REDRAW	('L' & 0x1f)
#define ALL_ROWS	(1 << 20)

/* Those that a key of their own opens. */
static const struct page * const pages[] = {
	&help_page,
	&notes_page,
	&mesh_page,
};

void view_init(struct view *view)
{
	view->page = &overview_page;
	for (size_t i = 0; i < ARRAY_LEN(pages); i++)
		if (!pages[i]->offered || pages[i]->offered())
			vec_add(&view->pages, pages[i]);
}

static const char *order_name(const struct view *view)
{
	if (view->order == ORDER_BUSIEST)
		return "traffic";
	if (view->order == ORDER_NAME)
		return "name";
	return grouping_name(view->model.grouping);
}

static void draw_title(const struct view *view)
{
	size_t pmus = view->model.pmu_count;
	struct utsname names;
	char clock[16];
	struct tm date;

	uname(&names);
	strftime(clock, sizeof(clock), "%T", localtime_r(&view->date, &date));
	go_to(0, 0);
	put(A_REVERSE | A_BOLD, " mmio-pmu top ");
	put(A_REVERSE, " %.*s", MIN((int)strcspn(names.nodename, "."), 16), names.nodename);
	put(A_REVERSE, "  %zu PMU%s", pmus, pmus == 1 ? "" : "s");
	put(A_REVERSE, "  every %s  by %s", duration(view->interval).text, order_name(view));
	if (view->reversed)
		put(A_REVERSE, ", reversed");
	put_repeated(A_REVERSE, " ", COLS - column_now());
	go_to(0, MAX(COLS - 10, 0));
	if (view->paused)
		put(A_REVERSE | A_BOLD, "   PAUSED ");
	else
		put(A_REVERSE, " %s ", clock);
}

static void draw_footnote(const struct view *view)
{
	char *line = legend_line(&view->legend, COLS - 1);

	if (line && go_to(PAGE_END, 1))
		put(A_DIM, "%s", line);
	free(line);
}

/* What does not fit is left out; the help has all keys. */
static void draw_key(const char *key, const char *action, attr_t attributes)
{
	if (column_now() + (int)(strlen(key) + strlen(action)) + 2 > COLS)
		return;
	put(A_BOLD | attributes, " %s", key);
	put(attributes, " %s ", action);
}

static void draw_keys(const struct view *view)
{
	bool is_first = view->page == &overview_page;
	const struct page *page;

	go_to(LINES - 1, 0);
	draw_key("q", is_first ? "quit" : "back", A_NORMAL);
	vec_for_each(page, &view->pages) {
		const char key[] = { page->key, '\0' };

		if (page == &notes_page && *terminal_messages())
			draw_key(key, "warnings!", tint(COLOUR_WARNING));
		else
			draw_key(key, page->hint, A_NORMAL);
	}
	draw_key("p", view->paused ? "go on" : "pause", A_NORMAL);
	if (!is_first)
		return;
	draw_key("Tab", "panel", A_NORMAL);
	draw_key("s", "sort", A_NORMAL);
	draw_key("g", view->model.grouping == BY_SOCKET ? "nodes" : "sockets", A_NORMAL);
	draw_key("z", "zoom", A_NORMAL);
	draw_key("Enter", "open", A_NORMAL);
}

void view_draw(struct view *view)
{
	erase();
	view->legend = (struct legend){};
	view->page->draw(view);
	draw_footnote(view);
	draw_keys(view);
	draw_title(view);
	refresh();
}

void view_open(struct view *view, const struct page *page)
{
	view->page = view->page == page ? &overview_page : page;
	view->text_scroll = 0;
}

int rows_of_key(const struct view *view, int key)
{
	switch (key) {
	case KEY_UP:
	case 'k':
		return -1;
	case KEY_DOWN:
	case 'j':
		return 1;
	case KEY_PPAGE:
		return -view->page_height;
	case KEY_NPAGE:
		return view->page_height;
	case KEY_HOME:
		return -ALL_ROWS;
	case KEY_END:
		return ALL_ROWS;
	default:
		return 0;
	}
}

void view_take_key(struct view *view, int key)
{
	const struct page *page;

	if (view->page->take_key && view->page->take_key(view, key))
		return;
	switch (key) {
	case 'q':
	case KEY_ESCAPE:
	case '\n':
	case KEY_ENTER:
		view->page = &overview_page;
		break;
	case 'h':
	case KEY_F(1):
		view_open(view, &help_page);
		break;
	case 'p':
	case ' ':
		view->paused = !view->paused;
		break;
	case KEY_REDRAW:
		clearok(curscr, true);
		break;
	default:
		vec_for_each(page, &view->pages)
			if (page->key == key)
				view_open(view, page);
	}
}
