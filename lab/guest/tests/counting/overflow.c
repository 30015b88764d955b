// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow interrupt. A whole wrap leaves the counter as it was, so only the
 * overflow flag can account for it.
 */
#include "counting.h"

static bool interrupts(const struct device *dev)
{
	return is_ours(dev) && device_interrupts(dev);
}

static void hold_interrupt(const struct device *dev)
{
	model_set_quirks(dev->model, MODEL_QUIRK_IRQ_HELD);
}

static void release_interrupt(const struct device *dev)
{
	model_set_quirks(dev->model, 0);
	wait_for_quiet_line(dev);
}

static void inject_wrap(const struct device *dev, const struct event *event)
{
	device_inject(dev, event, device_range(dev));
	wait_for_quiet_line(dev);
}

static void each_counter(struct device *dev)
{
	const unsigned int wraps = 3;
	int fds[MAX_EVENTS];

	run_on_owner(dev);
	full_set_start(dev, fds);
	model_clear_stats(dev->model);
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		for (unsigned int wrap = 0; wrap < wraps; wrap++)
			inject_wrap(dev, full_set_event(dev, i));
	CHECK_EQ(model_stats(dev->model).irq_raises, wraps * full_set_size(dev));
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		CHECK_EQ(event_count(fds[i]), wraps * device_range(dev));
	full_set_check(dev, fds);
}

static void all_at_once(struct device *dev)
{
	int fds[MAX_EVENTS];

	run_on_owner(dev);
	full_set_start(dev, fds);
	hold_interrupt(dev);
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		device_inject(dev, full_set_event(dev, i), device_range(dev));
	release_interrupt(dev);
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		CHECK_EQ(event_count(fds[i]), device_range(dev));
	full_set_check(dev, fds);
}

/*
 * One counter wraps after the flags were read for another, and before they are
 * cleared. If that goes unseen, its next wrap does too.
 */
static void overflow_in_handler(const struct device *dev, const int *fds, unsigned int early,
				unsigned int late)
{
	struct model_traffic traffic = full_set_event(dev, late)->traffic;

	device_fill(dev, full_set_event(dev, late), fds[late]);
	event_reset(fds[early]);
	event_reset(fds[late]);
	traffic.count = 5;
	model_inject_at(dev->model, MODEL_AFTER_STATUS_READ, 1, &traffic);
	inject_wrap(dev, full_set_event(dev, early));
	CHECK_EQ(model_stats(dev->model).armed, 0);
	inject_wrap(dev, full_set_event(dev, late));
	CHECK_EQ(event_count(fds[early]), device_range(dev));
	CHECK_EQ(event_count(fds[late]), traffic.count + device_range(dev));
}

static void during_the_handler(struct device *dev)
{
	int fds[MAX_EVENTS];

	run_on_owner(dev);
	full_set_start(dev, fds);
	overflow_in_handler(dev, fds, 0, 1);
	overflow_in_handler(dev, fds, dev->counters - 1, 0);
	full_set_check(dev, fds);
}

/* The counter wraps just before, and then just after, the driver reads it. */
static void during_a_read(struct device *dev)
{
	static const enum model_trigger triggers[] = { MODEL_BEFORE_ACCESS, MODEL_AFTER_LOW_READ };
	const struct event *event = device_nth(dev, 0);
	struct model_traffic traffic = event->traffic;
	int fd = start(dev, event);
	uint64_t total = 0;

	run_on_owner(dev);
	traffic.count = 5;
	for (unsigned int i = 0; i < ARRAY_SIZE(triggers); i++) {
		total += device_fill(dev, event, fd);
		model_inject_at(dev->model, triggers[i], 1, &traffic);
		CHECK_RANGE(event_count(fd) - total, 0, traffic.count);
		total += traffic.count;
		wait_for_quiet_line(dev);
		CHECK_EQ(event_count(fd), total);
	}
}

static void check_around_interrupt(const struct device *dev, int fd, uint64_t injected)
{
	CHECK_EQ(event_count(fd), injected);
	CHECK_EQ(event_count(fd), injected);
	release_interrupt(dev);
	CHECK_EQ(event_count(fd), injected);

	event_enable(fd);
	inject_wrap(dev, device_nth(dev, 0));
	CHECK_EQ(event_count(fd), injected + device_range(dev));
}

static int start_held(const struct device *dev)
{
	run_on_owner(dev);
	hold_interrupt(dev);
	return start(dev, device_nth(dev, 0));
}

static void read_before_interrupt(struct device *dev)
{
	int fd = start_held(dev);

	check_around_interrupt(dev, fd, device_wrap(dev, device_nth(dev, 0), fd));
}

static void full_wrap_read_before_interrupt(struct device *dev)
{
	int fd = start_held(dev);

	device_inject(dev, device_nth(dev, 0), device_range(dev));
	check_around_interrupt(dev, fd, device_range(dev));
}

static void stop_before_interrupt(struct device *dev)
{
	int fd = start_held(dev);

	device_inject(dev, device_nth(dev, 0), device_range(dev));
	event_disable(fd);
	check_around_interrupt(dev, fd, device_range(dev));
}

/* The wrap belongs to the event that was running, and not to one that joins its counter. */
static void join_before_interrupt(struct device *dev)
{
	int first = start_held(dev), second;

	device_inject(dev, device_nth(dev, 0), device_range(dev));
	second = start(dev, device_nth(dev, 0));
	check_around_interrupt(dev, second, 0);
	CHECK_EQ(event_count(first), 2 * device_range(dev));
}

const struct device_case overflow_cases[] = {
	{ "overflow.each_counter", each_counter, interrupts },
	{ "overflow.all_at_once", all_at_once, interrupts },
	{ "overflow.during_the_handler", during_the_handler, interrupts },
	{ "overflow.during_a_read", during_a_read, interrupts },
	{ "overflow.read_before_interrupt", read_before_interrupt, interrupts },
	{ "overflow.full_wrap_read_before_interrupt", full_wrap_read_before_interrupt, interrupts },
	{ "overflow.stop_before_interrupt", stop_before_interrupt, interrupts },
	{ "overflow.join_before_interrupt", join_before_interrupt, interrupts },
	{ }
};
