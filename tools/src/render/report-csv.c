// SPDX-License-Identifier: GPL-2.0-only
/* CSV, quoted as in RFC 4180. New columns go to the right. */
#include <math.h>
#include <stdlib.h>

#include "lib/text.h"
#include "render/entries.h"
#include "render/report.h"

static void print_text(FILE *out, const char *text)
{
	fputc(',', out);
	print_csv_cell(out, text);
}

static void print_id(FILE *out, int id)
{
	fprintf(out, id < 0 ? "," : ",%d", id);
}

static void print_list(FILE *out, const struct vec *texts)
{
	char *joined = vec_join(texts, " ");

	print_text(out, joined);
	free(joined);
}

static void print_record(FILE *out, double time, const struct series *series,
			 const struct entry *entry)
{
	static const struct pmu none = { .address = "", .label = "" };
	const struct pmu *pmu = entry->row ? entry->row->pmu : &none;
	const struct result *result = entry->result;

	fprintf(out, "%.6f", time);
	print_text(out, series->metric->name);
	print_text(out, series->filter);
	print_text(out, pmu->name ?: entry->name);
	fprintf(out, isnan(result->value) ? "," : ",%.15g", result->value);
	print_text(out, series->metric->unit);
	fprintf(out, ",%.6g,%.9f", result->share, result->seconds);
	print_text(out, assumption_of(series, entry->row));
	print_id(out, entry->socket);
	print_id(out, entry->node);
	print_text(out, pmu->address);
	print_text(out, pmu->label);
	print_id(out, entry->row ? entry->row->slice : -1);
	print_list(out, &pmu->root_ports);
	print_list(out, &pmu->pci_devices);
	fputs(result->impossible ? ",1\n" : ",\n", out);
}

void report_csv(FILE *out, const struct report *report, bool with_header)
{
	const struct series *series;
	const struct entry *entry;

	if (with_header)
		fprintf(out, "%s,%s\n",
			"time,metric,filter,pmu,value,unit,measured,seconds,assumption",
			"socket,node,address,label,slice,root_ports,pci_devices,impossible");
	vec_for_each(series, report->plan) {
		struct vec entries = entries_of(series, report->options);

		vec_for_each(entry, &entries)
			print_record(out, report->time, series, entry);
		print_record(out, report->time, series,
			     &(struct entry){ "total", NULL, -1, -1, &series->total });
		entries_free(&entries);
	}
}
