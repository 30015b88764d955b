// SPDX-License-Identifier: GPL-2.0-only
/* Counting accesses and instructions, and printing figures. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "bench.h"

static uint64_t driver_start = UINT64_MAX, driver_end;
static const struct model *watched;

/* The drivers under test are the only modules loaded. */
static void locate_modules(void)
{
	FILE *file = fopen("/proc/modules", "r");
	uint64_t size, address;

	REQUIRE(file);
	while (fscanf(file, "%*s %lu %*s %*s %*s %lx%*[^\n]", &size, &address) == 2) {
		driver_start = MIN(driver_start, address);
		driver_end = MAX(driver_end, address + size);
	}
	fclose(file);
	REQUIRE_MSG(driver_end, "no module is loaded");
}

void meter_start(void)
{
	const char *built_in = getenv("BENCH_BUILT_IN");

	if (!driver_end && built_in)
		locate_built_in(built_in, &driver_start, &driver_end);
	else if (!driver_end)
		locate_modules();
	model_meter_start(driver_start, driver_end);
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
	const char *profiled = getenv("BENCH_PROFILE");

	report(pmu, operation, "reads", cost->reads);
	report(pmu, operation, "writes", cost->writes);
	report(pmu, operation, "barriers", cost->barriers);
	report(pmu, operation, "instructions", cost->instructions);
	report(pmu, operation, "driver", cost->driver_instructions);
	report(pmu, operation, "masked", cost->masked_instructions);
	if (profiled && !strcmp(profiled, operation))
		profile_print(pmu, operation);
}
