// SPDX-License-Identifier: GPL-2.0-only
/* Trying each event for a moment, to find every counter its busiest and its quietest. */
#include <linux/math64.h>

#include "selftest.h"

#define TRIAL_NS	(5 * NSEC_PER_MSEC)
#define WINDOW_NS	(50 * NSEC_PER_MSEC)
/* Of a table that names no event */
#define TRIED_CODES	256

bool selftest_same_event(const struct selftest_event *a, const struct selftest_event *b)
{
	return !memcmp(&a->hw, &b->hw, sizeof(a->hw));
}

void selftest_set_field(struct selftest_event *event, const struct mpmu_field *field, u64 value)
{
	event->config[field->word] &= ~field->bits;
	event->config[field->word] |= mpmu_scatter(value, field->bits);
}

/* False if a user could not open it either. */
bool selftest_encode(struct selftest *test, struct selftest_event *event)
{
	u64 config[MPMU_CONFIG_WORDS];

	memcpy(config, event->config, sizeof(config));
	return !mpmu_encode(test->table, config, NULL, &event->hw);
}

bool selftest_can_count(struct selftest *test, const struct selftest_counter *counter,
			const struct selftest_event *event)
{
	unsigned int nr = counter - test->counters;

	if (!event->hw.pools)
		return nr == event->hw.fixed;
	return !(event->hw.pools & ~counter->wiring->pools);
}

static bool set_event(struct selftest *test, struct selftest_event *event, u64 code, u8 bank)
{
	selftest_set_field(event, test->table->event, code);
	if (test->table->bank)
		selftest_set_field(event, test->table->bank, bank);
	return true;
}

/* Count @nth up from 0 until this is false. Codes without a name are a last resort. */
static bool nth_event(struct selftest *test, unsigned int nth, struct selftest_event *event)
{
	const struct mpmu_table *table = test->table;
	unsigned int nr_fixed = table->nr_counters - table->nr_programmed;
	const struct mpmu_event *named;

	*event = (struct selftest_event){ };
	if (nth >= nr_fixed && !mpmu_nth_event(table, nr_fixed)) {
		nth -= nr_fixed;
		snprintf(event->name, sizeof(event->name), "event=%#x", nth % TRIED_CODES);
		return nth < TRIED_CODES * (table->bank ? MPMU_MAX_BANKS : 1) &&
		       set_event(test, event, nth % TRIED_CODES, nth / TRIED_CODES);
	}
	named = mpmu_nth_event(table, nth);
	if (named)
		strscpy(event->name, named->name, sizeof(event->name));
	return named && set_event(test, event, named->code, named->bank);
}

/* Shorten @ns to an eighth of the time in which @counter wraps at @rate. */
static u64 fit_window(u64 ns, const struct selftest_counter *counter, u64 rate)
{
	while (ns > 100 * NSEC_PER_USEC && selftest_counts_in(rate, ns) > counter->wiring->max / 8)
		ns /= 2;
	return ns;
}

static u64 try_event(struct selftest *test, struct selftest_counter *counter,
		     const struct selftest_event *event, bool started)
{
	u64 ns = fit_window(TRIAL_NS, counter, test->table->desc.max_rate * test->pmu->nr_slices);
	u64 began, before, gain;

	selftest_hold(test, true);
	if (started)
		selftest_start(test, counter, event);
	else
		selftest_select(test, counter, event);
	selftest_hold(test, false);
	if (started)
		selftest_restart(test, counter);

	began = ktime_get_ns();
	before = selftest_read(test, counter, -1);
	selftest_sleep(test, ns);
	gain = selftest_gain(before, selftest_read(test, counter, -1));
	ns = ktime_get_ns() - began;

	selftest_hold(test, true);
	selftest_stop(test, counter);
	selftest_hold(test, false);
	return selftest_rate(gain, ns);
}

/* Return the counter on which @event moved. One dead counter must not hide it, so two are tried. */
static struct selftest_counter *find_rate(struct selftest *test, struct selftest_event *event,
					  bool started)
{
	unsigned int tries = 0;

	selftest_for_each_counter(counter, test) {
		if (!selftest_can_count(test, counter, event) || tries++ >= 2)
			continue;
		event->rate = try_event(test, counter, event, started);
		if (event->rate)
			return counter;
	}
	return NULL;
}

static void offer(struct selftest_counter *counter, const struct selftest_event *event)
{
	if (*counter->busiest.name && selftest_same_event(event, &counter->busiest))
		return;
	if (!*counter->busiest.name || event->rate > counter->busiest.rate) {
		if (!*counter->quietest.name)
			counter->quietest = counter->busiest;
		counter->busiest = *event;
	} else if (!*counter->quietest.name || event->rate < counter->quietest.rate) {
		counter->quietest = *event;
	}
}

/* No programmed counter has moved. That may be for lack of traffic, or the gate's fault. */
static void explain_silence(struct selftest_check *check)
{
	struct selftest *test = check->test;
	enum mpmu_gate_kind kind = test->table->desc.gate.kind;
	struct selftest_counter *counter;
	struct selftest_event event;

	for (unsigned int nth = 0; nth_event(test, nth, &event) && !selftest_is_over(test); nth++) {
		if (!selftest_encode(test, &event) || !event.hw.pools)
			continue;
		if (kind == MPMU_UNGATED || kind == MPMU_ZERO_SELECT) {
			if (strcmp(event.name, "cycles"))
				continue;
			selftest_fail(check,
				      "not even cycles counts, and the table sets no enable bit; see gate.kind, global and init");
			return;
		}
		counter = find_rate(test, &event, false);
		if (counter) {
			selftest_fail(check, "%s counts %s only while it is stopped; %s",
				      counter->name, event.name,
				      kind == MPMU_BIT ? "see gate.on.invert" :
							 "gate.on and gate.off may be swapped");
			return;
		}
	}
}

void selftest_find_events(struct selftest *test)
{
	struct selftest_check check = { test, "traffic" };
	const struct selftest_event *busiest = NULL;
	struct selftest_event event;
	bool programmed_moved = false;

	for (unsigned int nth = 0; nth_event(test, nth, &event) && !selftest_is_over(test); nth++) {
		if (!selftest_encode(test, &event))
			continue;
		if (find_rate(test, &event, true) && event.hw.pools)
			programmed_moved = true;
		selftest_for_each_counter(counter, test)
			if (selftest_can_count(test, counter, &event))
				offer(counter, &event);
	}

	test->window_ns = WINDOW_NS;
	selftest_for_each_counter(counter, test) {
		test->window_ns = fit_window(test->window_ns, counter, counter->busiest.rate);
		if (counter->busiest.rate > (busiest ? busiest->rate : 0))
			busiest = &counter->busiest;
	}
	if (!programmed_moved)
		explain_silence(&check);
	if (busiest && !check.failed)
		selftest_say(test, check.name, "passed", "%s moves, at %llu a second",
			     busiest->name, busiest->rate);
	else
		selftest_conclude(&check, NULL,
				  "no event moved; run this beside a load on the device. If it had one, see counter.value, fields, gate, global and init");
}
