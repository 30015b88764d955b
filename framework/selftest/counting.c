// SPDX-License-Identifier: GPL-2.0-only
/* Counters count when they are started, all alike, and not when they are stopped. */
#include <linux/math64.h>

#include "selftest.h"

/* For counts that are on their way when a gate closes */
#define SETTLE_NS	NSEC_PER_MSEC

/* Return another counter that gained enough on the same event to judge @counter by, or NULL. */
static const struct selftest_counter *busy_peer(struct selftest *test,
						const struct selftest_counter *counter)
{
	selftest_for_each_counter(peer, test) {
		if (peer != counter && peer->event == counter->event &&
		    peer->inner >= SELFTEST_ENOUGH)
			return peer;
	}
	return NULL;
}

static void measure_rates(struct selftest *test)
{
	u64 ns;

	selftest_start_busiest(test);
	ns = selftest_measure(test, test->window_ns);

	selftest_for_each_counter(counter, test) {
		counter->counts = counter->outer && !selftest_is_full(counter);
		counter->rate = div_u64(selftest_rate(counter->outer, ns), counter->hw->nr_parts);
	}
}

static void check_counters(struct selftest *test)
{
	struct selftest_check check = { test, "counters" };

	selftest_for_each_counter(counter, test) {
		const struct selftest_counter *peer = busy_peer(test, counter);

		if (counter->counts)
			check.tried++;
		/* A counter that has stuck at its maximum is left to selftest_wraps(). */
		else if (peer && !selftest_is_full(counter))
			selftest_fail(&check,
				      "%s stood still on %s while %s gained %llu; see banks, constraints, and the strides of counter.value, fields and gate",
				      counter->name, counter->event->name, peer->name, peer->inner);
	}

	if (check.tried && !check.failed && !selftest_is_over(test))
		selftest_say(test, check.name, "passed", "%u of %u had traffic, and count",
			     check.tried, test->table->nr_counters);
	else
		selftest_conclude(&check, NULL, "too little traffic");
}

static void check_agreement(struct selftest *test)
{
	struct selftest_check check = { test, "agreement" };

	if (test->table->nr_programmed < 2)
		return;

	selftest_for_each_counter(counter, test) {
		const struct selftest_counter *other;

		if (!counter->counts || !busy_peer(test, counter))
			continue;
		check.tried++;

		other = selftest_outvoted_by(test, counter);
		if (!other)
			continue;
		counter->disagrees = true;
		selftest_fail(&check,
			      "%s gained %llu on %s while %s gained %llu; see counter.value, constraints, and init for a filter or mode that is left set",
			      counter->name, counter->inner, counter->event->name, other->name,
			      other->inner);
	}
	selftest_conclude(&check, "counters on the same event agree",
			  "no two counters had the same traffic");
}

static void check_rates(struct selftest *test)
{
	struct selftest_check check = { test, "max_rate" };
	u64 limit = test->table->desc.max_rate;

	if (!limit)
		return;

	selftest_for_each_counter(counter, test) {
		if (!counter->counts)
			continue;
		check.tried++;
		if (counter->rate > limit + limit / 64) {
			selftest_fail(&check,
				      "%s gains %llu a second on %s, but max_rate is %llu; see max_rate",
				      counter->name, counter->rate, counter->busiest->name, limit);
			break;
		}
	}
	selftest_conclude(&check, "no event was faster, under this load", "too little traffic");
}

static bool slice_has_moved(const struct selftest_counter *counter, unsigned int slice)
{
	unsigned int nr_parts = counter->layout->nr_parts;

	for (unsigned int i = slice * nr_parts; i < (slice + 1) * nr_parts; i++) {
		if (counter->parts[i].raw != counter->parts[i].before)
			return true;
	}
	return false;
}

static void judge_slice(struct selftest_check *check, unsigned int slice)
{
	bool tried = false;

	selftest_for_each_counter(counter, check->test) {
		unsigned int nr_slices = counter->hw->nr_parts / counter->layout->nr_parts;

		if (!counter->counts || nr_slices == 1 ||
		    counter->total < SELFTEST_ENOUGH * nr_slices)
			continue;
		tried = true;
		if (!slice_has_moved(counter, slice)) {
			selftest_fail(check,
				      "slice %u stood still in %s while the others gained %llu; see slices and regions",
				      slice, counter->name, counter->total);
			break;
		}
	}
	if (tried)
		check->tried++;
}

static void check_slices(struct selftest *test)
{
	unsigned int nr_slices = test->pmu->regions[0].nr_copies;
	struct selftest_check check = { test, "slices" };

	if (nr_slices == 1)
		return;

	selftest_start_busiest(test);
	selftest_for_each_counter(counter, test) {
		selftest_read(test, counter);
		counter->total = 0;
	}
	selftest_sleep(test, test->window_ns);
	selftest_for_each_counter(counter, test)
		selftest_read(test, counter);

	for (unsigned int slice = 0; slice < nr_slices; slice++)
		judge_slice(&check, slice);
	selftest_conclude(&check, "each slice counts", "too little traffic");
}

static void measure_stopped(struct selftest *test)
{
	selftest_sleep(test, SETTLE_NS);
	selftest_measure(test, test->window_ns);
}

/* Standing still proves something only of counters that move before and afterwards. */
static void count_those_that_move_again(struct selftest_check *check)
{
	struct selftest *test = check->test;

	selftest_start_busiest(test);
	selftest_measure(test, test->window_ns);
	selftest_for_each_counter(counter, test) {
		if (counter->counts && counter->outer)
			check->tried++;
	}
}

static void check_gate(struct selftest *test)
{
	struct selftest_check check = { test, "gate" };
	bool has_gate = false;

	selftest_start_busiest(test);
	selftest_stop_all(test);
	measure_stopped(test);

	selftest_for_each_counter(counter, test) {
		if (!counter->layout->stop.reg)
			continue;
		has_gate = true;
		if (counter->outer)
			selftest_fail(&check, "%s gained %llu while it was stopped; see gate",
				      counter->name, counter->outer);
	}
	if (!has_gate)
		return;

	count_those_that_move_again(&check);
	selftest_conclude(&check, "a stopped counter stands still", "too little traffic");
}

static void check_global_gate(struct selftest *test)
{
	struct selftest_check check = { test, "global gate" };

	if (!test->table->has_global_gate)
		return;

	selftest_start_busiest(test);
	mpmu_selftest.pause(test->pmu);
	measure_stopped(test);

	selftest_for_each_counter(counter, test) {
		if (counter->outer)
			selftest_fail(&check,
				      "%s gained %llu while the global gate was closed; see global and stop",
				      counter->name, counter->outer);
	}
	count_those_that_move_again(&check);
	selftest_conclude(&check, "it stops every counter", "too little traffic");
}

void selftest_counting(struct selftest *test)
{
	measure_rates(test);
	check_counters(test);
	check_agreement(test);
	check_rates(test);

	check_slices(test);
	check_gate(test);
	check_global_gate(test);
}
