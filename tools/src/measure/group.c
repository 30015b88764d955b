// SPDX-License-Identifier: GPL-2.0-only
/* A perf group, opened on each CPU of its source. The first event leads. */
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

static int open_on_cpu(const struct source *source, const struct encoding *encoding, int cpu,
		       int leader, bool disabled)
{
	/* Older headers lack config3 and config4, which follow sig_data. */
	union {
		struct perf_event_attr attr;
		uint64_t words[PERF_ATTR_SIZE_VER7 / sizeof(uint64_t) + 2];
	} event = {};
	int fd;

	event.attr.size = sizeof(event.words);
	event.attr.type = source->pmu->type;
	event.attr.config = encoding->config[0];
	event.attr.config1 = encoding->config[1];
	event.attr.config2 = encoding->config[2];
	event.words[ARRAY_LEN(event.words) - 2] = encoding->config[3];
	event.words[ARRAY_LEN(event.words) - 1] = encoding->config[4];
	event.attr.disabled = disabled;
	event.attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				 PERF_FORMAT_TOTAL_TIME_RUNNING;
	fd = syscall(SYS_perf_event_open, &event.attr, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0 || fd + SPARE_FILES < sysconf(_SC_OPEN_MAX))
		return fd;
	close(fd);
	errno = EMFILE;
	return -1;
}

/* A member stays enabled, and follows its leader. But some drivers refuse an enabled event. */
static int open_member(const struct source *source, const struct encoding *encoding, int cpu,
		       int leader)
{
	int fd = open_on_cpu(source, encoding, cpu, leader, false);

	if (fd >= 0 || errno != EINVAL || *source->pmu->platform_device)
		return fd;
	fd = open_on_cpu(source, encoding, cpu, leader, true);
	if (fd >= 0)
		ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	return fd;
}

static void close_event(struct open_event *event, size_t cpus)
{
	int saved_errno = errno;

	while (cpus--)
		close(event->fds[cpus]);
	free(event->fds);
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

/* Returns NULL and sets errno if the kernel refuses. */
struct open_event *group_add(struct group *group, const struct encoding *encoding)
{
	const struct open_event *leader = *vec_begin(&group->events);
	const struct source *source = group->source;
	const struct cpus *cpus = &source->cpus;
	struct open_event *event = zalloc(sizeof(*event));

	event->encoding = *encoding;
	event->group = group;
	event->fds = zalloc(cpus->len * sizeof(*event->fds));
	for (size_t i = 0; i < cpus->len; i++) {
		if (leader)
			event->fds[i] = open_member(source, encoding, cpus->at[i], leader->fds[i]);
		else
			event->fds[i] = open_on_cpu(source, encoding, cpus->at[i], -1, true);
		if (event->fds[i] < 0) {
			close_event(event, i);
			return NULL;
		}
	}
	vec_add(&group->events, event);
	return event;
}

void group_drop_last(struct group *group)
{
	close_event(group->events.at[--group->events.len], group->source->cpus.len);
	group->events.at[group->events.len] = NULL;
}

static bool control(const struct group *group, unsigned long request)
{
	const struct open_event *leader = group->events.at[0];
	bool done = true;

	for (size_t i = 0; i < group->source->cpus.len; i++)
		done &= !ioctl(leader->fds[i], request, 0);
	return done;
}

/* Ends the interval of each event and begins the next. As in perf, the CPUs' counts are summed. */
bool group_read(struct group *group)
{
	const struct open_event *leader = group->events.at[0];
	uint64_t words[READ_COUNTS + group->events.len], enabled = 0, running = 0;
	size_t cpus = group->source->cpus.len;
	struct open_event *event;

	for (size_t cpu = 0; cpu < cpus; cpu++) {
		const uint64_t *count = words + READ_COUNTS;

		if (read(leader->fds[cpu], words, sizeof(words)) != (ssize_t)sizeof(words))
			return false;
		enabled += words[READ_ENABLED];
		running += words[READ_RUNNING];
		vec_for_each(event, &group->events) {
			if (!cpu)
				event->count = *count;
			else if (!event->encoding.per_package)
				event->count += *count;
			count++;
		}
	}
	vec_for_each(event, &group->events) {
		event->latest.count = event->count - event->last_count;
		event->latest.enabled = (enabled - group->enabled) / cpus;
		event->latest.running = (running - group->running) / cpus;
		event->last_count = event->encoding.snapshot ? 0 : event->count;
	}
	group->enabled = enabled;
	group->running = running;
	return true;
}

/* Some drivers open a group that is too large for them, which then never gets its turn. */
bool group_can_run(struct group *group)
{
	uint64_t before = group->running;

	control(group, PERF_EVENT_IOC_ENABLE);
	control(group, PERF_EVENT_IOC_DISABLE);
	return group_read(group) && group->running > before;
}

bool group_start(struct group *group)
{
	group->started = true;
	return control(group, PERF_EVENT_IOC_ENABLE);
}
