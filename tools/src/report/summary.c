// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "render/text.h"
#include "render/quantity.h"
#include "report/summary.h"

/* Of a long sum, which must not turn 100% into 99%. */
#define ROUNDING 0.00000001

static void add_line(struct vec *table, struct table_line line)
{
	vec_add(table, memcpy(zalloc(sizeof(line)), &line, sizeof(line)));
}

static void add_heading(struct vec *table, const struct recorded_metric *metric, bool assumes)
{
	add_line(table, (struct table_line){ LINE_METRIC, {
		format("%s%s", printable(metric->label), assumes ? " *" : ""),
	} });
}

static const char *cell(double value, const struct recorded_metric *metric)
{
	return format("%s", quantity(value, printable(metric->unit)).text);
}

static enum line_kind kind_of(const struct track *track)
{
	return track->scope < SCOPE_SOCKET ? LINE_PMU : LINE_TOTAL;
}

/* Every track but a sum of one part, which would only repeat that part. */
static struct vec shown_tracks(const struct recorded_metric *metric)
{
	const struct track *track;
	struct vec shown = {};

	vec_for_each(track, &metric->tracks[SCOPE_PMU])
		vec_add(&shown, track);
	vec_for_each(track, &metric->tracks[SCOPE_SLICE])
		vec_add(&shown, track);
	if (metric->tracks[SCOPE_SOCKET].len > 1)
		vec_for_each(track, &metric->tracks[SCOPE_SOCKET])
			vec_add(&shown, track);
	if (metric->tracks[SCOPE_PMU].len != 1)
		vec_add(&shown, metric->tracks[SCOPE_TOTAL].at[0]);
	return shown;
}

static void add_statistics(struct vec *table, const struct recording *run,
			   const struct recorded_metric *metric)
{
	struct vec tracks = shown_tracks(metric);
	const struct track *track;

	add_heading(table, metric, metric->assumptions.len);
	vec_for_each(track, &tracks) {
		struct summary summary = distribution_summary(&track->distribution);
		double share = fmax(track->counted_seconds / run->seconds, 0) + ROUNDING;

		add_line(table, (struct table_line){ kind_of(track), {
			printable(track->name), cell(summary.min, metric),
			cell(summary.mean, metric), cell(summary.p95, metric),
			cell(summary.max, metric), format("%d%%", percent_measured(share)),
		} });
	}
}

static const struct track *same_track(const struct recorded_metric *metric,
				      const struct track *wanted)
{
	const struct track *track = NULL;

	if (metric)
		vec_for_each(track, &metric->tracks[wanted->scope])
			if (streq(track->name, wanted->name))
				break;
	return track;
}

/* Of several metrics with this name, the one that is on the same PMUs. */
static const struct recorded_metric *same_metric(const struct recording *run,
						 const struct recorded_metric *wanted)
{
	const struct recorded_metric *metric, *first = NULL;
	const struct track *track;

	vec_for_each(metric, &run->metrics) {
		if (!streq(metric->label, wanted->label) || !streq(metric->unit, wanted->unit))
			continue;
		first = first ?: metric;
		vec_for_each(track, &wanted->tracks[SCOPE_PMU])
			if (same_track(metric, track))
				return metric;
	}
	return first;
}

/* A percentage changes by points, since a share of a share misleads. */
static const char *change(double before, double after, const char *unit)
{
	if (streq(unit, "%") && !isnan(after - before))
		return format("%+.1f pt", after - before);
	if (before == after)
		return "+0.0%";
	if (!isfinite((after - before) / before))
		return "-";
	return format("%+.1f%%", (after - before) / fabs(before) * 100);
}

static void add_change(struct vec *table, const struct recorded_metric *metric,
		       const struct track *first, const struct track *second)
{
	static const struct distribution absent;
	struct summary before = distribution_summary(first ? &first->distribution : &absent);
	struct summary after = distribution_summary(second ? &second->distribution : &absent);

	add_line(table, (struct table_line){ kind_of(first ?: second), {
		printable((first ?: second)->name),
		cell(before.mean, metric), cell(after.mean, metric),
		change(before.mean, after.mean, metric->unit),
		cell(before.p95, metric), cell(after.p95, metric),
		change(before.p95, after.p95, metric->unit),
	} });
}

/* Either metric may be NULL. */
static void add_changes(struct vec *table, const struct recorded_metric *first,
			const struct recorded_metric *second)
{
	struct vec before = first ? shown_tracks(first) : (struct vec){};
	struct vec after = second ? shown_tracks(second) : (struct vec){};
	const struct track *track;

	add_heading(table, first ?: second,
		    (first && first->assumptions.len) || (second && second->assumptions.len));
	for (enum scope scope = SCOPE_PMU; scope <= SCOPE_TOTAL; scope++) {
		struct vec names = {};

		vec_for_each(track, &before) {
			if (track->scope != scope)
				continue;
			vec_add(&names, track->name);
			add_change(table, first, track, same_track(second, track));
		}
		vec_for_each(track, &after)
			if (track->scope == scope && !vec_has_string(&names, track->name))
				add_change(table, second, same_track(first, track), track);
	}
}

static void add_comparison(struct vec *table, const struct recording *first,
			   const struct recording *second)
{
	const struct recorded_metric *metric;

	add_line(table, (struct table_line){ LINE_HEADINGS, {
		"", "MEAN 1", "MEAN 2", "CHANGE", "P95 1", "P95 2", "CHANGE",
	} });
	vec_for_each(metric, &first->metrics)
		add_changes(table, metric, same_metric(second, metric));
	vec_for_each(metric, &second->metrics) {
		const struct recorded_metric *before = same_metric(first, metric);

		if (!before || same_metric(second, before) != metric)
			add_changes(table, NULL, metric);
	}
}

/* Returns a list of struct table_line. */
struct vec summary_table(const struct vec *runs)
{
	const struct recording *run = runs->at[0];
	const struct recorded_metric *metric;
	struct vec table = {};

	if (runs->len == 2) {
		add_comparison(&table, run, runs->at[1]);
		return table;
	}
	add_line(&table, (struct table_line){ LINE_HEADINGS, {
		"", "MIN", "MEAN", "P95", "MAX", "MEASURED",
	} });
	vec_for_each(metric, &run->metrics)
		add_statistics(&table, run, metric);
	return table;
}

static void add_fact(struct vec *facts, const char *name, const char *text)
{
	struct fact *fact;

	if (!*text)
		return;
	fact = zalloc(sizeof(*fact));
	*fact = (struct fact){ printable(name), printable(text) };
	vec_add(facts, fact);
}

/* Returns a list of struct fact, each named after a metric. */
struct vec summary_assumptions(const struct vec *runs)
{
	const struct recorded_metric *metric;
	struct vec facts = {}, seen = {};
	const struct recording *run;
	const char *assumption;

	vec_for_each(run, runs) {
		vec_for_each(metric, &run->metrics) {
			vec_for_each(assumption, &metric->assumptions) {
				char *both = format("%s: %s", metric->label, assumption);

				if (!vec_has_string(&seen, both))
					add_fact(&facts, metric->label, assumption);
				vec_add(&seen, both);
			}
		}
	}
	return facts;
}

static char *join_texts(const json_t *array, const char *separator)
{
	struct vec texts = {};
	const json_t *item;
	size_t i;

	json_array_foreach(array, i, item)
		if (json_string_length(item))
			vec_add(&texts, json_string_value(item));
	return vec_join(&texts, separator);
}

/* Returns a list of struct fact. The first release recorded only the times. */
struct vec summary_facts(const struct recording *run)
{
	const json_t *report = run->first_report, *machine = json_object_get(report, "machine");
	json_t *parts = json_pack("[ssss]", json_text(machine, "hostname"),
				  json_text(machine, "model"), json_text(machine, "architecture"),
				  json_text(machine, "kernel"));
	struct vec facts = {};

	add_fact(&facts, "Length", format("%s in %" PRIu64 " report%s", duration(run->seconds).text,
					  run->reports, run->reports == 1 ? "" : "s"));
	add_fact(&facts, "First report", json_text(report, "date"));
	add_fact(&facts, "Machine", join_texts(parts, ", "));
	add_fact(&facts, "Command", join_texts(json_object_get(report, "command"), " "));
	add_fact(&facts, "Formulas", run->corrected ? "corrected by --metrics" : "");
	json_decref(parts);
	return facts;
}
