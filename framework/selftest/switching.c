// SPDX-License-Identifier: GPL-2.0-only
/* One counter can be stopped, programmed and started while the others run. */
#include "selftest.h"

/* A rate that no device reaches, for a table without max_rate */
#define HIGHEST_RATE	BIT_ULL(40)

/* Return the count of the first part, with the restarts that the core has made added back. */
static u64 read_count(struct selftest *test, const struct selftest_counter *counter)
{
	return mpmu_selftest.read_part(test->pmu, counter->hw, 0) + counter->hw->parts[0].carry;
}

/* True if a count has changed by more than @ns of traffic can explain. */
static bool has_jumped(struct selftest *test, const struct selftest_counter *counter, u64 change,
		       u64 ns)
{
	u64 rate = max(test->table->desc.max_rate ?: HIGHEST_RATE, 2 * counter->rate);
	u64 most = selftest_counts_in(rate, ns + NSEC_PER_USEC) + SELFTEST_ENOUGH;

	return (change & counter->layout->max) > most;
}

static void watch_bystanders(struct selftest_check *check, struct selftest_counter *counter)
{
	struct selftest *test = check->test;
	u64 began = ktime_get_ns();
	bool tried = false;

	selftest_for_each_counter(other, test)
		other->total = read_count(test, other);

	selftest_switch(test, counter, NULL);
	selftest_switch(test, counter, counter->quietest);
	selftest_switch(test, counter, counter->busiest);

	selftest_for_each_counter(other, test) {
		u64 max = other->layout->max;
		u64 count;

		if (other == counter || !other->counts)
			continue;
		tried = true;

		count = read_count(test, other);
		if (has_jumped(test, other, count - other->total, ktime_get_ns() - began)) {
			selftest_fail(check,
				      "giving %s another event took %s from %#llx to %#llx; see stop_to_program, restart, on_start and on_stop",
				      counter->name, other->name, other->total & max, count & max);
			break;
		}
	}
	if (tried)
		check->tried++;
}

static void check_bystanders(struct selftest *test)
{
	struct selftest_check check = { test, "bystanders" };

	selftest_start_busiest(test);
	selftest_sleep(test, test->window_ns);
	selftest_for_each_counter(counter, test) {
		if (counter->counts && !selftest_is_over(test))
			watch_bystanders(&check, counter);
	}
	selftest_conclude(&check, "switching a counter leaves the others' counts alone",
			  "no two counters had traffic");
}

/* Return the first counter that counts and has the same busiest event, which may be @counter. */
static struct selftest_counter *reference_of(struct selftest *test,
					     struct selftest_counter *counter)
{
	selftest_for_each_counter(peer, test) {
		if (peer->counts && peer->busiest == counter->busiest)
			return peer;
	}
	return counter;
}

/* A selector may read back, and yet take effect only when the whole device starts. */
static void check_live_programming(struct selftest *test)
{
	struct selftest_check check = { test, "live programming" };

	selftest_for_each_counter(counter, test) {
		if (reference_of(test, counter) == counter)
			counter->event = counter->busiest;
		else
			counter->event = counter->quietest;
	}
	selftest_start(test);

	selftest_for_each_counter(counter, test)
		counter->event = counter->busiest;
	selftest_commit(test);
	selftest_measure(test, test->window_ns);

	selftest_for_each_counter(counter, test) {
		const struct selftest_counter *reference = reference_of(test, counter);

		if (!counter->counts || selftest_is_full(counter) || reference == counter ||
		    reference->inner < SELFTEST_ENOUGH)
			continue;
		check.tried++;
		if (counter->outer < reference->inner / 16)
			selftest_fail(&check,
				      "%s gained %llu, and not about %llu, when given %s while others ran; set stop_to_program",
				      counter->name, counter->outer, reference->inner,
				      counter->busiest->name);
	}
	selftest_conclude(&check, "a counter can be programmed while others run",
			  "no two counters had the same traffic");
}

void selftest_switching(struct selftest *test)
{
	if (test->table->nr_counters > 1)
		check_bystanders(test);
	if (test->table->nr_programmed > 1)
		check_live_programming(test);
}
