/* SPDX-License-Identifier: GPL-2.0-only */
/* The screens of "top", and the user's place in them. */
#ifndef TOP_VIEW_H
#define TOP_VIEW_H

#include "top/model.h"

enum page {
	PAGE_OVERVIEW,
	PAGE_ITEM,
	PAGE_ASSUMPTIONS,
	PAGE_HELP,
};

enum order {
	ORDER_BUSIEST,
	ORDER_NAME,
	ORDER_SOCKET,
	ORDERS,
};

struct view {
	struct model model;
	double interval;
	enum page page;
	enum order order;
	bool reversed, paused, zoomed;
	size_t focus;		/* the panel that takes the keys */
	int page_height;	/* the rows that it had when last drawn */
	char *opened;		/* the name of its item on PAGE_ITEM */
	int text_scroll;
};

/* Each draws between the title and the line of keys. */
void draw_overview(struct view *view);
void draw_item_page(struct view *view);
void draw_assumptions(struct view *view);
void draw_help(struct view *view);

int level_of(double value, double peak, int levels);

#endif
