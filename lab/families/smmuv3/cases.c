// SPDX-License-Identifier: GPL-2.0-only
/* SMMUv3 PMCG: a filter in counter 0's registers, counters that may not stop, and odd groups. */
#include <errno.h>

#include "cpu.h"
#include "families.h"

#define TRANSACTION 1

static void counter_0_changes_hands(struct device *dev)
{
	struct event survivor = *device_nth(dev, TRANSACTION + 1);
	int first = device_open(dev, device_nth(dev, TRANSACTION), NO_GROUP, EVENT_PINNED);
	int second = device_open(dev, &survivor, NO_GROUP, EVENT_PINNED);

	event_close(first);
	device_open(dev, device_nth(dev, TRANSACTION), NO_GROUP, 0);
	REQUIRE(model_traffic_set(dev->model, &survivor.traffic, "stream", 0x42));
	device_inject(dev, &survivor, 100);
	CHECK_EQ(event_count(second), 100);
}

static void stopped_counter_leaves_nothing(struct device *dev)
{
	const struct event *event = device_nth(dev, TRANSACTION);
	int fd = device_open(dev, event, NO_GROUP, 0);

	device_inject(dev, event, 100);
	event_disable(fd);
	device_inject(dev, event, 5000);
	event_enable(fd);
	device_inject(dev, event, 10);
	CHECK_EQ(event_count(fd), 110);
}

static bool has_several_counters(const struct device *dev)
{
	return dev->counters > 1;
}

static bool has_one_counter(const struct device *dev)
{
	return dev->counters == 1;
}

static void one_counter_is_usable(struct device *dev)
{
	struct tally first = tally_open(dev, *device_nth(dev, TRANSACTION), NO_GROUP), second;

	tally_inject(&first, 100);
	tally_check(&first, 1);
	CHECK_EQ(device_try_open(dev, device_nth(dev, TRANSACTION + 1), first.fd, 0), -EINVAL);

	second = tally_open(dev, *device_nth(dev, TRANSACTION + 1), NO_GROUP);
	REQUIRE(EVENTUALLY(event_read(second.fd).running));
	event_close(first.fd);
	tally_inject(&second, 10);
	tally_check(&second, 1);
}

static bool has_32_bits(const struct device *dev)
{
	return dev->width == 32 && device_is_first_of_its_shape(dev);
}

static bool has_room_and_interrupts_us(const struct device *dev)
{
	return is_ours(dev) && device_interrupts(dev) && has_several_counters(dev) &&
	       device_is_first_of_its_shape(dev);
}

/* A warning of the kernel's would fail the run. */
static void closed_before_its_interrupt(struct device *dev)
{
	struct tally stays = tally_open(dev, *device_nth(dev, 0), NO_GROUP), next;
	struct tally leaves = tally_open(dev, *device_nth(dev, TRANSACTION), NO_GROUP);

	model_set_quirks(dev->model, MODEL_QUIRK_IRQ_HELD);
	tally_inject(&leaves, device_range(dev));
	event_close(leaves.fd);
	model_set_quirks(dev->model, 0);

	next = tally_open(dev, *device_nth(dev, TRANSACTION + 1), NO_GROUP);
	tally_inject(&stays, 100);
	tally_inject(&next, 10);
	tally_check(&stays, 1);
	tally_check(&next, 1);
}

static struct device *later_on_its_line(const struct device *dev)
{
	struct device *other = device_next(dev);

	while (other && other->model->info.irq != dev->model->info.irq)
		other = device_next(other);
	return other;
}

static bool shares_our_line(const struct device *dev)
{
	return is_ours(dev) && device_interrupts(dev) && later_on_its_line(dev);
}

/* A whole wrap shows only in the handler, so that has run by the time of the check. */
static void line_has_one_cpu(struct device *dev)
{
	const struct device *both[] = { dev, later_on_its_line(dev) };

	for (unsigned int i = 0; i < ARRAY_SIZE(both); i++)
		device_open(both[i], device_nth(both[i], 0), NO_GROUP, 0);
	CHECK_EQ(pmu_owner(both[1]->name), pmu_owner(dev->name));
	for (unsigned int i = 0; i < ARRAY_SIZE(both); i++) {
		struct tally tally = tally_open(both[i], *device_nth(dev, TRANSACTION), NO_GROUP);

		cpu_run_on(pmu_owner(dev->name));
		model_clear_stats(both[i]->model);
		tally_inject(&tally, device_range(dev));
		REQUIRE(EVENTUALLY(model_stats(both[i]->model).cpus));
		tally_check(&tally, 1);
		CHECK_EQ(model_stats(both[i]->model).cpus, 1ULL << pmu_owner(dev->name));
	}
}

static bool is_ours_without_a_wire(const struct device *dev)
{
	return is_ours(dev) && device_polls(dev);
}

static void is_polled(struct device *dev)
{
	struct tally tally = tally_open(dev, *device_nth(dev, TRANSACTION), NO_GROUP);

	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "poll");
	tally_run_unread(&tally, 1, 20);
	tally_check(&tally, 1);
}

static const struct device_case cases[] = {
	{ "counter 0 changes hands under a running event", counter_0_changes_hands,
	  has_several_counters },
	{ "a stopped counter adds nothing to its next run", stopped_counter_leaves_nothing, NULL },
	{ "K12 a group's only counter is usable", one_counter_is_usable, has_one_counter },
	{ "K3 a counter wraps under traffic", wraps_under_traffic, has_32_bits },
	{ "K4 an event is closed before its interrupt", closed_before_its_interrupt,
	  has_room_and_interrupts_us },
	{ "K17 the groups on a line have one CPU", line_has_one_cpu, shares_our_line },
	{ "K3 a group without a wire is polled", is_polled, is_ours_without_a_wire },
	{ }
};

FAMILY_CASES("smmuv3-pmcg", cases)
