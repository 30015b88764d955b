// SPDX-License-Identifier: GPL-2.0-only
/* Running all checks on one PMU. */
#include "selftest.h"

static void name_counter(struct selftest_counter *counter)
{
	const struct mpmu_layout *layout = counter->layout;
	size_t size = sizeof(counter->name);

	if (layout->fixed)
		snprintf(counter->name, size, "the fixed counter %s", layout->fixed->event.name);
	else if (layout->region)
		snprintf(counter->name, size, "counter %u of page %u", layout->index,
			 layout->region);
	else
		snprintf(counter->name, size, "counter %u", layout->index);
}

static void init_counters(struct selftest *test)
{
	struct selftest_part *parts = test->parts;

	selftest_for_each_counter(counter, test) {
		counter->nr = counter - test->counters;
		counter->hw = &test->pmu->counters[counter->nr];
		counter->layout = counter->hw->layout;
		counter->parts = parts;
		parts += counter->hw->nr_parts;
		name_counter(counter);
	}
}

static void run_checks(struct selftest *test)
{
	struct selftest_check independence = { test, "independence" };

	selftest_note_registers(test);
	mpmu_selftest.set_up(test->pmu);
	selftest_survey(test);

	selftest_traffic(test);
	selftest_counting(test);
	selftest_constraints(test);
	selftest_registers(test, &independence);
	selftest_filters(test, &independence);
	if (test->table->nr_programmed > 1)
		selftest_conclude(&independence, "a counter's settings are its own",
				  "no two counters have selectors that read back");
	selftest_switching(test);
	selftest_wraps(test);

	/* The core must not keep pointers to the events' settings. */
	selftest_stop_all(test);
}

/* Call this on the owner CPU of test->pmu, between mpmu_selftest.begin() and .end(). */
int selftest_run(struct selftest *test)
{
	const struct mpmu_table *table = test->pmu->table;
	size_t nr_parts = 0;
	int ret;

	test->table = table;
	ret = selftest_list_events(test);
	if (ret)
		return ret;

	mpmu_for_each_counter(counter, test->pmu)
		nr_parts += counter->nr_parts;
	test->counters = kvcalloc(table->nr_counters, sizeof(*test->counters), GFP_KERNEL);
	test->parts = kvcalloc(nr_parts, sizeof(*test->parts), GFP_KERNEL);
	test->first_values = kvcalloc(table->nr_controls, sizeof(*test->first_values), GFP_KERNEL);

	if (test->counters && test->parts && test->first_values) {
		init_counters(test);
		run_checks(test);
	} else {
		ret = -ENOMEM;
	}

	kvfree(test->first_values);
	kvfree(test->parts);
	kvfree(test->counters);
	kvfree(test->events);
	return ret;
}
