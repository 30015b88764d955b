// SPDX-License-Identifier: GPL-2.0-only
/* Filters that apply to all counters of a device at once. */
#include <errno.h>

#include "counting.h"

#define HOLDERS 3

/* Such a device lists two or more shared settings, one after the other. */
static bool shares_filters(const struct device *dev)
{
	return first_shared_filter(dev);
}

static void check_filtered(const struct device *dev, const struct filter *filter,
			   unsigned int nth, int fd)
{
	struct event hit = device_filtered(dev, filter, nth);
	struct event miss = device_missed(dev, filter, nth);

	CHECK_EQ(growth(dev, &hit, fd, 10), 10);
	CHECK_EQ(growth(dev, &miss, fd, 100), 0);
}

static int try_filtered(const struct device *dev, const struct filter *filter, unsigned int nth,
			int group, unsigned int flags)
{
	struct event event = device_filtered(dev, filter, nth);

	return device_try_open(dev, &event, group, flags);
}

static int open_filtered(const struct device *dev, const struct filter *filter, unsigned int nth,
			 int group, unsigned int flags)
{
	struct event event = device_filtered(dev, filter, nth);

	return device_open(dev, &event, group, flags);
}

static void conflict_in_a_group(struct device *dev)
{
	const struct filter *first = first_shared_filter(dev);
	int leader = open_filtered(dev, first, 0, NO_GROUP, EVENT_DISABLED);
	int software = event_open_software(pmu_owner(dev->name), EVENT_DISABLED);

	open_filtered(dev, first, 0, software, 0);
	for (const struct filter *other = first + 1; other->shared; other++) {
		CHECK_EQ(try_filtered(dev, other, 0, leader, 0), -EINVAL);
		CHECK_EQ(try_filtered(dev, other, 0, software, 0), -EINVAL);
	}

	/* No filter is a setting like any other. */
	leader = device_open(dev, device_nth(dev, 0), NO_GROUP, EVENT_DISABLED);
	CHECK_EQ(try_filtered(dev, first, 0, leader, 0), -EINVAL);
}

static void take_turns(struct device *dev)
{
	const struct filter *filters = first_shared_filter(dev);
	uint64_t deadline = now_ns() + PATIENCE_NS, rounds = 0, counts[2];
	struct event hits[2];
	int fds[2];

	run_on_owner(dev);
	for (int i = 0; i < 2; i++) {
		struct event miss = device_missed(dev, &filters[i], 0);

		flow_start(dev, &miss, MODEL_PER_ACCESS, 1000000);
		flow_start(dev, &miss, MODEL_PER_SECOND, 1000000000);
		hits[i] = device_filtered(dev, &filters[i], 0);
		fds[i] = start(dev, &hits[i]);
	}
	do {
		REQUIRE_MSG(now_ns() < deadline, "one of the two counts never, or always");
		sleep_ms(1);
		rounds++;
		for (int i = 0; i < 2; i++) {
			device_inject(dev, &hits[i], 1);
			counts[i] = event_count(fds[i]);
		}
	} while (counts[0] < 10 || counts[1] < 10 || counts[0] == rounds || counts[1] == rounds);

	for (int i = 0; i < 2; i++) {
		struct reading reading = event_read(fds[i]);

		CHECK_RANGE(reading.count, 10, rounds - 1);
		CHECK(reading.running < reading.enabled);
	}
}

static void open_ignores_what_runs(struct device *dev)
{
	const struct filter *filters = first_shared_filter(dev);
	int holder = open_filtered(dev, &filters[0], 0, NO_GROUP, EVENT_PINNED);
	int leader = open_filtered(dev, &filters[1], 0, NO_GROUP, 0);
	int member = open_filtered(dev, &filters[1], 1, leader, 0);

	check_filtered(dev, &filters[0], 0, holder);
	CHECK_EQ(event_read(leader).running, 0);

	event_close(holder);
	REQUIRE(EVENTUALLY(event_read(leader).running));
	check_filtered(dev, &filters[1], 0, leader);
	check_filtered(dev, &filters[1], 1, member);
}

static bool has_cycles_too(const struct device *dev)
{
	return shares_filters(dev) && dev->fixed.count;
}

static void cycles_never_conflict(struct device *dev)
{
	const struct filter *filter = first_shared_filter(dev);
	const struct event *cycles = &dev->fixed.at[0];
	int alone = device_open(dev, cycles, NO_GROUP, EVENT_PINNED);
	int leader = device_open(dev, cycles, NO_GROUP, EVENT_DISABLED);
	int member = open_filtered(dev, filter, 0, leader, 0);

	event_enable(leader);
	check_filtered(dev, filter, 0, member);
	device_inject(dev, cycles, 100);
	CHECK_EQ(event_count(leader), 100);
	CHECK_EQ(event_count(alone), 100);
}

/* Two of the holders are identical. The rival gets the filter when the last has gone. */
static void close_in_order(const struct device *dev, const int *order)
{
	const struct filter *filters = first_shared_filter(dev);
	struct reading reading;
	int fds[HOLDERS], rival;

	for (int i = 0; i < HOLDERS; i++)
		fds[i] = open_filtered(dev, &filters[0], i % 2, NO_GROUP, EVENT_PINNED);
	rival = open_filtered(dev, &filters[1], 0, NO_GROUP, EVENT_PINNED);

	for (int gone = 0; gone < HOLDERS; gone++) {
		CHECK(!event_try_read(rival, &reading));
		for (int i = gone; i < HOLDERS; i++)
			check_filtered(dev, &filters[0], order[i] % 2, fds[order[i]]);
		event_close(fds[order[gone]]);
		event_enable(rival);
	}
	check_filtered(dev, &filters[1], 0, rival);
	event_close(rival);
}

static void held_until_the_last_closes(struct device *dev)
{
	keep_in_use(dev);
	static const int orders[][HOLDERS] = {
		{ 0, 1, 2 }, { 0, 2, 1 }, { 1, 0, 2 }, { 1, 2, 0 }, { 2, 0, 1 }, { 2, 1, 0 },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(orders); i++)
		close_in_order(dev, orders[i]);
}

const struct device_case shared_filter_cases[] = {
	{ "shared_filter.conflict_in_a_group", conflict_in_a_group, shares_filters },
	{ "shared_filter.take_turns", take_turns, shares_filters },
	{ "shared_filter.open_ignores_what_runs", open_ignores_what_runs, shares_filters },
	{ "shared_filter.cycles_never_conflict", cycles_never_conflict, has_cycles_too },
	{ "shared_filter.held_until_the_last_closes", held_until_the_last_closes, shares_filters },
	{ }
};
