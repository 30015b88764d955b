// SPDX-License-Identifier: GPL-2.0-only
/* The survey that the checks build on: each event is tried on each counter that it may use. */
#include "selftest.h"

#define WINDOW_NS	(50 * NSEC_PER_MSEC)
/* The counters that a guessed code is tried on. One dead counter must not hide the code. */
#define GUESS_COUNTERS	2

/* Measure for a moment, or for longer if traffic is thin. Return the time that it took. */
u64 selftest_trial(struct selftest *test)
{
	u64 max = GENMASK_ULL(test->table->width - 1, 0);
	u64 ns = selftest_fit_window(SELFTEST_TRIAL_NS, max, test->table->desc.max_rate);

	ns = selftest_measure(test, ns);
	selftest_for_each_counter(counter, test) {
		if (counter->outer && counter->inner < SELFTEST_ENOUGH)
			return selftest_measure(test, WINDOW_NS);
	}
	return ns;
}

/* Return the counter that gained most on @event in the last trial, or NULL if none moved. */
const struct selftest_counter *selftest_best_on(struct selftest *test,
						const struct selftest_event *event)
{
	const struct selftest_counter *best = NULL;

	selftest_for_each_counter(counter, test) {
		if (counter->event != event || !counter->outer)
			continue;
		if (!best || counter->outer > best->outer)
			best = counter;
	}
	return best;
}

static void clear_events(struct selftest *test)
{
	selftest_for_each_counter(counter, test)
		counter->event = NULL;
}

static void give_counters(struct selftest *test, const struct selftest_event *event)
{
	unsigned int given = 0;

	selftest_for_each_counter(counter, test) {
		if (!selftest_can_count(counter, event))
			continue;
		counter->event = event;
		if (!test->has_names && ++given == GUESS_COUNTERS)
			return;
	}
}

/* Commit in the way that assumes least of the device. */
static void commit_in_pause(struct selftest *test)
{
	mpmu_selftest.pause(test->pmu);
	selftest_commit(test);
}

/* Count @event, and nothing else. */
void selftest_start_alone(struct selftest *test, const struct selftest_event *event)
{
	clear_events(test);
	give_counters(test, event);
	commit_in_pause(test);
}

/* Return the rate of @event, counted alone. */
u64 selftest_try_event(struct selftest *test, const struct selftest_event *event)
{
	const struct selftest_counter *best;
	u64 ns;

	selftest_start_alone(test, event);
	ns = selftest_trial(test);
	best = selftest_best_on(test, event);
	return best ? selftest_rate(best->outer, ns) : 0;
}

static void record_trial(struct selftest *test, struct selftest_event *event, u64 ns)
{
	event->best = selftest_best_on(test, event);
	if (!event->best)
		return;
	event->rate = selftest_rate(event->best->outer, ns);
	event->compared = event->best->inner >= SELFTEST_ENOUGH;

	selftest_for_each_counter(counter, test) {
		if (counter->event != event || !counter->outer)
			continue;
		__set_bit(counter->nr, event->moved);
		if (!selftest_is_full(counter) && selftest_outvoted_by(test, counter))
			__set_bit(counter->nr, event->disagreed);
	}
}

/* Events that are tried at the same time: one of each bank, and one of a fixed counter */
struct round {
	struct selftest_event *events[MPMU_MAX_BANKS + 1];
	unsigned int count;
};

static bool fits_round(struct selftest *test, const struct round *round,
		       const struct selftest_event *event)
{
	for (unsigned int i = 0; i < round->count; i++) {
		if (round->events[i]->bank == event->bank)
			return false;
	}
	for (unsigned int i = 0; i < round->count; i++) {
		if (!mpmu_selftest.settings_agree(test->table, &round->events[i]->settings,
						  &event->settings))
			return false;
	}
	return true;
}

/* Try some events that have not been tried. Return false if there was none. */
static bool run_round(struct selftest *test)
{
	struct round round = { };
	u64 ns;

	clear_events(test);
	selftest_for_each_event(event, test) {
		if (event->was_tried || !fits_round(test, &round, event))
			continue;
		event->was_tried = true;
		round.events[round.count++] = event;
		give_counters(test, event);
	}
	if (!round.count)
		return false;

	commit_in_pause(test);
	ns = selftest_trial(test);
	for (unsigned int i = 0; i < round.count; i++)
		record_trial(test, round.events[i], ns);
	return true;
}

/* An event on which the counter itself moved is better than any on which it did not. */
static bool is_busier(const struct selftest_counter *counter, const struct selftest_event *a,
		      const struct selftest_event *b)
{
	if (test_bit(counter->nr, a->moved) != test_bit(counter->nr, b->moved))
		return test_bit(counter->nr, a->moved);
	return a->rate > b->rate;
}

static void choose_events(struct selftest *test, struct selftest_counter *counter)
{
	selftest_for_each_event(event, test) {
		if (!selftest_can_count(counter, event))
			continue;
		if (!counter->busiest || is_busier(counter, event, counter->busiest))
			counter->busiest = event;
	}

	selftest_for_each_event(event, test) {
		if (!selftest_can_count(counter, event) || event == counter->busiest)
			continue;
		if (!counter->quietest || event->rate < counter->quietest->rate)
			counter->quietest = event;
	}
}

/* Find each event's rate, each counter's busiest and quietest event, and a window to suit all. */
void selftest_survey(struct selftest *test)
{
	while (!selftest_is_over(test) && run_round(test))
		cond_resched();

	test->window_ns = WINDOW_NS;
	selftest_for_each_counter(counter, test) {
		choose_events(test, counter);
		if (counter->busiest)
			test->window_ns = selftest_fit_window(test->window_ns, counter->layout->max,
							      counter->busiest->rate);
	}
}
