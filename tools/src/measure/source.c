// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>

#include "measure/source.h"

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

/* The CPUs that take its events now. There are none while those that may are offline. */
static struct cpus owners(const struct source *source)
{
	struct cpus cpus = cpus_read(source->pmu->dir, "cpumask");
	size_t kept = 0;

	for (size_t i = 0; i < cpus.len; i++)
		if (!source->pmu->spans_sockets || cpu_socket(cpus.at[i]) == source->socket)
			cpus.at[kept++] = cpus.at[i];
	cpus.len = kept;
	return cpus;
}

/* Drivers move open events to a new owner, but a new event must be opened on it. */
static bool get_ready(struct source *source)
{
	struct cpus cpus = owners(source);

	if (!source->groups.len)
		source->generation = source->pmu->generation;
	if (!cpus.len || source->pmu->gone ||
	    (source->groups.len && cpus.len != source->cpus.len)) {
		free(cpus.at);
		return false;
	}
	free(source->cpus.at);
	source->cpus = cpus;
	return true;
}

static void close_group(struct group *group)
{
	while (group->events.len)
		group_drop_last(group);
	free(group->events.at);
	free(group);
}

/* Gives @counters the events of one group that has them all, if there is one. */
static bool share(const struct source *source, struct counter **counters, size_t len)
{
	struct group *group;

	vec_for_each(group, &source->groups) {
		size_t found = 0;

		while (found < len && group_find(group, &counters[found]->encoding))
			found++;
		if (found < len)
			continue;
		while (found--)
			counters[found]->event = group_find(group, &counters[found]->encoding);
		group->used = true;
		return true;
	}
	return false;
}

/* Adds the events that the group lacks, if it has one of them already and all fit. */
static bool extend(struct group *group, struct counter **counters, size_t len)
{
	size_t before = group->events.len;
	bool fits = false;

	for (size_t i = 0; i < len; i++)
		fits |= !!group_find(group, &counters[i]->encoding);
	for (size_t i = 0; i < len && fits; i++)
		fits = group_find(group, &counters[i]->encoding) ||
		       group_add(group, &counters[i]->encoding);
	if (fits && group_can_run(group))
		return true;
	while (group->events.len > before)
		group_drop_last(group);
	return false;
}

/*
 * Our drivers count an event once for all groups. Others give each group a counter for it, so two
 * groups that need the only clock would take turns, where one larger group would not.
 */
static bool join(const struct source *source, struct counter **counters, size_t len)
{
	struct group *group;

	if (*source->pmu->platform_device)
		return false;
	vec_for_each(group, &source->groups)
		if (!group->started && extend(group, counters, len))
			return share(source, counters, len);
	return false;
}

/* Opens a group for as many of @counters as fit, and returns how many; with 0, errno says why. */
static size_t open_group(struct source *source, struct counter **counters, size_t len)
{
	struct group *group = zalloc(sizeof(*group));
	bool try_each = false;
	size_t taken;

	group->source = source;
	for (taken = 0; taken < len; taken++) {
		const struct encoding *encoding = &counters[taken]->encoding;

		if (group_find(group, encoding))
			continue;
		if (!group_add(group, encoding))
			break;
		/* If the leader cannot run alone, others have the counters: trying is in vain. */
		if (!taken) {
			try_each = len > 1 && !pmu_cap(source->pmu, "counters") &&
				   group_can_run(group);
		} else if (try_each && !group_can_run(group)) {
			group_drop_last(group);
			break;
		}
	}
	if (!taken) {
		free(group);
		return 0;
	}
	for (size_t i = 0; i < taken; i++)
		counters[i]->event = group_find(group, &counters[i]->encoding);
	group->used = true;
	vec_add(&source->groups, group);
	return taken;
}

/* Gets each of the row's counters an event. Returns 0, or -errno and the counter in @refused. */
int source_connect(struct row *row, const struct counter **refused)
{
	struct counter **counters = (struct counter **)row->counters.at;
	size_t len = row->counters.len, done = 0;

	while (done < len && counters[done]->event)
		done++;
	while (done < len) {
		size_t wanted = row->metric->ungrouped ? 1 : len - done;

		*refused = counters[done];
		if (!share(row->source, counters + done, wanted) &&
		    !join(row->source, counters + done, wanted)) {
			row->source->absent = row->source->absent || !get_ready(row->source);
			if (row->source->absent)
				return -ENODEV;
			wanted = open_group(row->source, counters + done, wanted);
			if (!wanted)
				return -errno;
		}
		done += wanted;
	}
	return 0;
}

bool row_is_one_group(const struct row *row)
{
	const struct counter *first = *vec_begin(&row->counters), *counter;

	vec_for_each(counter, &row->counters)
		if (counter->event->group != first->event->group)
			return false;
	return true;
}

void sources_start(void)
{
	struct source *source;
	struct group *group;

	vec_for_each(source, &sources)
		vec_for_each(group, &source->groups)
			if (!group->started && !group_start(group))
				source->broken = true;
}

static void read_source(struct source *source)
{
	struct open_event *event;
	struct group *group;
	struct cpus cpus;

	vec_for_each(group, &source->groups)
		if (!group_read(group))
			source->broken = true;
	if (source->pmu->gone || source->generation != source->pmu->generation)
		source->broken = true;

	/* Without a device or an owner the events stand still, which would look like no traffic. */
	cpus = owners(source);
	if (source->broken || !cpus.len)
		vec_for_each(group, &source->groups)
			vec_for_each(event, &group->events)
				event->latest = (struct reading){};
	free(cpus.at);
}

void sources_read(void)
{
	struct source *source;

	vec_for_each(source, &sources)
		if (source->groups.len)
			read_source(source);
}

static void close_groups(struct source *source, bool used_too)
{
	struct group *group;
	struct vec kept = {};

	vec_for_each(group, &source->groups) {
		if (group->used && !used_too)
			vec_add(&kept, group);
		else
			close_group(group);
	}
	free(source->groups.at);
	source->groups = kept;
}

/* Older kernels keep a removed PMU, and its name, for as long as it has open events. */
void sources_close_broken(void)
{
	struct source *source;

	vec_for_each(source, &sources) {
		if (source->broken)
			close_groups(source, true);
		source->broken = false;
		source->absent = false;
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
