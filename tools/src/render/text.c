// SPDX-License-Identifier: GPL-2.0-only
/* The table with a line for each metric on each PMU. */
#include <math.h>

#include "lib/text.h"
#include "render/columns.h"
#include "render/quantity.h"
#include "render/table.h"
#include "render/text.h"

int percent_measured(double share)
{
	return floor(share * 100);
}

/* NULL if there are several. */
static const char *only_assumption(const struct vec *plan)
{
	const struct series *series;
	const char *only = NULL;

	vec_for_each(series, plan) {
		if (!*series->assumption)
			continue;
		if (only && !streq(only, series->assumption))
			return NULL;
		only = series->assumption;
	}
	return only;
}

/* Where there is room, the line has the assumption itself, or else says where to find it. */
static char *footnote(const struct vec *plan, const struct legend *legend, int columns)
{
	struct legend others = *legend;
	char *rest, *line = NULL;
	const char *notes[2] = {
		only_assumption(plan), "rests on an assumption: see mmio-pmu list",
	};

	others.assumed = false;
	rest = legend_line(&others, columns);
	for (size_t i = 0; i < ARRAY_LEN(notes) && legend->assumed && !line; i++) {
		char *text = format("%s%s* %s", rest ?: "", rest ? "  " : "", notes[i] ?: "");

		line = printable(text);
		free(text);
		if (!notes[i] || text_width(line) > columns) {
			free(line);
			line = NULL;
		}
	}
	free(rest);
	return line ?: legend_line(legend, columns);
}

void print_footer(FILE *out, const struct report *report, const struct legend *legend, int columns,
		  const char *remark)
{
	char *line = footnote(&report->session->plan, legend, columns ?: USUAL_COLUMNS);

	if (line)
		fprintf(out, "%s\n", line);
	free(line);
	fprintf(out, "%.3f s elapsed%s\n", report->time, remark);
}

/* What only this line has to say; free it. */
static char *note_of(const struct entry *entry)
{
	const struct result *result = entry->result;

	if (result->reason && result->reason != REASON_UNDEFINED)
		return result_explain(result);
	if (result->lacks)
		return format("lacks %s", result->lacks);
	return NULL;
}

static void add_place(struct text_table *table, const struct entry *entry)
{
	static const struct pmu none = { .address = "" };
	const struct pmu *pmu = entry->row ? entry->row->pmu : &none;
	char *ports = vec_join(&pmu->root_ports, ",");
	char *devices = pmu->root_ports.len && !entry->row->device ? pmu_device_names(pmu) : NULL;

	if (entry->socket >= 0)
		table_add_cell(table, "%s", socket_text(entry->socket).text);
	else
		table_add_cell(table, "%s", entry->row ? "-" : "");
	if (entry->node >= 0)
		table_add_cell(table, "%d", entry->node);
	else
		table_add_cell(table, "%s", entry->row ? "-" : "");
	table_add_cell(table, "%s", pmu->address);
	table_add_cell(table, "%s", ports);
	table_add_cell(table, "%s", devices ?: "");
	free(ports);
	free(devices);
}

static void add_line(struct text_table *table, const struct entry *entry)
{
	const struct result *result = entry->result;
	const struct row *row = entry->row;
	struct quantity value = quantity(result->value, entry->series->unit_text);
	char *name = entry_name(entry), *note = note_of(entry);

	table_add_cell(table, "%s ", entry->series->label);
	if (row && row->device && row->view != row->device->views.at[0])
		table_add_cell(table, "%s on %s ", name, row->pmu->name);
	else
		table_add_cell(table, "%s ", name);
	table_add_cell(table, "%s%s", result->at_least && !isnan(result->value) ? ">=" : "",
		       value.number);
	table_add_cell(table, "%s", value.unit);
	table_add_cell(table, "%d%%", percent_measured(result->share));
	table_add_cell(table, "%s", result_marks(result, false).text);
	table_add_cell(table, "%s", row && row->view ? row->view->scope : "");
	add_place(table, entry);
	table_add_cell(table, "%s", note ?: "");
	free(name);
	free(note);
}

/* The total of one row would repeat it, unless it lacks others. */
static bool is_shown(const struct entry *entry)
{
	if (entry->kind != ENTRY_TOTAL)
		return true;
	if (entry->result->reason == REASON_NO_TOTAL)
		return false;
	return entry->series->rows.len > 1 || entry->result->lacks;
}

void report_table(FILE *out, const struct report *report, int columns)
{
	const unsigned int spare = COLUMN_OPTIONAL | COLUMN_SPARE;
	struct text_table *table = table_new();
	const struct series *series;
	const struct entry *entry;
	struct legend legend = {};

	table_add_column(table, "METRIC", COLUMN_ELIDED);
	table_add_column(table, "PMU", COLUMN_ELIDED);
	table_add_column(table, "VALUE", COLUMN_RIGHT);
	table_add_column(table, "", COLUMN_OPTIONAL);
	table_add_column(table, "MEASURED", COLUMN_RIGHT);
	table_add_column(table, "", COLUMN_OPTIONAL);
	table_add_column(table, "COUNTED AS", COLUMN_OPTIONAL);
	table_add_column(table, "SOCKET", spare | COLUMN_RIGHT);
	table_add_column(table, "NODE", spare | COLUMN_RIGHT);
	table_add_column(table, "ADDRESS", spare);
	table_add_column(table, "ROOT PORTS", spare);
	table_add_column(table, "DEVICES", spare);
	/* Without room for it, the footnote has the first of these. */
	table_add_column(table, "NOTE", spare);

	vec_for_each(series, &report->session->plan) {
		struct vec entries = entries_of(report, series);

		vec_for_each(entry, &entries) {
			if (!is_shown(entry))
				continue;
			add_line(table, entry);
			legend_add(&legend, entry->result);
		}
		vec_free_items(&entries);
	}
	table_print(table, out, columns);
	/* A column has the share. */
	legend.scaled = false;
	print_footer(out, report, &legend, columns, "");
}
