// SPDX-License-Identifier: GPL-2.0-only
#include <libsmartcols/libsmartcols.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

#include "lib/text.h"
#include "lib/util.h"
#include "render/quantity.h"
#include "render/table.h"

#define LEAST_ELIDED_WIDTH 5

struct text_column {
	char *heading;
	unsigned int flags;
	int width;
	bool hidden;
	struct vec cells;
};

struct text_table {
	struct vec columns;
	size_t cells;
};

/* Files and sysfs are in UTF-8, whatever the user's locale. Returns the locale to go back to. */
static locale_t use_utf8(void)
{
	static locale_t utf8;

	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	return uselocale(utf8);
}

int text_width(const char *text)
{
	size_t len = strlen(text);
	wchar_t *wide = zalloc((len + 1) * sizeof(*wide));
	locale_t before = use_utf8();
	int width = -1;

	if (mbstowcs(wide, text, len) != (size_t)-1)
		width = wcswidth(wide, len);
	uselocale(before);
	free(wide);
	return width < 0 ? (int)len : width;
}

/* libsmartcols never ends on bytes that the locale, which may be absent, cannot decode. */
static char *decodable(const char *text)
{
	char *plain = printable(text), *spelled, *end;
	locale_t before = use_utf8();
	bool decodes = mbstowcs(NULL, plain, 0) != (size_t)-1;

	uselocale(before);
	if (decodes)
		return plain;
	spelled = zalloc(4 * strlen(plain) + 1);
	end = spelled;
	for (const unsigned char *at = (unsigned char *)plain; *at; at++)
		end += sprintf(end, *at < 0x80 ? "%c" : "\\x%02x", *at);
	free(plain);
	return spelled;
}

struct text_table *table_new(void)
{
	return zalloc(sizeof(struct text_table));
}

void table_add_column(struct text_table *table, const char *heading, unsigned int flags)
{
	struct text_column *column = zalloc(sizeof(*column));

	column->heading = decodable(heading);
	column->flags = flags;
	column->width = text_width(column->heading);
	column->hidden = flags & COLUMN_OPTIONAL;
	vec_add(&table->columns, column);
}

void table_add_cell(struct text_table *table, const char *fmt, ...)
{
	struct text_column *column = table->columns.at[table->cells++ % table->columns.len];
	char *text, *cell;
	va_list args;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	cell = decodable(must(text));
	free(text);

	vec_add(&column->cells, cell);
	column->width = MAX(column->width, text_width(cell));
	if (*cell)
		column->hidden = false;
}

int table_width(const struct text_table *table)
{
	const struct text_column *column;
	int width = -1;

	vec_for_each(column, &table->columns)
		if (!column->hidden)
			width += column->width + 1;
	return width;
}

static struct text_column *widest_to_elide(const struct text_table *table)
{
	struct text_column *column, *widest = NULL;

	vec_for_each(column, &table->columns) {
		if (column->hidden || !(column->flags & COLUMN_ELIDED) ||
		    column->width <= MAX(LEAST_ELIDED_WIDTH, text_width(column->heading)))
			continue;
		if (!widest || column->width > widest->width)
			widest = column;
	}
	return widest;
}

static void fit(struct text_table *table, int width)
{
	struct text_column *column;

	for (size_t i = table->columns.len; i-- && table_width(table) > width; ) {
		column = table->columns.at[i];
		if (column->flags & COLUMN_SPARE)
			column->hidden = true;
	}
	while (table_width(table) > width && (column = widest_to_elide(table)))
		column->width--;
}

static struct libscols_table *to_smartcols(const struct text_table *table)
{
	struct libscols_table *scols = must(scols_new_table());
	const struct text_column *column;

	/* The cells are printable already, and fit() has seen to the width. */
	scols_table_enable_noencoding(scols, true);
	scols_table_set_termforce(scols, SCOLS_TERMFORCE_NEVER);
	vec_for_each(column, &table->columns)
		if (!column->hidden)
			must(scols_table_new_column(scols, column->heading, 0,
						    column->flags & COLUMN_RIGHT ?
						    SCOLS_FL_RIGHT : 0));

	for (size_t i = 0; i < table->cells / table->columns.len; i++) {
		struct libscols_line *line = must(scols_table_new_line(scols, NULL));
		size_t index = 0;

		vec_for_each(column, &table->columns) {
			const char *cell = column->cells.at[i];

			if (column->hidden)
				continue;
			if (text_width(cell) > column->width)
				scols_line_refer_data(line, index++, elided(cell, column->width));
			else
				scols_line_set_data(line, index++, cell);
		}
	}
	return scols;
}

static void print_trimmed(FILE *out, char *text)
{
	for (char *line; (line = strsep(&text, "\n")); ) {
		size_t len = strlen(line);

		while (len && line[len - 1] == ' ')
			len--;
		if (len || text)
			fprintf(out, "%.*s\n", (int)len, line);
	}
}

void table_print(struct text_table *table, FILE *out, int width)
{
	locale_t before = use_utf8();
	struct libscols_table *scols;
	char *text = NULL;

	if (width)
		fit(table, width);
	scols = to_smartcols(table);
	scols_print_table_to_string(scols, &text);
	scols_unref_table(scols);
	uselocale(before);
	print_trimmed(out, text);
	free(text);
	table_free(table);
}

void table_free(struct text_table *table)
{
	struct text_column *column;

	vec_for_each(column, &table->columns) {
		free(column->heading);
		vec_free_items(&column->cells);
	}
	vec_free_items(&table->columns);
	free(table);
}
