// SPDX-License-Identifier: GPL-2.0-only
/* The survey that the checks build on: each event is tried on each counter that it may use. */
#include <linux/math64.h>

#include "selftest.h"

#define WINDOW_NS	(50 * NSEC_PER_MSEC)
/* In each bank of a table that names no programmed event */
#define GUESSED_CODES	256

/* Work out an event's settings. Return false if a user could not open it either. */
bool selftest_encode(struct selftest *test, struct selftest_event *event)
{
	struct mpmu_encoding encoding = { };

	memcpy(encoding.config, event->config, sizeof(encoding.config));
	if (mpmu_selftest.encode(test->table, &encoding))
		return false;
	memcpy(&event->settings, &encoding.settings, sizeof(event->settings));
	return true;
}

bool selftest_same_settings(const struct selftest_event *a, const struct selftest_event *b)
{
	return !memcmp(&a->settings, &b->settings, sizeof(a->settings));
}

bool selftest_can_count(const struct selftest_counter *counter, const struct selftest_event *event)
{
	if (!event->settings.pool)
		return counter->nr == event->settings.fixed;
	return mpmu_selftest.pool_contains(event->settings.pool, counter->layout->pool);
}

/* Names such as "stall_cycles" do not qualify, as those events need not ever happen. */
static bool names_a_clock(const char *name)
{
	return !strcmp(name, "cycles") || !strcmp(name, "clock") || strstr(name, "cycle_count");
}

/* Add an event to the list, unless it is refused or is already there under another name. */
static void add_event(struct selftest *test, const char *name, const u64 *config)
{
	struct selftest_event *event = &test->events[test->nr_events];

	strscpy(event->name, name, sizeof(event->name));
	memcpy(event->config, config, sizeof(event->config));
	event->is_clock = names_a_clock(name);
	if (!selftest_encode(test, event))
		return;

	selftest_for_each_event(other, test) {
		if (selftest_same_settings(event, other))
			return;
	}
	test->nr_events++;
}

static void guess_codes(struct selftest *test, unsigned int bank)
{
	const struct mpmu_table *table = test->table;

	for (unsigned int code = 0; code < GUESSED_CODES; code++) {
		u64 config[MPMU_CONFIG_WORDS] = { };
		char name[SELFTEST_NAME_SIZE];

		snprintf(name, sizeof(name), "event=%#x", code);
		mpmu_selftest.field_set(table->event_field, config, code);
		if (table->bank_field)
			mpmu_selftest.field_set(table->bank_field, config, bank);
		add_event(test, name, config);
	}
}

int selftest_list_events(struct selftest *test)
{
	const struct mpmu_table *table = test->table;
	unsigned int most = table->nr_events;

	test->has_names = table->nr_events > table->nr_fixed;
	for (unsigned int bank = 0; bank < MPMU_MAX_BANKS; bank++) {
		if (!test->has_names && table->pools[bank].size)
			most += GUESSED_CODES;
	}

	test->nr_events = 0;
	test->events = kvcalloc(most, sizeof(*test->events), GFP_KERNEL);
	if (!test->events)
		return -ENOMEM;

	for (unsigned int i = 0; i < table->nr_events; i++)
		add_event(test, table->events[i].event->name, table->events[i].config);
	for (unsigned int bank = 0; bank < MPMU_MAX_BANKS; bank++) {
		if (!test->has_names && table->pools[bank].size)
			guess_codes(test, bank);
	}
	return 0;
}

static struct selftest_counter *find_best(struct selftest *test)
{
	struct selftest_counter *best = test->counters;

	selftest_for_each_counter(counter, test) {
		if (counter->outer > best->outer)
			best = counter;
	}
	return best;
}

/* Measure for a moment, or for longer if traffic is thin. Return the highest rate of a counter. */
u64 selftest_trial(struct selftest *test)
{
	u64 max = GENMASK_ULL(test->table->width - 1, 0);
	u64 ns = selftest_fit_window(SELFTEST_TRIAL_NS, max, test->table->desc.max_rate);
	struct selftest_counter *best;

	ns = selftest_measure(test, ns);
	best = find_best(test);
	if (best->outer && best->inner < SELFTEST_ENOUGH)
		ns = selftest_measure(test, WINDOW_NS);
	return selftest_rate(find_best(test)->outer, ns);
}

/* Count @event on all of its counters, and nothing else. Return its rate. */
u64 selftest_try_event(struct selftest *test, const struct selftest_event *event)
{
	selftest_for_each_counter(counter, test)
		counter->event = selftest_can_count(counter, event) ? event : NULL;
	selftest_start(test);
	return selftest_trial(test);
}

static void survey_event(struct selftest *test, struct selftest_event *event)
{
	event->rate = selftest_try_event(test, event);
	if (!event->rate)
		return;

	event->best = find_best(test);
	event->compared = event->best->inner >= SELFTEST_ENOUGH;

	selftest_for_each_counter(counter, test) {
		if (!counter->outer)
			continue;
		__set_bit(counter->nr, event->moved);
		if (!selftest_is_full(counter) && selftest_outvoted_by(test, counter))
			__set_bit(counter->nr, event->disagreed);
	}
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
	selftest_for_each_event(event, test) {
		if (!selftest_is_over(test))
			survey_event(test, event);
	}

	test->window_ns = WINDOW_NS;
	selftest_for_each_counter(counter, test) {
		choose_events(test, counter);
		if (counter->busiest)
			test->window_ns = selftest_fit_window(test->window_ns, counter->layout->max,
							      counter->busiest->rate);
	}
}
