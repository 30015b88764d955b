// SPDX-License-Identifier: GPL-2.0-only
/* Which groups open. */
#include <errno.h>
#include <string.h>

#include "counting.h"

#define LARGE_GROUP 64

static void check_no_room(const struct device *dev, int leader)
{
	for (unsigned int i = dev->counters; i < dev->programmed.count && i < LARGE_GROUP; i++)
		CHECK_EQ(device_try_open(dev, device_nth(dev, i), leader, 0), -EINVAL);
}

/* A refusal leaves the group as it was. */
static void full(struct device *dev)
{
	int fds[MAX_EVENTS];

	full_set_group(dev, fds);
	check_no_room(dev, fds[0]);
	event_enable(fds[0]);
	full_set_check(dev, fds);
}

static void full_under_a_software_leader(struct device *dev)
{
	int leader = event_open_software(pmu_owner(dev->name), EVENT_DISABLED);
	int fds[MAX_EVENTS];

	for (unsigned int i = 0; i < full_set_size(dev); i++)
		fds[i] = device_open(dev, full_set_event(dev, i), leader, 0);
	check_no_room(dev, leader);
	event_enable(leader);
	full_set_check(dev, fds);
}

static void disabled_members_take_room(struct device *dev)
{
	int leader = device_open(dev, device_nth(dev, 0), NO_GROUP, EVENT_DISABLED);
	int member = -1;

	for (unsigned int i = 1; i < dev->counters; i++)
		member = device_open(dev, device_nth(dev, i), leader, EVENT_DISABLED);
	check_no_room(dev, leader);

	event_enable(leader);
	CHECK_EQ(growth(dev, device_nth(dev, dev->counters - 1), member, 100), 0);
	event_enable(member);
	CHECK_EQ(growth(dev, device_nth(dev, dev->counters - 1), member, 100), 100);
}

static void identical_members_take_none(struct device *dev)
{
	int leader = device_open(dev, full_set_event(dev, 0), NO_GROUP,
				 EVENT_DISABLED | EVENT_GROUP_READ);
	unsigned int distinct = full_set_size(dev);
	uint64_t counts[LARGE_GROUP];

	for (unsigned int i = 1; i < LARGE_GROUP; i++)
		device_open(dev, full_set_event(dev, i % distinct), leader, 0);
	event_enable(leader);
	for (unsigned int i = 0; i < distinct; i++)
		device_inject(dev, full_set_event(dev, i), 100 + i);

	REQUIRE(event_read_group(leader, counts, LARGE_GROUP) == LARGE_GROUP);
	for (unsigned int i = 0; i < LARGE_GROUP; i++)
		CHECK_EQ(counts[i], 100 + i % distinct);
}

static void opens_on_a_busy_device(struct device *dev)
{
	int fds[MAX_EVENTS];

	for (unsigned int i = 1; i <= dev->counters; i++)
		device_open(dev, device_nth(dev, i), NO_GROUP, EVENT_PINNED);
	full_set_group(dev, fds);
	event_enable(fds[0]);
	CHECK_EQ(growth(dev, device_nth(dev, 1), fds[1], 100), 0);
	CHECK_EQ(event_read(fds[0]).running, 0);
}

/* The clock's config would be a valid code on most devices, and must not be taken for one. */
static void software_member(struct device *dev)
{
	struct config clock = { { PERF_COUNT_SW_CPU_CLOCK } };
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE, clock, 0);
	int fds[MAX_EVENTS], member;

	fds[0] = device_open(dev, full_set_event(dev, 0), NO_GROUP, EVENT_DISABLED);
	member = event_try_open(&attr, -1, pmu_owner(dev->name), fds[0], 0);
	REQUIRE(member >= 0);
	for (unsigned int i = 1; i < full_set_size(dev); i++)
		fds[i] = device_open(dev, full_set_event(dev, i), fds[0], 0);
	event_enable(fds[0]);
	full_set_check(dev, fds);
	CHECK(event_count(member) > 0);
}

static void foreign_member(struct device *dev)
{
	struct config cycles = { { PERF_COUNT_HW_CPU_CYCLES } };
	struct perf_event_attr attr = event_attr(PERF_TYPE_HARDWARE, cycles, EVENT_DISABLED);
	const struct event *event = device_nth(dev, 0);
	int cpu = pmu_owner(dev->name);
	int leader = event_try_open(&attr, -1, cpu, NO_GROUP, 0);

	REQUIRE_MSG(leader >= 0, "the CPU's cycles: %s", strerror(-leader));
	CHECK_EQ(device_try_open(dev, event, leader, 0), -EINVAL);

	for_each_device(other) {
		if (other == dev || !device_is_first_of_its_shape(other))
			continue;
		leader = device_open(other, device_nth(other, 0), NO_GROUP, EVENT_DISABLED);
		CHECK_EQ(device_try_open(dev, event, leader, 0), -EINVAL);
	}
}

static bool has_neighbour(const struct device *dev)
{
	return device_next(dev);
}

static void foreign_sibling(struct device *dev)
{
	const struct device *other = device_next(dev);
	int leader = event_open_software(pmu_owner(other->name), EVENT_DISABLED);

	device_open(other, device_nth(other, 0), leader, 0);
	CHECK_EQ(device_try_open(dev, device_nth(dev, 0), leader, 0), -EINVAL);
}

static void strict(struct device *dev)
{
	int leader, software, second;

	CHECK_STR(file_read(PARAMETERS "/strict_groups"), "N");
	file_override(PARAMETERS "/strict_groups", "1");
	leader = device_open(dev, device_nth(dev, 0), NO_GROUP, EVENT_DISABLED);
	software = event_open_software(pmu_owner(dev->name), EVENT_DISABLED);
	device_open(dev, device_nth(dev, 0), software, 0);

	second = device_try_open(dev, device_nth(dev, 1), leader, 0);
	CHECK_EQ(second < 0 ? second : 0, dev->atomic_groups ? 0 : -EINVAL);
	second = device_try_open(dev, device_nth(dev, 1), software, 0);
	CHECK_EQ(second < 0 ? second : 0, dev->atomic_groups ? 0 : -EINVAL);

	event_enable(leader);
	CHECK_EQ(growth(dev, device_nth(dev, 0), leader, 100), 100);
}

const struct device_case group_cases[] = {
	{ "group.full", full, NULL },
	{ "group.full_under_a_software_leader", full_under_a_software_leader, NULL },
	{ "group.disabled_members_take_room", disabled_members_take_room, is_programmable },
	{ "group.identical_members_take_none", identical_members_take_none, is_ours },
	{ "group.opens_on_a_busy_device", opens_on_a_busy_device, is_programmable },
	{ "group.software_member", software_member, NULL },
	{ "group.foreign_member", foreign_member, NULL },
	{ "group.foreign_sibling", foreign_sibling, has_neighbour },
	{ "group.strict", strict, is_ours },
	{ }
};
