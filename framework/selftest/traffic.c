// SPDX-License-Identifier: GPL-2.0-only
/* Whether what must move has moved in the survey: some event, each clock, and each bank. */
#include "selftest.h"

static const struct selftest_event *busiest_event(struct selftest *test)
{
	const struct selftest_event *busiest = NULL;

	selftest_for_each_event(event, test) {
		if (event->rate && (!busiest || event->rate > busiest->rate))
			busiest = event;
	}
	return busiest;
}

/* Return an event of @bank that has moved, or NULL. */
static const struct selftest_event *moving_event(struct selftest *test, int bank)
{
	selftest_for_each_event(event, test) {
		if (event->rate && event->bank == bank)
			return event;
	}
	return NULL;
}

static bool counts_while_stopped(struct selftest *test, const struct selftest_event *event)
{
	selftest_start_alone(test, event);
	selftest_stop_all(test);
	selftest_trial(test);
	return selftest_best_on(test, event);
}

/* If no programmed counter has moved, the gate may work the other way round. */
static void find_reversed_gate(struct selftest_check *check)
{
	struct selftest *test = check->test;
	enum mpmu_gate_kind kind = test->table->desc.gate.kind;
	const char *hint = "see gate.on.invert";

	if (kind != MPMU_BIT && kind != MPMU_SET_CLEAR)
		return;
	if (kind == MPMU_SET_CLEAR)
		hint = "gate.on and gate.off may be swapped";

	selftest_for_each_event(event, test) {
		if (event->settings.pool && event->rate)
			return;
	}

	/* All banks have the same kind of gate, so one is enough. */
	selftest_for_each_event(event, test) {
		if (event->bank != test->table->desc.banks[0].id || selftest_is_over(test))
			continue;
		/* A burst of traffic must not pass for the gate's doing. */
		if (counts_while_stopped(test, event) && !selftest_try_event(test, event) &&
		    counts_while_stopped(test, event)) {
			selftest_fail(check, "%s counts only while its counter is stopped; %s",
				      event->name, hint);
			return;
		}
	}
}

static void check_traffic(struct selftest *test)
{
	struct selftest_check check = { test, "traffic" };
	const struct selftest_event *busiest = busiest_event(test);

	find_reversed_gate(&check);
	if (busiest && !check.failed && !selftest_is_over(test))
		selftest_say(test, check.name, "passed", "%s moves, at %llu a second",
			     busiest->name, busiest->rate);
	else
		selftest_conclude(&check, NULL,
				  "no event moved; if the table names one that had a load, see counter.value, fields, gate, global and init");
}

static void check_clocks(struct selftest *test)
{
	struct selftest_check check = { test, "clock" };

	selftest_for_each_event(event, test) {
		if (!event->is_clock)
			continue;
		check.tried++;
		if (!event->rate)
			selftest_fail(&check,
				      "%s stands still; see clocks, init, global, gate.kind and the offset of its count",
				      event->name);
	}
	if (check.tried)
		selftest_conclude(&check, "each clock runs", NULL);
}

static void check_banks(struct selftest *test)
{
	const struct selftest_event *fixed = moving_event(test, SELFTEST_FIXED);
	struct selftest_check check = { test, "banks" };
	unsigned int nr_silent = 0;

	for (int bank = 0; bank < MPMU_MAX_BANKS; bank++) {
		if (!test->table->pools[bank].size)
			continue;
		check.tried++;
		if (moving_event(test, bank))
			continue;

		nr_silent++;
		if (fixed && test->has_names)
			selftest_fail(&check,
				      "no event of bank %d moves, though %s does; see counter.value, fields, gate, regions and init",
				      bank, fixed->name);
	}

	if (!check.tried)
		return;
	if (nr_silent && !check.failed && !selftest_is_over(test))
		selftest_say(test, check.name, "not testable", "no event moved in %u of %u",
			     nr_silent, check.tried);
	else
		selftest_conclude(&check, "an event moves in each", NULL);
}

void selftest_traffic(struct selftest *test)
{
	check_traffic(test);
	check_clocks(test);
	check_banks(test);
}
