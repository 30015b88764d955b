// SPDX-License-Identifier: GPL-2.0-only
/* Adds the reports of a file to a recording, one at a time. */
#include <err.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "recording/recording.h"
#include "recording/source.h"
#include "report/correct.h"

#define MAX_TRACKS	65536
#define MAX_ASSUMPTIONS	16

struct reader {
	struct source source;
	struct recording *recording;
	const struct vec *corrections;
	bool timelines;
	void *metric_index;	/* a tsearch() tree */
	size_t tracks;
	unsigned long restarts;
	double last_time;	/* as in the file */
	/* Of the present report, in seconds since the recording began: */
	double start, end;
};

static int compare_metrics(const void *a, const void *b)
{
	const struct recorded_metric *first = a, *second = b;

	return strcmp(first->label, second->label) ?: strcmp(first->unit, second->unit);
}

static int compare_tracks(const void *a, const void *b)
{
	const struct track *first = a, *second = b;

	return (int)(first->scope - second->scope) ?: strcmp(first->name, second->name);
}

static void count_track(struct reader *reader)
{
	if (++reader->tracks > MAX_TRACKS)
		errx(EXIT_FAILURE, "%s:%lu: more than %d rows",
		     reader->source.name, reader->source.line_number, MAX_TRACKS);
}

static struct recorded_metric *new_metric(struct reader *reader, const struct recorded_metric *key)
{
	struct recorded_metric *metric = zalloc(sizeof(*metric));

	count_track(reader);
	metric->label = must(strdup(key->label));
	metric->unit = must(strdup(key->unit));
	vec_add(&reader->recording->metrics, metric);
	return metric;
}

/* Two kinds of PMU can each have a metric of one name. They keep their order in every report. */
static struct recorded_metric *find_metric(struct reader *reader, const json_t *entry)
{
	const char *filter = json_text(entry, "filter");
	char *label = format(*filter ? "%s/%s/" : "%s%s", json_text(entry, "name"), filter);
	struct recorded_metric key = { .label = label, .unit = json_text(entry, "unit") };
	struct recorded_metric **found = tfind(&key, &reader->metric_index, compare_metrics);
	struct recorded_metric *metric;

	if (!found)
		found = must(tsearch(new_metric(reader, &key), &reader->metric_index,
				     compare_metrics));
	for (metric = *found; metric->last_report == reader->recording->reports;
	     metric = metric->namesake)
		metric->namesake = metric->namesake ?: new_metric(reader, &key);
	metric->last_report = reader->recording->reports;
	free(label);
	return metric;
}

static struct track *find_track(struct reader *reader, struct recorded_metric *metric,
				enum scope scope, const char *name)
{
	struct track key = { .scope = scope, .name = name }, *track;
	struct track **found = tfind(&key, &metric->track_index, compare_tracks);

	if (found)
		return *found;
	count_track(reader);
	track = zalloc(sizeof(*track));
	track->scope = scope;
	track->name = must(strdup(name));
	track->timeline = reader->timelines ? zalloc(sizeof(*track->timeline)) : NULL;
	must(tsearch(track, &metric->track_index, compare_tracks));
	vec_add(&metric->tracks[scope], track);
	return track;
}

static void add_result(const struct reader *reader, struct track *track, const json_t *result)
{
	double value = json_number(result, "value"), seconds = json_number(result, "seconds");
	double start = reader->start;

	if (isnan(value) || !(seconds > 0))
		return;
	distribution_add(&track->distribution, value, seconds);
	/* PMUs are read in turn, so a small difference is not a gap. */
	if (reader->end - start > 1.5 * seconds)
		start = reader->end - seconds;
	track->counted_seconds += (reader->end - start) *
				  fmax(fmin(json_number(result, "measured"), 1), 0);
	if (track->timeline)
		timeline_add(track->timeline, start, reader->end, value);
}

/* A PMU that spans sockets has adjacent rows of one name. */
static char *row_name(const json_t *rows, size_t i)
{
	const json_t *row = json_array_get(rows, i);
	const char *name = json_text(row, "name"), *label = json_text(row, "label");

	if (streq(name, json_text(json_array_get(rows, i - 1), "name")) ||
	    streq(name, json_text(json_array_get(rows, i + 1), "name")))
		return format("%s:socket%.0f", *label ? label : name,
			      json_number(row, "socket"));
	return format("%s", *label ? label : name);
}

static void add_rows(struct reader *reader, struct recorded_metric *metric, const json_t *rows)
{
	const json_t *row, *slice;
	size_t i, j;

	json_array_foreach(rows, i, row) {
		char *name = row_name(rows, i);

		add_result(reader, find_track(reader, metric, SCOPE_PMU, name), row);
		json_array_foreach(json_object_get(row, "slices"), j, slice) {
			char *part = format("%s:slice%.0f", name, json_number(slice, "slice"));

			add_result(reader, find_track(reader, metric, SCOPE_SLICE, part), slice);
			free(part);
		}
		free(name);
	}
}

static void add_metric(struct reader *reader, const json_t *entry)
{
	struct recorded_metric *metric = find_metric(reader, entry);
	const char *assumption = json_text(entry, "assumption");
	const json_t *row;
	size_t i;

	if (*assumption && metric->assumptions.len < MAX_ASSUMPTIONS &&
	    !vec_has_string(&metric->assumptions, assumption))
		vec_add(&metric->assumptions, must(strdup(assumption)));
	add_rows(reader, metric, json_object_get(entry, "pmus"));
	json_array_foreach(json_object_get(entry, "sockets"), i, row) {
		double id = json_number(row, "socket");
		char *name = isnan(id) ? format("socket?") : format("socket%.0f", id);

		add_result(reader, find_track(reader, metric, SCOPE_SOCKET, name), row);
		free(name);
	}
	add_result(reader, find_track(reader, metric, SCOPE_TOTAL, "total"),
		   json_object_get(entry, "total"));
}

static double longest_interval(const json_t *report)
{
	const json_t *entry, *row;
	double longest = NAN;
	size_t i, j;

	json_array_foreach(json_object_get(report, "metrics"), i, entry)
		json_array_foreach(json_object_get(entry, "pmus"), j, row)
			longest = fmax(longest, json_number(row, "seconds"));
	return longest;
}

/* The file may begin in the middle of a run, or hold several runs. */
static void advance_clock(struct reader *reader, const json_t *report)
{
	double time = json_number(report, "time"), length = time - reader->last_time;

	reader->restarts += length < 0;
	if (length < 0 || !reader->recording->reports) {
		length = longest_interval(report);
		length = length > 0 && time > 1.5 * length ? length : time;
	}
	reader->last_time = time;
	reader->start = reader->end;
	reader->end += length;
}

static void add_report(struct reader *reader, json_t *report)
{
	struct recording *recording = reader->recording;
	json_t *entry;
	size_t i;

	advance_clock(reader, report);
	if (!recording->reports++)
		recording->first_report = json_incref(report);
	recording->seconds = reader->end;
	json_array_foreach(json_object_get(report, "metrics"), i, entry) {
		if (reader->corrections->len)
			recording->corrected |= correct_metric(reader->corrections, entry,
							       recording->path);
		add_metric(reader, entry);
	}
}

/* Exits if the file has no report at all, and warns of anything else. */
struct recording *recording_read(const char *path, const struct vec *corrections, bool timelines)
{
	struct recording *recording = zalloc(sizeof(*recording));
	struct reader reader = {
		.recording = recording, .corrections = corrections, .timelines = timelines,
	};
	const char *note;
	json_t *report;

	source_open(&reader.source, path);
	recording->path = reader.source.name;
	while ((report = source_next(&reader.source))) {
		add_report(&reader, report);
		json_decref(report);
	}

	vec_for_each(note, &reader.source.notes)
		vec_add(&recording->notes, note);
	if (reader.restarts)
		vec_add(&recording->notes, format("it holds %lu runs, which are joined end to end",
						  reader.restarts + 1));
	if (corrections->len && !recording->corrected)
		vec_add(&recording->notes, "--metrics names no metric of its PMUs");
	vec_for_each(note, &recording->notes)
		complain("%s: %s", recording->path, note);
	return recording;
}
