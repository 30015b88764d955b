/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines that a series has in a report, and the one table of what each can show. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "render/report.h"

enum entry_kind { ENTRY_ROW, ENTRY_SOCKET, ENTRY_NODE, ENTRY_TOTAL };

struct entry {
	enum entry_kind kind;
	const struct report *report;
	const struct series *series;
	const struct row *row;	/* NULL for a sum of rows */
	int socket, node;	/* -1 if unknown */
	const struct result *result;
};

struct entry entry_of_row(const struct report *report, const struct row *row);
struct entry entry_of_sum(const struct report *report, const struct series *series,
			  enum entry_kind kind, const struct subtotal *sum);

/* Its rows and their slices, the subtotals that were asked for, and the total. vec_free_items(). */
struct vec entries_of(const struct report *report, const struct series *series);

/* For people; free it. */
char *entry_name(const struct entry *entry);

struct cell {
	enum { CELL_EMPTY, CELL_TEXT, CELL_NEW_TEXT, CELL_LIST, CELL_INDEX, CELL_NUMBER,
	       CELL_TRUE } type;
	union {
		const char *text;
		char *new_text;		/* to be freed */
		const struct vec *list;
		int index;
		double number;
	};
};

enum {
	VARIES = 1,		/* from one interval to the next; all such are in the CSV */
	IN_CSV = 2,
	IN_JSON_ROW = 4,	/* a member of each PMU */
	IN_JSON_VALUE = 8,	/* a member of all that has a value */
	NULL_IF_EMPTY = 16,	/* in JSON; the others are left out */
};

struct report_column {
	const char *name;
	unsigned int flags;
	struct cell (*get)(const struct entry *entry);
	int decimals;		/* in CSV; 0 for as many as it takes */
};

/* In the order of the CSV, and ended by one without a name. */
extern const struct report_column report_columns[];

#endif
