// SPDX-License-Identifier: GPL-2.0-only
/* The whole report for people. Scripts read it too, so new columns go to the right. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "render/entries.h"
#include "render/quantity.h"
#include "render/report.h"

#define VALUE_COLUMNS	35	/* from the value to the marks, and the gap between the names */
#define PLACE_COLUMNS	27	/* socket, node and address */
#define PCI_COLUMNS	26	/* a root port and a device */

struct table {
	FILE *out;
	int label_width;
	int pmu_width;
	bool has_places, has_pci;
};

static void print_place(FILE *out, int width, int id)
{
	if (id < 0)
		fprintf(out, " %*s", width, "-");
	else
		fprintf(out, " %*d", width, id);
}

static void print_location(const struct table *table, const struct entry *entry)
{
	const struct pmu *pmu = entry->row->pmu;
	char *ports = vec_join(&pmu->root_ports, ","), *devices = vec_join(&pmu->pci_devices, ",");

	print_place(table->out, 6, entry->socket);
	print_place(table->out, 4, entry->node);
	fprintf(table->out, " %*s", *ports ? -14 : 0, *pmu->address ? pmu->address : "-");
	if (*ports)
		fprintf(table->out, " %s%s%s", ports, *devices ? " " : "", devices);
	free(ports);
	free(devices);
}

static void print_entry(const struct table *table, const struct series *series,
			const struct entry *entry)
{
	char *label = printable(series->label), *unit = printable(series->metric->unit);
	struct quantity value = quantity(entry->result->value, unit);
	const char *marks = marks_of(assumption_of(series, entry->row), entry->result);

	fprintf(table->out, "%-*s  %-*s%14s %-6s %7d%%", table->label_width, label,
		table->pmu_width, entry->name, value.number, value.unit,
		percent_measured(entry->result->share));
	if (entry->row || *marks)
		fprintf(table->out, " %-*s", entry->row ? 2 : 0, marks);
	if (entry->row)
		print_location(table, entry);
	fputc('\n', table->out);
	free(label);
	free(unit);
}

static void print_series(const struct table *table, const struct series *series,
			 const struct vec *entries)
{
	const struct entry *entry;

	vec_for_each(entry, entries)
		print_entry(table, series, entry);
	if (series->rows.len > 1)
		print_entry(table, series,
			    &(struct entry){ .name = "total", .result = &series->total });
}

bool report_table(FILE *out, const struct report *report, int columns)
{
	struct table table = { out, strlen("METRIC"), strlen("total"), false, false };
	const struct series *series;
	const struct entry *entry;
	struct vec entries;

	vec_for_each(series, report->plan) {
		entries = entries_of(series, report->options);
		table.label_width = MAX(table.label_width, (int)strlen(series->label));
		vec_for_each(entry, &entries) {
			table.pmu_width = MAX(table.pmu_width, (int)strlen(entry->name));
			table.has_places |= !!entry->row;
			table.has_pci |= entry->row && entry->row->pmu->root_ports.len;
		}
		entries_free(&entries);
	}
	if (columns && table.label_width + table.pmu_width + VALUE_COLUMNS +
		       table.has_places * PLACE_COLUMNS + table.has_pci * PCI_COLUMNS > columns)
		return false;

	fprintf(out, "%-*s  %-*s%14s %-6s MEASURED%s%s\n", table.label_width, "METRIC",
		table.pmu_width, "PMU", "VALUE", "",
		table.has_places ? "    SOCKET NODE ADDRESS" : "",
		table.has_pci ? "        ROOT PORTS, DEVICES" : "");
	vec_for_each(series, report->plan) {
		entries = entries_of(series, report->options);
		print_series(&table, series, &entries);
		entries_free(&entries);
	}
	print_footnotes(out, report->plan);
	fprintf(out, "%.3f s elapsed\n", report->time);
	return true;
}
