// SPDX-License-Identifier: GPL-2.0-only
/* One slice at a time: slice=N,slice_en=1. */
#include <errno.h>

#include "counting.h"
#include "klog.h"

static uint64_t amount(unsigned int part)
{
	return 1000 + part * part;
}

/* Inject another amount into each of the model's slices, and return what @slice got; -1 is all. */
static uint64_t inject_everywhere(const struct device *dev, const struct event *event, int slice)
{
	struct event part = *event;
	uint64_t total = 0;

	part.traffic.placement = MODEL_ONE_SLICE;
	for (unsigned int i = 0; i < dev->model->info.slices; i++) {
		part.traffic.slice = i;
		device_inject(dev, &part, amount(i));
		if (slice < 0 || device_slice_of(dev, i) == (unsigned int)slice)
			total += amount(i);
	}
	return total;
}

static int open_slice(const struct device *dev, const struct event *event, unsigned int slice,
		      int group, unsigned int flags)
{
	struct event one = device_sliced(dev, event, slice);

	return device_open(dev, &one, group, flags);
}

/* @counts has the sum first, and then each slice. */
static void check_counts(const struct device *dev, const uint64_t *counts)
{
	uint64_t expected[MAX_EVENTS] = { };

	for (unsigned int i = 0; i < dev->model->info.slices; i++) {
		expected[0] += amount(i);
		expected[1 + device_slice_of(dev, i)] += amount(i);
	}
	for (unsigned int i = 0; i <= dev->slices; i++)
		CHECK_EQ(counts[i], expected[i]);
}

/* Every other counter is taken, so all these events must share one. */
static void all_at_once(struct device *dev)
{
	int others[MAX_EVENTS], fds[MAX_EVENTS];
	uint64_t counts[MAX_EVENTS];

	REQUIRE(dev->slices < MAX_EVENTS);
	full_set_start(dev, others);
	fds[0] = others[0];
	for (unsigned int slice = 0; slice < dev->slices; slice++)
		fds[1 + slice] = open_slice(dev, device_nth(dev, 0), slice, NO_GROUP, 0);
	inject_everywhere(dev, device_nth(dev, 0), -1);
	for (unsigned int i = 0; i <= dev->slices; i++) {
		struct reading reading = event_read(fds[i]);

		CHECK_EQ(reading.running, reading.enabled);
		counts[i] = reading.count;
	}
	check_counts(dev, counts);
	full_set_check(dev, others);
}

static void in_one_group(struct device *dev)
{
	int leader = device_open(dev, device_nth(dev, 0), NO_GROUP,
				 EVENT_DISABLED | EVENT_GROUP_READ);
	uint64_t counts[MAX_EVENTS];

	for (unsigned int slice = 0; slice < dev->slices; slice++)
		open_slice(dev, device_nth(dev, 0), slice, leader, 0);
	event_enable(leader);
	CHECK_EQ(model_stats(dev->model).enabled, 1);
	inject_everywhere(dev, device_nth(dev, 0), -1);
	REQUIRE(event_read_group(leader, counts, MAX_EVENTS) == dev->slices + 1);
	check_counts(dev, counts);
}

/* One access, unless the slice's count is itself a sum of registers. */
static void read_touches_one_slice(struct device *dev)
{
	int fd = open_slice(dev, device_nth(dev, 0), dev->slices - 1, NO_GROUP, 0);

	start(dev, device_nth(dev, 0));
	run_on_owner(dev);
	model_clear_stats(dev->model);
	event_count(fd);
	CHECK_EQ(accesses(dev), dev->model->info.slices / dev->slices);
}

static void come_and_go(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = open_slice(dev, event, 1, NO_GROUP, 0), sum, late;
	uint64_t each = inject_everywhere(dev, event, 1), all;

	sum = start(dev, event);
	late = open_slice(dev, event, 1, NO_GROUP, 0);
	all = inject_everywhere(dev, event, -1);
	event_disable(fd);
	inject_everywhere(dev, event, 1);
	CHECK_EQ(event_count(sum), 2 * all);
	event_close(sum);
	event_enable(fd);
	inject_everywhere(dev, event, 1);
	CHECK_EQ(event_count(late), 3 * each);
	event_close(late);
	inject_everywhere(dev, event, 1);
	CHECK_EQ(event_count(fd), 4 * each);
}

/* The sum and two slices start and stop in one commit, with the sum in each place. */
static void in_any_order(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);

	for (int place = 0; place < 3; place++) {
		int leader = NO_GROUP, fds[3];
		uint64_t all = 0, first = 0;

		/* fds[0] is the sum, and the others are slices 0 and 1. */
		for (int i = 0; i < 3; i++) {
			int nth = (i + 3 - place) % 3;
			unsigned int flags = i ? 0 : EVENT_DISABLED;

			fds[nth] = nth ? open_slice(dev, event, nth - 1, leader, flags)
				       : device_open(dev, event, leader, flags);
			if (!i)
				leader = fds[nth];
		}
		for (int round = 0; round < 2; round++) {
			event_enable(leader);
			all += inject_everywhere(dev, event, -1);
			event_disable(leader);
			/* As much again, which nobody counts */
			first += inject_everywhere(dev, event, 0);
		}
		CHECK_EQ(event_count(fds[0]), all);
		CHECK_EQ(event_count(fds[1]), first);
		event_close_all();
	}
}

static void in_any_order_traced(struct device *dev)
{
	ktap_defer(trace_clear, NULL);
	file_override(TRACING "events/mmio_pmu/mmio_pmu_access/enable", "1");
	in_any_order(dev);
}

static bool has_filtered_slices(const struct device *dev)
{
	return has_slice_terms(dev) && has_filters(dev);
}

static void with_a_filter(struct device *dev)
{
	struct event hit = device_filtered(dev, dev->filters, 0);
	struct event miss = device_missed(dev, dev->filters, 0);
	int fd = open_slice(dev, &hit, 1, NO_GROUP, 0);
	uint64_t expected = inject_everywhere(dev, &hit, 1);

	inject_everywhere(dev, &miss, 1);
	CHECK_EQ(event_count(fd), expected);
}

static bool has_polled_slices(const struct device *dev)
{
	return has_slice_terms(dev) && device_polls(dev);
}

/* Five quarters of a wrap in slice 0, with one poll in the middle and no read. */
static void wrap_seen_by_a_poll(struct device *dev)
{
	struct event event = *device_nth(dev, 0);
	int busy = open_slice(dev, &event, 0, NO_GROUP, 0);
	int idle = open_slice(dev, &event, 1, NO_GROUP, 0);
	uint64_t step = device_range(dev) / 8 * 5;

	run_on_owner(dev);
	event.traffic.placement = MODEL_ONE_SLICE;
	device_inject(dev, &event, step);
	model_clear_stats(dev->model);
	REQUIRE(EVENTUALLY(model_stats(dev->model).counter_reads));
	device_inject(dev, &event, step);
	CHECK_EQ(event_count(busy), 2 * step);
	CHECK_EQ(event_count(idle), 0);
}

/* The reasons that are logged are checked with the other refusals. */
static void refusals(struct device *dev)
{
	const unsigned int beyond[] = { dev->slices, 1023 };
	struct event event;

	for (unsigned int i = 0; i < ARRAY_SIZE(beyond); i++) {
		event = device_sliced(dev, device_nth(dev, 0), beyond[i]);
		CHECK_EQ(device_try_open(dev, &event, NO_GROUP, 0), -EINVAL);
	}
	event = device_event(dev, 0, "%s,slice=1", device_nth(dev, 0)->terms);
	CHECK_EQ(device_try_open(dev, &event, NO_GROUP, 0), -EINVAL);
}

const struct device_case slice_cases[] = {
	{ "slice.all_at_once", all_at_once, has_slice_terms },
	{ "slice.in_one_group", in_one_group, has_slice_terms },
	{ "slice.read_touches_one_slice", read_touches_one_slice, has_slice_terms },
	{ "slice.come_and_go", come_and_go, has_slice_terms },
	{ "slice.in_any_order", in_any_order, has_slice_terms },
	{ "slice.in_any_order_traced", in_any_order_traced, has_slice_terms },
	{ "slice.with_a_filter", with_a_filter, has_filtered_slices },
	{ "slice.wrap_seen_by_a_poll", wrap_seen_by_a_poll, has_polled_slices },
	{ "slice.refusals", refusals, has_slice_terms },
	{ }
};
