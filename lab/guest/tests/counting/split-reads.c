// SPDX-License-Identifier: GPL-2.0-only
/* Counters that can only be read in halves. */
#include "counting.h"

#define MOST_ACCESSES_TO_GIVE_UP 100

static bool lacks_64bit_access(const struct device *dev)
{
	return !(dev->model->info.features & MODEL_HAS_ATOMIC64);
}

static bool is_split(const struct device *dev)
{
	return is_ours(dev) && dev->width > 32 && lacks_64bit_access(dev);
}

static void no_64bit_access(struct device *dev)
{
	int fds[MAX_EVENTS];

	model_clear_stats(dev->model);
	full_set_start(dev, fds);
	full_set_check(dev, fds);
	event_close_all();
	CHECK(accesses(dev) > 0);
	CHECK_EQ(model_stats(dev->model).accesses64, 0);
}

static void carry_at(const struct device *dev, const struct event *event,
		     enum model_trigger trigger)
{
	struct model_traffic one = event->traffic;
	int fd = start(dev, event);
	uint64_t before_carry = (uint32_t)device_headroom(dev, event);

	device_inject(dev, event, before_carry);
	one.count = 1;
	model_inject_at(dev->model, trigger, 1, &one);
	CHECK_RANGE(event_count(fd), before_carry, before_carry + 1);
	CHECK_EQ(model_stats(dev->model).armed, 0);
	CHECK_EQ(event_count(fd), before_carry + 1);
	event_close(fd);
}

static void carry_between_halves(struct device *dev)
{
	keep_in_use(dev);
	for (unsigned int i = 0; i < full_set_size(dev); i++) {
		carry_at(dev, full_set_event(dev, i), MODEL_AFTER_HIGH_READ);
		carry_at(dev, full_set_event(dev, i), MODEL_AFTER_LOW_READ);
	}
}

static int start_then_destabilize(const struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = start(dev, event);

	CHECK_EQ(growth(dev, event, fd, 100), 100);
	model_set_quirks(dev->model, MODEL_QUIRK_UNSTABLE_HIGH);
	device_inject(dev, event, 10);
	return fd;
}

static void stabilize(const struct device *dev)
{
	model_set_quirks(dev->model, 0);
	if (!drivers_in_tree())
		REQUIRE(EVENTUALLY(pmu_is_up(dev->name)));
}

/* What could not be read is not measured. */
static void never_stable(struct device *dev)
{
	int fd = start_then_destabilize(dev);
	struct reading reading;

	model_clear_stats(dev->model);
	CHECK_EQ(event_count(fd), 100);
	CHECK_RANGE(accesses(dev), 3, MOST_ACCESSES_TO_GIVE_UP);
	stabilize(dev);
	reading = event_read(fd);
	CHECK_EQ(reading.count, reading.running < reading.enabled ? 100 : 110);
	CHECK_EQ(growth(dev, device_nth(dev, 0), fd, 1000), 1000);
}

/* What could not be read at a stop must not go to the counter's next user. */
static void unstable_at_stop(struct device *dev)
{
	int fd = start_then_destabilize(dev);
	int fds[MAX_EVENTS];

	event_disable(fd);
	CHECK_EQ(event_count(fd), 100);
	model_set_quirks(dev->model, 0);

	full_set_start(dev, fds);
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		CHECK_EQ(event_count(fds[i]), 0);
	full_set_check(dev, fds);
}

/* The same must hold if the next user cannot read its own baseline. */
static void unstable_at_start(struct device *dev)
{
	int fds[MAX_EVENTS];

	event_disable(start_then_destabilize(dev));
	full_set_start(dev, fds);
	stabilize(dev);

	for (unsigned int i = 0; i < full_set_size(dev); i++)
		CHECK_EQ(event_count(fds[i]), 0);
	full_set_check(dev, fds);
}

const struct device_case split_read_cases[] = {
	{ "split.no_64bit_access", no_64bit_access, lacks_64bit_access },
	{ "split.carry_between_halves", carry_between_halves, is_split },
	{ "split.never_stable", never_stable, is_split },
	{ "split.unstable_at_stop", unstable_at_stop, is_split },
	{ "split.unstable_at_start", unstable_at_start, is_split },
	{ }
};
