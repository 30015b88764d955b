/* SPDX-License-Identifier: GPL-2.0-only */
/* perf_event_open() and its descriptors. Unless it says "try", a failure ends the case. */
#ifndef LAB_EVENT_H
#define LAB_EVENT_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#define PMU_DIRECTORY "/sys/bus/event_source/devices"
#define NO_GROUP (-1)

/* config and config1 to config3 */
struct config {
	uint64_t word[4];
};

enum event_flag {
	EVENT_DISABLED = 1 << 0,
	EVENT_PINNED = 1 << 1,
	EVENT_GROUP_READ = 1 << 2,	/* read it with event_read_group() */
};

struct reading {
	uint64_t count, enabled, running;
};

/* A file of the PMU's sysfs directory, as file_read() gives it. */
const char *pmu_file(const char *pmu, const char *file);
/* Both are -1 if there is none. */
int pmu_type(const char *pmu);
int pmu_owner(const char *pmu);
/* Whether its status is "ok"; and whether it is "down", with a reason. */
bool pmu_is_up(const char *pmu);
bool pmu_is_down(const char *pmu);

/* These headers have no config3, so it must be 0 here. */
struct perf_event_attr event_attr(int type, struct config config, unsigned int flags);
/* Returns a descriptor, which is closed when the case ends, or -errno. */
int event_try_open(const struct perf_event_attr *attr, int pid, int cpu, int group,
		   unsigned long flags);
/* The same for a system-wide event, which may have a config3. */
int event_try_config(int type, struct config config, unsigned int flags, int cpu, int group);
/* Linux has config3 from 6.3 on. */
bool kernel_has_config3(void);
/* A software event that counts nothing, to lead a group on @cpu. */
int event_open_software(int cpu, unsigned int flags);
void event_close(int fd);
void event_close_all(void);

void event_enable(int fd);
void event_disable(int fd);
void event_reset(int fd);

/* False for a pinned event that lost its counter. */
bool event_try_read(int fd, struct reading *reading);
struct reading event_read(int fd);
uint64_t event_count(int fd);
/* Fills in @counts, the leader's first, and returns their number. */
unsigned int event_read_group(int leader, uint64_t *counts, unsigned int room);

#endif
