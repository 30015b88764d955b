// SPDX-License-Identifier: GPL-2.0-only
/*
 * From values to counters. A rate becomes the amount that it adds up to. Any other metric cannot
 * be added up, so it is exported as its events, and as a gauge of the latest interval.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/text.h"
#include "render/marks.h"
#include "serve/export.h"
#include "serve/labels.h"

static const struct family events = {
	"mmio_pmu_events_total", "Events, scaled up for any time without a counter.",
}, event_bytes = {
	"mmio_pmu_event_bytes_total", "Events that stand for bytes, in bytes.",
}, event_level = {
	"mmio_pmu_event_level", "Events that are a level rather than a count.",
}, latest_value = {
	"mmio_pmu_value", "A metric that is not a rate, over the latest interval.",
}, measured = {
	"mmio_pmu_measured_seconds_total",
	"Time for which a metric was measured; its rate is the share of time measured.",
}, standing = {
	"mmio_pmu_standing", "A value that is missing, impossible or partial, and the reason.",
}, last_read = {
	"mmio_pmu_last_read_timestamp_seconds", "When the counters were read.",
};

/* A sample is NULL if the row has no such sample, or if an earlier row feeds it. */
struct feed {
	const struct row *row;
	char *labels;
	struct sample *up, *measured, *amount, *value;
	struct sample *events[];	/* one for each of the row's counters */
};

/* With one more label, unless @value is empty. Returns NULL if another row has that sample. */
static struct sample *claim(struct export *export, const struct feed *feed,
			    const struct family *family, const char *name, const char *value)
{
	char *labels = must(strdup(feed->labels));
	struct sample *sample;

	add_label(&labels, name, value);
	sample = samples_find(&export->samples, family, labels);
	free(labels);
	if (sample->plan == export->plan)
		return NULL;
	sample->plan = export->plan;
	return sample;
}

static void claim_rate(struct export *export, struct feed *feed)
{
	const struct series *series = feed->row->series;
	char *name = rate_family_name(series);
	struct family family = { name, "The metric, summed over time." };

	feed->amount = claim(export, feed, &family, "", "");
	if (!feed->amount)
		complain_once("%s is left out where another metric is exported as %s",
			      series->label, name);
	free(name);
}

static void claim_events(struct export *export, struct feed *feed)
{
	const struct vec *counters = &feed->row->counters;

	for (size_t i = 0; i < counters->len; i++) {
		const struct counter *counter = counters->at[i];
		const struct family *family = counter->snapshot ? &event_level : &events;
		const char *name = counter->name;

		if (!feed->row->metric->file)
			name = feed->row->series->name;
		feed->events[i] = claim(export, feed, family, "event", name);
	}
}

static void add_feed(struct export *export, const struct row *row)
{
	struct feed *feed = zalloc(sizeof(*feed) + row->counters.len * sizeof(*feed->events));
	const struct series *series = row->series;
	const struct unit *unit = &series->unit;
	bool is_event = !row->metric->file;

	feed->row = row;
	feed->labels = row_labels(row);
	feed->up = up_sample(export, row);
	feed->measured = claim(export, feed, &measured, "metric", series->name);
	if (unit->is_rate && unit->kind != UNIT_OTHER) {
		claim_rate(export, feed);
	} else if (is_event && unit->kind == UNIT_BYTES && series->kind == VALUE_COUNT) {
		feed->amount = claim(export, feed, &event_bytes, "event", series->name);
	} else {
		if (!series->is_utilization)
			claim_events(export, feed);
		if (!is_event)
			feed->value = claim(export, feed, &latest_value, "metric", series->name);
	}
	vec_add(&export->feeds, feed);
}

/* Slices take the place of their PMU, so that sum() counts each event once. */
static void add_feeds(struct export *export, const struct vec *rows)
{
	const struct row *row;

	vec_for_each(row, rows) {
		if (row->slices.len)
			add_feeds(export, &row->slices);
		else
			add_feed(export, row);
	}
}

static void follow_plan(struct export *export, const struct session *session)
{
	const struct series *series;
	struct feed *feed;

	vec_for_each(feed, &export->feeds)
		free(feed->labels);
	vec_free_items(&export->feeds);
	export->feeds = (struct vec){};
	export->plan = session->plans;
	vec_for_each(series, &session->plan)
		add_feeds(export, &series->rows);
	export_facts(export, &session->plan);
}

/* Frees @note. Labels hold only keywords, since new words in a label would start a new series. */
static void set_standing(struct export *export, const char *place, const struct series *series,
			 const char *keyword, const char *reason, char *note)
{
	char *labels = must(strdup(place));
	struct sample *sample;

	add_label(&labels, "metric", series->name);
	add_label(&labels, "standing", keyword);
	add_label(&labels, "reason", reason);
	sample = samples_find(&export->samples, &standing, labels);
	free(sample->note);
	sample->note = printable(note);
	sample_set(sample, 1);
	free(labels);
	free(note);
}

static void export_reason(struct export *export, const char *place, const struct series *series,
			  const struct result *result)
{
	if (!result->reason)
		return;
	set_standing(export, place, series, result->impossible ? "impossible" : "missing",
		     reason_keyword(result->reason), result_explain(result));
}

static void export_row(struct export *export, const struct feed *feed)
{
	const struct row *row = feed->row;
	struct result result = row->result;
	double counted = result.share * result.seconds;

	export_reason(export, feed->labels, row->series, &result);
	if (feed->up->round != export->samples.round)
		sample_set(feed->up, 0);
	if (result.share > 0)
		sample_set(feed->up, 1);

	/* Once in a counter, an impossible amount would stay there. */
	if (result.impossible)
		result.value = NAN;
	if (feed->amount && isnan(result.value))
		counted = 0;
	if (feed->measured)
		sample_count(feed->measured, counted, result.seconds);
	if (feed->amount)
		sample_count(feed->amount, result_amount(&result, &row->series->unit),
			     result.seconds);
	if (feed->value)
		sample_set(feed->value, result.value);

	for (size_t i = 0; i < row->counters.len; i++) {
		const struct counter *counter = row->counters.at[i];

		if (!feed->events[i])
			continue;
		if (counter->snapshot)
			sample_set(feed->events[i], counter->count);
		else
			sample_count(feed->events[i], counter->count, result.seconds);
	}
}

/* Queries add the rows themselves, so a sum has only a standing. @socket is -1 for the total. */
static void export_sum(struct export *export, const struct series *series, int socket,
		       const struct result *sum)
{
	char *labels;

	if (!sum->reason && !result_is_partial(sum))
		return;
	labels = place_labels("", -1, socket);
	add_label(&labels, "filter", series->filter);
	export_reason(export, labels, series, sum);
	if (sum->lacks)
		set_standing(export, labels, series, "partial", "no_driver", result_lack(sum));
	if (sum->omission)
		set_standing(export, labels, series, "partial", "omission", result_lack(sum));
	free(labels);
}

void export_interval(struct export *export, const struct session *session)
{
	const struct subtotal *socket;
	const struct series *series;
	const struct feed *feed;
	struct sample *fact;
	struct timespec now;

	export->samples.round++;
	if (export->plan != session->plans)
		follow_plan(export, session);
	vec_for_each(fact, &export->facts)
		sample_set(fact, fact->value);
	vec_for_each(feed, &export->feeds)
		export_row(export, feed);
	vec_for_each(series, &session->plan) {
		vec_for_each(socket, &series->sockets)
			if (socket->id >= 0)
				export_sum(export, series, socket->id, &socket->result);
		export_sum(export, series, -1, &series->total);
	}
	clock_gettime(CLOCK_REALTIME, &now);
	sample_set(samples_find(&export->samples, &last_read, ""), now.tv_sec + now.tv_nsec / 1e9);
}
