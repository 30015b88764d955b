// SPDX-License-Identifier: GPL-2.0-only
/* Once a file is read: each track's value over the run, and its name. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "recording/reader.h"
#include "render/quantity.h"

/* Of a long sum, which must not turn 100% into 99%. */
#define ROUNDING	0.00000001
/* The share of an interval by which a row's times may differ from the report's. */
#define TIME_SLACK	0.05
/* Values that differ by less are shown as the same. */
#define SAME_LEVEL	0.0001

const struct track *metric_overall(const struct recorded_metric *metric)
{
	if (metric->tracks[SCOPE_TOTAL].len)
		return metric->tracks[SCOPE_TOTAL].at[0];
	if (metric->tracks[SCOPE_PMU].len == 1)
		return metric->tracks[SCOPE_PMU].at[0];
	return NULL;
}

/*
 * A sum has no value while one of its rows has none. As in the evaluator, the other rows still
 * count for that time. NAN if the sum has no such gap, or if the file lacks some of its rows.
 */
static double sum_of_rows(const struct track *sum)
{
	const struct recorded_metric *metric = sum->metric;
	const struct track *row;
	double value = 0;

	if (sum->added_up != sum->distribution.count || sum->added_up == sum->intervals ||
	    !sum->weighted_sum || (metric->kind == VALUE_LEVEL && !metric->is_utilization))
		return NAN;
	vec_for_each(row, &metric->tracks[SCOPE_PMU]) {
		if (!subject_is_part_of(&row->subject, &sum->subject))
			continue;
		if (row->intervals != sum->intervals)
			return NAN;
		value += additive_value(metric, &row->mean);
	}
	return metric->is_utilization ? value / sum->mean.peak.bytes_per_second : value;
}

/*
 * Without counts, a rate is still the mean over time. A ratio is only known to lie between its
 * extremes, since nothing says how much each interval weighs.
 */
static void evaluate_values(struct track *track)
{
	const struct recorded_metric *metric = track->metric;
	const struct spread *spread = &track->spread;
	struct result *mean = &track->mean;

	mean->value = sum_of_rows(track);
	if (isnan(mean->value))
		mean->value = track->weighted_sum / track->weight;
	mean->share = track->measured_seconds / track->seconds;
	if (!isfinite(mean->value)) {
		mean->value = NAN;
		mean->reason = track->missing.reason;
		mean->detail = track->missing.detail;
	} else if (metric->kind == VALUE_LEVEL && !metric->is_utilization &&
		   spread->max - spread->min > fabs(spread->max) * SAME_LEVEL) {
		mean->value = NAN;
		mean->reason = REASON_NO_COUNTS;
	} else if (track->impossible.reason) {
		mean->impossible = true;
		mean->reason = track->impossible.reason;
	}
}

static bool evaluate_counts(struct track *track)
{
	struct result result;

	if (!counts_evaluate_run(track, &result))
		return false;
	if (track->metric->kind == VALUE_COUNT)
		result.value /= result.seconds;
	result.omission = track->mean.omission;
	/* The file says why an inner formula withholds its value only where it did so. */
	if (result.reason == REASON_UNDEFINED && track->missing.reason == REASON_WITHHELD)
		result.reason = REASON_WITHHELD;
	if (isnan(result.value) && result.reason == track->missing.reason)
		result.detail = track->missing.detail;
	track->mean = result;
	return true;
}

static double presence_of(const struct track *track, double run_seconds)
{
	double absent = run_seconds - track->coverage.on_axis;

	if (absent <= TIME_SLACK * track->seconds / track->intervals)
		return 1;
	return track->coverage.on_axis / run_seconds;
}

static void finish_track(struct track *track, double run_seconds)
{
	struct result *mean = &track->mean;

	track->spread = distribution_spread(&track->distribution);
	track->presence = presence_of(track, run_seconds);
	/* A peak that is known for part of the values only is none. */
	if (track->peak_seconds && (track->metric->is_utilization ||
				    track->peak_seconds >= track->weight * (1 - ROUNDING)))
		mean->peak.bytes_per_second = track->peak_sum / track->peak_seconds;
	else
		track->highest_utilization = NAN;
	if (!evaluate_counts(track))
		evaluate_values(track);
	mean->at_least = track->metric->is_utilization && mean->peak.upper_bound;
	mean->seconds = track->seconds;
	mean->share = track->seconds ? fmin(mean->share * track->presence + ROUNDING, 1) : 0;
}

static int compare_numbers(const void *a, const void *b)
{
	return strverscmp(*(char * const *)a, *(char * const *)b);
}

/* Format 2 does not list the sockets, so those that it shows are taken to be all. */
static void find_socket_ids(struct reader *reader)
{
	struct vec *ids = &reader->socket_ids;
	const struct recorded_metric *metric;
	const struct track *track;
	struct map seen = {};
	bool small = false;

	vec_for_each(metric, &reader->recording->metrics) {
		vec_for_each(track, &metric->tracks[SCOPE_SOCKET]) {
			char *id = format("%d", track->subject.socket);

			if (track->subject.socket < 0 || map_get(&seen, id))
				continue;
			map_set(&seen, id, id);
			vec_add(ids, id);
			small |= track->subject.socket < 2;
		}
	}
	if (small || ids->len < 2)
		*ids = (struct vec){};
	else
		qsort(ids->at, ids->len, sizeof(*ids->at), compare_numbers);
}

/* Turns firmware's ID in the subject into the socket's number, which two machines share. */
static const char *name_socket(const struct vec *ids, struct row_subject *subject)
{
	char *id = format("%d", subject->socket);
	void **found = NULL;

	if (subject->socket < 0)
		return "socket?";
	if (ids->len)
		found = bsearch(&id, ids->at, ids->len, sizeof(*ids->at), compare_numbers);
	if (!found)
		return format("socket%s", id);
	subject->socket = found - ids->at;
	return format("socket%s", socket_text_of(subject->socket, atoi(id)).text);
}

static const char *plain_name(const struct row_subject *subject)
{
	const char *name = *subject->label ? subject->label : subject->pmu;

	if (*subject->device_scope)
		return format("%s (%s)", subject->device, subject->device_scope);
	if (*subject->device)
		return subject->device;
	if (subject->scope == SCOPE_SLICE)
		return format("%s:slice%d", name, subject->slice);
	return name;
}

/* Rows with one name are told apart by their PMUs, or those of one PMU by their sockets. */
static void name_rows(const struct vec *ids, const struct vec *rows)
{
	struct map first = {}, second = {};
	struct track *track;

	vec_for_each(track, rows) {
		track->name = plain_name(&track->subject);
		map_set(map_get(&first, track->name) ? &second : &first, track->name, track);
	}
	vec_for_each(track, rows) {
		const struct track *one = map_get(&first, track->name);
		const struct track *other = map_get(&second, track->name);

		if (!other)
			continue;
		if (!streq(one->subject.pmu, other->subject.pmu))
			track->name = format("%s (%s)", track->name, track->subject.pmu);
		else if (!streq(one->subject.id, other->subject.id))
			track->name = format("%s (%s)", track->name, track->subject.id);
		else
			track->name = format("%s:%s", track->name,
					     name_socket(ids, &track->subject));
	}
	map_clear(&first);
	map_clear(&second);
}

static void name_tracks(const struct vec *ids, const struct recorded_metric *metric)
{
	struct track *track;

	name_rows(ids, &metric->tracks[SCOPE_PMU]);
	name_rows(ids, &metric->tracks[SCOPE_SLICE]);
	vec_for_each(track, &metric->tracks[SCOPE_SOCKET])
		track->name = name_socket(ids, &track->subject);
	vec_for_each(track, &metric->tracks[SCOPE_NODE])
		track->name = track->subject.node < 0 ? "node?" :
			      format("node%d", track->subject.node);
	vec_for_each(track, &metric->tracks[SCOPE_TOTAL])
		track->name = "total";
}

static int compare_places(const void *a, const void *b)
{
	const struct row_subject *one = &(*(struct track * const *)a)->subject;
	const struct row_subject *other = &(*(struct track * const *)b)->subject;

	if (!streq(one->pmu, other->pmu))
		return strverscmp(one->pmu, other->pmu);
	if (!streq(one->device, other->device))
		return strverscmp(one->device, other->device);
	if (one->socket != other->socket)
		return one->socket < other->socket ? -1 : 1;
	if (one->node != other->node)
		return one->node < other->node ? -1 : 1;
	return (one->slice > other->slice) - (one->slice < other->slice);
}

static void finish_metric(struct reader *reader, struct recorded_metric *metric)
{
	struct recording *recording = reader->recording;
	struct track *track;

	for (enum scope scope = SCOPE_PMU; scope < SCOPES; scope++) {
		struct vec *tracks = &metric->tracks[scope];

		/* The order of the file's rows makes no difference. */
		qsort(vec_begin(tracks), tracks->len, sizeof(*tracks->at), compare_places);
		vec_for_each(track, tracks) {
			finish_track(track, recording->seconds);
			if (track->intervals > recording->reports)
				recording->reports = track->intervals;
		}
	}
	name_tracks(&reader->socket_ids, metric);
	if (metric->kind == VALUE_COUNT)
		metric->unit = format("%s/s", streq(metric->unit, "Bytes") ? "B" : metric->unit);
}

void recording_finish(struct reader *reader)
{
	struct recording *recording = reader->recording;
	struct recorded_metric *metric;

	recording->start = reader->clock.start;
	recording->seconds = clock_seconds(&reader->clock);
	if (!reader->socket_ids.len)
		find_socket_ids(reader);
	vec_for_each(metric, &recording->metrics)
		finish_metric(reader, metric);
}
