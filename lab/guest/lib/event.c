// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fnmatch.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cpu.h"
#include "event.h"
#include "ktap.h"

#define MAX_DESCRIPTORS 4096
/* The number of members and the two times come before a group's counts. */
#define GROUP_HEADER 3
/* Of struct perf_event_attr */
#define CONFIG3_WORD (PERF_ATTR_SIZE_VER7 / 8)

static atomic_bool is_event[MAX_DESCRIPTORS];

const char *pmu_file(const char *pmu, const char *file)
{
	return file_read(text(PMU_DIRECTORY "/%s/%s", pmu, file));
}

int pmu_type(const char *pmu)
{
	const char *type = pmu_file(pmu, "type");

	return type ? atoi(type) : -1;
}

int pmu_owner(const char *pmu)
{
	return cpus_first(cpus_parse(pmu_file(pmu, "cpumask") ?: ""));
}

bool pmu_is_up(const char *pmu)
{
	return !strcmp(pmu_file(pmu, "status") ?: "", "ok");
}

bool pmu_is_down(const char *pmu)
{
	return !fnmatch("down: ?*", pmu_file(pmu, "status") ?: "", 0);
}

struct perf_event_attr event_attr(int type, struct config config, unsigned int flags)
{
	REQUIRE(!config.word[3]);
	return (struct perf_event_attr){
		.type = type,
		.size = sizeof(struct perf_event_attr),
		.config = config.word[0],
		.config1 = config.word[1],
		.config2 = config.word[2],
		.disabled = !!(flags & EVENT_DISABLED),
		.pinned = !!(flags & EVENT_PINNED),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
			       (flags & EVENT_GROUP_READ ? PERF_FORMAT_GROUP : 0),
	};
}

int event_try_open(const struct perf_event_attr *attr, int pid, int cpu, int group,
		   unsigned long flags)
{
	int fd = syscall(SYS_perf_event_open, attr, pid, cpu, group, flags | PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return -errno;
	REQUIRE(fd < MAX_DESCRIPTORS);
	is_event[fd] = true;
	return fd;
}

int event_try_config(int type, struct config config, unsigned int flags, int cpu, int group)
{
	union {
		struct perf_event_attr attr;
		uint64_t words[CONFIG3_WORD + 1];
	} big = { .words = { } };
	uint64_t config3 = config.word[3];

	config.word[3] = 0;
	big.attr = event_attr(type, config, flags);
	big.attr.size = sizeof(big);
	big.words[CONFIG3_WORD] = config3;
	return event_try_open(&big.attr, -1, cpu, group, 0);
}

bool kernel_has_config3(void)
{
	struct config dummy = { { PERF_COUNT_SW_DUMMY, 0, 0, 1 } };
	int fd = event_try_config(PERF_TYPE_SOFTWARE, dummy, EVENT_DISABLED, 0, NO_GROUP);

	if (fd >= 0)
		event_close(fd);
	return fd != -E2BIG;
}

int event_open_software(int cpu, unsigned int flags)
{
	struct config dummy = { { PERF_COUNT_SW_DUMMY } };
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE, dummy, flags);
	int fd = event_try_open(&attr, -1, cpu, NO_GROUP, 0);

	REQUIRE_MSG(fd >= 0, "software event: %s", strerror(-fd));
	return fd;
}

void event_close(int fd)
{
	REQUIRE(fd >= 0 && fd < MAX_DESCRIPTORS && atomic_exchange(&is_event[fd], false));
	close(fd);
}

/* Downwards, so that members go before their leaders and never run alone. */
void event_close_all(void)
{
	for (int fd = MAX_DESCRIPTORS - 1; fd >= 0; fd--)
		if (is_event[fd])
			event_close(fd);
}

void event_enable(int fd)
{
	REQUIRE(!ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
}

void event_disable(int fd)
{
	REQUIRE(!ioctl(fd, PERF_EVENT_IOC_DISABLE, 0));
}

void event_reset(int fd)
{
	REQUIRE(!ioctl(fd, PERF_EVENT_IOC_RESET, 0));
}

bool event_try_read(int fd, struct reading *reading)
{
	ssize_t length = read(fd, reading, sizeof(*reading));

	REQUIRE_MSG(!length || length == sizeof(*reading), "read gave %zd: %m", length);
	return length;
}

struct reading event_read(int fd)
{
	struct reading reading;

	REQUIRE(event_try_read(fd, &reading));
	return reading;
}

uint64_t event_count(int fd)
{
	return event_read(fd).count;
}

unsigned int event_read_group(int leader, uint64_t *counts, unsigned int room)
{
	uint64_t data[GROUP_HEADER + room];

	REQUIRE_MSG(read(leader, data, sizeof(data)) > 0, "group read: %m");
	memcpy(counts, data + GROUP_HEADER, data[0] * sizeof(*counts));
	return data[0];
}
