// SPDX-License-Identifier: GPL-2.0-only
#include "families.h"

static void spellings_share_a_counter(struct device *dev)
{
	int fds[] = {
		tally_open(dev, device_event(dev, 0x85, "event=0x85"), NO_GROUP).fd,
		tally_open(dev, device_event(dev, 0x85, "event=5,far=1"), NO_GROUP).fd,
	};

	CHECK_EQ(model_stats(dev->model).enabled, 1);
	model_inject(dev->model, 0x85, 100);
	model_inject(dev->model, 0x05, 10);
	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++)
		CHECK_EQ(event_count(fds[i]), 100);
}

static void each_bank_has_its_filter(struct device *dev)
{
	struct tally group[2];

	group[0] = tally_open(dev, device_event(dev, 0x01, "event=1,port=1"), NO_GROUP);
	group[1] = tally_open(dev, device_event(dev, 0x81, "event=1,far=1,port=2"), group[0].fd);
	for (unsigned int i = 0; i < ARRAY_SIZE(group); i++) {
		group[i].event.traffic.port = 2 - i;
		device_inject(dev, &group[i].event, 1000);
		group[i].event.traffic.port = 1 + i;
		tally_inject(&group[i], 10 + i);
	}
	tally_check(group, ARRAY_SIZE(group));
}

static const struct device_case cases[] = {
	{ "two spellings of an event share a counter", spellings_share_a_counter, NULL },
	{ "each bank has a shared filter of its own", each_bank_has_its_filter, NULL },
	{ }
};

FAMILY_CASES("shape-banks", cases)
