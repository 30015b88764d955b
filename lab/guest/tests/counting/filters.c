// SPDX-License-Identifier: GPL-2.0-only
/* Filters, one setting at a time. */
#include "counting.h"

static void passes_only_its_traffic(struct device *dev)
{
	keep_in_use(dev);
	for_each_filter(filter, dev) {
		struct event hit = device_filtered(dev, filter, 0);
		struct event miss = device_missed(dev, filter, 0);
		uint64_t count;
		int fd;

		/* This shows a counter that runs for one access without its filter. */
		flow_start(dev, &miss, MODEL_PER_ACCESS, 1000);
		fd = start(dev, &hit);
		device_inject(dev, &hit, 10);
		device_inject(dev, &miss, 100);
		event_disable(fd);
		count = event_count(fd);
		CHECK_MSG(count == 10, "%s counts %lu, not 10", hit.terms, count);
		event_close(fd);
		model_disarm(dev->model);
	}
}

static void none_passes_everything(struct device *dev)
{
	keep_in_use(dev);
	for_each_filter(filter, dev) {
		struct event hit = device_filtered(dev, filter, 0);
		struct event miss = device_missed(dev, filter, 0);
		int fd = start(dev, device_nth(dev, filter->event));

		CHECK_EQ(growth(dev, &hit, fd, 10), 10);
		CHECK_EQ(growth(dev, &miss, fd, 100), 100);
		event_close(fd);
	}
}

static bool has_counter_filters(const struct device *dev)
{
	return has_filters(dev) && !dev->filters->shared;
}

/* The two differ in the filter alone, and so must not share a counter. */
static void beside_the_unfiltered(struct device *dev)
{
	keep_in_use(dev);
	for_each_filter(filter, dev) {
		struct event hit = device_filtered(dev, filter, 0);
		struct event miss = device_missed(dev, filter, 0);
		int filtered, plain;

		if (filter->shared)
			continue;
		filtered = start(dev, &hit);
		plain = start(dev, device_nth(dev, filter->event));
		device_inject(dev, &hit, 10);
		device_inject(dev, &miss, 100);
		CHECK_EQ(event_count(filtered), 10);
		CHECK_EQ(event_count(plain), 110);
		event_close_all();
	}
}

/* Every counter is taken, so one of the events lands where @filter was. */
static void check_successors(const struct device *dev, const struct filter *filter)
{
	struct event events[MAX_EVENTS];
	int fds[MAX_EVENTS];

	for (unsigned int i = 0; i < dev->counters; i++) {
		const struct event *plain = device_nth(dev, (filter->event + i) %
							    dev->programmed.count);

		events[i] = *plain;
		events[i].traffic = filter->miss;
		events[i].traffic.event = plain->traffic.event;
		fds[i] = start(dev, &events[i]);
	}
	model_set_quirks(dev->model, 0);
	if (device_interrupts(dev))
		wait_for_quiet_line(dev);
	for (unsigned int i = 0; i < dev->counters; i++) {
		CHECK_EQ(event_count(fds[i]), 0);
		CHECK_EQ(growth(dev, &events[i], fds[i], 100), 100);
	}
	event_close_all();
}

static void leaves_nothing_behind(struct device *dev)
{
	keep_in_use(dev);
	run_on_owner(dev);
	for_each_filter(filter, dev) {
		struct event hit = device_filtered(dev, filter, 0);
		int fd = start(dev, &hit);

		model_set_quirks(dev->model, MODEL_QUIRK_IRQ_HELD);
		device_wrap(dev, &hit, fd);
		event_close(fd);
		check_successors(dev, filter);
	}
}

static void under_a_software_leader(struct device *dev)
{
	keep_in_use(dev);
	for_each_filter(filter, dev) {
		struct event hit = device_filtered(dev, filter, 0);
		struct event miss = device_missed(dev, filter, 0);
		int leader = event_open_software(pmu_owner(dev->name), EVENT_DISABLED);
		int member = device_open(dev, &hit, leader, 0);

		event_enable(leader);
		CHECK_EQ(growth(dev, &hit, member, 10), 10);
		CHECK_EQ(growth(dev, &miss, member, 100), 0);
		event_close_all();
	}
}

const struct device_case filter_cases[] = {
	{ "filter.passes_only_its_traffic", passes_only_its_traffic, has_filters },
	{ "filter.none_passes_everything", none_passes_everything, has_filters },
	{ "filter.beside_the_unfiltered", beside_the_unfiltered, has_counter_filters },
	{ "filter.leaves_nothing_behind", leaves_nothing_behind, has_filters },
	{ "filter.under_a_software_leader", under_a_software_leader, has_filters },
	{ }
};
