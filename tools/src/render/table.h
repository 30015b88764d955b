/* SPDX-License-Identifier: GPL-2.0-only */
/* A table for people, through libsmartcols. Its cells may hold any text, in UTF-8. */
#ifndef TABLE_H
#define TABLE_H

#include <stdio.h>

enum {
	COLUMN_RIGHT = 1,	/* aligned so */
	COLUMN_OPTIONAL = 2,	/* left out if all its cells are empty */
	COLUMN_SPARE = 4,	/* left out if the table is too wide, the last such column first */
	COLUMN_ELIDED = 8,	/* if it is still too wide, long cells lose their middle */
};

struct text_table *table_new(void);
void table_add_column(struct text_table *table, const char *heading, unsigned int flags);

/* Cells fill the lines from left to right. */
void table_add_cell(struct text_table *table, const char *fmt, ...)
	__attribute__((format(printf, 2, 3)));

int table_width(const struct text_table *table);
void table_free(struct text_table *table);

/* Within @width if it can be, unless that is 0. Frees the table. */
void table_print(struct text_table *table, FILE *out, int width);

/* The columns that printable text takes on a terminal. */
int text_width(const char *text);

#endif
