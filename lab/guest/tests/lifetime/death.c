// SPDX-License-Identifier: GPL-2.0-only
/* A device dies in the middle of a commit, and then anything else happens to it. */
#include <fnmatch.h>
#include <unistd.h>

#include "lifetime.h"

#define LOG_TRACEPOINT TRACING "events/printk/console/enable"
#define TRACE_SIZE 8192

/* The event of each member. The first group takes all four counters, and both have event 0. */
static const unsigned int member_event[] = { 2, 3, 4, 0, 0, 1 };
#define MEMBERS ARRAY_SIZE(member_event)
#define SECOND_LEADER 4
/* The only member that ever gets traffic */
#define BUSY 2

/* These are alike, so each takes another point of the commit, and all share a suspend. */
static const enum role roles[] = {
	POLLED, LEVEL, EDGE, SHARER_A, SHARER_B, TIED_TO_CPU, TIED_TO_SOCKET
};

static struct victim {
	struct device *dev;
	int fds[MEMBERS];
} victims[ARRAY_SIZE(roles)];

#define for_each_victim(each) \
	for (struct victim *each = victims; each < victims + ARRAY_SIZE(victims); each++)

static void revive_all(void *unused)
{
	(void)unused;
	for_each_device(dev) {
		model_disarm(dev->model);
		model_set_presence(dev->model, MODEL_PRESENT);
	}
}

/*
 * perf prefers the group that was opened first. So enabling that one stops a counter, starts
 * three, and hands one from a user that leaves to one that arrives. Returns false if the
 * commit takes fewer than @nth accesses, and the device dies only afterwards.
 */
static bool die_in_commit(struct victim *victim, unsigned int nth)
{
	const struct device *dev = victim->dev;
	int leader = NO_GROUP;
	bool in_commit;

	for (unsigned int i = 0; i < MEMBERS; i++) {
		if (i == SECOND_LEADER)
			leader = NO_GROUP;
		victim->fds[i] = device_open(dev, device_nth(dev, member_event[i]), leader,
					     i ? 0 : EVENT_DISABLED);
		if (leader == NO_GROUP)
			leader = victim->fds[i];
	}
	model_mishap_at(dev->model, MODEL_DIES, nth);
	event_enable(victim->fds[0]);
	in_commit = !model_stats(dev->model).armed;
	model_disarm(dev->model);
	model_set_presence(dev->model, MODEL_DEAD);
	return in_commit;
}

static void check_nothing_counted(const struct victim *victim, bool but_the_busy_one)
{
	for (unsigned int i = 0; i < MEMBERS; i++)
		if (i != BUSY || !but_the_busy_one)
			CHECK_MSG(!event_count(victim->fds[i]), "%s: member %u reads %lu",
				  victim->dev->name, i, event_count(victim->fds[i]));
}

static bool busy_member_counts(const struct victim *victim)
{
	device_inject(victim->dev, device_nth(victim->dev, member_event[BUSY]), 1);
	return event_count(victim->fds[BUSY]);
}

static bool has_had_a_turn(const struct victim *victim, uint64_t running_before)
{
	busy_member_counts(victim);
	return event_read(victim->fds[SECOND_LEADER]).running > running_before;
}

static void check_each_counts_its_own(void)
{
	for_each_victim(victim) {
		uint64_t running;

		REQUIRE_MSG(EVENTUALLY(busy_member_counts(victim)), "%s does not count again",
			    victim->dev->name);
		running = event_read(victim->fds[SECOND_LEADER]).running;
		CHECK(EVENTUALLY(has_had_a_turn(victim, running)));
		check_nothing_counted(victim, true);
	}
}

static void close_victim(const struct victim *victim)
{
	for (int i = MEMBERS - 1; i >= 0; i--)
		event_close(victim->fds[i]);
}

static void then_close(void)
{
	event_close_all();
	revive_all(NULL);
}

static void then_answer_again(void)
{
	revive_all(NULL);
	check_each_counts_its_own();
}

static void then_suspend(void)
{
	system_suspend(false);
	check_each_counts_its_own();
}

static void then_remove(void)
{
	for_each_victim(victim) {
		platform_remove(victim->dev);
		check_nothing_counted(victim, false);
		close_victim(victim);
		platform_restore(victim->dev);
		await_pmu(victim->dev);
	}
}

static void die_at_each_point(void (*afterwards)(void))
{
	unsigned int nth = 1;
	bool in_commit = true;

	ktap_defer(revive_all, NULL);
	while (in_commit && !ktap_failed()) {
		in_commit = false;
		for_each_victim(victim) {
			victim->dev = board_device(roles[victim - victims]);
			in_commit = die_in_commit(victim, nth++);
			check_nothing_counted(victim, false);
		}
		afterwards();
		event_close_all();
		CHECK_MSG(driver_timers_lapse(), "a timer runs after the last close");
		for_each_victim(victim)
			CHECK_EQ(model_stats(victim->dev->model).enabled, 0);
	}
	ktap_note("%u deaths", nth - 1);
	CHECK(nth > ARRAY_SIZE(victims) + 1);
	check_all_count();
}

static void dies_and_is_closed(void)
{
	die_at_each_point(then_close);
}

static void dies_and_answers_again(void)
{
	die_at_each_point(then_answer_again);
}

static void dies_and_is_suspended(void)
{
	die_at_each_point(then_suspend);
}

static void dies_and_is_removed(void)
{
	die_at_each_point(then_remove);
}

/*
 * A read finds the death under perf's context lock, where printing can deadlock: the console
 * wakes tasks, and the scheduler takes that lock. The tracepoint shows who printed: it may
 * be another task, or an interrupt that the reader took afterwards.
 */
static void death_is_logged_later(void)
{
	struct meter *meter = meter_open(board_device(SHARED_FILTER));
	char trace[TRACE_SIZE];

	cpu_run_on(pmu_owner(meter->dev->name));
	ktap_defer(revive_all, NULL);
	trace_clear(NULL);
	file_override(LOG_TRACEPOINT, "1");
	klog_skip();
	model_set_presence(meter->dev->model, MODEL_UNREACHABLE);
	meter_check(meter);
	REQUIRE(EVENTUALLY(klog_next(meter->dev->name)));

	REQUIRE(!shell(text("grep %s " TRACING "trace", meter->dev->name), trace, sizeof(trace)));
	/* The third flag after the CPU is a dot in a task's own context. */
	CHECK_MSG(fnmatch(text("*-%d *\\[???\\] ??.*", getpid()), trace, 0),
		  "the reader printed:\n%s", trace);
}

const struct ktap_case death_cases[] = {
	{ "death: in a commit, then a close", dies_and_is_closed, NULL },
	{ "death: in a commit, then it answers again", dies_and_answers_again, NULL },
	{ "death: in a commit, then a suspend", dies_and_is_suspended, NULL },
	{ "death: K19 in a commit, then a removal", dies_and_is_removed, NULL },
	{ "death: K18 nothing is logged under perf's locks", death_is_logged_later, NULL },
	{ }
};
