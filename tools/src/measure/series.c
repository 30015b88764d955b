// SPDX-License-Identifier: GPL-2.0-only
/* From the counts of an interval to the values of a series. */
#include <math.h>

#include "measure/measure.h"

/*
 * The rows that a formula is evaluated over. As in perf, their counts are summed first.
 * Rows are read one after another, so their times differ: for a formula with a time
 * in it, each count is brought to the scope's.
 */
struct scope {
	struct vec rows;
	double seconds;
	bool timed;
};

static const struct counter *row_counter(const struct row *row, const char *terms)
{
	const struct counter *counter;

	vec_for_each(counter, &row->counters)
		if (streq(counter->terms, terms))
			break;
	return counter;
}

static double row_cap(const struct row *row, const char *name)
{
	const struct cap *cap;

	vec_for_each(cap, &row->caps)
		if (streq(cap->name, name))
			return cap->value;
	return NAN;
}

static double lookup(const struct expr *leaf, const void *context)
{
	const struct scope *scope = context;
	const struct row *row = scope->rows.at[0];
	double sum = 0;

	if (leaf->kind == EXPR_DURATION)
		return scope->seconds;
	if (leaf->kind == EXPR_SOURCES)
		return scope->rows.len;
	if (leaf->kind == EXPR_NAME && !row_counter(row, leaf->name))
		return expr_eval(pmu_metric(row->pmu, leaf->name)->expr, lookup, scope);

	vec_for_each(row, &scope->rows) {
		const struct counter *counter = row_counter(row, leaf->name);

		if (leaf->kind == EXPR_CAP)
			sum += row_cap(row, leaf->name);
		else if (!counter)
			return NAN;
		else if (scope->timed)
			sum += counter->count * (scope->seconds / counter->seconds);
		else
			sum += counter->count;
	}
	return sum;
}

static double row_seconds(const struct row *row)
{
	const struct counter *counter;
	double sum = 0;

	vec_for_each(counter, &row->counters)
		sum += counter->seconds;
	return sum / row->counters.len;
}

/* Weighted by the rows' values, so that a total rate times its time is the total volume. */
static double total_seconds(const struct vec *rows)
{
	double plain = 0, weighted = 0, weights = 0;
	const struct row *row;

	vec_for_each(row, rows) {
		double weight = isnan(row->result.value) ? 0 : fabs(row->result.value);

		plain += row->result.seconds;
		weighted += weight * row->result.seconds;
		weights += weight;
	}
	return weights && isfinite(weighted) ? weighted / weights : plain / rows->len;
}

static struct result evaluate(const struct series *series, struct vec rows, double seconds)
{
	struct result result = { .seconds = seconds, .share = 1 };
	struct scope scope = { .rows = rows, .seconds = seconds, .timed = series->timed };
	const struct counter *counter;
	const struct row *row;

	vec_for_each(row, &rows)
		vec_for_each(counter, &row->counters)
			result.share = fmin(result.share, counter->share);
	result.value = expr_eval(series->metric->expr, lookup, &scope) * series->metric->scale;
	if (!isfinite(result.value))
		result.value = NAN;
	return result;
}

/* Over any of the series' rows, or of their slices. */
struct result series_result(const struct series *series, const struct vec *rows)
{
	return evaluate(series, *rows, total_seconds(rows));
}

void series_update(struct series *series)
{
	struct row *row;

	vec_for_each(row, &series->rows) {
		void *alone[] = { row, NULL };

		counters_read(row);
		row->result = evaluate(series, (struct vec){ alone, 1 }, row_seconds(row));
	}
	series->total = series_result(series, &series->rows);
}
