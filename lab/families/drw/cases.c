// SPDX-License-Identifier: GPL-2.0-only
/* Yitian DRW: counters that may wrap or saturate, under controls that act on all at once. */
#include <stdio.h>

#include "cpu.h"
#include "families.h"

static void wraps_unread(struct device *dev)
{
	struct tally tallies[] = {
		tally_open(dev, *device_nth(dev, 0), NO_GROUP),
		tally_open(dev, *device_nth(dev, 5), NO_GROUP),
		tally_open(dev, dev->fixed.at[0], NO_GROUP),
	};

	tally_run_unread(tallies, ARRAY_SIZE(tallies), 20);
	tally_check(tallies, ARRAY_SIZE(tallies));
}

static void others_come_and_go(struct device *dev)
{
	struct tally running = tally_open(dev, *device_nth(dev, 0), NO_GROUP);
	int other;

	tally_inject(&running, 1000);
	other = device_open(dev, device_nth(dev, 1), NO_GROUP, 0);
	tally_inject(&running, 100);
	event_disable(other);
	tally_inject(&running, 10);
	event_enable(other);
	event_close(other);
	tally_inject(&running, 1);
	tally_check(&running, 1);
}

static void other_is_refused(struct device *dev)
{
	struct perf_event_attr attr = event_attr(dev->type, device_nth(dev, 1)->config, 0);
	struct tally running = tally_open(dev, *device_nth(dev, 0), NO_GROUP);

	tally_inject(&running, 100);
	attr.exclude_kernel = 1;
	CHECK(event_try_open(&attr, -1, pmu_owner(dev->name), NO_GROUP, 0) < 0);
	tally_inject(&running, 10);
	tally_check(&running, 1);
}

static void owner_goes_offline(struct device *dev)
{
	int owner = pmu_owner(dev->name);
	struct tally tally;

	cpu_unplug(owner);
	REQUIRE(pmu_owner(dev->name) != owner);
	tally = tally_open(dev, *device_nth(dev, 0), NO_GROUP);
	tally_inject(&tally, 100);
	tally_check(&tally, 1);
}

static void cycles_count_from_their_enable(struct device *dev)
{
	int fd = device_open(dev, &dev->fixed.at[0], NO_GROUP, EVENT_DISABLED);

	device_open(dev, device_nth(dev, 0), NO_GROUP, 0);
	device_inject(dev, &dev->fixed.at[0], 1000);
	event_enable(fd);
	device_inject(dev, &dev->fixed.at[0], 7);
	CHECK_EQ(event_count(fd), 7);
}

static void cycles_carry_between_their_halves(struct device *dev)
{
	struct model_traffic carry = dev->fixed.at[0].traffic;
	struct tally cycles = tally_open(dev, dev->fixed.at[0], NO_GROUP);
	int counter = model_find_counter(dev->model, &carry);

	tally_inject(&cycles, (uint32_t)~model_get_counter(dev->model, 0, counter));
	carry.count = 5;
	/* The high half is read first. */
	model_inject_at(dev->model, MODEL_BEFORE_ACCESS, 2, &carry);
	CHECK_RANGE(event_count(cycles.fd), cycles.expected, cycles.expected + carry.count);
}

/* The other sub-channel stands in for MPAM, and raises the line. */
static void line_is_left_to_mpam(struct device *dev)
{
	struct tally tally = tally_open(dev, *device_nth(dev, 0), NO_GROUP);
	const struct model *neighbour = model_by_kind(dev->model->info.kind, 1);

	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "poll");
	CHECK_EQ(model_stats(dev->model).irq_level, 0);

	model_reset(neighbour);
	model_dirty(neighbour);
	tally_inject(&tally, 100);
	tally_check(&tally, 1);
	CHECK(model_stats(neighbour).irq_level);
	model_reset(neighbour);
}

static void to_its_driver(const char *command, const char *device)
{
	REQUIRE(!file_write(text("/sys/kernel/debug/lab_device/%s", command), device));
}

static void first_on_the_line_is_unbound(struct device *dev)
{
	struct device *second = device_next(dev);
	struct tally tally = tally_open(second, *device_nth(second, 0), NO_GROUP);
	char first[64], output[256];

	REQUIRE(second->model->info.irq == dev->model->info.irq);
	REQUIRE_MSG(!shell("modprobe lab_device", output, sizeof(output)), "%s", output);
	snprintf(first, sizeof(first), "%s", pmu_file(dev->name, "platform_device"));

	to_its_driver("unbind", first);
	CHECK(!pmu_file(dev->name, "type"));
	tally_run_unread(&tally, 1, 10);
	tally_check(&tally, 1);
	to_its_driver("bind", first);
}

static const struct device_case cases[] = {
	{ "K3 2.5 wraps unread", wraps_unread, is_ours },
	{ "opening and closing an event leaves another alone", others_come_and_go, is_first },
	{ "a refused event leaves another alone", other_is_refused, is_first },
	{ "K15 new events follow the owner's move", owner_goes_offline, is_first },
	{ "cycle counts from when it is enabled", cycles_count_from_their_enable, is_first },
	{ "K5 cycle carries between its halves", cycles_carry_between_their_halves, is_first },
	{ "the interrupt is not used", line_is_left_to_mpam, is_our_first },
	{ "K17 the first PMU on a line is unbound", first_on_the_line_is_unbound, is_our_first },
	{ }
};

FAMILY_CASES("alibaba-drw", cases)
