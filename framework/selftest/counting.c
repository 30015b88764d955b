// SPDX-License-Identifier: GPL-2.0-only
/* Counters count when they are started, all alike, and not when they are stopped. */
#include <linux/math64.h>

#include "selftest.h"

/* For counts that are on their way when a gate closes */
#define SETTLE_NS	NSEC_PER_MSEC

static bool is_peer(const struct selftest_counter *a, const struct selftest_counter *b)
{
	return a != b && *b->busiest.name && selftest_same_event(&a->busiest, &b->busiest);
}

static bool is_ahead(const struct selftest_counter *a, const struct selftest_counter *b)
{
	return a->inner > b->outer + b->outer / 64 + SELFTEST_ENOUGH / 4;
}

static void judge_silent(struct selftest_check *check, const struct selftest_counter *counter)
{
	selftest_for_each_counter(peer, check->test) {
		if (!is_peer(counter, peer) || peer->inner < SELFTEST_ENOUGH)
			continue;
		selftest_fail(check,
			      "%s stood still on %s while %s gained %llu; see banks, and the strides of counter.value, fields and gate",
			      counter->name, counter->busiest.name, peer->name, peer->inner);
		return;
	}
}

/* The counter that differs from most of the others is the one to name. */
static void compare(struct selftest_check *check, const struct selftest_counter *counter)
{
	const struct selftest_counter *other = NULL;
	unsigned int peers = 0, differing = 0;

	selftest_for_each_counter(peer, check->test) {
		if (!peer->counts || !is_peer(counter, peer) ||
		    max(peer->inner, counter->inner) < SELFTEST_ENOUGH)
			continue;
		peers++;
		if (is_ahead(counter, peer) || is_ahead(peer, counter)) {
			differing++;
			other = peer;
		}
	}
	check->tried += !!peers;
	if (2 * differing > peers)
		selftest_fail(check,
			      "%s gained %llu on %s while %s gained %llu; see counter.value, and init for a filter or mode that is left set",
			      counter->name, counter->inner, counter->busiest.name, other->name,
			      other->inner);
}

/*
 * Counters are read one after another, and traffic varies. So all are read twice at each
 * end of the window: any counter's inner readings then lie between any other's outer ones.
 */
static void check_counting(struct selftest *test)
{
	struct selftest_check counts = { test, "counters" }, agree = { test, "agreement" };
	u64 ns;

	selftest_start_all(test);
	selftest_read_all(test);
	selftest_for_each_counter(counter, test)
		counter->outer = counter->raw;
	ns = selftest_measure(test);
	selftest_for_each_counter(counter, test)
		counter->inner = counter->gain;
	selftest_read_all(test);
	selftest_for_each_counter(counter, test) {
		counter->outer = selftest_gain(counter->outer, counter->raw);
		counter->counts = *counter->busiest.name && counter->outer &&
				  counter->raw != counter->wiring->max;
		if (counter->counts && !counter->busiest.rate)
			counter->busiest.rate = selftest_rate(counter->inner, ns);
	}

	/* One that has stuck at its maximum is left to selftest_wraps(). */
	selftest_for_each_counter(counter, test) {
		counts.tried += counter->counts;
		if (counter->counts)
			compare(&agree, counter);
		else if (*counter->busiest.name && counter->raw != counter->wiring->max)
			judge_silent(&counts, counter);
	}
	if (counts.tried && !counts.failed)
		selftest_say(test, counts.name, "passed", "%u of %u count%s", counts.tried,
			     test->table->nr_counters,
			     counts.tried < test->table->nr_counters ?
			     "; the others had no traffic, or are full" : "");
	else
		selftest_conclude(&counts, NULL, NULL);
	selftest_conclude(&agree, "counters on the same event agree",
			  "no two counters had the same traffic");
}

static void check_slices(struct selftest *test)
{
	struct selftest_check check = { test, "slices" };
	unsigned int nr_slices = test->pmu->nr_slices;
	u64 *before, *next;

	if (nr_slices == 1)
		return;
	before = kvcalloc(nr_slices * test->table->nr_counters, sizeof(*before), GFP_KERNEL);
	if (!before) {
		selftest_conclude(&check, NULL, "out of memory");
		return;
	}
	selftest_start_all(test);
	next = before;
	for (unsigned int slice = 0; slice < nr_slices; slice++)
		for (unsigned int nr = 0; nr < test->table->nr_counters; nr++)
			*next++ = selftest_read(test, &test->counters[nr], slice);
	selftest_measure(test);

	next = before;
	for (unsigned int slice = 0; slice < nr_slices; slice++) {
		const struct selftest_counter *still = NULL;
		bool tried = false;

		selftest_for_each_counter(counter, test) {
			bool moved = *next++ != selftest_read(test, counter, slice);

			if (!counter->counts || counter->gain < SELFTEST_ENOUGH * nr_slices)
				continue;
			tried = true;
			if (!moved && !still)
				still = counter;
		}
		check.tried += tried;
		if (still)
			selftest_fail(&check,
				      "slice %u stood still in %s while the others gained %llu; see slices, and firmware's count and pitch",
				      slice, still->name, still->gain);
	}
	kvfree(before);
	selftest_conclude(&check, "each slice counts", NULL);
}

static void stop_all(struct selftest *test)
{
	selftest_hold(test, true);
	selftest_for_each_counter(counter, test)
		selftest_stop(test, counter);
	selftest_hold(test, false);
}

/* Standing still proves something only of a counter that moves before and afterwards. */
static void check_gate(struct selftest *test, bool global)
{
	struct selftest_check check = { test, global ? "global gate" : "gate" };
	bool has_gate = false;

	selftest_start_all(test);
	if (global)
		selftest_hold(test, true);
	else
		stop_all(test);
	selftest_sleep(test, SETTLE_NS);
	selftest_measure(test);
	selftest_for_each_counter(counter, test)
		counter->inner = counter->gain;
	selftest_start_all(test);
	selftest_measure(test);

	selftest_for_each_counter(counter, test) {
		if (global ? !test->table->has_global_gate : !counter->wiring->gate[false].reg)
			continue;
		has_gate = true;
		check.tried += counter->counts && counter->gain;
		if (counter->inner)
			selftest_fail(&check, "%s gained %llu while %s", counter->name,
				      counter->inner,
				      global ? "the global gate was closed; see global and stop" :
					       "it was stopped; see gate");
	}
	selftest_conclude(&check, global ? "it stops every counter" :
					   "a stopped counter stands still",
			  has_gate ? NULL : "the table has none");
}

static void check_rates(struct selftest *test)
{
	struct selftest_check check = { test, "max_rate" };
	u32 summed = test->pmu->nr_slices * test->table->most_parts;
	u64 limit = test->table->desc.max_rate;

	selftest_for_each_counter(counter, test) {
		u64 rate = div_u64(counter->busiest.rate, summed);

		if (!limit || !counter->counts)
			continue;
		check.tried++;
		if (rate > limit + limit / 64 && !check.failed)
			selftest_fail(&check, "%s gains %llu a second on %s, but max_rate is %llu",
				      counter->name, rate, counter->busiest.name, limit);
	}
	selftest_conclude(&check, "no event was faster, under this load",
			  limit ? NULL : "the table has none");
}

void selftest_counting(struct selftest *test)
{
	check_counting(test);
	check_slices(test);
	check_gate(test, false);
	check_gate(test, true);
	check_rates(test);
}
