// SPDX-License-Identifier: GPL-2.0-only
/*
 * QEMU never reorders accesses, so no count can show that a barrier is missing. But each
 * ordered accessor has one, and the instruction meter counts them.
 */
#include <stdio.h>
#include <string.h>

#include "cpu.h"
#include "hardware.h"

static void start_metering_the_core(const struct device *dev)
{
	FILE *modules = fopen("/proc/modules", "r");
	uint64_t size = 0, address = 0;
	char name[64] = "";

	REQUIRE(modules);
	while (strcmp(name, "mmio_pmu") &&
	       fscanf(modules, "%63s %lu %*s %*s %*s %lx%*[^\n]", name, &size, &address) == 3)
		;
	fclose(modules);
	REQUIRE(!strcmp(name, "mmio_pmu"));
	model_meter_start(address, address + size);
	model_clear_stats(dev->model);
}

static void check_barriers(const struct device *dev, const char *operation)
{
	struct model_stats stats = model_stats(dev->model);
	uint64_t barriers = model_meter_stop().barriers;

	CHECK_MSG(barriers >= stats.reads + stats.writes,
		  "%s has %lu barriers for %lu reads and %lu writes", operation, barriers,
		  stats.reads, stats.writes);
	CHECK_MSG(stats.reads + stats.writes, "%s makes no access", operation);
}

static void each_access_has_a_barrier(struct device *dev)
{
	int fd;

	cpu_run_on(pmu_owner(dev->name));
	start_metering_the_core(dev);
	fd = device_open(dev, device_nth(dev, 0), NO_GROUP, 0);
	check_barriers(dev, "a start");

	start_metering_the_core(dev);
	event_count(fd);
	check_barriers(dev, "a read");

	start_metering_the_core(dev);
	event_close(fd);
	check_barriers(dev, "a stop");
}

const struct device_case ordering_cases[] = {
	{ "ordering.each_access_has_a_barrier", each_access_has_a_barrier, NULL },
	{ }
};
