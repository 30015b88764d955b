// SPDX-License-Identifier: GPL-2.0-only
/* Each modelled device was bound as its firmware describes it, and counts. */
#include <stdlib.h>
#include <string.h>

#include "device.h"

#define FIRST_SPI 32

static uint64_t number_in(const struct device *dev, const char *file)
{
	const char *value = pmu_file(dev->name, file);

	REQUIRE_MSG(value, "there is no %s/%s", dev->name, file);
	return strtoull(value, NULL, 0);
}

static void describes_its_model(struct device *dev)
{
	CHECK_EQ(number_in(dev, "address"), dev->model->info.base);
	CHECK_EQ(number_in(dev, "caps/slices"), dev->model->info.slices);
	CHECK_EQ(number_in(dev, "caps/width"), dev->width);
}

/* The notes let the host compare one boot with another. */
static void counts(struct device *dev)
{
	const unsigned int events[] = { 0, device_event_count(dev) - 1 };

	for (unsigned int i = 0; i < ARRAY_SIZE(events); i++) {
		const struct event *event = device_nth(dev, events[i]);
		uint64_t injected = 1000003 + 1000 * dev->model->index + i, count;
		int fd = device_open(dev, event, NO_GROUP, EVENT_DISABLED);

		event_enable(fd);
		device_inject(dev, event, injected);
		count = event_count(fd);
		CHECK_EQ(count, injected);
		ktap_note("counted %#lx %s %lu", dev->model->info.base, event->terms, count);
		event_close(fd);
	}
}

static bool is_wide(const struct device *dev)
{
	return dev->width > 32;
}

static void reads_as_widely_as_allowed(struct device *dev)
{
	bool atomic = dev->model->info.features & MODEL_HAS_ATOMIC64;
	int fd = device_open(dev, device_nth(dev, 0), NO_GROUP, 0);

	model_clear_stats(dev->model);
	event_count(fd);
	CHECK_EQ(model_stats(dev->model).accesses64 > 0, atomic);
}

static void takes_its_interrupt(struct device *dev)
{
	const char *trigger = dev->model->info.features & MODEL_HAS_EDGE_IRQ ? "Edge" : "Level";
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);
	char lines[8192];
	uint64_t injected;

	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
	REQUIRE(!shell("cat /proc/interrupts", lines, sizeof(lines)));
	CHECK(strstr(lines, text(" %d %s ", dev->model->info.irq + FIRST_SPI, trigger)));

	model_clear_stats(dev->model);
	injected = device_wrap(dev, event, fd);
	CHECK(model_stats(dev->model).irq_raises);
	CHECK(EVENTUALLY(!model_stats(dev->model).irq_level));
	CHECK_EQ(event_count(fd), injected);
}

static void polls(struct device *dev)
{
	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "poll");
}

int main(int argc, char **argv)
{
	static const struct device_case cases[] = {
		{ "describes its model", describes_its_model, NULL },
		{ "counts", counts, NULL },
		{ "reads as widely as allowed", reads_as_widely_as_allowed, is_wide },
		{ "takes its interrupt", takes_its_interrupt, device_interrupts },
		{ "polls", polls, device_polls },
		{ }
	};
	static const struct device_case *const tables[] = { cases, NULL };

	return device_main(tables, argc, argv);
}
