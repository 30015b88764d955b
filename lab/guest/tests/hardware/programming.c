// SPDX-License-Identifier: GPL-2.0-only
/* Where a vendor's driver takes care, the models demand the same care. */
#include <string.h>

#include "hardware.h"

#define CROWD 3

static bool has_room(const struct device *dev)
{
	return dev->counters >= CROWD && dev->programmed.count > CROWD;
}

static bool has_room_and_filters(const struct device *dev)
{
	return has_room(dev) && dev->filters->terms;
}

/* For selectors that are latched by a strobe, or locked while the device runs. */
static void selected_while_another_runs(struct device *dev)
{
	const struct event *steady = device_nth(dev, 0);
	int fd = device_open(dev, steady, NO_GROUP, 0);

	for (unsigned int i = 1; i <= CROWD; i++) {
		device_inject(dev, steady, 100);
		check_one_use(dev, device_nth(dev, i));
	}
	CHECK_EQ(event_count(fd), 100 * CROWD);
}

/* A restart of all counters need not reach one that is stopped. */
static void stopped_during_a_restart(struct device *dev)
{
	const struct event *paused = device_nth(dev, 0), *running = device_nth(dev, 1);
	int running_fd = device_open(dev, running, NO_GROUP, 0);
	int paused_fd = device_open(dev, paused, NO_GROUP, 0);
	uint64_t step = device_is_narrow(dev) ? device_range(dev) / 4 : 1ULL << 62;

	check_gain(dev, paused, paused_fd, 1000);
	event_disable(paused_fd);
	for (int i = 0; i < 5; i++)
		check_gain(dev, running, running_fd, step);
	event_enable(paused_fd);
	device_inject(dev, paused, 20);
	CHECK_EQ(event_count(paused_fd), 1020);
}

static bool saturates(const struct device *dev)
{
	return dev->saturates && has_room(dev);
}

/* lab/tests/hardware.py makes these freeze all counters when one is full. */
static bool has_saturating_clock(const struct device *dev)
{
	return !strcmp(dev->model->info.kind, "shape-sequences");
}

/* Nobody has opened the clock, and the event that is open never needs a restart for itself. */
static void unopened_counter_fills(struct device *dev)
{
	const uint64_t eighth_of_the_clock = 1ULL << 37;
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);

	for (int i = 0; i < 14; i++) {
		device_inject(dev, event, 1000);
		device_inject(dev, dev->fixed.at, eighth_of_the_clock);
		model_clear_stats(dev->model);
		REQUIRE(EVENTUALLY(model_stats(dev->model).counter_reads));
		/* The poll may be under way on another CPU. */
		sleep_ms(10);
	}
	CHECK_EQ(event_count(fd), 14000);
}

/* The filtered events stay open, so that the device is not set up afresh. */
static void stopped_counters_filter_nothing(struct device *dev)
{
	for (const struct filter *filter = dev->filters; filter->terms; filter++) {
		struct event missed = *device_nth(dev, filter->event);
		int fds[2];

		for (int i = 0; i < 2; i++) {
			struct event hit = device_filtered(dev, filter, i);

			fds[i] = device_open(dev, &hit, NO_GROUP, 0);
		}
		event_disable(fds[0]);
		event_disable(fds[1]);
		missed.traffic = device_missed(dev, filter, 0).traffic;
		check_one_use(dev, &missed);
		event_close_all();
	}
}

/* Linux's drivers for these take filter terms on cycles, and Ampere's demands them of a leader. */
static bool cycles_take_filters(const struct device *dev)
{
	const char *kind = dev->model->info.kind;

	return dev->filters->terms && dev->fixed.count &&
	       (!strcmp(kind, "ampere-mcu") || !strcmp(kind, "nvidia"));
}

static void cycles_repeat_the_filter(struct device *dev)
{
	for (const struct filter *filter = dev->filters; filter->terms; filter++) {
		struct event cycles = device_event(dev, dev->fixed.at->traffic.event, "%s,%s",
						   dev->fixed.at->terms, filter->terms);
		struct event hit = device_filtered(dev, filter, 0);
		int leader = device_open(dev, &cycles, NO_GROUP, 0);

		check_gain(dev, &hit, device_open(dev, &hit, leader, 0), 1000);
		check_gain(dev, &cycles, leader, 500);
		event_close_all();
	}
}

const struct device_case programming_cases[] = {
	{ "programming.while_another_runs", selected_while_another_runs, has_room },
	{ "programming.stopped_during_a_restart", stopped_during_a_restart, saturates },
	{ "programming.unopened_counter_fills", unopened_counter_fills, has_saturating_clock },
	{ "programming.stopped_counters_filter_nothing", stopped_counters_filter_nothing,
	  has_room_and_filters },
	{ "programming.cycles_repeat_the_filter", cycles_repeat_the_filter, cycles_take_filters },
	{ }
};
