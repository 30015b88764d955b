/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files "sysfs" and "facts" of the families' folders: lines of a key and a
 * value, in sections that each say which models they are about.
 * Documentation/families.rst describes them.
 */
#ifndef LAB_SECTIONS_H
#define LAB_SECTIONS_H

#include "model.h"

struct line {
	const char *place;	/* FILE:NUMBER, for messages */
	const char *key, *value;
	bool only_ours;		/* Linux's own driver lacks it */
};

struct line_list {
	struct line *at;
	unsigned int count;
};

/* From every folder's @file, the lines that hold for @model under the bound driver. */
struct line_list sections_select(const char *file, const struct model *model);
/* The last line with this key, or NULL. */
const struct line *line_find(const struct line_list *lines, const char *key);

/* True under LAB_IN_TREE=1: Linux's own drivers are bound, which lack our additions. */
bool drivers_in_tree(void);

#define for_each_line(each, lines) \
	for (const struct line *each = (lines)->at; each < (lines)->at + (lines)->count; each++)

#endif
