// SPDX-License-Identifier: GPL-2.0-only
/*
 * Members of a group start and stop together. Two events get traffic before
 * each register access, so their counts differ if one access separates them.
 */
#include "counting.h"

static bool is_atomic(const struct device *dev)
{
	return dev->atomic_groups;
}

static bool is_skewed(const struct device *dev)
{
	return is_ours(dev) && !dev->atomic_groups;
}

/* The two are members of @leader's group, which is disabled. */
static void run_group(const struct device *dev, int leader, const struct event *a,
		      const struct event *b)
{
	run_on_owner(dev);
	flow_start(dev, a, MODEL_PER_ACCESS, 1);
	flow_start(dev, b, MODEL_PER_ACCESS, 1);
	for (int i = 0; i < 2; i++) {
		event_enable(leader);
		device_inject(dev, a, 1000);
		device_inject(dev, b, 1000);
		event_disable(leader);
	}
	model_disarm(dev->model);
}

static void check_equal(int a, int b)
{
	CHECK(event_count(a) >= 2000);
	CHECK_EQ(event_count(a), event_count(b));
}

static void check_pair(const struct device *dev, const struct event *a, const struct event *b)
{
	int leader = device_open(dev, a, NO_GROUP, EVENT_DISABLED);
	int member = device_open(dev, b, leader, 0);

	run_group(dev, leader, a, b);
	check_equal(leader, member);
}

static void pair(struct device *dev)
{
	check_pair(dev, device_nth(dev, 0), device_nth(dev, 1));
}

/* Compare the first counter with the last, which may be fixed or in another gate register. */
static void full_group(struct device *dev)
{
	unsigned int lasts[] = { (dev->counters ?: 2) - 1, full_set_size(dev) - 1 };
	int fds[MAX_EVENTS];

	keep_in_use(dev);
	for (unsigned int i = 0; i < ARRAY_SIZE(lasts); i++) {
		full_set_group(dev, fds);
		run_group(dev, fds[0], full_set_event(dev, 0), full_set_event(dev, lasts[i]));
		check_equal(fds[0], fds[lasts[i]]);
		event_close_all();
	}
}

static void software_leader(struct device *dev)
{
	int leader = event_open_software(pmu_owner(dev->name), EVENT_DISABLED);
	int a = device_open(dev, device_nth(dev, 0), leader, 0);
	int b = device_open(dev, device_nth(dev, 1), leader, 0);

	run_group(dev, leader, device_nth(dev, 0), device_nth(dev, 1));
	check_equal(a, b);
}

static bool shares_atomically(const struct device *dev)
{
	return is_ours(dev) && is_atomic(dev);
}

static void one_counter_already_runs(struct device *dev)
{
	start(dev, device_nth(dev, 1));
	pair(dev);
}

static void both_counters_already_run(struct device *dev)
{
	start(dev, device_nth(dev, 0));
	one_counter_already_runs(dev);
}

/* One write starts a small group, so nothing else has to pause for it. */
static bool has_room_for_a_bystander(const struct device *dev)
{
	return spares_bystanders(dev) && !dev->pauses_for_groups && dev->counters < 32 &&
	       full_set_size(dev) >= 3;
}

static void bystander(struct device *dev)
{
	const struct event *event = full_set_event(dev, 2);
	int fd = start(dev, event);
	int flow = flow_start(dev, event, MODEL_PER_ACCESS, 1);
	int leader = device_open(dev, device_nth(dev, 0), NO_GROUP,
				 EVENT_DISABLED | EVENT_GROUP_READ);
	uint64_t counts[2], injected;

	device_open(dev, device_nth(dev, 1), leader, 0);
	event_enable(leader);
	event_read_group(leader, counts, ARRAY_SIZE(counts));
	event_disable(leader);
	injected = model_flow_stop(dev->model, flow);
	CHECK(injected > 0);
	CHECK_EQ(event_count(fd), injected);
}

/* With no common gate, a few accesses to each slice separate the members in each run. */
static void skew_is_small(struct device *dev)
{
	int leader = device_open(dev, device_nth(dev, 0), NO_GROUP, EVENT_DISABLED);
	int member = device_open(dev, device_nth(dev, 1), leader, 0);
	uint64_t skew = 2 * 8 * dev->model->info.slices;

	run_group(dev, leader, device_nth(dev, 0), device_nth(dev, 1));
	CHECK(event_count(leader) >= 2000);
	CHECK_RANGE(event_count(member), event_count(leader) - skew, event_count(leader) + skew);
}

const struct device_case together_cases[] = {
	{ "together.pair", pair, is_atomic },
	{ "together.full_group", full_group, is_atomic },
	{ "together.software_leader", software_leader, is_atomic },
	{ "together.one_counter_already_runs", one_counter_already_runs, shares_atomically },
	{ "together.both_counters_already_run", both_counters_already_run, shares_atomically },
	{ "together.bystander", bystander, has_room_for_a_bystander },
	{ "together.skew_is_small", skew_is_small, is_skewed },
	{ }
};
