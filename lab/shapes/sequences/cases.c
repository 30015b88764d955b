// SPDX-License-Identifier: GPL-2.0-only
#include "families.h"

#define STATE 0x004
#define POWER 0x008
#define SELECT 0x020
#define TAG(n) (0x030 + 4 * (n))
#define FIXED_WIDTH 40

static void stopped_counter_is_parked(struct device *dev)
{
	struct event event = device_filtered(dev, dev->filters, 0);
	int fd = device_open(dev, &event, NO_GROUP, 0);
	int counter = model_find_counter(dev->model, &event.traffic);

	REQUIRE(counter >= 0);
	event_disable(fd);
	CHECK_EQ(model_peek(dev->model, SELECT, 4), 0x3f3f3f3f);
	CHECK_EQ(model_peek(dev->model, TAG(counter), 4), 0);
}

static void last_close_powers_down(struct device *dev)
{
	int first = device_open(dev, device_nth(dev, 0), NO_GROUP, 0);
	int second = device_open(dev, device_nth(dev, 1), NO_GROUP, 0);

	event_close(first);
	CHECK_EQ(model_peek(dev->model, POWER, 4), 0xa5);
	event_close(second);
	CHECK_EQ(model_peek(dev->model, POWER, 4), 0);
	CHECK_EQ(model_peek(dev->model, STATE, 4), 0);
}

static void fixed_counter_is_restarted(struct device *dev)
{
	struct tally tallies[] = {
		tally_open(dev, dev->fixed.at[0], NO_GROUP),
		tally_open(dev, *device_nth(dev, 0), NO_GROUP),
	};

	for (int i = 0; i < 8; i++) {
		tally_inject(&tallies[0], (3ULL << (FIXED_WIDTH - 3)) + 1);
		tally_inject(&tallies[1], 100);
		tally_check(tallies, ARRAY_SIZE(tallies));
	}
}

static const struct device_case cases[] = {
	{ "a stopped counter is parked", stopped_counter_is_parked, NULL },
	{ "the last close runs the exit sequence", last_close_powers_down, NULL },
	{ "a fixed counter is restarted before it saturates", fixed_counter_is_restarted, NULL },
	{ }
};

FAMILY_CASES("shape-sequences", cases)
