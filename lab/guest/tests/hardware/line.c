// SPDX-License-Identifier: GPL-2.0-only
/* Interrupt lines that stay up, or never rise. Each new use gives a line another chance. */
#include <string.h>

#include "cpu.h"
#include "hardware.h"
#include "klog.h"

/* At one count a cycle; and less than the period of the driver's timer */
#define THREE_WRAPS_MS 3000

static bool has_level_interrupt(const struct device *dev)
{
	return device_interrupts(dev) && !(dev->model->info.features & MODEL_HAS_EDGE_IRQ);
}

static void check_line_serves_next_use(const struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);

	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
	CHECK_STR(pmu_file(dev->name, "status"), "ok");
	/* A whole wrap, which no poll could see */
	device_inject(dev, event, device_range(dev));
	REQUIRE_MSG(EVENTUALLY(!model_stats(dev->model).irq_level), "nothing takes the interrupt");
	CHECK_EQ(event_count(fd), device_range(dev));
	event_close(fd);
}

/* Wraps would go unseen, so the time must show as not measured. */
static void check_not_measured(const struct device *dev, int fd)
{
	struct reading before;

	REQUIRE(EVENTUALLY(pmu_is_down(dev->name)));
	CHECK(strstr(pmu_file(dev->name, "status"), "interrupt"));
	sleep_ms(100);
	before = event_read(fd);
	sleep_ms(100);
	CHECK_EQ(event_read(fd).running, before.running);
}

/* Bits that are no counter's must not pass for the cause of the interrupt. */
static void stuck_with_stray_bits(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);

	device_inject(dev, event, 1000);
	klog_skip();
	model_plant(dev->model, MODEL_FLAW_STRAY_STATUS, MODEL_EVERY);
	model_set_quirks(dev->model, MODEL_QUIRK_IRQ_STUCK);
	REQUIRE(EVENTUALLY(klog_next("stuck")));
	CHECK_EQ(event_count(fd), 1000);
	if (counts_bytes(dev)) {
		check_not_measured(dev, fd);
		CHECK_STR(pmu_file(dev->name, "caps/overflow"), "stuck");
	} else {
		CHECK_STR(pmu_file(dev->name, "caps/overflow"), "poll");
		check_unread_wrap(dev, event, fd);
	}

	event_close(fd);
	model_set_quirks(dev->model, 0);
	check_line_serves_next_use(dev);
}

/* Firmware leaves it running and overflowed, again and again, between two uses. */
static void idle_device_overflows(struct device *dev)
{
	check_line_serves_next_use(dev);
	for (int i = 0; i < 3; i++) {
		model_dirty(dev->model);
		sleep_ms(100);
	}
	check_line_serves_next_use(dev);
}

static void idle_device_dies(struct device *dev)
{
	check_line_serves_next_use(dev);
	model_set_presence(dev->model, MODEL_DEAD);
	sleep_ms(100);
	model_set_presence(dev->model, MODEL_PRESENT);
	check_line_serves_next_use(dev);
}

/* Firmware lists the line, but nothing is wired to it. Three wraps raise one flag. */
static void never_wired(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);
	struct reading reading;

	cpu_run_on(pmu_owner(dev->name));
	model_plant(dev->model, MODEL_FLAW_DEAD_INTERRUPT, MODEL_EVERY);
	check_gain(dev, event, fd, 1000);
	device_inject(dev, event, 3 * device_range(dev));
	sleep_ms(THREE_WRAPS_MS);
	reading = event_read(fd);
	CHECK_EQ(reading.count, 1000);
	CHECK(reading.enabled - reading.running >= THREE_WRAPS_MS * NS_PER_MS);
	CHECK(strstr(pmu_file(dev->name, "status"), "interrupt"));

	REQUIRE(EVENTUALLY(pmu_is_up(dev->name)));
	if (!counts_bytes(dev)) {
		CHECK_STR(pmu_file(dev->name, "caps/overflow"), "poll");
		check_unread_wrap(dev, event, fd);
	}

	model_mend(dev->model);
	device_inject(dev, event, device_range(dev));
	REQUIRE(EVENTUALLY(!strcmp(pmu_file(dev->name, "caps/overflow"), "irq")));
	check_unread_wrap(dev, event, fd);
}

static bool wraps_within_seconds(const struct device *dev)
{
	return device_interrupts(dev) && dev->width <= 32;
}

/* These come before any other case, as a line that has once fired is trusted. */
const struct device_case new_line_cases[] = {
	{ "line.never_wired", never_wired, wraps_within_seconds },
	{ }
};

const struct device_case line_cases[] = {
	{ "line.idle_device_overflows", idle_device_overflows, device_interrupts },
	{ "line.idle_device_dies", idle_device_dies, device_interrupts },
	{ "line.stuck_with_stray_status_bits", stuck_with_stray_bits, has_level_interrupt },
	{ }
};
