// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "measure/source.h"

/* Left free for sysfs and the output. */
#define SPARE_FILES 8

/* What read() returns, by the word. */
enum { READ_MEMBERS, READ_ENABLED, READ_RUNNING, READ_COUNTS };

/*
 * perf runs no other group beside an exclusive one, unless that group is pinned. They take turns
 * instead, and the driver sets the device up anew for each.
 */
static bool needs_exclusive_groups(const struct pmu *pmu)
{
	const struct field *field;

	if (pmu->driver->groups_clash)
		return true;
	if (!pmu->driver->filters_clash)
		return false;
	vec_for_each(field, pmu_fields(pmu))
		if (field->shared)
			return true;
	return false;
}

static int open_on_cpu(const struct group *group, const struct encoding *encoding, int cpu,
		       int leader, bool disabled)
{
	/* Older headers lack config3 and config4, which follow sig_data. */
	union {
		struct perf_event_attr attr;
		uint64_t words[PERF_ATTR_SIZE_VER7 / sizeof(uint64_t) + 2];
	} event = {};
	static long most_files;
	int fd;

	event.attr.size = sizeof(event.words);
	event.attr.type = group->source->type;
	event.attr.config = encoding->config[0];
	event.attr.config1 = encoding->config[1];
	event.attr.config2 = encoding->config[2];
	event.words[ARRAY_LEN(event.words) - 2] = encoding->config[3];
	event.words[ARRAY_LEN(event.words) - 1] = encoding->config[4];
	event.attr.disabled = disabled;
	event.attr.pinned = group->pinned && leader < 0;
	event.attr.exclusive = group->exclusive && leader < 0;
	event.attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				 PERF_FORMAT_TOTAL_TIME_RUNNING;
	fd = syscall(SYS_perf_event_open, &event.attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
	if (fd >= 0 && !most_files)
		most_files = sysconf(_SC_OPEN_MAX);
	if (fd < 0 || fd + SPARE_FILES < most_files)
		return fd;
	close(fd);
	errno = EMFILE;
	return -1;
}

/* A member stays enabled, and follows its leader. But some drivers refuse an enabled event. */
static int open_member(const struct group *group, const struct encoding *encoding, int cpu,
		       int leader)
{
	int fd = open_on_cpu(group, encoding, cpu, leader, false);

	if (fd >= 0 || errno != EINVAL || *group->source->pmu->platform_device)
		return fd;
	fd = open_on_cpu(group, encoding, cpu, leader, true);
	if (fd >= 0)
		ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	return fd;
}

static void close_event(struct open_event *event, size_t cpus)
{
	int saved_errno = errno;

	while (cpus--)
		close(event->on_cpu[cpus].fd);
	free(event);
	errno = saved_errno;
}

struct open_event *group_find(const struct group *group, const struct encoding *encoding)
{
	struct open_event *event;

	vec_for_each(event, &group->events)
		if (!memcmp(event->encoding.config, encoding->config, sizeof(encoding->config)) &&
		    event->encoding.per_package == encoding->per_package &&
		    event->encoding.snapshot == encoding->snapshot)
			break;
	return event;
}

struct group *group_new(const struct source *source)
{
	struct group *group = zalloc(sizeof(*group) + source->cpus.len * sizeof(*group->on_cpu));

	group->source = source;
	group->exclusive = needs_exclusive_groups(source->pmu);
	return group;
}

void group_free(struct group *group)
{
	while (group->events.len)
		group_drop_last(group);
	free(group->events.at);
	free(group);
}

static bool is_filtered_event(const struct pmu *pmu, const struct encoding *encoding)
{
	struct encoding named;
	const char *name;

	vec_for_each(name, &pmu->driver->filtered_events)
		if (pmu_event(pmu, name) && !encode_terms(pmu, name, &named) &&
		    named.config[0] == encoding->config[0])
			return true;
	return false;
}

/* The members of a group start in their order. */
static bool would_undo_filter(const struct group *group, const struct encoding *encoding)
{
	const struct pmu *pmu = group->source->pmu;
	const struct open_event *event;

	vec_for_each(event, &group->events)
		if (is_filtered_event(pmu, &event->encoding))
			return !is_filtered_event(pmu, encoding);
	return false;
}

struct open_event *group_add(struct group *group, const struct encoding *encoding)
{
	const struct open_event *leader = *vec_begin(&group->events);
	const struct cpus *cpus = &group->source->cpus;
	struct open_event *event;

	if (would_undo_filter(group, encoding)) {
		errno = EINVAL;
		return NULL;
	}
	event = zalloc(sizeof(*event) + cpus->len * sizeof(*event->on_cpu));
	event->encoding = *encoding;
	event->group = group;
	for (size_t i = 0; i < cpus->len; i++) {
		int fd;

		if (leader)
			fd = open_member(group, encoding, cpus->at[i], leader->on_cpu[i].fd);
		else
			fd = open_on_cpu(group, encoding, cpus->at[i], -1, true);
		if (fd < 0) {
			close_event(event, i);
			return NULL;
		}
		event->on_cpu[i].fd = fd;
	}
	vec_add(&group->events, event);
	return event;
}

void group_drop_last(struct group *group)
{
	close_event(group->events.at[--group->events.len], group->source->cpus.len);
	group->events.at[group->events.len] = NULL;
}

/* If this fails, the next read finds the group stopped. */
void group_switch(struct group *group, bool on)
{
	const struct open_event *leader = group->events.at[0];

	for (size_t i = 0; i < group->source->cpus.len; i++)
		ioctl(leader->on_cpu[i].fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static bool read_words(const struct group *group, size_t cpu, uint64_t *words)
{
	const struct open_event *leader = group->events.at[0];
	ssize_t size = (READ_COUNTS + group->events.len) * sizeof(*words);

	return read(leader->on_cpu[cpu].fd, words, size) == size;
}

static void take_count(struct open_event *event, size_t cpu, uint64_t count)
{
	const struct source *source = event->group->source;
	unsigned int bits = source->pmu->driver->count_bits ?: 63;
	uint64_t gain = count - event->on_cpu[cpu].count;

	if (!event->encoding.snapshot)
		event->on_cpu[cpu].count = count;
	if (event->encoding.per_package && !source->leads_package[cpu])
		return;
	event->gain += gain;
	event->fell |= gain >> bits != 0;
}

void group_read(struct group *group)
{
	uint64_t words[READ_COUNTS + group->events.len], enabled = 0, running = 0;
	struct open_event **events = (struct open_event **)group->events.at;
	size_t cpus = group->source->cpus.len;

	group->stopped = false;
	for (size_t i = 0; events[i]; i++) {
		events[i]->gain = 0;
		events[i]->fell = false;
	}
	for (size_t cpu = 0; cpu < cpus; cpu++) {
		if (!read_words(group, cpu, words) ||
		    words[READ_ENABLED] == group->on_cpu[cpu].enabled) {
			group->stopped = true;
			continue;
		}
		enabled += words[READ_ENABLED] - group->on_cpu[cpu].enabled;
		running += words[READ_RUNNING] - group->on_cpu[cpu].running;
		group->on_cpu[cpu].enabled = words[READ_ENABLED];
		group->on_cpu[cpu].running = words[READ_RUNNING];
		for (size_t i = 0; events[i]; i++)
			take_count(events[i], cpu, words[READ_COUNTS + i]);
	}
	group->enabled = enabled / cpus;
	group->running = running / cpus;
}

bool group_stands_still(const struct group *group)
{
	uint64_t words[READ_COUNTS + group->events.len];

	for (size_t cpu = 0; cpu < group->source->cpus.len; cpu++)
		if (!read_words(group, cpu, words) ||
		    words[READ_ENABLED] == group->on_cpu[cpu].enabled)
			return true;
	return false;
}

static bool runs_at_once(struct group *group)
{
	group_switch(group, true);
	group_switch(group, false);
	group_read(group);
	return group->running;
}

/* A pinned group goes before those of other users, so it fails only if it is too large. */
static bool runs_if_pinned(const struct group *group)
{
	struct group *copy = group_new(group->source);
	const struct open_event *event;
	bool runs = true;

	copy->pinned = true;
	vec_for_each(event, &group->events)
		runs = runs && group_add(copy, &event->encoding);
	runs = runs && runs_at_once(copy);
	group_free(copy);
	return runs;
}

bool group_can_run(struct group *group)
{
	if (runs_at_once(group))
		return true;
	if (group->exclusive || group->source->pmu->driver->few_counters)
		return runs_if_pinned(group);
	return false;
}
