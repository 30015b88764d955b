/* SPDX-License-Identifier: GPL-2.0-only */
/* The screens of "top", and the user's place in them. */
#ifndef TOP_VIEW_H
#define TOP_VIEW_H

#include <time.h>

#include "render/marks.h"
#include "top/model.h"

/* The title is above a page; the footnote and the line of keys are below it. */
#define PAGE_TOP	1
#define PAGE_END	(LINES - 2)

struct view;

/* A screen. To add one, list it in pages[] of view.c. Only @draw is required. */
struct page {
	int key;		/* opens and closes it */
	const char *hint;	/* for the line of keys */
	bool (*offered)(void);	/* whether this machine has it; asked once */

	/*
	 * A page can measure something of its own while it is shown, in place of the overview's
	 * series. @request gets options that ask for nothing, and @update each interval. The plan
	 * may change after @update, which must copy what @draw needs.
	 */
	void (*request)(struct session_options *options);
	void (*update)(const struct session *session);

	/* From PAGE_TOP to before PAGE_END. Adds each value that it shows to view->legend. */
	void (*draw)(struct view *view);
	/* Returns false for a key that is not its own. */
	bool (*take_key)(struct view *view, int key);
};

enum order { ORDER_BUSIEST, ORDER_NAME, ORDER_PLACE, ORDERS };

struct view {
	struct model model;
	double interval;
	time_t date;		/* of the latest interval */
	struct vec pages;	/* those on offer */
	const struct page *page;
	struct legend legend;
	enum order order;
	bool reversed, paused, zoomed;
	size_t focus;		/* the panel that takes the keys */
	int page_height;	/* the rows that scroll, when they were last drawn */
	const struct item *opened;	/* on item_page */
	int text_scroll;
};

extern const struct page overview_page, item_page, notes_page, help_page, mesh_page;

/* view.c */
void view_init(struct view *view);
void view_draw(struct view *view);
void view_take_key(struct view *view, int key);
void view_open(struct view *view, const struct page *page);

/* How many rows a key scrolls by; 0 for any other key. */
int rows_of_key(const struct view *view, int key);

/* sums.c: draws the table of sums from line @y on, and returns the next free line. */
int draw_sums(struct view *view, int y);

/* panel.c */
struct widths {
	int name, marks, share, bar, history;
};

struct widths panel_widths(const struct model *model);
void draw_panel_columns(const struct view *view, const struct widths *widths);
void draw_panel(struct view *view, size_t index, int y, size_t rows, const struct widths *widths);

/* The value that fills the item's bar: its peak, or 100%. 0 if it has no such limit. */
double limit_of(const struct item *item);

/* From 0 to @levels, as @value goes to @full; only zero gives 0. */
int level_of(double value, double full, int levels);

#endif
