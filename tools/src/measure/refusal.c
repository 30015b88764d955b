// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/capability.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "measure/refusal.h"
#include "measure/source.h"

struct sample {
	struct perf_event_header header;
	uint32_t size;
	char record[];
};

static struct perf_event_mmap_page *ring;
static unsigned int reason_offset;

static size_t ring_size(void)
{
	return 2 * sysconf(_SC_PAGESIZE);
}

/* Returns the tracepoint's ID, or -1. */
static long read_format(void)
{
	char *path = sysfs_path("kernel/tracing/events/mmio_pmu/mmio_pmu_refused/format");
	FILE *file = fopen(path, "re");
	bool has_reason = false;
	char line[256];
	long id = -1;

	free(path);
	if (!file)
		return -1;
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "ID: %ld", &id) != 1)
			has_reason |= sscanf(line, " field:char reason[%*u]; offset:%u",
					     &reason_offset) == 1;
	fclose(file);
	return has_reason ? id : -1;
}

/* Starts to listen to the tracepoint of our drivers, for this thread. Returns -1 if it cannot. */
static int refusal_listen(void)
{
	long id = read_format();
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr), .config = id,
		.sample_period = 1, .sample_type = PERF_SAMPLE_RAW,
	};
	int fd = id < 0 ? -1 : syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return -1;
	ring = mmap(NULL, ring_size(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring != MAP_FAILED)
		return fd;
	close(fd);
	return -1;
}

/* Stops. Returns the first reason that was given, or NULL. */
static const char *refusal_reason(int listener)
{
	const struct sample *first = (void *)((char *)ring + ring->data_offset);
	bool found = ring->data_head && first->header.type == PERF_RECORD_SAMPLE;
	static char reason[128];

	if (found)
		snprintf(reason, sizeof(reason), "%s", first->record + reason_offset);
	munmap(ring, ring_size());
	close(listener);
	return found ? reason : NULL;
}

static bool has_capability(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};

	syscall(SYS_capget, &header, data);
	return data[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability);
}

/* Debian and Ubuntu add levels above 2, at which the call is for CAP_SYS_ADMIN alone. */
static void explain_permission(reporter_fn *report, const char *pmu)
{
	long level = read_number("/proc/sys/kernel", "perf_event_paranoid", 2);

	if (level <= 0 || has_capability(CAP_SYS_ADMIN) ||
	    (level <= 2 && has_capability(CAP_PERFMON)))
		report("no permission to count on %s, though this process has the privilege: %s",
		       pmu, "a container, a seccomp filter or a security module forbids it");
	else
		report("no permission to count on %s: run as root or with %s, or %s (it is %ld)",
		       pmu, level <= 2 ? "CAP_PERFMON" : "CAP_SYS_ADMIN",
		       "set kernel.perf_event_paranoid to 0", level);
}

/* Asks again, this time listening to the driver. NULL if it gives no reason. */
static const char *kernel_reason(const struct row *row, const struct vec *parts)
{
	int listener = *row->pmu->platform_device ? refusal_listen() : -1;

	if (listener < 0)
		return NULL;
	source_fit(row->source, parts);
	return refusal_reason(listener);
}

static const char *first_unopened(const struct row *row, const struct vec *parts)
{
	const struct part *part, *refused;
	const struct counter *counter;

	vec_for_each(refused, parts)
		if (!refused->event)
			break;
	vec_for_each(counter, &row->counters)
		vec_for_each(part, &counter->parts)
			if (part == refused)
				return counter->terms;
	return row->series->name;
}

void explain_refusal(const struct row *row, const struct vec *parts, int error,
		     enum strictness strictness)
{
	reporter_fn *report = strictness == PLAN_STRICT ? fail : complain_once;
	reporter_fn *give_up = strictness == PLAN_RUNNING ? complain_once : fail;
	const char *pmu = row->pmu->name, *filter = row->series->filter;
	const char *terms = first_unopened(row, parts);
	/* Closing a tracepoint takes a while, which a running measurement cannot spare. */
	bool asks = strictness != PLAN_RUNNING && (error == EINVAL || error == EBUSY);
	const char *reason = asks ? kernel_reason(row, parts) : NULL;

	if (reason)
		report("%s refuses %s%s%s: %s", pmu, terms, *filter ? " with " : "", filter,
		       reason);
	else if (error == EACCES || error == EPERM)
		explain_permission(give_up, pmu);
	else if (error == EMFILE)
		give_up("too many events: name fewer, or raise 'ulimit -Hn'");
	else if (error == EINVAL && *filter)
		report("%s refuses %s with %s: %s", pmu, terms, filter,
		       "the filters conflict, or the event does not take them");
	else if (error == EINVAL)
		report("%s refuses %s: the device cannot count it", pmu, terms);
	else
		report("cannot open %s on %s: %s", terms, pmu, strerror(error));
}
