// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "report/pages.h"
#include "report/summary.h"

static void print_table(FILE *out, const struct vec *table)
{
	int widths[SUMMARY_COLUMNS] = {};
	const struct table_line *line;

	vec_for_each(line, table)
		for (int i = 0; line->kind != LINE_METRIC && i < SUMMARY_COLUMNS; i++)
			widths[i] = MAX(widths[i], (int)strlen(line->cells[i] ?: ""));

	vec_for_each(line, table) {
		if (line->kind == LINE_METRIC)
			fputs(line->cells[0], out);
		else
			fprintf(out, "  %-*s", widths[0], line->cells[0]);
		for (int i = 1; i < SUMMARY_COLUMNS && line->cells[i]; i++)
			fprintf(out, "  %*s", widths[i], line->cells[i]);
		fputc('\n', out);
	}
}

void print_text_page(FILE *out, const struct vec *runs)
{
	struct vec table = summary_table(runs), facts;
	const struct fact *fact;

	for (size_t i = 0; i < runs->len; i++) {
		const struct recording *run = runs->at[i];

		fprintf(out, "%-14s%s\n", runs->len == 1 ? "Run" : i ? "Run 2" : "Run 1",
			printable(run->path));
		facts = summary_facts(run);
		vec_for_each(fact, &facts)
			fprintf(out, "%-14s%s\n", fact->name, fact->text);
		fputc('\n', out);
	}
	print_table(out, &table);
	facts = summary_assumptions(runs);
	vec_for_each(fact, &facts)
		fprintf(out, "* %s: %s\n", fact->name, fact->text);
}
