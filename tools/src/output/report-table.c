// SPDX-License-Identifier: GPL-2.0-only
/* The report for people. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "output/report.h"

#define CURSOR_UP	"\033[%uA"
#define ERASE_BELOW	"\r\033[J"
#define WRAP_OFF	"\033[?7l"
#define WRAP_ON		"\033[?7h"

struct table {
	FILE *out;
	int label_width;
	int pmu_width;
	bool totals_only;
};

static bool takes_prefix(const char *unit)
{
	static const char * const units[] = { "B", "B/s", "Hz", "/s" };

	for (size_t i = 0; i < ARRAY_LEN(units); i++)
		if (streq(unit, units[i]))
			return true;
	return false;
}

static void print_value(FILE *out, double value, const char *unit)
{
	static const char * const prefixes[] = { "", "k", "M", "G", "T", "P" };
	size_t power = 0;
	char *prefixed;

	/* As sysfs spells it. */
	if (streq(unit, "Bytes"))
		unit = "B";
	if (isnan(value)) {
		fprintf(out, "%14s %-6s", "-", "");
		return;
	}
	while (takes_prefix(unit) && fabs(value) >= 999.995 && power + 1 < ARRAY_LEN(prefixes)) {
		value /= 1000;
		power++;
	}
	/* A small value must not be rounded to nothing. */
	if (value && fabs(value) < 0.1)
		fprintf(out, "%14.3g", value);
	else
		fprintf(out, "%14.*f", !*unit && value == floor(value) ? 0 : 2, value);
	prefixed = format("%s%s", prefixes[power], unit);
	fprintf(out, " %-6s", prefixed);
	free(prefixed);
}

static void print_row(const struct table *table, const struct series *series, const char *pmu,
		      const struct result *result)
{
	fprintf(table->out, "%-*s  %-*s", table->label_width, series->label, table->pmu_width, pmu);
	print_value(table->out, result->value, series->metric->unit);
	/* Rounded down, so that 100% means all of the time. */
	fprintf(table->out, " %7.0f%%%s\n", floor(result->share * 100),
		*series->assumption ? " *" : "");
}

static void widen(int *width, const char *text)
{
	*width = MAX(*width, (int)strlen(text));
}

static void print_table(struct table *table, const struct vec *plan, double time)
{
	const struct series *series;
	const struct row *row;

	table->label_width = strlen("METRIC");
	table->pmu_width = strlen("total");
	vec_for_each(series, plan) {
		widen(&table->label_width, series->label);
		vec_for_each(row, &series->rows)
			if (!table->totals_only || series->rows.len == 1)
				widen(&table->pmu_width, row->pmu->name);
	}

	fprintf(table->out, "%-*s  %-*s%14s %-6s %s\n", table->label_width, "METRIC",
		table->pmu_width, "PMU", "VALUE", "", "MEASURED");
	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows)
			if (!table->totals_only || series->rows.len == 1)
				print_row(table, series, row->pmu->name, &row->result);
		if (series->rows.len > 1)
			print_row(table, series, "total", &series->total);
	}
	vec_for_each(series, plan)
		if (*series->assumption)
			fprintf(table->out, "* %s: %s\n", series->label, series->assumption);
	fprintf(table->out, "%.3f s elapsed\n", time);
}

void report_table(FILE *out, const struct vec *plan, double time)
{
	print_table(&(struct table){ .out = out }, plan, time);
}

static char *render(const struct vec *plan, double time, bool totals_only, unsigned int *lines)
{
	struct table table = { .totals_only = totals_only };
	size_t size;
	char *text;

	table.out = must(open_memstream(&text, &size));
	print_table(&table, plan, time);
	fclose(table.out);
	*lines = 0;
	for (size_t i = 0; i < size; i++)
		*lines += text[i] == '\n';
	return text;
}

/*
 * The cursor cannot return to what has scrolled away or wrapped, so a table
 * that is too tall shrinks to its totals, and is then cut.
 */
void report_table_in_place(FILE *terminal, const struct vec *plan, double time)
{
	static unsigned int drawn;
	struct winsize window = {};
	unsigned int lines, room;
	char *text = render(plan, time, false, &lines), *end;
	bool shortened;

	ioctl(fileno(terminal), TIOCGWINSZ, &window);
	room = MAX(window.ws_row ?: 24, 3) - 1;
	shortened = lines > room;
	if (shortened) {
		free(text);
		text = render(plan, time, true, &lines);
		lines = MIN(lines, room - 1);
	}
	end = text;
	for (unsigned int i = 0; i < lines; i++)
		end = strchr(end, '\n') + 1;

	if (drawn)
		fprintf(terminal, CURSOR_UP, drawn);
	fprintf(terminal, ERASE_BELOW WRAP_OFF "%.*s%s" WRAP_ON, (int)(end - text), text,
		shortened ? "Shortened to fit: name fewer metrics, or pipe to cat.\n" : "");
	drawn = lines + shortened;
	free(text);
}
