// SPDX-License-Identifier: GPL-2.0-only
/* K10: suspend, during which lab_sleep.ko cuts the models' power. */
#include "lifetime.h"

static void count_across(bool wake_dirty)
{
	meters_open_all();
	meters_inject(100);
	system_suspend(wake_dirty);
	meters_inject(10);
	meters_check();
	for_each_device(dev)
		if (device_interrupts(dev))
			CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
	meters_wrap();
	meters_check();
}

static void wakes_reset(void)
{
	count_across(false);
}

static void wakes_dirty(void)
{
	count_across(true);
}

/* The selectors and filters that the driver wrote before are needed again, and gone. */
static void idle_across(void)
{
	meters_open_all();
	meters_close();
	system_suspend(false);
	check_all_count();
}

/* Each time, the idle devices raise their lines with no event to account for it. */
static void idle_and_dirty_again(void)
{
	check_all_count();
	for (int i = 0; i < 3; i++) {
		system_suspend(true);
		sleep_ms(100);
	}
	count_across(true);
}

static bool board_has_slices(void)
{
	for_each_device(dev)
		if (has_slice_terms(dev))
			return true;
	return false;
}

static void sum_and_slice_across(void)
{
	for (int slice_first = 0; slice_first < 2; slice_first++) {
		for_each_device(dev) {
			struct event sum = *device_nth(dev, 0);
			struct meter *slice = NULL, *whole;

			if (!has_slice_terms(dev))
				continue;
			if (slice_first)
				slice = meter_open_event(dev, device_sliced(dev, &sum, 0));
			whole = meter_open_event(dev, sum);
			if (!slice_first)
				slice = meter_open_event(dev, device_sliced(dev, &sum, 0));

			slice->event.traffic.placement = MODEL_ONE_SLICE;
			meter_inject(slice, 1000);
			whole->event.traffic.placement = MODEL_ONE_SLICE;
			whole->event.traffic.slice = dev->model->info.slices - 1;
			meter_inject(whole, 5000);
			whole->expected += 1000;
		}
		system_suspend(false);
		meters_check();
		meters_close();
	}
}

/* Rotation goes on adding and removing events after the devices have suspended. */
static void rotating_across(void)
{
	struct device *dev = board_device(LEVEL);
	int fds[dev->counters + 1];

	for (unsigned int i = 0; i <= dev->counters; i++)
		fds[i] = device_open(dev, device_nth(dev, i), NO_GROUP, 0);
	system_suspend(true);

	event_close(fds[dev->counters]);
	for (unsigned int i = 0; i < dev->counters; i++)
		REQUIRE(EVENTUALLY(model_find_counter(dev->model,
						      &device_nth(dev, i)->traffic) >= 0));
	for (unsigned int i = 0; i < dev->counters; i++) {
		device_inject(dev, device_nth(dev, i), 100 + i);
		CHECK_EQ(event_count(fds[i]), 100 + i);
	}
}

static void unpowered_across(void)
{
	struct meter *meter = meter_open(board_device(TIED_TO_CPU));

	meter_inject(meter, 100);
	board_unplug(1);
	watch_start(meter->dev);
	system_suspend(false);
	CHECK_EQ(watch_accesses(meter->dev), 0);
	board_plug(1);
	meter_inject(meter, 10);
	meter_check(meter);
}

const struct ktap_case suspend_cases[] = {
	{ "K10 every device wakes reset", wakes_reset, NULL },
	{ "K10 every device wakes dirty", wakes_dirty, NULL },
	{ "K10 every device is idle", idle_across, NULL },
	{ "K10 idle devices wake dirty again and again", idle_and_dirty_again, NULL },
	{ "K10 every device keeps a sum and a slice", sum_and_slice_across, board_has_slices },
	{ "K10 events are taking turns", rotating_across, NULL },
	{ "K10 a tied PMU's CPUs are offline", unpowered_across, NULL },
	{ }
};
