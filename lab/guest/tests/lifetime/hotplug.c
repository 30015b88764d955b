// SPDX-License-Identifier: GPL-2.0-only
/* K15: CPU hotplug. */
#include "lifetime.h"

#define FLAPS 8

static void count_and_wrap(void)
{
	meters_inject(10);
	meters_wrap();
	meters_check();
}

static void owner_goes_offline(void)
{
	struct meter *meter = meter_open(board_device(SLICED));

	meter_inject(meter, 100);
	board_unplug(pmu_owner(meter->dev->name));
	meter_inject(meter, 10);
	CHECK_EQ(event_count(meter->fd), 110);
}

/* perf takes the events off one CPU, and puts them on the other a grace period later. */
static void traffic_during_the_move(void)
{
	struct meter *meter = meter_open(board_device(SHARED_FILTER));
	struct model_traffic traffic = meter->event.traffic;
	struct reading reading;
	int flow;

	traffic.count = NS_PER_SECOND;
	flow = model_flow_start(meter->dev->model, MODEL_PER_SECOND, &traffic);
	board_unplug(pmu_owner(meter->dev->name));
	meter->expected = model_flow_stop(meter->dev->model, flow);
	meter_check(meter);
	reading = event_read(meter->fd);
	CHECK_EQ(reading.running, reading.enabled);
}

/* Unaided, Linux 6.1 deadlocks in the last open. */
static void moved_software_group_grows(void)
{
	const struct device *dev = board_device(SLICED);
	int leader = event_open_software(pmu_owner(dev->name), 0), late;

	device_open(dev, device_nth(dev, 0), leader, 0);
	board_unplug(pmu_owner(dev->name));
	late = device_open(dev, device_nth(dev, 1), leader, 0);
	device_inject(dev, device_nth(dev, 1), 10);
	CHECK_EQ(event_count(late), 10);
}

/* A PMU that was busy when its node came back is still away from it. */
static void start_at_home(void)
{
	drivers_unload();
	drivers_load();
	board_check_owners();
}

/* Either order empties one node, so that its devices move away or lose power. */
static void down_to_one(int first, int step)
{
	start_at_home();
	meters_open_all();
	for (int i = 0; i < 3; i++) {
		meters_inject(100);
		board_unplug(first + i * step);
		board_check_owners();
		count_and_wrap();
	}
	for (int i = 0; i < 3; i++)
		board_plug(first + i * step);
	count_and_wrap();
}

static void down_to_the_last_cpu(void)
{
	down_to_one(0, 1);
}

static void down_to_the_first_cpu(void)
{
	down_to_one(3, -1);
}

static void idle_pmu_returns_to_its_node(void)
{
	start_at_home();
	board_unplug(2);
	board_unplug(3);
	board_check_owners();
	board_plug(3);
	board_check_owners();
	CHECK_EQ(pmu_owner(board_device(FREE_RUNNING)->name), 3);
	check_all_count();
}

/* Moving it would lose counts. */
static void busy_pmu_stays_away(void)
{
	struct device *dev = board_device(FREE_RUNNING);
	int disabled, flow, owner;
	struct meter *meter;

	board_unplug(2);
	board_unplug(3);
	owner = pmu_owner(dev->name);
	meter = meter_open(dev);
	disabled = device_open(dev, &meter->event, NO_GROUP, EVENT_DISABLED);

	flow = model_flow_start(dev->model, MODEL_PER_SECOND,
				MODEL_TRAFFIC(.event = meter->event.traffic.event,
					      .count = NS_PER_SECOND));
	board_plug(2);
	meter->expected += model_flow_stop(dev->model, flow);
	meter_check(meter);
	CHECK_EQ(event_count(disabled), 0);
	CHECK_EQ(pmu_owner(dev->name), owner);
}

static void tied_pmu_loses_power(void)
{
	struct device *dev = board_device(TIED_TO_SOCKET);
	struct meter *meter = meter_open(dev);
	struct perf_event_attr attr = event_attr(dev->type, meter->event.config, 0);
	struct reading before, after;

	meter_inject(meter, 100);
	board_unplug(2);
	board_unplug(3);
	CHECK_STR(pmu_file(dev->name, "cpumask"), "");
	CHECK_STR(pmu_file(dev->name, "status"), "down: all of its CPUs are offline");
	CHECK_EQ(event_try_open(&attr, -1, 0, NO_GROUP, 0), -ENODEV);

	before = event_read(meter->fd);
	event_disable(meter->fd);
	event_enable(meter->fd);
	sleep_ms(20);
	after = event_read(meter->fd);
	CHECK_EQ(after.count, 100);
	CHECK_EQ(after.running, before.running);
	CHECK(after.enabled > before.enabled);

	/* The waiting events must survive the loss of the CPU that they wait on. */
	board_unplug(0);
	board_plug(3);
	CHECK_EQ(pmu_owner(dev->name), 3);
	meter_inject(meter, 10);
	meter_overflow(meter);
	meter_check(meter);
	CHECK(event_read(meter->fd).running > after.running);
}

static void close_without_power(void)
{
	struct meter *meter = meter_open(board_device(TIED_TO_CPU));

	board_unplug(1);
	watch_outwait_polls();
	meter_close(meter);
	board_plug(1);

	meter = meter_open(meter->dev);
	meter_inject(meter, 100);
	meter_check(meter);
}

static void groups_move_whole(void)
{
	struct device *dev = board_device(LEVEL);
	int owner = pmu_owner(dev->name), fds[dev->counters];
	int leader = event_open_software(owner, 0), group = NO_GROUP, member;

	for (unsigned int i = 0; i < dev->counters; i++) {
		fds[i] = device_open(dev, device_nth(dev, i), group, 0);
		group = fds[0];
		device_inject(dev, device_nth(dev, i), 100 * i);
	}
	member = device_open(dev, dev->fixed.at, leader, 0);
	device_inject(dev, dev->fixed.at, 100);

	board_unplug(owner);
	for (unsigned int i = 0; i < dev->counters; i++) {
		device_inject(dev, device_nth(dev, i), 10);
		CHECK_EQ(event_count(fds[i]), 100 * i + 10);
	}
	device_inject(dev, dev->fixed.at, 10);
	CHECK_EQ(event_count(member), 110);
}

/* perf enables every event that it moves. */
static void check_disabled_across(void (*upheaval)(const struct device *dev), enum role role)
{
	const struct device *dev = board_device(role);
	const struct event *event = device_nth(dev, 0);
	int running = device_open(dev, event, NO_GROUP, 0);
	int leader = device_open(dev, event, NO_GROUP, EVENT_DISABLED);
	int software = event_open_software(pmu_owner(dev->name), EVENT_DISABLED);
	const int off[] = {
		device_open(dev, event, NO_GROUP, EVENT_DISABLED),
		device_open(dev, event, NO_GROUP, EVENT_DISABLED | EVENT_PINNED),
		device_open(dev, event, running, EVENT_DISABLED),
		device_open(dev, event, leader, 0),
		device_open(dev, event, software, 0),
		leader,
	};

	upheaval(dev);
	device_inject(dev, event, 100);
	CHECK_EQ(event_count(running), 100);
	for (unsigned int i = 0; i < ARRAY_SIZE(off); i++) {
		struct reading reading = event_read(off[i]);

		CHECK_MSG(!reading.count && !reading.running,
			  "%s: disabled event %u counted %lu in %lu ns", dev->name, i,
			  reading.count, reading.running);
	}

	event_enable(software);
	for (unsigned int i = 0; i < ARRAY_SIZE(off); i++)
		event_enable(off[i]);
	device_inject(dev, event, 10);
	for (unsigned int i = 0; i < ARRAY_SIZE(off); i++)
		CHECK_EQ(event_count(off[i]), 10);
	event_close_all();
}

static void cycle_owner(const struct device *dev)
{
	int owner = pmu_owner(dev->name);

	board_unplug(owner);
	board_plug(owner);
}

static void suspend(const struct device *dev)
{
	(void)dev;
	system_suspend(false);
}

static void disabled_across_a_move(void)
{
	check_disabled_across(cycle_owner, SLICED);
	check_disabled_across(cycle_owner, TIED_TO_CPU);
}

/* Only the first CPU stays online, so the PMUs start on another. */
static void disabled_across_a_suspend(void)
{
	board_unplug(0);
	board_plug(0);
	REQUIRE(pmu_owner(board_device(FREE_RUNNING)->name) > 0);
	check_disabled_across(suspend, FREE_RUNNING);
	check_disabled_across(suspend, TIED_TO_SOCKET);
}

/* An offline CPU's timers move to another CPU, where perf's for rotation must not fire. */
static void rotating_there_and_back(void)
{
	const struct device *dev = board_device(TIED_TO_CPU);
	int fds[dev->counters + 1];

	file_override(text(PMU_DIRECTORY "/%s/perf_event_mux_interval_ms", dev->name), "300");
	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = device_open(dev, device_nth(dev, i), NO_GROUP, 0);
	cycle_owner(dev);

	watch_start(dev);
	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++) {
		const struct model_traffic *traffic = &device_nth(dev, i)->traffic;

		REQUIRE(EVENTUALLY(model_find_counter(dev->model, traffic) < 0));
		REQUIRE(EVENTUALLY(model_find_counter(dev->model, traffic) >= 0));
	}
	CHECK_EQ(model_stats(dev->model).cpus, CPU_BIT(pmu_owner(dev->name)));
}

/* Returns the CPUs that touch the device when @reader reads an event. */
static uint64_t cpus_that_read(const struct device *dev, int reader)
{
	struct meter *meter = meter_open(dev);

	meter_inject(meter, 100);
	cpu_run_on(reader);
	watch_start(dev);
	meter_check(meter);
	return model_stats(dev->model).cpus;
}

static void read_needs_no_ipi(void)
{
	struct device *socket = board_device(TIED_TO_SOCKET);
	int other = pmu_owner(socket->name) == 2 ? 3 : 2;

	CHECK_EQ(cpus_that_read(socket, other), CPU_BIT(other));
	CHECK_EQ(cpus_that_read(board_device(TIED_TO_CPU), 0), CPU_BIT(1));
}

static void open_during_hotplug(void)
{
	board_start_flapping();
	while (board_flaps() < FLAPS) {
		for_each_device(dev) {
			struct perf_event_attr attr;
			int fd;

			attr = event_attr(dev->type, device_nth(dev, 0)->config, 0);
			fd = event_try_open(&attr, -1, 0, NO_GROUP, 0);
			if (fd >= 0)
				CHECK_EQ(event_count(fd), 0);
			else
				REQUIRE_MSG(fd == -ENODEV, "%s: %s", dev->name, strerror(-fd));
		}
		event_close_all();
	}
	board_stop_flapping();

	for_each_device(dev)
		if (dev->programmed.count)
			CHECK_MSG(!model_stats(dev->model).enabled, "%s still counts", dev->name);
	check_all_count();
}

const struct ktap_case hotplug_cases[] = {
	{ "K15 count 100, the owner goes offline, count 10", owner_goes_offline, NULL },
	{ "K15 nothing is lost during a move", traffic_during_the_move, NULL },
	{ "K15 down to the last CPU and back", down_to_the_last_cpu, NULL },
	{ "K15 down to the first CPU and back", down_to_the_first_cpu, NULL },
	{ "K15 an idle PMU returns to its node", idle_pmu_returns_to_its_node, NULL },
	{ "K15 a busy PMU is not moved for locality", busy_pmu_stays_away, NULL },
	{ "K15 a tied PMU waits for its CPUs", tied_pmu_loses_power, NULL },
	{ "K15 an event is closed while its PMU has no power", close_without_power, NULL },
	{ "K15 a PMU that is tied to a whole package is read from all of it", read_needs_no_ipi,
	  NULL },
	{ "K15 groups move whole", groups_move_whole, NULL },
	{ "K15 disabled events stay so when their CPU goes offline", disabled_across_a_move, NULL },
	{ "K15 disabled events stay so across a suspend", disabled_across_a_suspend, NULL },
	{ "K15 events take turns on a CPU that has just come back", rotating_there_and_back, NULL },
	{ "K15 a software leader takes a member after a move", moved_software_group_grows, NULL },
	{ "K15 events are opened while CPUs go up and down", open_during_hotplug, NULL },
	{ }
};
