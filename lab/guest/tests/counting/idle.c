// SPDX-License-Identifier: GPL-2.0-only
/* Nothing runs while no event does. */
#include "control.h"
#include "counting.h"

static bool timer_is_armed(void)
{
	return timer_list_has("[mmio_pmu]");
}

/* A fixed counter may have no gate, and the model then does not call it enabled. */
static void counters_stop(struct device *dev)
{
	int fds[MAX_EVENTS];
	uint64_t gated;

	keep_in_use(dev);
	for (unsigned int i = 0; i < dev->fixed.count; i++)
		start(dev, &dev->fixed.at[i]);
	gated = model_stats(dev->model).enabled;
	CHECK(gated <= dev->fixed.count);
	event_close_all();

	full_set_start(dev, fds);
	CHECK_EQ(model_stats(dev->model).enabled, dev->counters + gated);
	event_close_all();
	CHECK_EQ(model_stats(dev->model).enabled, 0);
}

static void disabled_events_touch_nothing(struct device *dev)
{
	int fds[MAX_EVENTS];

	count_accesses_from_here(dev);
	full_set_group(dev, fds);
	event_count(fds[0]);
	event_reset(fds[0]);
	event_close_all();
	CHECK_EQ(accesses(dev), 0);
}

/* The timer may fire once more, but must not touch the device then. */
static void timer_only_while_counting(struct device *dev)
{
	int fd;

	REQUIRE(driver_timers_lapse());
	keep_in_use(dev);
	CHECK(!timer_is_armed());
	fd = start(dev, device_nth(dev, 0));
	CHECK(EVENTUALLY(timer_is_armed()));

	event_close(fd);
	model_clear_stats(dev->model);
	CHECK(driver_timers_lapse());
	CHECK_EQ(accesses(dev), 0);
}

const struct device_case idle_cases[] = {
	{ "idle.counters_stop", counters_stop, is_programmable },
	{ "idle.disabled_events_touch_nothing", disabled_events_touch_nothing, NULL },
	{ "idle.timer_only_while_counting", timer_only_while_counting, is_ours_and_first },
	{ }
};
