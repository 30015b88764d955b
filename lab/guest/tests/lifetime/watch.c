// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>

#include "lifetime.h"

#define IRQ_DIRECTORY "/sys/kernel/irq"
#define GIC_FIRST_SPI 32
/* 32-bit counters at 2^32 a second are polled at least twice a second. */
#define LONGER_THAN_A_POLL_MS 600

void watch_start(const struct device *dev)
{
	CHECK_EQ(model_faults(dev->model), 0);
	model_clear_stats(dev->model);
}

uint64_t watch_accesses(const struct device *dev)
{
	struct model_stats stats = model_stats(dev->model);

	return stats.reads + stats.writes;
}

void watch_await_poll(const struct device *dev)
{
	REQUIRE_MSG(EVENTUALLY(model_stats(dev->model).counter_reads), "%s is not polled",
		    dev->name);
	CHECK_MSG(model_stats(dev->model).cpus == CPU_BIT(pmu_owner(dev->name)),
		  "CPUs %#lx polled %s, whose owner is %d", model_stats(dev->model).cpus,
		  dev->name, pmu_owner(dev->name));
}

void watch_outwait_polls(void)
{
	sleep_ms(LONGER_THAN_A_POLL_MS);
}

int watch_irq(const struct device *dev)
{
	DIR *directory = opendir(IRQ_DIRECTORY);
	struct dirent *entry;
	int irq = -1;

	REQUIRE(directory);
	while (irq < 0 && (entry = readdir(directory))) {
		const char *line = file_read(text(IRQ_DIRECTORY "/%s/hwirq", entry->d_name));

		if (line && atoi(line) == GIC_FIRST_SPI + dev->model->info.irq)
			irq = atoi(entry->d_name);
	}
	closedir(directory);
	return irq;
}

uint64_t watch_irqs_taken(const struct device *dev)
{
	const char *counts = file_read(text(IRQ_DIRECTORY "/%d/per_cpu_count", watch_irq(dev)));
	uint64_t sum = 0;

	for (char *end; counts && *counts; counts = end + (*end == ','))
		sum += strtoull(counts, &end, 10);
	return sum;
}
