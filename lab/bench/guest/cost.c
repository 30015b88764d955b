// SPDX-License-Identifier: GPL-2.0-only
/* Counting accesses and instructions, and printing figures. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "bench.h"

static uint64_t modules_start = UINT64_MAX, modules_end;
static const struct model *watched;

/* The drivers under test are the only modules loaded. */
static void locate_modules(void)
{
	FILE *file = fopen("/proc/modules", "r");
	uint64_t size, address;

	REQUIRE(file);
	while (fscanf(file, "%*s %lu %*s %*s %*s %lx%*[^\n]", &size, &address) == 2) {
		modules_start = MIN(modules_start, address);
		modules_end = MAX(modules_end, address + size);
	}
	fclose(file);
	REQUIRE_MSG(modules_end, "no module is loaded");
}

void meter_start(void)
{
	if (!modules_end)
		locate_modules();
	model_meter_start(modules_start, modules_end);
}

void cost_start(const struct device *dev)
{
	watched = dev->model;
	meter_start();
	model_clear_stats(watched);
}

void cost_stop(struct cost *cost)
{
	struct model_stats stats = model_stats(watched);
	struct model_meter meter = model_meter_stop();

	cost->reads = MAX(cost->reads, stats.reads);
	cost->writes = MAX(cost->writes, stats.writes);
	cost->counter_reads = MAX(cost->counter_reads, stats.counter_reads);
	cost->barriers = MAX(cost->barriers, meter.barriers);
	if (!cost->passes++) {
		cost->instructions = UINT64_MAX;
		cost->driver_instructions = UINT64_MAX;
		cost->masked_instructions = UINT64_MAX;
	}
	cost->instructions = MIN(cost->instructions, meter.kernel);
	cost->driver_instructions = MIN(cost->driver_instructions, meter.driver_and_callees);
	cost->masked_instructions = MIN(cost->masked_instructions, meter.longest_masked);
}

void report(const char *pmu, const char *operation, const char *figure, uint64_t value)
{
	printf("figure %s %s %s %ld\n", pmu, operation, figure, value);
}

void cost_report(const char *pmu, const char *operation, const struct cost *cost)
{
	report(pmu, operation, "reads", cost->reads);
	report(pmu, operation, "writes", cost->writes);
	report(pmu, operation, "counter_reads", cost->counter_reads);
	report(pmu, operation, "barriers", cost->barriers);
	report(pmu, operation, "instructions", cost->instructions);
	report(pmu, operation, "driver", cost->driver_instructions);
	report(pmu, operation, "masked", cost->masked_instructions);
	if (getenv("BENCH_PROFILE"))
		profile_print(pmu, operation);
}
