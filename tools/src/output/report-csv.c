// SPDX-License-Identifier: GPL-2.0-only
/* CSV, quoted as in RFC 4180. */
#include <math.h>
#include <string.h>

#include "output/report.h"

static void print_field(FILE *out, const char *text)
{
	const char *quote = strpbrk(text, "\",\r\n") ? "\"" : "";

	fprintf(out, ",%s", quote);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputs(quote, out);
}

static void print_record(FILE *out, double time, const struct series *series, const char *pmu,
			 const struct result *result)
{
	fprintf(out, "%.6f", time);
	print_field(out, series->metric->name);
	print_field(out, series->filter);
	print_field(out, pmu);
	fputc(',', out);
	if (!isnan(result->value))
		fprintf(out, "%.15g", result->value);
	print_field(out, series->metric->unit);
	fprintf(out, ",%.6g,%.9f", result->share, result->seconds);
	print_field(out, series->assumption);
	fputc('\n', out);
}

void report_csv(FILE *out, const struct vec *plan, double time)
{
	const struct series *series;
	static bool has_header;
	const struct row *row;

	if (!has_header)
		fputs("time,metric,filter,pmu,value,unit,measured,seconds,assumption\n", out);
	has_header = true;
	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows)
			print_record(out, time, series, row->pmu->name, &row->result);
		print_record(out, time, series, "total", &series->total);
	}
}
