// SPDX-License-Identifier: GPL-2.0-only
/* SMMUv3 PMCG: a filter in counter 0's registers, and counters that may not stop. */
#include "families.h"

#define TRANSACTION 1

static void counter_0_changes_hands(struct device *dev)
{
	struct event survivor = *device_nth(dev, TRANSACTION + 1);
	int first = device_open(dev, device_nth(dev, TRANSACTION), NO_GROUP, EVENT_PINNED);
	int second = device_open(dev, &survivor, NO_GROUP, EVENT_PINNED);

	event_close(first);
	device_open(dev, device_nth(dev, TRANSACTION), NO_GROUP, 0);
	REQUIRE(model_traffic_set(dev->model, &survivor.traffic, "stream", 0x42));
	device_inject(dev, &survivor, 100);
	CHECK_EQ(event_count(second), 100);
}

static void stopped_counter_leaves_nothing(struct device *dev)
{
	const struct event *event = device_nth(dev, TRANSACTION);
	int fd = device_open(dev, event, NO_GROUP, 0);

	device_inject(dev, event, 100);
	event_disable(fd);
	device_inject(dev, event, 5000);
	event_enable(fd);
	device_inject(dev, event, 10);
	CHECK_EQ(event_count(fd), 110);
}

static const struct device_case cases[] = {
	{ "counter 0 changes hands under a running event", counter_0_changes_hands, NULL },
	{ "a stopped counter adds nothing to its next run", stopped_counter_leaves_nothing, NULL },
	{ }
};

FAMILY_CASES("smmuv3-pmcg", cases)
