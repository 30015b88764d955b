// SPDX-License-Identifier: GPL-2.0-only
/* Each event counts on all the counters that the table allows it. */
#include "selftest.h"

/* A counter that fails on every event has been reported, and says nothing about @event. */
static void judge_allowed_counters(struct selftest_check *check, const struct selftest_event *event)
{
	selftest_for_each_counter(counter, check->test) {
		if (!selftest_can_count(counter, event) || !counter->counts || counter->disagrees)
			continue;

		if (!test_bit(counter->nr, event->moved)) {
			selftest_fail(check,
				      "%s stood still on %s, but moved on %s; see constraints",
				      event->name, counter->name, event->best->name);
			return;
		}
		if (test_bit(counter->nr, event->disagreed)) {
			selftest_fail(check,
				      "%s counts something else on %s than on the other counters; see constraints",
				      event->name, counter->name);
			return;
		}
	}
}

/* A constraint that is off by one may allow only counters that cannot count the event. */
static void try_forbidden_counters(struct selftest_check *check, const struct selftest_event *event)
{
	struct selftest *test = check->test;
	const struct mpmu_pool *bank = &test->table->pools[event->bank];
	const struct selftest_counter *moved = NULL;

	selftest_for_each_counter(counter, test) {
		counter->event = NULL;
		if (mpmu_selftest.pool_contains(bank, counter->layout->pool))
			counter->event = event;
	}
	selftest_start(test);
	selftest_trial(test);

	selftest_for_each_counter(counter, test) {
		if (selftest_can_count(counter, event) && counter->outer)
			return;
		if (!moved && counter->inner >= SELFTEST_ENOUGH)
			moved = counter;
	}
	if (moved)
		selftest_fail(check,
			      "%s stood still on the counters that it may use, but moved on %s; see constraints",
			      event->name, moved->name);
}

void selftest_constraints(struct selftest *test)
{
	struct selftest_check check = { test, "events" };
	/* A selector that takes only a part of the code may mean another event on each counter. */
	bool selects_whole_code = test->table->event_field->to.size;
	unsigned int nr_programmed = 0;

	if (!test->has_names)
		return;

	selftest_for_each_event(event, test) {
		const struct mpmu_pool *pool = event->settings.pool;

		if (!pool)
			continue;
		nr_programmed++;

		if (event->compared) {
			check.tried++;
			judge_allowed_counters(&check, event);
		} else if (!event->rate && pool->parent && selects_whole_code) {
			try_forbidden_counters(&check, event);
		}
	}
	if (!nr_programmed)
		return;

	if (check.tried && !check.failed && !selftest_is_over(test))
		selftest_say(test, check.name, "passed",
			     "%u of %u had traffic, and count alike on each counter that they may use",
			     check.tried, nr_programmed);
	else
		selftest_conclude(&check, NULL, "too little traffic");
}
