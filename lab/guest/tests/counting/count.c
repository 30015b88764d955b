// SPDX-License-Identifier: GPL-2.0-only
/* Starting, stopping and reading events that have a counter to themselves. */
#include "counting.h"

static void once(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	struct reading reading;
	int fd;

	device_inject(dev, event, 77);
	fd = start(dev, event);
	CHECK_EQ(event_count(fd), 0);
	device_inject(dev, event, 123456);
	device_inject(dev, device_nth(dev, 1), 55);
	event_disable(fd);

	reading = event_read(fd);
	CHECK_EQ(reading.count, 123456);
	CHECK(reading.running > 0);
	CHECK_EQ(reading.running, reading.enabled);
}

static void opened_enabled(struct device *dev)
{
	int fd = device_open(dev, device_nth(dev, 0), NO_GROUP, 0);

	device_inject(dev, device_nth(dev, 0), 100);
	CHECK_EQ(event_count(fd), 100);
}

static void restart_event(const struct device *dev, const struct event *event)
{
	int fd = start(dev, event);

	device_inject(dev, event, 1000);
	event_disable(fd);
	device_inject(dev, event, 50);
	CHECK_EQ(event_count(fd), 1000);
	event_enable(fd);
	device_inject(dev, event, 300);
	CHECK_EQ(event_count(fd), 1300);
	event_close(fd);
}

static void restart(struct device *dev)
{
	keep_in_use(dev);
	restart_event(dev, full_set_event(dev, 0));
	restart_event(dev, full_set_event(dev, full_set_size(dev) - 1));
}

static void reset(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = start(dev, event);

	device_inject(dev, event, 100);
	event_reset(fd);
	device_inject(dev, event, 10);
	CHECK_EQ(event_count(fd), 10);
}

static void every_counter(struct device *dev)
{
	int fds[MAX_EVENTS];

	full_set_start(dev, fds);
	full_set_check(dev, fds);
}

static bool is_sliced(const struct device *dev)
{
	return dev->model->info.slices > 1;
}

static void every_slice(struct device *dev)
{
	struct event event = *device_nth(dev, 0);
	int fd = start(dev, &event);

	event.traffic.placement = MODEL_ONE_SLICE;
	for (unsigned int slice = 0; slice < dev->model->info.slices; slice++) {
		event.traffic.slice = slice;
		CHECK_EQ(growth(dev, &event, fd, slice + 1), slice + 1);
	}
}

static void another_starts(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = start(dev, event);

	device_inject(dev, event, 100);
	start(dev, device_nth(dev, 1));
	device_inject(dev, event, 10);
	CHECK_EQ(event_count(fd), 110);
}

/* Traffic comes before each register access, so even the shortest pause shows. */
static void bystander(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = start(dev, event);
	int flow = flow_start(dev, event, MODEL_PER_ACCESS, 1);
	uint64_t injected;

	/* The last is the bystander's own event. */
	for (int nth = 4; nth >= 0; nth--) {
		int other = start(dev, device_nth(dev, nth));

		event_count(other);
		event_disable(other);
		event_enable(other);
		event_close(other);
	}

	injected = model_flow_stop(dev->model, flow);
	CHECK(injected > 0);
	CHECK_EQ(event_count(fd), injected);
}

const struct device_case count_cases[] = {
	{ "count.once", once, NULL },
	{ "count.opened_enabled", opened_enabled, NULL },
	{ "count.restart", restart, NULL },
	{ "count.reset", reset, NULL },
	{ "count.every_counter", every_counter, NULL },
	{ "count.every_slice", every_slice, is_sliced },
	{ "count.another_starts", another_starts, NULL },
	{ "count.bystander", bystander, spares_bystanders },
	{ }
};
