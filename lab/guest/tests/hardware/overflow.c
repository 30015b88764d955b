// SPDX-License-Identifier: GPL-2.0-only
/* Overflow flags that mislead, and counters that fill faster than a clock ticks. */
#include <string.h>

#include "hardware.h"
#include "klog.h"

/* Above the bandwidth of a Grace socket's memory. */
#define BYTES_PER_SECOND 600000000000ULL

static void show_flag(const struct device *dev)
{
	model_mend(dev->model);
	REQUIRE(EVENTUALLY(!model_stats(dev->model).irq_level));
}

static void late_flag(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);
	uint64_t injected;

	model_plant(dev->model, MODEL_FLAW_LATE_FLAG, MODEL_EVERY);
	injected = device_wrap(dev, event, fd);
	CHECK_EQ(event_count(fd), injected);
	show_flag(dev);
	CHECK_EQ(event_count(fd), injected);
	check_unread_wrap(dev, event, fd);
}

/* The counter has a new user by the time the flag shows. */
static void late_flag_of_another_event(struct device *dev)
{
	const struct event *event = device_nth(dev, 0), *next = device_nth(dev, 1);
	int fd = device_open(dev, event, NO_GROUP, 0), next_fd;

	model_plant(dev->model, MODEL_FLAW_LATE_FLAG, MODEL_EVERY);
	device_wrap(dev, event, fd);
	event_disable(fd);
	next_fd = device_open(dev, next, NO_GROUP, 0);
	device_inject(dev, next, 1000);
	show_flag(dev);
	CHECK_EQ(event_count(next_fd), 1000);
}

static void stray_bits(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);

	klog_skip();
	model_plant(dev->model, MODEL_FLAW_STRAY_STATUS, MODEL_EVERY);
	check_unread_wrap(dev, event, device_open(dev, event, NO_GROUP, 0));
	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
	CHECK_EQ(lines_logged(), 0);
}

bool counts_bytes(const struct device *dev)
{
	return !strcmp(dev->model->info.kind, "nvidia");
}

static bool polls_bytes(const struct device *dev)
{
	return device_polls(dev) && counts_bytes(dev);
}

static void bytes_at_full_speed(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0), flow;
	struct model_traffic traffic = event->traffic;
	uint64_t injected;

	traffic.count = BYTES_PER_SECOND;
	flow = model_flow_start(dev->model, MODEL_PER_SECOND, &traffic);
	sleep_ms(3 * device_range(dev) / (BYTES_PER_SECOND / 1000));
	injected = model_flow_stop(dev->model, flow);
	CHECK_EQ(event_count(fd), injected);
}

const struct device_case overflow_cases[] = {
	{ "overflow.late_flag", late_flag, device_interrupts },
	{ "overflow.late_flag_of_another_event", late_flag_of_another_event, device_interrupts },
	{ "overflow.stray_status_bits", stray_bits, device_interrupts },
	{ "overflow.bytes_at_full_speed", bytes_at_full_speed, polls_bytes },
	{ }
};
