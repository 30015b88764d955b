// SPDX-License-Identifier: GPL-2.0-only
/* K15: calls that overlap the move of a PMU from a CPU that goes offline. */
#include <pthread.h>
#include <stdatomic.h>

#include "lifetime.h"

#define STALLED "/sys/module/lab_perf/parameters/stalled"
/* Time for a thread to get as far as it can */
#define HEAD_START_MS 200

static const struct device *dev;
static int owner, leader, blocker;

/* A call in the background. It must be finished before the case ends. */
struct call {
	pthread_t thread;
	int (*run)(void);
	int result;
};

static void *run_call(void *data)
{
	struct call *call = data;

	call->result = call->run();
	return NULL;
}

static void start(struct call *call, int (*run)(void))
{
	call->run = run;
	REQUIRE(!pthread_create(&call->thread, NULL, run_call, call));
	sleep_ms(HEAD_START_MS);
}

static int finish(struct call *call)
{
	pthread_join(call->thread, NULL);
	return call->result;
}

static int open_alone(void)
{
	return device_try_open(dev, device_nth(dev, 1), NO_GROUP, 0);
}

static int open_member(void)
{
	return device_try_open(dev, device_nth(dev, 2), leader, 0);
}

static int unplug_owner(void)
{
	return file_write(text("/sys/devices/system/cpu/cpu%d/online", owner), "0");
}

static int stall_move(void)
{
	return lab_try("lab_perf", "stall_move", text("%d", blocker));
}

static void replug_owner(void *unused)
{
	(void)unused;
	cpu_set_online(owner, true);
}

static void set_up(void)
{
	module_need("lab_perf");
	dev = board_device(POLLED);
	owner = pmu_owner(dev->name);
	leader = device_open(dev, device_nth(dev, 0), NO_GROUP, 0);
	ktap_defer(replug_owner, NULL);
}

static void await_stall(void)
{
	REQUIRE(EVENTUALLY(!strcmp(file_read(STALLED), "Y")));
}

static void check_counts(int fd, unsigned int nth)
{
	REQUIRE_MSG(fd >= 0, "the open failed: %s", strerror(-fd));
	device_inject(dev, device_nth(dev, nth), 1000);
	CHECK_EQ(event_count(fd), 1000);
}

static void move_waits_for_open(void)
{
	struct call open, unplug;

	set_up();
	lab_do("lab_perf", "stall_open", text("%d", leader));
	start(&open, open_alone);
	await_stall();
	start(&unplug, unplug_owner);
	file_write(STALLED, "N");
	finish(&open);
	CHECK_EQ(finish(&unplug), 0);
	check_counts(open.result, 1);
}

static void stuck_open_keeps_cpu(void)
{
	struct call open;

	set_up();
	lab_do("lab_perf", "stall_open", text("%d", leader));
	start(&open, open_alone);
	await_stall();
	CHECK_EQ(unplug_owner(), -EBUSY);
	file_write(STALLED, "N");
	check_counts(finish(&open), 1);
	CHECK_EQ(pmu_owner(dev->name), owner);
	check_all_count();
}

static void opens_wait_for_move(void)
{
	struct call stall, unplug, alone, member;

	set_up();
	blocker = leader;
	start(&stall, stall_move);
	await_stall();
	start(&member, open_member);
	start(&unplug, unplug_owner);
	start(&alone, open_alone);
	file_write(STALLED, "N");
	finish(&alone);
	finish(&member);
	CHECK_EQ(finish(&stall), 0);
	CHECK_EQ(finish(&unplug), 0);
	check_counts(alone.result, 1);
	check_counts(member.result, 2);
	watch_start(dev);
	watch_await_poll(dev);
}

/*
 * perf locks the context of the lower CPU first. So a software event on that CPU holds up
 * a move to it after the driver has prepared the move, with the other context still open.
 */
static void disable_just_before_move(void)
{
	struct call stall, unplug;

	board_unplug(0);
	board_plug(0);
	set_up();
	REQUIRE(owner == 1);

	blocker = event_open_software(0, 0);
	start(&stall, stall_move);
	await_stall();
	start(&unplug, unplug_owner);
	event_disable(leader);
	file_write(STALLED, "N");
	CHECK_EQ(finish(&stall), 0);
	CHECK_EQ(finish(&unplug), 0);
	CHECK_EQ(pmu_owner(dev->name), 0);

	device_inject(dev, device_nth(dev, 0), 5);
	CHECK_EQ(event_count(leader), 0);
	event_enable(leader);
	check_counts(leader, 0);
}

static bool tells_of_each_disable(void)
{
	return kernel_is_at_least(6, 2);
}

const struct ktap_case moving_cases[] = {
	{ "K15 a move waits for an open that has begun", move_waits_for_open, NULL },
	{ "K15 a CPU stays online for an open that is stuck", stuck_open_keeps_cpu, NULL },
	{ "K15 opens during a move count, and the new owner polls", opens_wait_for_move, NULL },
	{ "K15 a disable just before a move holds", disable_just_before_move,
	  tells_of_each_disable },
	{ }
};
