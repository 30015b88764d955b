// SPDX-License-Identifier: GPL-2.0-only
/* Finds the metric and the tracks that an entry adds to, and bounds what is kept of a file. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "recording/reader.h"

#define MAX_NAME_BYTES	1024
#define MAX_TEXT_BYTES	16384
#define MAX_KEPT_BYTES	(64 << 20)

/* The metrics of one label and unit. Two kinds of PMU can each have one. */
struct family {
	const char *name, *filter, *unit;
	struct recorded_metric *first;
};

struct track_key {
	const struct family *family;
	const struct recorded_metric *metric;	/* of a sum; a PMU decides its own */
	enum scope scope;
	int place, slice;
	const char *id, *device;
	const char *name;	/* "" unless another PMU has the same ID */
	struct track *track;
	double seen;		/* the time of its latest record */
};

void reader_charge(struct reader *reader, size_t bytes)
{
	reader->kept_bytes += bytes;
	if (reader->kept_bytes > MAX_KEPT_BYTES)
		lines_refuse(&reader->lines, "its names and formulas take more than %d MiB",
			     MAX_KEPT_BYTES >> 20);
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* One copy of each text, which lasts until exit. NULL stays NULL. */
const char *reader_keep(struct reader *reader, const char *text)
{
	const char **found;

	if (!text)
		return NULL;
	found = tfind(text, &reader->texts, compare_texts);
	if (found)
		return *found;
	if (strlen(text) > MAX_TEXT_BYTES)
		lines_refuse(&reader->lines, "a text is longer than %d bytes", MAX_TEXT_BYTES);
	reader_charge(reader, strlen(text) + 64);
	found = must(tsearch(must(strdup(text)), &reader->texts, compare_texts));
	return *found;
}

static const char *keep_name(struct reader *reader, const char *name)
{
	if (strlen(name) > MAX_NAME_BYTES)
		lines_refuse(&reader->lines, "a name is longer than %d bytes", MAX_NAME_BYTES);
	return reader_keep(reader, name);
}

static int compare_families(const void *a, const void *b)
{
	const struct family *one = a, *other = b;

	return strcmp(one->name, other->name) ?: strcmp(one->filter, other->filter) ?:
	       strcmp(one->unit, other->unit);
}

static struct family *find_family(struct reader *reader)
{
	const struct recorded_entry *entry = &reader->entry;
	struct family key = { .name = entry->name, .filter = entry->filter, .unit = entry->unit };
	struct family **found = tfind(&key, &reader->metrics, compare_families), *family;

	if (found)
		return *found;
	family = zalloc(sizeof(*family));
	family->name = keep_name(reader, entry->name);
	family->filter = keep_name(reader, entry->filter);
	family->unit = keep_name(reader, entry->unit);
	must(tsearch(family, &reader->metrics, compare_families));
	return family;
}

static struct recorded_metric *new_metric(struct reader *reader, const struct family *family)
{
	struct recorded_metric *metric = zalloc(sizeof(*metric));

	metric->name = family->name;
	metric->label = family->name;
	if (*family->filter)
		metric->label = format("%s/%s/", family->name, family->filter);
	metric->unit = family->unit;
	reader_charge(reader, strlen(metric->label));
	vec_add(&reader->recording->metrics, metric);
	return metric;
}

static int compare_tracks(const void *a, const void *b)
{
	const struct track_key *one = a, *other = b;

	if (one->family != other->family)
		return one->family < other->family ? -1 : 1;
	if (one->metric != other->metric)
		return one->metric < other->metric ? -1 : 1;
	if (one->scope != other->scope)
		return one->scope < other->scope ? -1 : 1;
	if (one->place != other->place)
		return one->place < other->place ? -1 : 1;
	if (one->slice != other->slice)
		return one->slice < other->slice ? -1 : 1;
	return strcmp(one->id, other->id) ?: strcmp(one->device, other->device) ?:
	       strcmp(one->name, other->name);
}

static struct track_key *look_up(struct reader *reader, const struct track_key *key)
{
	struct track_key **found = tfind(key, &reader->tracks, compare_tracks);

	return found ? *found : NULL;
}

/* A PMU that spans sockets has a row for each, and no address. */
static struct track_key key_of(const struct family *family, const struct row_subject *subject)
{
	struct track_key key = {
		.family = family, .scope = subject->scope, .slice = subject->slice, .place = -1,
		.id = subject->id, .device = subject->device, .name = "",
	};

	if (subject->scope == SCOPE_NODE)
		key.place = subject->node;
	else if (subject->scope != SCOPE_TOTAL && !*subject->address)
		key.place = subject->socket;
	return key;
}

/*
 * Another name at a known address is the same device, bound again. If both names are in one
 * report, they are two PMUs of one device, which format 2 does not tell apart otherwise.
 */
static struct track_key *find_known(struct reader *reader, struct track_key *key, const char *pmu)
{
	struct track_key *known = look_up(reader, key), *named;

	if (!known || streq(known->track->subject.pmu, pmu))
		return known;
	key->name = pmu;
	named = look_up(reader, key);
	if (named || known->seen == reader->entry.time)
		return named;
	return known;
}

static struct track_key *new_track(struct reader *reader, struct recorded_metric *metric,
				   const struct track_key *key, const struct row_subject *subject)
{
	struct track_key *kept = zalloc(sizeof(*kept));
	struct track *track = zalloc(sizeof(*track));

	if (++reader->rows > MAX_ROWS)
		lines_refuse(&reader->lines, "there are more than %d rows", MAX_ROWS);
	track->metric = metric;
	track->subject = *subject;
	track->subject.pmu = keep_name(reader, subject->pmu);
	track->subject.label = keep_name(reader, subject->label);
	track->subject.id = keep_name(reader, subject->id);
	track->subject.address = keep_name(reader, subject->address);
	track->subject.device = keep_name(reader, subject->device);
	track->subject.device_scope = keep_name(reader, subject->device_scope);
	vec_add(&metric->tracks[subject->scope], track);

	*kept = *key;
	kept->id = track->subject.id;
	kept->device = track->subject.device;
	kept->name = keep_name(reader, key->name);
	kept->track = track;
	must(tsearch(kept, &reader->tracks, compare_tracks));
	return kept;
}

static bool has_total_now(const struct reader *reader, const struct recorded_metric *metric)
{
	const struct track *total = *vec_begin(&metric->tracks[SCOPE_TOTAL]);

	return total && reader->clock.running && total->coverage.run == reader->clock.runs &&
	       total->coverage.last == reader->entry.time;
}

/* That of the entry's PMUs. For new ones, a second total of one time is that of a namesake. */
static struct recorded_metric *find_metric(struct reader *reader, struct family *family)
{
	const struct recorded_entry *entry = &reader->entry;
	bool has_total = entry->records[entry->len - 1].subject.scope == SCOPE_TOTAL;
	struct recorded_metric **link = &family->first;

	for (size_t i = 0; i < entry->len && entry->records[i].subject.scope <= SCOPE_SLICE; i++) {
		struct track_key key = key_of(family, &entry->records[i].subject);
		struct track_key *known = find_known(reader, &key, entry->records[i].subject.pmu);

		if (known)
			return known->track->metric;
	}
	while (*link && has_total && has_total_now(reader, *link))
		link = &(*link)->namesake;
	if (!*link)
		*link = new_metric(reader, family);
	return *link;
}

/* Sets the track of each record of the entry, and returns their metric. */
struct recorded_metric *index_find_tracks(struct reader *reader)
{
	struct family *family = find_family(reader);
	struct recorded_metric *metric = find_metric(reader, family);

	for (size_t i = 0; i < reader->entry.len; i++) {
		struct record *record = &reader->entry.records[i];
		struct track_key key = key_of(family, &record->subject), *known;

		if (record->subject.scope > SCOPE_SLICE)
			key.metric = metric;
		known = find_known(reader, &key, record->subject.pmu);
		if (!known)
			known = new_track(reader, metric, &key, &record->subject);
		known->seen = reader->entry.time;
		record->track = known->track;
	}
	return metric;
}
