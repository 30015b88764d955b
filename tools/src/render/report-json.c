// SPDX-License-Identifier: GPL-2.0-only
/* One JSON object a line, one line an interval. Each line stands alone, so a file can be split. */
#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "lib/json.h"
#include "render/report.h"

static void set(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

static json_t *id_or_null(int id)
{
	return id < 0 ? json_null() : json_integer(id);
}

/* JSON has no way to say bytes that are not UTF-8: such a word is null. */
static json_t *text_array(char * const *texts)
{
	json_t *array = json_array();

	for (; *texts; texts++)
		json_array_append_new(array, json_string(*texts) ?: json_null());
	return array;
}

static json_t *add_result(json_t *object, const struct result *result)
{
	set(object, "value", isnan(result->value) ? json_null() : json_real(result->value));
	set(object, "measured", json_real(result->share));
	set(object, "seconds", json_real(result->seconds));
	if (result->impossible)
		set(object, "impossible", json_true());
	return object;
}

static void add_formula(json_t *object, const struct row *row)
{
	const struct metric *inner;
	json_t *formulas = json_object();

	vec_for_each(inner, &row->inner)
		set(formulas, inner->name, json_string(inner->formula));
	set(object, "formula", json_string(row->metric->formula));
	set(object, "scale", json_real(row->metric->scale));
	set(object, "formulas", formulas);
}

static void add_counts(json_t *object, const struct row *row)
{
	json_t *counts = json_object(), *caps = json_object();
	const struct counter *counter;
	const struct cap *cap;

	vec_for_each(counter, &row->counters)
		set(counts, counter->name, json_pack("{sI,sI,sI}",
						     "count", (json_int_t)counter->raw.count,
						     "enabled", (json_int_t)counter->raw.enabled,
						     "running", (json_int_t)counter->raw.running));
	set(object, "counts", counts);
	vec_for_each(cap, &row->caps)
		set(caps, cap->name, json_real(cap->value));
	if (row->caps.len)
		json_object_set(object, "caps", caps);
	json_decref(caps);
}

static void add_location(json_t *object, const struct row *row)
{
	const struct pmu *pmu = row->pmu;

	set(object, "socket", id_or_null(row->socket));
	set(object, "node", id_or_null(row->node));
	set(object, "address", json_text_or_null(pmu->address));
	set(object, "label", json_text_or_null(pmu->label));
	set(object, "identifier", json_text_or_null(pmu->identifier));
	if (!pmu->root_ports.len)
		return;
	set(object, "root_ports", text_array((char **)vec_begin(&pmu->root_ports)));
	set(object, "pci_devices", text_array((char **)vec_begin(&pmu->pci_devices)));
}

static json_t *describe_slices(const struct row *row)
{
	json_t *slices = json_array();
	const struct row *slice;

	vec_for_each(slice, &row->slices) {
		json_t *object = json_pack("{si}", "slice", slice->slice);

		add_counts(add_result(object, &slice->result), slice);
		json_array_append_new(slices, object);
	}
	return slices;
}

static json_t *describe_row(const struct series *series, const struct row *row)
{
	json_t *object = json_pack("{so}", "name", json_text_or_null(row->pmu->name));

	add_location(add_result(object, &row->result), row);
	add_counts(object, row);
	if (row->kind != series->kinds.at[0])
		add_formula(object, row);
	if (!streq(assumption_of(series, row), series->assumption))
		set(object, "assumption", json_text_or_null(assumption_of(series, row)));
	if (row->slices.len)
		set(object, "slices", describe_slices(row));
	return object;
}

static json_t *describe_subtotals(const struct vec *subtotals, const char *kind)
{
	const struct subtotal *subtotal;
	json_t *array = json_array();

	vec_for_each(subtotal, subtotals)
		json_array_append_new(array, add_result(json_pack("{so}", kind,
								  id_or_null(subtotal->id)),
							&subtotal->result));
	return array;
}

static json_t *describe_series(const struct series *series)
{
	json_t *pmus = json_array(), *object;
	const struct row *row;

	vec_for_each(row, &series->rows)
		json_array_append_new(pmus, describe_row(series, row));
	object = json_pack("{so,so,so,so,so,so,so,so}",
			   "name", json_text_or_null(series->metric->name),
			   "filter", json_text_or_null(series->filter),
			   "unit", json_text_or_null(series->metric->unit),
			   "assumption", json_text_or_null(series->assumption),
			   "pmus", pmus,
			   "total", add_result(json_object(), &series->total),
			   "sockets", describe_subtotals(&series->sockets, "socket"),
			   "nodes", describe_subtotals(&series->nodes, "node"));
	add_formula(object, series->rows.at[0]);
	return object;
}

static json_t *describe_machine(void)
{
	char *sysfs = sysfs_path("");
	char *model = read_line(sysfs, "class/dmi/id/product_name") ?:
		      read_line(sysfs, "firmware/devicetree/base/model");
	struct utsname names;
	json_t *machine;

	uname(&names);
	machine = json_pack("{so,so,so,so}", "hostname", json_text_or_null(names.nodename),
			    "model", json_text_or_null(model),
			    "architecture", json_text_or_null(names.machine),
			    "kernel", json_text_or_null(names.release));
	free(sysfs);
	free(model);
	return machine;
}

/* As in RFC 3339. */
static json_t *describe_date(const struct timespec *date)
{
	char text[32];

	strftime(text, sizeof(text), "%FT%T", gmtime(&date->tv_sec));
	return json_sprintf("%s.%03ldZ", text, date->tv_nsec / 1000000);
}

void report_json(FILE *out, const struct report *report)
{
	char **command = report->options->command;
	json_t *metrics = json_array();
	const struct series *series;

	vec_for_each(series, report->plan)
		json_array_append_new(metrics, describe_series(series));
	json_print_line(json_pack("{sf,so,so,so,so,ss}", "time", report->time, "metrics", metrics,
				  "date", describe_date(&report->date),
				  "machine", describe_machine(),
				  "command", command ? text_array(command) : json_null(),
				  "tool_version", VERSION), out);
}
