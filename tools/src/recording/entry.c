// SPDX-License-Identifier: GPL-2.0-only
/* Adds the values of an entry, with their standing, to their tracks. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/reader.h"

#define MAX_ASSUMPTIONS	16
/* Formats 1 and 2 took a count that fell for one of nearly 2^64. */
#define FALLEN_COUNT	1e19
/* Rows are read in turn, and a sum of counts is brought to one time. */
#define SUM_SLACK	0.001

struct record *entry_new_record(struct reader *reader, enum scope scope)
{
	struct recorded_entry *entry = &reader->entry;

	if (entry->len == MAX_ROWS)
		lines_refuse(&reader->lines, "there are more than %d rows", MAX_ROWS);
	if (entry->len == entry->size) {
		entry->size = 2 * entry->size + 16;
		entry->records = must(reallocarray(entry->records, entry->size,
						   sizeof(struct record)));
	}
	entry->records[entry->len] = (struct record){
		.subject = {
			.scope = scope, .pmu = "", .label = "", .id = "", .address = "",
			.device = "", .device_scope = "", .socket = -1, .node = -1, .slice = -1,
		},
		.identifier = "",
	};
	return &entry->records[entry->len++];
}

/* The first record after those of the PMUs and their slices. */
struct record *entry_sums(const struct recorded_entry *entry)
{
	struct record *sums = entry->records;

	while (sums < entry->records + entry->len && sums->subject.scope <= SCOPE_SLICE)
		sums++;
	return sums;
}

static bool has_fallen_count(const struct record *record)
{
	json_t *count, *counts = json_object_get(record->json, "counts");
	const char *event;

	json_object_foreach(counts, event, count)
		if (json_number(count, "count") < 0)
			return true;
	return fabs(record->result.value) * fmax(record->result.seconds, 1) > FALLEN_COUNT;
}

bool subject_is_part_of(const struct row_subject *row, const struct row_subject *sum)
{
	if (sum->scope == SCOPE_SOCKET)
		return row->socket == sum->socket;
	if (sum->scope == SCOPE_NODE)
		return row->node == sum->node;
	return true;
}

static void set_reset(struct result *result)
{
	result->value = NAN;
	result->share = 0;
	result->impossible = false;
	result->reason = REASON_RESET;
}

static void drop_fallen_counts(struct recorded_entry *entry)
{
	struct record *end = entry->records + entry->len, *sums = entry_sums(entry);

	for (struct record *record = entry->records; record < end; record++) {
		if (!has_fallen_count(record))
			continue;
		set_reset(&record->result);
		if (record->subject.scope != SCOPE_PMU)
			continue;
		for (struct record *sum = sums; sum < end; sum++)
			if (subject_is_part_of(&record->subject, &sum->subject))
				set_reset(&sum->result);
	}
}

/* Fills in what older formats lack, and makes absurd numbers harmless. */
static void complete(struct record *record)
{
	struct row_subject *subject = &record->subject;
	struct result *result = &record->result;

	if (!*subject->id)
		subject->id = *subject->address ? subject->address : subject->pmu;
	if (!(result->seconds > 0 && result->seconds < MAX_SECONDS)) {
		result->seconds = 0;
		result->value = NAN;
	}
	if (isnan(result->share))
		result->share = !isnan(result->value);
	result->share = fmin(fmax(result->share, 0), 1);
	if (!(result->peak.bytes_per_second >= 1))
		result->peak = (struct peak){};
	if (isnan(result->value)) {
		result->impossible = false;
		if (!result->reason)
			result->reason = result->share ? REASON_UNDEFINED : REASON_NO_COUNTER;
	} else if (result->impossible && !result->reason) {
		result->reason = REASON_OUT_OF_RANGE;
	}
}

/*
 * Without a formula, only the numbers tell events from a ratio that has no unit: events add up to
 * their total, and are whole unless they were scaled. Returns false while all numbers are 0.
 */
static bool infer_kind(const struct recorded_entry *entry, enum value_kind *kind)
{
	double sum = 0, total = NAN;
	unsigned int parts = 0;
	bool any = false, whole = true;

	for (size_t i = 0; i < entry->len; i++) {
		const struct record *record = &entry->records[i];
		double value = record->result.value;

		if (isnan(value) || !value)
			continue;
		any = true;
		if (record->result.share == 1 && value != floor(value))
			whole = false;
		if (record->subject.scope == SCOPE_TOTAL)
			total = value;
		if (record->subject.scope == SCOPE_PMU) {
			sum += value;
			parts++;
		}
	}
	if (parts > 1 && !isnan(total))
		whole = fabs(sum - total) < fabs(total) * SUM_SLACK;
	*kind = whole ? VALUE_COUNT : VALUE_LEVEL;
	return any;
}

static void find_kind(const struct recorded_entry *entry, struct recorded_metric *metric)
{
	struct unit unit = unit_parse(metric->unit);

	metric->kind_is_known = true;
	for (enum value_kind kind = VALUE_RATE; kind <= VALUE_LEVEL; kind++) {
		metric->kind = kind;
		if (streq(entry->kind, value_kind_keyword(kind)))
			return;
	}
	if (unit.is_rate)
		metric->kind = VALUE_RATE;
	else if (unit.kind == UNIT_BYTES || streq(metric->unit, "Joules"))
		metric->kind = VALUE_COUNT;
	else if (unit.kind == UNIT_EVENTS)
		metric->kind_is_known = infer_kind(entry, &metric->kind);
	else
		metric->kind = VALUE_LEVEL;
}

static void keep_result(struct reader *reader, struct result *kept, const struct result *result)
{
	*kept = (struct result){
		.value = NAN, .reason = result->reason,
		.detail = reader_keep(reader, result->detail),
	};
}

/* The file has one text for the devices that a sum lacks and the traffic that it leaves out. */
static const char *omission_in(const struct result *result)
{
	const char *text = result->omission, *lacks;

	if (!text || !result->lacks)
		return text;
	lacks = strstr(text, result->lacks);
	if (!lacks)
		return text;
	text = lacks + strlen(result->lacks);
	text += strspn(text, ". ");
	return *text ? text : NULL;
}

static void add_standing(struct reader *reader, const struct record *record)
{
	const struct result *result = &record->result;
	struct track *track = record->track;
	struct vec *assumptions = &track->metric->assumptions;

	if (*record->assumption) {
		track->mean.assumed = true;
		if (assumptions->len < MAX_ASSUMPTIONS &&
		    !vec_has_string(assumptions, record->assumption))
			vec_add(assumptions, reader_keep(reader, record->assumption));
	}
	if (!track->mean.lacks)
		track->mean.lacks = reader_keep(reader, result->lacks);
	if (!track->mean.omission)
		track->mean.omission = reader_keep(reader, omission_in(result));
	if (result->impossible && !track->impossible.reason)
		keep_result(reader, &track->impossible, result);
	/* Any other reason says more than that a ratio had no traffic. */
	if (isnan(result->value) &&
	    (!track->missing.reason || track->missing.reason == REASON_UNDEFINED))
		keep_result(reader, &track->missing, result);
}

static void add_peak(struct track *track, const struct result *result)
{
	double peak = result->peak.bytes_per_second, share = 100 * result->value / peak;

	if (track->metric->is_utilization)
		share = result->value;
	track->highest_utilization = fmax(track->highest_utilization, share);
	track->peak_sum += peak * result->seconds;
	track->peak_seconds += result->seconds;
	track->mean.peak.upper_bound |= result->peak.upper_bound;
}

static void add_value(struct reader *reader, const struct record *record, struct span span)
{
	const struct result *result = &record->result;
	double value = result->value, weight = result->seconds;
	struct track *track = record->track;

	track->intervals++;
	track->seconds += result->seconds;
	track->measured_seconds += result->seconds * result->share;
	if (track->metric->kind == VALUE_COUNT)
		value /= result->seconds;
	if (!isfinite(value))
		return;

	if (result->peak.bytes_per_second)
		add_peak(track, result);
	if (track->metric->is_utilization)
		weight *= result->peak.bytes_per_second;
	track->weighted_sum += value * weight;
	track->weight += weight;
	distribution_add(&track->distribution, value);
	if (reader->timelines)
		timeline_add(&track->timeline, span.start, span.end, value);
}

/* Shares of a peak add up as the bandwidths that they stand for. */
double additive_value(const struct recorded_metric *metric, const struct result *result)
{
	if (metric->is_utilization)
		return result->value * result->peak.bytes_per_second;
	return result->value;
}

static void count_sums_that_add_up(const struct recorded_entry *entry,
				   const struct recorded_metric *metric)
{
	const struct record *sums = entry_sums(entry), *end = entry->records + entry->len;

	for (const struct record *sum = sums; sum < end; sum++) {
		double whole = additive_value(metric, &sum->result), parts = 0;

		for (const struct record *row = entry->records; row < sums; row++)
			if (row->subject.scope == SCOPE_PMU &&
			    subject_is_part_of(&row->subject, &sum->subject))
				parts += additive_value(metric, &row->result);
		if (fabs(parts - whole) <= fabs(whole) * SUM_SLACK)
			sum->track->added_up++;
	}
}

static struct span place(struct reader *reader, const struct record *record)
{
	const struct recorded_entry *entry = &reader->entry;
	struct clock *clock = &reader->clock;
	struct span span;

	if (!clock_place(clock, &record->track->coverage, entry->time, record->result.seconds,
			 &span))
		lines_refuse(&reader->lines, "%s has two values for time %g: %s", entry->name,
			     entry->time, "rows were copied, or several runs were mixed");
	if (clock->sorted && clock->runs > 1)
		lines_refuse(&reader->lines, "%s; %s", "the rows of several runs are out of order",
			     "keep each run in a file of its own, or do not sort them");
	return span;
}

static bool is_utilization(const struct recorded_entry *entry)
{
	if (!streq(entry->unit, "%"))
		return false;
	for (size_t i = 0; i < entry->len; i++)
		if (entry->records[i].result.peak.bytes_per_second)
			return true;
	return false;
}

void entry_add(struct reader *reader)
{
	struct recorded_entry *entry = &reader->entry;
	struct recorded_metric *metric;

	if (!entry->len)
		return;
	for (size_t i = 0; i < entry->len; i++)
		complete(&entry->records[i]);
	if (!*entry->kind)
		drop_fallen_counts(entry);

	metric = index_find_tracks(reader);
	metric->is_utilization |= is_utilization(entry);
	counts_add(reader, metric);
	if (!metric->kind_is_known)
		find_kind(entry, metric);
	count_sums_that_add_up(entry, metric);
	for (size_t i = 0; i < entry->len; i++) {
		add_standing(reader, &entry->records[i]);
		add_value(reader, &entry->records[i], place(reader, &entry->records[i]));
	}
	entry->len = 0;
}
