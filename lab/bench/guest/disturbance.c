// SPDX-License-Identifier: GPL-2.0-only
/* What a driver does to others: lost counts, cross-CPU interrupts, and work while idle. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "bench.h"
#include "cpu.h"

#define VISITS 10
#define REMOTE_READS 100
#define IDLE_MS 60000

/* An event that runs throughout, and is sent one count before each register access. */
struct bystander {
	int fd, flow;
};

static struct bystander bystander_start(const struct device *dev)
{
	struct model_traffic traffic = device_nth(dev, 0)->traffic;
	int fd = open_nth(dev, 0);

	event_enable(fd);
	traffic.count = 1;
	return (struct bystander){ fd, model_flow_start(dev->model, MODEL_PER_ACCESS, &traffic) };
}

static void bystander_report(const struct device *dev, struct bystander bystander,
			     const char *operation)
{
	uint64_t sent = model_flow_stop(dev->model, bystander.flow);

	REQUIRE(sent);
	report(dev->name, operation, "sent", sent);
	report(dev->name, operation, "lost", sent - event_count(bystander.fd));
	event_close_all();
}

static void visit(const struct device *dev, int visitor, const char *operation)
{
	struct bystander bystander = bystander_start(dev);

	for (int i = 0; i < VISITS; i++) {
		event_enable(visitor);
		event_disable(visitor);
	}
	bystander_report(dev, bystander, operation);
}

void bench_loss(const struct device *dev)
{
	visit(dev, open_nth(dev, 1), "event-visits");
}

void bench_group_loss(const struct device *dev)
{
	visit(dev, open_group(dev, 1, full_load(dev) - 1), "group-visits");
	/* This group has the bystander's own event in it. */
	visit(dev, open_group(dev, 0, 2), "group-joins");
}

void bench_overflow_loss(const struct device *dev)
{
	struct bystander bystander;
	int fd = open_nth(dev, 1);

	event_enable(fd);
	bystander = bystander_start(dev);
	model_clear_stats(dev->model);
	for (int i = 0; i < VISITS; i++) {
		device_wrap(dev, device_nth(dev, 1), fd);
		REQUIRE(EVENTUALLY(!model_stats(dev->model).irq_level));
	}
	REQUIRE(!device_is_narrow(dev) || model_stats(dev->model).irq_raises == VISITS);
	bystander_report(dev, bystander, "overflow");
}

static uint64_t function_call_interrupts(void)
{
	FILE *file = fopen("/proc/interrupts", "r");
	uint64_t first, second;
	char line[256];

	REQUIRE(file);
	do {
		REQUIRE(fgets(line, sizeof(line), file));
	} while (!strstr(line, "Function call interrupts"));
	fclose(file);
	REQUIRE(sscanf(line, "%*s %lu %lu", &first, &second) == 2);
	return first + second;
}

/* The board has two CPUs, in one package. */
void bench_remote_read(const struct device *dev)
{
	uint64_t fewest = UINT64_MAX;
	int fd = open_nth(dev, 0);

	event_enable(fd);
	cpu_run_on(!pmu_owner(dev->name));
	for (int pass = 0; pass < PASSES; pass++) {
		uint64_t before = function_call_interrupts(), interrupts;

		for (int i = 0; i < REMOTE_READS; i++) {
			device_inject(dev, device_nth(dev, 0), 1);
			REQUIRE(event_count(fd) == pass * REMOTE_READS + i + 1U);
		}
		interrupts = function_call_interrupts() - before;
		fewest = MIN(fewest, interrupts);
	}
	report(dev->name, "remote-read", "interrupts", fewest);
}

/* Straight after use, so that a timer left running would show. */
void bench_idle(const struct device *dev)
{
	int fd = open_nth(dev, 0);
	struct model_stats stats;

	event_enable(fd);
	event_close(fd);
	cost_start(dev);
	sleep_ms(IDLE_MS);
	stats = model_stats(dev->model);
	report(dev->name, "idle", "wakeups", model_meter_stop().driver_calls);
	report(dev->name, "idle", "accesses", stats.reads + stats.writes);
}
