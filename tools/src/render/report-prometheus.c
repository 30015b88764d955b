// SPDX-License-Identifier: GPL-2.0-only
/*
 * The gauges of "stat --prometheus". Metric names are free text, so they are
 * labels. Each kind of sum has a family of its own, so that sum() does not count
 * it twice. A new label would start a new series, so places have a family too.
 */
#include <math.h>
#include <stdlib.h>

#include "render/report.h"
#include "serve/labels.h"

static void print_heading(FILE *out, const char *family, const char *help)
{
	fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", family, help, family);
}

/* A missing value has no sample. @part names the socket, node or slice with @id, if any. */
static void print_sample(FILE *out, const char *family, const struct series *series,
			 const struct row *row, const char *pmu, const char *part, int id,
			 double value)
{
	if (isnan(value))
		return;
	fputs(family, out);
	print_label(out, "{", "metric", series->metric->name);
	print_label(out, ",", "filter", series->filter);
	print_label(out, ",", "pmu", pmu);
	print_id_label(out, part, id);
	print_label(out, ",", "unit", series->metric->unit);
	print_label(out, ",", "assumption", assumption_of(series, row));
	fprintf(out, "} %.15g\n", value);
}

/*
 * Two kinds of PMU can each have a metric of one name. The collector drops a
 * file that repeats a set of labels, so each total then names its first PMU.
 */
static const char *overall_pmu(const struct vec *plan, const struct series *series)
{
	const struct row *first = series->rows.at[0];
	const struct series *other;

	vec_for_each(other, plan)
		if (other != series && streq(other->label, series->label))
			return first->pmu->name;
	return "";
}

static double value_of(const struct result *result)
{
	return result->value;
}

static double share_of(const struct result *result)
{
	return result->share;
}

static double seconds_of(const struct result *result)
{
	return result->seconds;
}

static double one_if_impossible(const struct result *result)
{
	return result->impossible ? 1 : NAN;
}

static void print_rows(FILE *out, const struct vec *plan, const char *family,
		       double (*member)(const struct result *), const char *help)
{
	const struct series *series;
	const struct row *row;

	print_heading(out, family, help);
	vec_for_each(series, plan)
		vec_for_each(row, &series->rows)
			print_sample(out, family, series, row, row->pmu->name, "socket",
				     row->socket == row->pmu->socket ? -1 : row->socket,
				     member(&row->result));
}

static void print_slices(FILE *out, const struct vec *plan)
{
	const struct row *row, *slice;
	const struct series *series;

	print_heading(out, "mmio_pmu_slice_value", "A metric or event of one slice of a PMU.");
	vec_for_each(series, plan)
		vec_for_each(row, &series->rows)
			vec_for_each(slice, &row->slices)
				print_sample(out, "mmio_pmu_slice_value", series, row,
					     row->pmu->name, "slice", slice->slice,
					     slice->result.value);
}

static void print_subtotals(FILE *out, const struct vec *plan, bool of_sockets)
{
	const char *family = of_sockets ? "mmio_pmu_socket_value" : "mmio_pmu_node_value";
	const struct subtotal *subtotal;
	const struct series *series;

	print_heading(out, family, "A metric or event over the PMUs of one place.");
	vec_for_each(series, plan)
		vec_for_each(subtotal, of_sockets ? &series->sockets : &series->nodes)
			print_sample(out, family, series, NULL, overall_pmu(plan, series),
				     of_sockets ? "socket" : "node", subtotal->id,
				     subtotal->result.value);
}

static void print_locations(FILE *out, const struct vec *plan)
{
	const struct series *series;
	const struct row *row;
	struct vec seen = {};

	print_heading(out, "mmio_pmu_location_info", "Where a PMU is.");
	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows) {
			if (vec_has_string(&seen, row->pmu->name))
				continue;
			vec_add(&seen, row->pmu->name);
			print_label(out, "mmio_pmu_location_info{", "pmu", row->pmu->name);
			print_id_label(out, "node", row->pmu->node);
			print_id_label(out, "socket", row->pmu->socket);
			print_device_labels(out, row->pmu);
			fputs("} 1\n", out);
		}
	}
	free(seen.at);
}

void report_prometheus(FILE *out, const struct report *report)
{
	const struct vec *plan = report->plan;
	const struct series *series;

	print_rows(out, plan, "mmio_pmu_value", value_of,
		   "A metric or event of one PMU over the latest interval.");
	print_rows(out, plan, "mmio_pmu_measured_ratio", share_of,
		   "The share of the interval that was counted.");
	print_rows(out, plan, "mmio_pmu_interval_seconds", seconds_of,
		   "The length of the interval.");
	print_heading(out, "mmio_pmu_overall_value", "A metric or event over all of its PMUs.");
	vec_for_each(series, plan)
		print_sample(out, "mmio_pmu_overall_value", series, NULL, overall_pmu(plan, series),
			     NULL, -1, series->total.value);
	if (report->options->session.per_slice)
		print_slices(out, plan);
	if (report->options->per_socket)
		print_subtotals(out, plan, true);
	if (report->options->per_node)
		print_subtotals(out, plan, false);
	print_rows(out, plan, "mmio_pmu_value_impossible", one_if_impossible,
		   "1 where the value cannot be true.");
	print_locations(out, plan);
	print_heading(out, "mmio_pmu_report_timestamp_seconds", "When the interval ended.");
	fprintf(out, "mmio_pmu_report_timestamp_seconds %.3f\n",
		report->date.tv_sec + report->date.tv_nsec / 1e9);
}
