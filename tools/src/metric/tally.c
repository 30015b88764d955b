// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>

#include "metric/tally.h"

/* Rounding must not make 100% impossible. */
#define ROUNDING	0.000001
/* A count and its time are not read at the same instant, and clocks are not exact. */
#define PEAK_SLACK	1.02

void tally_init(struct tally *tally, const struct equation *equation)
{
	*tally = (struct tally){
		.equation = equation,
		.counts = zalloc((equation->events.len ?: 1) * sizeof(*tally->counts)),
		.sources = 1,
		.value = NAN,
	};
	if (equation->caps.len)
		tally->caps = zalloc(equation->caps.len * sizeof(*tally->caps));
}

void tally_release(struct tally *tally)
{
	free(tally->counts);
	free(tally->caps);
}

struct count count_of(struct reading reading, bool snapshot)
{
	struct count count = { .enabled = reading.enabled / 1e9, .snapshot = snapshot };

	if (!reading.enabled || !reading.running)
		return count;
	count.covered = count.enabled;
	count.running = reading.running / 1e9;
	if (snapshot)
		count.scaled = reading.count * count.covered;
	else
		count.scaled = reading.count * (count.enabled / count.running);
	return count;
}

double count_value(const struct count *count)
{
	if (!count->covered)
		return NAN;
	if (count->snapshot)
		return count->scaled / count->covered;
	return count->scaled * (count->enabled / count->covered);
}

/* A value that doubles when all counts and the time do is a count. */
enum value_kind value_kind_of(const struct tally *tally, const struct unit *unit)
{
	const struct equation *equation = tally->equation;
	double counts[equation->events.len + 1], once, twice;
	struct inputs inputs = { counts, tally->caps, .seconds = 1, .pmus = 1, .sources = 1 };
	const char *withheld = NULL;

	if (unit->is_rate)
		return VALUE_RATE;
	for (size_t i = 0; i < equation->events.len; i++) {
		if (tally->counts[i].snapshot)
			return VALUE_LEVEL;
		counts[i] = 1000 * sqrt(i + 2);
	}
	once = equation_solve(equation, &inputs, &withheld);

	for (size_t i = 0; i < equation->events.len; i++)
		counts[i] *= 2;
	inputs.seconds *= 2;
	twice = equation_solve(equation, &inputs, &withheld);
	return once && fabs(twice / once - 2) < ROUNDING ? VALUE_COUNT : VALUE_LEVEL;
}

static bool has_all_counts(const struct tally *tally)
{
	for (size_t i = 0; i < tally->equation->events.len; i++)
		if (tally->equation->uses_event[i] && !tally->counts[i].covered)
			return false;
	return true;
}

void tally_add(struct tally *sum, const struct tally *interval, double seconds)
{
	const struct equation *equation = sum->equation;
	bool whole = has_all_counts(interval);

	for (size_t i = 0; i < equation->events.len; i++) {
		const struct count *count = &interval->counts[i];

		sum->counts[i].enabled += count->enabled ?: seconds;
		if (!whole)
			continue;
		sum->counts[i].snapshot = count->snapshot;
		sum->counts[i].scaled += count->scaled;
		sum->counts[i].covered += count->covered;
		sum->counts[i].running += count->running;
	}
	if (!whole) {
		sum->reason = interval->reason;
		sum->detail = interval->detail;
		return;
	}
	for (size_t i = 0; i < equation->caps.len; i++)
		sum->caps[i] = interval->caps[i];
	sum->sources = interval->sources;
}

/*
 * Rows are read one after another, so their times differ: for a formula with a time in it, each
 * count is brought to the time of the sum.
 */
static void add_counts(const struct tally *tally, double seconds, double *counts)
{
	const struct equation *equation = tally->equation;

	for (size_t i = 0; i < equation->events.len; i++) {
		const struct count *count = &tally->counts[i];
		double value = count_value(count);

		if (equation->timed && !count->snapshot)
			value *= seconds / count->enabled;
		if (equation->machine_times && is_machine_time(equation->events.at[i]))
			counts[i] = value / 1e9;
		else
			counts[i] += value;
	}
}

/* Over those tallies that have this equation. As in perf, their counts are summed first. */
static double solve(const struct equation *equation, const struct vec *tallies, double seconds,
		    const char **withheld)
{
	double counts[equation->events.len + 1], caps[equation->caps.len + 1];
	struct inputs inputs = { .counts = counts, .caps = caps, .seconds = seconds };
	const struct tally *tally, *previous = NULL;

	for (size_t i = 0; i < equation->events.len; i++)
		counts[i] = 0;
	for (size_t i = 0; i < equation->caps.len; i++)
		caps[i] = 0;
	vec_for_each(tally, tallies) {
		if (tally->equation != equation)
			continue;
		add_counts(tally, seconds, counts);
		for (size_t i = 0; i < equation->caps.len; i++)
			caps[i] += tally->caps[i];
		if (!previous || tally->pmu != previous->pmu)
			inputs.pmus++;
		inputs.sources += tally->sources;
		previous = tally;
	}
	return equation_solve(equation, &inputs, withheld);
}

static bool is_first_of_its_equation(const struct vec *tallies, size_t index)
{
	const struct tally *tally = tallies->at[index];

	while (index--) {
		const struct tally *earlier = tallies->at[index];

		if (earlier->equation == tally->equation)
			return false;
	}
	return true;
}

static bool has_text(const char *sentence)
{
	return sentence && *sentence;
}

/* Returns NULL, or why a formula withholds its value. */
static const char *add_equations(struct result *result, const struct vec *tallies)
{
	const char *withheld = NULL;

	for (size_t i = 0; i < tallies->len; i++) {
		const struct tally *tally = tallies->at[i];
		const struct equation *equation = tally->equation;

		if (!is_first_of_its_equation(tallies, i))
			continue;
		result->value += solve(equation, tallies, result->seconds, &withheld);
		result->assumed |= has_text(equation->assumption);
		if (!result->omission && has_text(equation->omission))
			result->omission = equation->omission;
	}
	if (!isfinite(result->value) || !tallies->len)
		result->value = NAN;
	return withheld;
}

static double least_share(const struct tally *tally, double share)
{
	for (size_t i = 0; i < tally->equation->events.len; i++) {
		const struct count *count = &tally->counts[i];

		if (!tally->equation->uses_event[i])
			continue;
		if (!count->running)
			return 0;
		if (count->running < share * count->enabled)
			share = count->running / count->enabled;
	}
	return share;
}

/* Gives the result the reason of a tally that has no value. False if it merely divides by zero. */
static bool take_reason(struct result *result, const struct tally *tally)
{
	if (!has_all_counts(tally)) {
		result->reason = tally->reason ?: REASON_NO_COUNTER;
		result->detail = tally->detail;
		return true;
	}
	if (!tally->withheld)
		return false;
	result->reason = REASON_WITHHELD;
	result->detail = tally->withheld;
	return true;
}

static enum reason why_impossible(double value, const struct bounds *bounds)
{
	const struct unit *unit = &bounds->unit;
	double peak = bounds->peak.bytes_per_second;

	if (unit->kind == UNIT_PERCENT && (value < -ROUNDING || value > 100 + ROUNDING))
		return REASON_OUT_OF_RANGE;
	if (unit->kind != UNIT_PERCENT && !unit->is_none && value < 0)
		return REASON_OUT_OF_RANGE;
	if (peak && value * unit->factor > peak * PEAK_SLACK)
		return REASON_ABOVE_PEAK;
	return REASON_NONE;
}

static void judge(struct result *result, const struct bounds *bounds)
{
	result->peak = bounds->peak;
	result->lacks = bounds->lacks;
	if (isnan(result->value)) {
		result->reason = result->reason ?: REASON_UNDEFINED;
		return;
	}
	result->reason = why_impossible(result->value, bounds);
	result->impossible = result->reason;
}

static double mean_seconds(const struct tally *tally)
{
	unsigned int used = 0;
	double seconds = 0;

	for (size_t i = 0; i < tally->equation->events.len; i++) {
		if (!tally->equation->uses_event[i])
			continue;
		seconds += tally->counts[i].enabled;
		used++;
	}
	return seconds / (used ?: 1);
}

struct result tally_evaluate(struct tally *tally, const struct bounds *bounds)
{
	struct result result = { .seconds = mean_seconds(tally), .share = least_share(tally, 1) };

	tally->withheld = add_equations(&result, &(struct vec){ (void *[]){ tally, NULL }, 1 });
	if (isnan(result.value))
		take_reason(&result, tally);
	judge(&result, bounds);

	tally->value = result.value;
	tally->seconds = result.seconds;
	tally->impossible = result.impossible;
	return bounds->as_utilization ? result_utilization(result) : result;
}

/* Weighted by the rows' values, so that a total rate times its time is the total volume. */
static double weighted_seconds(const struct vec *tallies)
{
	double plain = 0, weighted = 0, weights = 0;
	const struct tally *tally;

	vec_for_each(tally, tallies) {
		double weight = isnan(tally->value) ? 0 : fabs(tally->value);

		plain += tally->seconds;
		weighted += weight * tally->seconds;
		weights += weight;
	}
	if (weights && isfinite(weighted))
		return weighted / weights;
	return plain / (tallies->len ?: 1);
}

struct result tallies_evaluate(const struct vec *tallies, const struct bounds *bounds)
{
	struct result result = { .seconds = weighted_seconds(tallies), .share = 1 };
	const struct tally *tally, *impossible = NULL;

	add_equations(&result, tallies);
	vec_for_each(tally, tallies) {
		result.share = least_share(tally, result.share);
		if (isnan(tally->value) && !result.culprit && take_reason(&result, tally)) {
			result.value = NAN;
			result.culprit = tally->name;
		}
		if (tally->impossible)
			impossible = tally;
	}
	if (bounds->no_total && tallies->len > 1) {
		result.value = NAN;
		result.reason = REASON_NO_TOTAL;
		result.detail = bounds->no_total;
		result.culprit = NULL;
	}
	judge(&result, bounds);

	/* A sum of rates is as wrong as any of them, even where it stays below its own peak. */
	if (impossible && bounds->unit.is_rate && !result.reason) {
		result.impossible = true;
		result.reason = impossible->value < 0 ? REASON_OUT_OF_RANGE : REASON_ABOVE_PEAK;
		result.culprit = impossible->name;
	}
	return bounds->as_utilization ? result_utilization(result) : result;
}
