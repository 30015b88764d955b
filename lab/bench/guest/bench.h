/* SPDX-License-Identifier: GPL-2.0-only */
/* The benchmark's scenarios, and how they measure. */
#ifndef LAB_BENCH_H
#define LAB_BENCH_H

#include "device.h"

/* How often an operation is measured. */
#define PASSES 5

/*
 * Over the passes: the most accesses, so that none is hidden, and the fewest
 * instructions, which leaves out timer ticks.
 */
struct cost {
	unsigned int passes;
	uint64_t reads, writes, barriers;
	uint64_t instructions, driver_instructions, masked_instructions;
};

/* cost.c */
void meter_start(void);
void cost_start(const struct device *dev);
void cost_stop(struct cost *cost);
void cost_report(const char *pmu, const char *operation, const struct cost *cost);
void report(const char *pmu, const char *operation, const char *figure, uint64_t value);

#define MEASURE(dev, cost, ...) (cost_start(dev), (void)(__VA_ARGS__), cost_stop(cost))

/* symbols.c. Widen a range to the functions around @function that share its first word. */
void locate_built_in(const char *function, uint64_t *start, uint64_t *end);
/* Where the instructions of the latest measurement went. */
void profile_print(const char *pmu, const char *operation);

/* events.c. All is opened disabled, as the in-tree TAD driver takes nothing else. */
int open_nth(const struct device *dev, unsigned int nth);
/* Events number @first and up. Returns the leader. */
int open_group(const struct device *dev, unsigned int first, unsigned int size);
/* How many distinct events make the device busy. */
unsigned int full_load(const struct device *dev);
void stop_rotating(const struct device *dev);

/* operations.c */
void bench_rotation(const struct device *dev);
void bench_first_use(const struct device *dev);
void bench_basics(const struct device *dev);
void bench_group_read(const struct device *dev);
void bench_users(const struct device *dev);
void bench_toggle(const struct device *dev);
void bench_perf_stat(const struct device *dev);

/* disturbance.c */
void bench_loss(const struct device *dev);
void bench_group_loss(const struct device *dev);
void bench_overflow_loss(const struct device *dev);
void bench_remote_read(const struct device *dev);
void bench_idle(const struct device *dev);

/* many_pmus.c */
void bench_many_pmus(char **platform_devices);

#endif
