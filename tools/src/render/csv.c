// SPDX-License-Identifier: GPL-2.0-only
/* CSV, quoted as in RFC 4180. */
#include <string.h>

#include "lib/text.h"
#include "render/columns.h"

#define DIGITS 15

static void put_quoted(struct obstack *out, const char *text)
{
	char *cell = csv_cell(text);

	put_text(out, cell);
	free(cell);
}

static void put_cell(struct obstack *out, const void *entry, const void *of_column)
{
	const struct report_column *column = of_column;
	struct cell cell = column->get(entry);

	switch (cell.type) {
	case CELL_EMPTY:
		break;
	case CELL_TEXT:
		put_quoted(out, cell.text);
		break;
	case CELL_LIST:
		cell.new_text = vec_join(cell.list, " ");
		/* fall through */
	case CELL_NEW_TEXT:
		put_quoted(out, cell.new_text);
		free(cell.new_text);
		break;
	case CELL_INDEX:
		put_integer(out, cell.index);
		break;
	case CELL_NUMBER:
		if (column->decimals)
			put_fixed(out, cell.number, column->decimals);
		else
			put_general(out, cell.number, DIGITS);
		break;
	case CELL_TRUE:
		obstack_1grow(out, '1');
	}
}

/* @constant has a string before each cell that varies, and one at the end. */
static void put_record(struct obstack *out, const void *entry, const void *constant)
{
	const char *text = constant;

	for (const struct report_column *column = report_columns; column->name; column++) {
		size_t len;

		if (!(column->flags & VARIES))
			continue;
		len = strlen(text);
		obstack_grow(out, text, len);
		text += len + 1;
		put_cell(out, entry, column);
	}
	put_text(out, text);
}

static void add_record(struct template *template, const struct entry *entry)
{
	struct obstack *store = &template->store;

	entry = obstack_copy(store, entry, sizeof(*entry));
	for (const struct report_column *column = report_columns; column->name; column++) {
		if (!(column->flags & IN_CSV))
			continue;
		if (column != report_columns)
			obstack_1grow(store, ',');
		if (column->flags & VARIES)
			obstack_1grow(store, '\0');
		else
			put_cell(store, entry, column);
	}
	obstack_grow0(store, "\n", 1);
	template_add_hole(template, put_record, entry, obstack_finish(store));
}

void report_csv(struct template *template, const struct report *report)
{
	const struct series *series;
	const struct entry *entry;

	vec_for_each(series, &report->session->plan) {
		struct vec entries = entries_of(report, series);

		vec_for_each(entry, &entries)
			add_record(template, entry);
		vec_free_items(&entries);
	}
}

void report_csv_header(struct obstack *out)
{
	for (const struct report_column *column = report_columns; column->name; column++)
		if (column->flags & IN_CSV)
			obstack_printf(out, column == report_columns ? "%s" : ",%s", column->name);
	obstack_1grow(out, '\n');
}
