// SPDX-License-Identifier: GPL-2.0-only
/* Qualcomm L3: 32-bit counters, and the "lc" flag that asks for longer ones. */
#include "families.h"

#define COUNTERS 8

static struct event long_event(const struct device *dev, unsigned int nth)
{
	const struct event *plain = device_nth(dev, nth);

	return device_event(dev, plain->traffic.event, "%s,lc=1", plain->terms);
}

/* In Linux's driver a long event takes two counters. */
static void wraps_unread(struct device *dev)
{
	unsigned int count = drivers_in_tree() ? COUNTERS - 2 : COUNTERS;
	struct tally tallies[COUNTERS];

	for (unsigned int i = 0; i < count; i++)
		tallies[i] = tally_open(dev, i < 2 ? long_event(dev, i) : *device_nth(dev, i),
					NO_GROUP);
	tally_run_unread(tallies, count, 28);
	tally_check(tallies, count);
}

static void long_events_cost_nothing(struct device *dev)
{
	struct tally tallies[COUNTERS];

	for (unsigned int i = 0; i < COUNTERS; i++)
		tallies[i] = tally_open(dev, long_event(dev, i), i ? tallies[0].fd : NO_GROUP);
	for (unsigned int i = 0; i < COUNTERS; i++)
		tally_inject(&tallies[i], 100 + i);
	tally_check(tallies, COUNTERS);
}

static const struct device_case cases[] = {
	{ "K3 3.5 wraps unread, with and without lc", wraps_unread, is_first },
	{ "eight events with lc fit in one group", long_events_cost_nothing, is_our_first },
	{ }
};

FAMILY_CASES("qcom-l3", cases)
