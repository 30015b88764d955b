// SPDX-License-Identifier: GPL-2.0-only
/* Events that only some counters can count. */
#include <errno.h>

#include "counting.h"

#define for_each_unusual(each, dev)				\
	for (const struct event *each = (dev)->unusual.at;	\
	     each < (dev)->unusual.at + (dev)->unusual.count; each++)

static bool has_constraints(const struct device *dev)
{
	for_each_unusual(event, dev)
		if (event->counters)
			return true;
	return false;
}

/* Only the counter of event number @vacant is free, which may be none that @event can use. */
static void arrive(const struct device *dev, const struct event *event, unsigned int vacant)
{
	int fds[MAX_EVENTS];

	full_set_start(dev, fds);
	for (unsigned int i = 0; i < dev->counters; i++)
		device_inject(dev, device_nth(dev, i), 100 + i);
	event_close(fds[vacant]);
	fds[vacant] = device_open(dev, event, NO_GROUP, EVENT_PINNED);

	for (unsigned int i = 0; i < dev->counters; i++)
		device_inject(dev, i == vacant ? event : device_nth(dev, i), 1000 * (i + 1));
	for (unsigned int i = 0; i < dev->counters; i++)
		CHECK_EQ(event_count(fds[i]), 1000 * (i + 1) + (i == vacant ? 0 : 100 + i));
	event_close_all();
}

static void others_make_way(struct device *dev)
{
	for_each_unusual(event, dev)
		for (unsigned int vacant = 0; event->counters && vacant < dev->counters; vacant++)
			arrive(dev, event, vacant);
}

static void check_group_within(const struct device *dev, uint64_t counters)
{
	int room = __builtin_popcountll(counters), leader = NO_GROUP;

	for_each_unusual(event, dev) {
		if (event->counters != counters)
			continue;
		if (room-- <= 0)
			CHECK_EQ(device_try_open(dev, event, leader, 0), -EINVAL);
		else if (leader == NO_GROUP)
			leader = device_open(dev, event, NO_GROUP, 0);
		else
			device_open(dev, event, leader, 0);
	}
	event_close_all();
}

static void group_needs_its_counters(struct device *dev)
{
	for_each_unusual(event, dev)
		if (event->counters)
			check_group_within(dev, event->counters);
}

const struct device_case constraint_cases[] = {
	{ "constraint.others_make_way", others_make_way, has_constraints },
	{ "constraint.group_needs_its_counters", group_needs_its_counters, has_constraints },
	{ }
};
