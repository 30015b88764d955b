// SPDX-License-Identifier: GPL-2.0-only
/* Identical events use one counter, and none of them can tell. */
#include "counting.h"

#define USERS 20

static void come_and_go(const struct device *dev, const struct event *event)
{
	int first = start(dev, event), second;

	device_inject(dev, event, 100);
	second = start(dev, event);
	device_inject(dev, event, 10);
	CHECK_EQ(event_count(second), 10);
	event_reset(second);
	event_close(second);
	device_inject(dev, event, 1);
	CHECK_EQ(event_count(first), 111);

	second = start(dev, event);
	event_close(first);
	device_inject(dev, event, 7);
	CHECK_EQ(event_count(second), 7);
	event_close(second);
}

static void two_users(struct device *dev)
{
	keep_in_use(dev);
	come_and_go(dev, full_set_event(dev, 0));
	come_and_go(dev, full_set_event(dev, full_set_size(dev) - 1));
}

static void twenty_users(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fds[USERS];

	for (int i = 0; i < USERS; i++) {
		fds[i] = start(dev, event);
		device_inject(dev, event, 100);
	}
	if (is_programmable(dev))
		CHECK_EQ(model_stats(dev->model).enabled, 1);
	for (int i = 0; i < USERS; i++)
		CHECK_EQ(event_count(fds[i]), 100 * (USERS - i));
}

static void two_full_sets(struct device *dev)
{
	int first[MAX_EVENTS], second[MAX_EVENTS];

	full_set_start(dev, first);
	full_set_group(dev, second);
	event_enable(second[0]);
	full_set_check(dev, first);
	full_set_check(dev, second);
}

const struct device_case sharing_cases[] = {
	{ "sharing.two_users", two_users, NULL },
	{ "sharing.twenty_users", twenty_users, is_ours },
	{ "sharing.two_full_sets", two_full_sets, is_ours },
	{ }
};
