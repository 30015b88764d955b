// SPDX-License-Identifier: GPL-2.0-only
/* Pairs the rows of two runs by device, since a PMU's number may change at any boot. */
#include <math.h>
#include <stdlib.h>

#include "lib/map.h"
#include "report/comparison.h"

enum identity { BY_NAME, BY_PATH, BY_ADDRESS };

/* A run by a user other than root may lack the address, and format 1 has only the name. */
static enum identity identity_of(const struct row_subject *subject)
{
	if (*subject->address)
		return BY_ADDRESS;
	return streq(subject->id, subject->pmu) ? BY_NAME : BY_PATH;
}

/* Ways to pair rows, the surest first. */
enum pass { SAME_ID_AND_NAME, SAME_ID_AND_SOCKET, SAME_ID, SAME_DEVICE, SAME_NAME, PASSES };

static char *key_of(const struct row_subject *subject, enum pass pass)
{
	const char *device = subject->device;
	int slice = subject->slice, socket = subject->socket;

	if (subject->scope > SCOPE_SLICE)
		return format("%d", subject->scope == SCOPE_NODE ? subject->node : socket);
	switch (pass) {
	case SAME_ID_AND_NAME:
		return format("%d %d %s\n%s\n%s", slice, socket, device, subject->id, subject->pmu);
	case SAME_ID_AND_SOCKET:
		return format("%d %d %s\n%s", slice, socket, device, subject->id);
	case SAME_ID:
		return format("%d %s\n%s", slice, device, subject->id);
	case SAME_DEVICE:
		return *device ? format("%s", device) : NULL;
	default:
		return format("%d %s\n%s", slice, device, subject->pmu);
	}
}

static bool may_pair(const struct row_subject *one, const struct row_subject *other, enum pass pass)
{
	if (pass == SAME_ID && !*one->address)
		return one->socket < 0 || other->socket < 0 || identity_of(one) == BY_PATH;
	if (pass == SAME_NAME)
		return identity_of(one) != identity_of(other);
	return true;
}

/* Gives each of @rows that lacks a partner one of @unpaired, and takes those from the list. */
static void pair_once(const struct vec *rows, struct vec *unpaired, enum pass pass)
{
	struct vec keys = {}, left = {};
	struct map waiting = {};
	struct paired_row *row;
	struct track *track;

	vec_for_each(row, rows) {
		char *key = row->in[1] ? NULL : key_of(&row->in[0]->subject, pass);

		if (!key)
			continue;
		vec_add(&keys, key);
		if (!map_get(&waiting, key))
			map_set(&waiting, key, row);
	}
	vec_for_each(track, unpaired) {
		char *key = key_of(&track->subject, pass);

		row = key ? map_get(&waiting, key) : NULL;
		if (row && !row->in[1] && may_pair(&row->in[0]->subject, &track->subject, pass))
			row->in[1] = track;
		else
			vec_add(&left, track);
		free(key);
	}
	map_clear(&waiting);
	vec_free_items(&keys);
	free(unpaired->at);
	*unpaired = left;
}

static void add_row(struct vec *rows, size_t run, const struct track *track)
{
	struct paired_row *row = zalloc(sizeof(*row));

	row->name = track->name;
	row->in[run] = track;
	vec_add(rows, row);
}

static struct vec pair_rows(const struct recorded_metric *first,
			    const struct recorded_metric *second, enum scope scope)
{
	struct vec rows = {}, unpaired = {};
	const struct track *track;

	if (first)
		vec_for_each(track, &first->tracks[scope])
			add_row(&rows, 0, track);
	if (second)
		vec_for_each(track, &second->tracks[scope])
			vec_add(&unpaired, track);
	for (enum pass pass = 0; pass < PASSES && unpaired.len; pass++)
		pair_once(&rows, &unpaired, pass);
	vec_for_each(track, &unpaired)
		add_row(&rows, 1, track);
	free(unpaired.at);
	return rows;
}

static bool share_a_pmu(const struct recorded_metric *first, const struct recorded_metric *second)
{
	struct vec rows = pair_rows(first, second, SCOPE_PMU);
	bool shared = rows.len < first->tracks[SCOPE_PMU].len + second->tracks[SCOPE_PMU].len;

	vec_free_items(&rows);
	return shared;
}

static struct paired_metric *add_metric(struct vec *metrics, size_t run,
					const struct recorded_metric *metric)
{
	struct paired_metric *pair = zalloc(sizeof(*pair));

	*pair = (struct paired_metric){
		.name = metric->name, .label = metric->label, .unit = metric->unit,
	};
	pair->in[run] = metric;
	vec_add(metrics, pair);
	return pair;
}

static struct vec *namesakes_of(struct map *namesakes, const struct recorded_metric *metric)
{
	char *key = format("%s\n%s", metric->label, metric->unit);

	if (!map_get(namesakes, key))
		map_set(namesakes, key, zalloc(sizeof(struct vec)));
	return map_get(namesakes, key);
}

/* Of several metrics with one label, the one that is on the same PMUs. */
static struct paired_metric *find_partner(const struct vec *namesakes,
					  const struct recorded_metric *metric)
{
	struct paired_metric *pair;

	vec_for_each(pair, namesakes) {
		if (pair->in[1])
			continue;
		if ((namesakes->len == 1 && !metric->namesake) || share_a_pmu(pair->in[0], metric))
			return pair;
	}
	return NULL;
}

void comparison_pair(struct comparison *comparison)
{
	const struct recorded_metric *metric;
	struct map namesakes = {};
	struct paired_metric *pair;

	vec_for_each(metric, &comparison->run[0]->metrics) {
		pair = add_metric(&comparison->metrics, 0, metric);
		vec_add(namesakes_of(&namesakes, metric), pair);
	}
	if (comparison->runs == 2) {
		vec_for_each(metric, &comparison->run[1]->metrics) {
			pair = find_partner(namesakes_of(&namesakes, metric), metric);
			if (pair)
				pair->in[1] = metric;
			else
				add_metric(&comparison->metrics, 1, metric);
		}
	}

	vec_for_each(pair, &comparison->metrics) {
		for (enum scope scope = SCOPE_PMU; scope < SCOPES; scope++)
			pair->rows[scope] = pair_rows(pair->in[0], pair->in[1], scope);
		pair->overall.name = "total";
		for (size_t run = 0; run < comparison->runs; run++)
			if (pair->in[run])
				pair->overall.in[run] = metric_overall(pair->in[run]);
	}
}

/* The total of one PMU says more if it lacks a device, or if other rows were filtered out. */
static bool repeats(const struct track *total, const struct track *pmu)
{
	if (!pmu || total->mean.lacks)
		return false;
	return fabs(total->weighted_sum - pmu->weighted_sum) <= fabs(pmu->weighted_sum) / 1e6;
}

static bool is_shown(const struct paired_metric *metric, enum scope scope)
{
	size_t pmus = metric->rows[SCOPE_PMU].len, sockets = metric->rows[SCOPE_SOCKET].len;
	const struct paired_row *total = *vec_begin(&metric->rows[SCOPE_TOTAL]);
	size_t rows = metric->rows[scope].len;

	if (scope <= SCOPE_SLICE || !pmus)
		return true;
	if (scope == SCOPE_SOCKET)
		return rows > 1;
	if (scope == SCOPE_NODE)
		return rows > 1 && rows > sockets;
	if (pmus > 1 || !total)
		return true;

	for (size_t run = 0; run < MAX_RUNS; run++) {
		const struct paired_row *pmu = metric->rows[SCOPE_PMU].at[0];

		if (total->in[run] && !repeats(total->in[run], pmu->in[run]))
			return true;
	}
	return false;
}

struct vec shown_rows(const struct paired_metric *metric)
{
	const struct paired_row *row;
	struct vec shown = {};

	for (enum scope scope = SCOPE_PMU; scope < SCOPES; scope++)
		if (is_shown(metric, scope))
			vec_for_each(row, &metric->rows[scope])
				vec_add(&shown, row);
	return shown;
}
