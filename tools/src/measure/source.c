// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "machine/inventory.h"
#include "measure/canary.h"
#include "measure/source.h"

/* A group that was enabled for less of an interval than this may have stopped within it. */
#define SHORT_SHARE	0.95
#define SHORT_SECONDS	0.005

static struct vec sources;

struct source *source_of(const struct pmu *pmu, int socket)
{
	struct source *source;

	vec_for_each(source, &sources)
		if (source->pmu == pmu && source->socket == socket)
			return source;
	source = zalloc(sizeof(*source));
	source->pmu = pmu;
	source->socket = socket;
	vec_add(&sources, source);
	return source;
}

const struct encoding *source_encoding(struct source *source, const char *terms, char **fault)
{
	struct encoding *encoding = map_get(&source->encodings, terms);

	if (encoding)
		return encoding;
	encoding = zalloc(sizeof(*encoding));
	*fault = encode_terms(source->pmu, terms, encoding);
	if (*fault) {
		free(encoding);
		return NULL;
	}
	map_set(&source->encodings, must(strdup(terms)), encoding);
	return encoding;
}

/* The CPUs that take its events now. There are none while those that may are offline. */
static struct cpus owners(const struct source *source)
{
	const struct cpus *mask = &source->pmu->mask;
	struct cpus cpus = { .at = zalloc((mask->len + 1) * sizeof(*cpus.at)) };

	for (size_t i = 0; i < mask->len; i++)
		if (!source->pmu->spans_sockets || cpu_socket(mask->at[i]) == source->socket)
			cpus.at[cpus.len++] = mask->at[i];
	return cpus;
}

static void take_cpus(struct source *source, struct cpus cpus)
{
	free(source->cpus.at);
	free(source->leads_package);
	source->cpus = cpus;
	source->leads_package = zalloc(cpus.len);
	for (size_t i = 0; i < cpus.len; i++) {
		size_t earlier = 0;

		while (earlier < i && (cpu_socket(cpus.at[earlier]) != cpu_socket(cpus.at[i]) ||
				       cpu_die(cpus.at[earlier]) != cpu_die(cpus.at[i])))
			earlier++;
		source->leads_package[i] = earlier == i;
	}
	source->generation = source->pmu->generation;
}

/* Results keep the detail, and a driver has only a few to give. */
static void set_reason(struct source *source, enum reason reason, const char *detail)
{
	static struct map details;

	if (detail && !map_get(&details, detail)) {
		detail = must(strdup(detail));
		map_set(&details, detail, detail);
	}
	source->reason = reason;
	source->detail = detail ? map_get(&details, detail) : NULL;
}

bool source_get_ready(struct source *source)
{
	struct cpus cpus;

	if (source->groups.len)
		return true;
	if (source->pmu->gone) {
		set_reason(source, REASON_GONE, NULL);
		return false;
	}
	cpus = owners(source);
	if (!cpus.len) {
		free(cpus.at);
		set_reason(source, REASON_OFFLINE, NULL);
		return false;
	}
	take_cpus(source, cpus);
	source->type = source->pmu->type;
	return true;
}

void source_note_absence(struct source *source)
{
	const struct pmu *pmu = source->pmu;
	/* Our drivers call a PMU down also while it has no CPU. */
	const char *down = pmu->gone || !pmu->mask.len ? NULL : pmu_down_reason(pmu);

	if (pmu->gone)
		set_reason(source, REASON_GONE, NULL);
	else
		set_reason(source, down ? REASON_DOWN : REASON_OFFLINE, down);
}

/* Discards what has been counted since the last read. */
static void take_baselines(struct source *source)
{
	struct group *group;

	if (source->canary)
		canary_start(source->canary);
	vec_for_each(group, &source->groups) {
		group_read(group);
		group->started = true;
	}
}

/*
 * Has the driver program all counters again, as a reset leaves them counting nothing. Opening the
 * events anew would do that too, but on some PMUs it resets the other users in turn.
 */
static void start_afresh(struct source *source)
{
	struct group *group;

	if (!source->canary)
		source->canary = canary_open(source);
	vec_for_each(group, &source->groups)
		group_switch(group, false);
	vec_for_each(group, &source->groups)
		group_switch(group, true);
	take_baselines(source);
}

/* Where each start zeroes the counters of all users, two that restart would do so for ever. */
static void recover_from_reset(struct source *source, const char *detail)
{
	set_reason(source, REASON_RESET, detail);
	if (source->pmu->driver->turns_lose_counts)
		take_baselines(source);
	else
		start_afresh(source);
}

void sources_start(void)
{
	struct source *source;
	struct group *group;

	vec_for_each(source, &sources) {
		vec_for_each(group, &source->groups) {
			if (group->started)
				continue;
			if (source->pmu->driver->canaries.len)
				start_afresh(source);
			else
				group_switch(group, true);
			group->started = true;
		}
	}
}

/*
 * perf stops the clock of an event whose CPU goes offline, but the rest of the time did pass.
 * @seconds is the time of the group that was read just before, and becomes that of this one.
 */
static void stretch_if_stopped(struct source *source, struct group *group, double *seconds)
{
	double own = group->enabled / 1e9;

	if (group->stopped)
		return;
	if (own >= *seconds * SHORT_SHARE - SHORT_SECONDS || !group_stands_still(group)) {
		*seconds = own;
		return;
	}
	group->enabled = *seconds * 1e9;
	source->broken = true;
}

/* Returns false if it is not counting as it should. */
static bool read_source(struct source *source, double *seconds)
{
	bool ran = false, stopped = false, was_scaled = source->scaled;
	struct group *group;

	source->scaled = false;
	vec_for_each(group, &source->groups) {
		group_read(group);
		stretch_if_stopped(source, group, seconds);
		stopped |= group->stopped;
		source->scaled |= group->running < group->enabled;
		ran |= group->running;
	}
	if (!source->groups.len)
		return !source->reason;
	/* Events that begin to lose time may be taking turns, or may have lost their PMU. */
	return ran && !stopped && !source->broken && (was_scaled || !source->scaled);
}

bool sources_read(double seconds)
{
	struct source *source;
	bool suspect = false;

	vec_for_each(source, &sources) {
		if (read_source(source, &seconds))
			continue;
		inventory_suspect(source->pmu);
		suspect = true;
	}
	return suspect;
}

/* The PMU has changed. Only a move to other CPUs leaves its events counting. */
static enum reason follow_change(struct source *source)
{
	struct cpus cpus = owners(source);
	size_t len = cpus.len;

	if (len == source->cpus.len && source->type == source->pmu->type && !source->pmu->gone &&
	    memcmp(cpus.at, source->cpus.at, len * sizeof(*cpus.at))) {
		take_cpus(source, cpus);
		return REASON_NONE;
	}
	free(cpus.at);
	if (source->pmu->gone || source->type != source->pmu->type)
		return REASON_GONE;
	if (len != source->cpus.len)
		return REASON_OFFLINE;
	if (!source->pmu->spans_sockets)
		return REASON_GONE;
	/* It was another socket's CPU that changed. */
	source->generation = source->pmu->generation;
	return REASON_NONE;
}

static void judge_stall(struct source *source)
{
	const struct group *first = source->groups.at[0];
	const char *down = pmu_down_reason(source->pmu);

	if (down)
		set_reason(source, REASON_DOWN, down);
	/* Another user may have pinned a counter, and left room for smaller groups. */
	else if (first->joined && source->groups.len == 1)
		source->broken = true;
}

static bool has_fallen(const struct source *source)
{
	const struct open_event *event;
	const struct group *group;

	vec_for_each(group, &source->groups)
		vec_for_each(event, &group->events)
			if (event->fell)
				return true;
	return false;
}

/*
 * A pinned group runs beside an exclusive one, and can stop a counter as it leaves. That looks
 * like no traffic, so it cannot be reported. But it must not last.
 */
static void restart_idle_groups(const struct source *source)
{
	const struct open_event *event;
	struct group *group;

	vec_for_each(group, &source->groups) {
		vec_for_each(event, &group->events)
			if (!event->gain)
				break;
		if (!event)
			continue;
		group_switch(group, false);
		group_switch(group, true);
	}
}

static void judge_source(struct source *source)
{
	enum reason reason = REASON_NONE;
	const struct group *group;
	bool ran = false;

	if (source->pmu->gone || source->generation != source->pmu->generation)
		reason = follow_change(source);
	vec_for_each(group, &source->groups) {
		if (group->stopped && !reason)
			reason = REASON_OFFLINE;
		ran |= group->running;
	}
	if (reason || source->reason)
		set_reason(source, reason, NULL);

	if (reason) {
		source->broken = true;
	} else if (!ran) {
		judge_stall(source);
	} else if (source->scaled && source->pmu->driver->turns_lose_counts) {
		recover_from_reset(source, "its driver loses counts when events take turns");
	} else if (source->canary && canary_has_died(source->canary)) {
		recover_from_reset(source, "another user has opened or closed an event");
	} else if (has_fallen(source)) {
		/* The counts that did not fall may only have been smaller. */
		recover_from_reset(source, NULL);
	} else if (source->pmu->driver->groups_clash) {
		restart_idle_groups(source);
	}
}

double sources_judge(double seconds)
{
	struct source *source;
	uint64_t enabled = 0;

	vec_for_each(source, &sources) {
		const struct group *first = *vec_begin(&source->groups);

		if (!first)
			continue;
		judge_source(source);
		if (!enabled && !source->reason)
			enabled = first->enabled;
	}
	return enabled ? enabled / 1e9 : seconds;
}

static void close_groups(struct source *source, bool used_too)
{
	struct group *group;
	struct vec kept = {};

	vec_for_each(group, &source->groups) {
		if (group->used && !used_too)
			vec_add(&kept, group);
		else
			group_free(group);
	}
	free(source->groups.at);
	source->groups = kept;
	if (!kept.len && source->canary) {
		canary_close(source->canary);
		source->canary = NULL;
	}
}

bool sources_any_broken(void)
{
	const struct source *source;

	vec_for_each(source, &sources)
		if (source->broken)
			return true;
	return false;
}

/* Older kernels keep a removed PMU, and its name, for as long as it has open events. */
void sources_close_broken(void)
{
	struct source *source;

	vec_for_each(source, &sources) {
		if (source->broken)
			close_groups(source, true);
		source->broken = false;
		set_reason(source, REASON_NONE, NULL);
	}
}

/* A new plan takes over the events that it needs, so that they lose no count. */
void sources_mark_unused(void)
{
	struct source *source;
	struct group *group;

	vec_for_each(source, &sources)
		vec_for_each(group, &source->groups)
			group->used = false;
}

void sources_close_unused(void)
{
	struct source *source;

	vec_for_each(source, &sources)
		close_groups(source, false);
}
