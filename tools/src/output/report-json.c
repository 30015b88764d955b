// SPDX-License-Identifier: GPL-2.0-only
/* One JSON object a line, one line an interval. */
#include <math.h>

#include "lib/json.h"
#include "output/report.h"

static json_t *add_result(json_t *object, const struct result *result)
{
	json_object_set_new(object, "value",
			    isnan(result->value) ? json_null() : json_real(result->value));
	json_object_set_new(object, "measured", json_real(result->share));
	json_object_set_new(object, "seconds", json_real(result->seconds));
	return object;
}

static json_t *describe(const struct series *series)
{
	json_t *pmus = json_array();
	const struct row *row;

	vec_for_each(row, &series->rows)
		json_array_append_new(pmus, add_result(json_pack("{ss}", "name", row->pmu->name),
						       &row->result));
	return json_pack("{ss,so,so,so,so,so}",
			 "name", series->metric->name,
			 "filter", json_text_or_null(series->filter),
			 "unit", json_text_or_null(series->metric->unit),
			 "assumption", json_text_or_null(series->assumption),
			 "pmus", pmus,
			 "total", add_result(json_object(), &series->total));
}

void report_json(FILE *out, const struct vec *plan, double time)
{
	json_t *metrics = json_array();
	const struct series *series;

	vec_for_each(series, plan)
		json_array_append_new(metrics, describe(series));
	json_print_line(json_pack("{sf,so}", "time", time, "metrics", metrics), out);
}
