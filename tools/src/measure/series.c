// SPDX-License-Identifier: GPL-2.0-only
/* From the counts of an interval to the values of a series. */
#include <math.h>
#include <string.h>

#include "measure/source.h"
#include "metric/formula.h"

/* Rounding must not make 100% impossible. */
#define PERCENT_SLACK 0.000001

static void update_counter(struct counter *counter)
{
	struct reading raw = counter->event ? counter->event->latest : (struct reading){};

	counter->raw = raw;
	counter->seconds = raw.enabled / 1e9;
	counter->share = raw.running && raw.enabled ? (double)raw.running / raw.enabled : 0;
	if (!counter->share)
		counter->count = NAN;
	else
		counter->count = raw.count / (counter->encoding.snapshot ? 1 : counter->share);
}

/*
 * Rows are read one after another, so their times differ: for a formula with a time in it, each
 * count is brought to the scope's.
 */
static void add_counts(const struct formula *kind, const struct row *row, double seconds)
{
	for (size_t i = 0; i < kind->events.len; i++) {
		const struct counter *counter = row->counters.at[i];
		bool adjust = kind->timed && !counter->encoding.snapshot;
		struct operand *operand = kind->events.at[i];

		operand->value += counter->count * (adjust ? seconds / counter->seconds : 1);
	}
	for (size_t i = 0; i < kind->caps.len; i++) {
		const struct cap *cap = row->caps.at[i];
		struct operand *operand = kind->caps.at[i];

		operand->value += cap->value;
	}
}

/* Over those rows that have this formula. As in perf, their counts are summed first. */
static double evaluate_kind(const struct formula *kind, const struct vec *rows, double seconds)
{
	struct extent scope = { .seconds = seconds };
	const struct pmu *previous = NULL;
	struct operand *operand;
	const struct row *row;

	vec_for_each(operand, &kind->events)
		operand->value = 0;
	vec_for_each(operand, &kind->caps)
		operand->value = 0;
	vec_for_each(row, rows) {
		if (row->kind != kind)
			continue;
		add_counts(kind, row, seconds);
		scope.pmus += row->pmu != previous;
		scope.counts += row->source->cpus.len;
		previous = row->pmu;
	}
	return previous ? formula_eval(kind, &scope) : 0;
}

static bool is_impossible(double value, const char *unit)
{
	if (*unit == '%' || starts_with(unit, "percent"))
		return value < -PERCENT_SLACK || value > 100 + PERCENT_SLACK;
	return *unit && value < 0;
}

static struct result evaluate(const struct series *series, const struct vec *rows, double seconds)
{
	struct result result = { .seconds = seconds, .share = 1 };
	const struct counter *counter;
	const struct formula *kind;
	const struct row *row;

	vec_for_each(row, rows)
		vec_for_each(counter, &row->counters)
			result.share = fmin(result.share, counter->share);
	vec_for_each(kind, &series->kinds)
		result.value += evaluate_kind(kind, rows, seconds);
	if (!isfinite(result.value) || !rows->len)
		result.value = NAN;
	result.impossible = is_impossible(result.value, series->metric->unit);
	return result;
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
	return weights && isfinite(weighted) ? weighted / weights : plain / (rows->len ?: 1);
}

/* Over any of the series' rows, or of their slices. */
struct result series_result(const struct series *series, const struct vec *rows)
{
	return evaluate(series, rows, total_seconds(rows));
}

static void update_row(const struct series *series, struct row *row)
{
	void *alone[] = { row, NULL };
	struct counter *counter;
	double seconds = 0;
	struct row *slice;

	vec_for_each(counter, &row->counters) {
		update_counter(counter);
		seconds += counter->seconds;
	}
	seconds /= row->counters.len ?: 1;
	row->result = evaluate(series, &(struct vec){ alone, 1 }, seconds);
	vec_for_each(slice, &row->slices)
		update_row(series, slice);
}

const char *assumption_of(const struct series *series, const struct row *row)
{
	for (size_t i = 0; row && i < series->kinds.len; i++)
		if (series->kinds.at[i] == row->kind)
			return series->assumptions.at[i];
	return series->assumption;
}

/* After sources_read(). */
void series_update(struct series *series)
{
	struct subtotal *subtotal;
	struct row *row;

	vec_for_each(row, &series->rows)
		update_row(series, row);
	vec_for_each(subtotal, &series->sockets)
		subtotal->result = series_result(series, &subtotal->rows);
	vec_for_each(subtotal, &series->nodes)
		subtotal->result = series_result(series, &subtotal->rows);
	series->total = series_result(series, &series->rows);
}
