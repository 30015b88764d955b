// SPDX-License-Identifier: GPL-2.0-only
/* Nothing runs while no event does. */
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

/* Only the first open and the last close do. */
static void disabled_events_touch_nothing(struct device *dev)
{
	int fds[MAX_EVENTS];

	keep_in_use(dev);
	model_clear_stats(dev->model);
	full_set_group(dev, fds);
	event_count(fds[0]);
	event_reset(fds[0]);
	event_close_all();
	CHECK_EQ(accesses(dev), 0);
}

static bool timer_lapsed(void)
{
	sleep_ms(50);
	return !timer_is_armed();
}

/* The timer may fire once more, but must not touch the device then. */
static void timer_only_for_polling(struct device *dev)
{
	int fd;

	REQUIRE(!timer_is_armed() || EVENTUALLY(timer_lapsed()));
	keep_in_use(dev);
	fd = start(dev, device_nth(dev, 0));
	if (device_polls(dev))
		CHECK(EVENTUALLY(timer_is_armed()));
	else
		CHECK(!timer_is_armed());

	event_close(fd);
	model_clear_stats(dev->model);
	CHECK(!timer_is_armed() || EVENTUALLY(timer_lapsed()));
	CHECK_EQ(accesses(dev), 0);
}

const struct device_case idle_cases[] = {
	{ "idle.counters_stop", counters_stop, is_programmable },
	{ "idle.disabled_events_touch_nothing", disabled_events_touch_nothing, NULL },
	{ "idle.timer_only_for_polling", timer_only_for_polling, is_ours_and_first },
	{ }
};
