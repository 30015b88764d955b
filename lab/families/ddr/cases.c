// SPDX-License-Identifier: GPL-2.0-only
/* Marvell DDR: fixed counters, start strobes, bitmaps and counters that saturate. */
#include "families.h"

#define RANKS 4

static struct tally open_code(const struct device *dev, unsigned int code)
{
	return tally_open(dev, device_event(dev, code, "event=%u", code), NO_GROUP);
}

static void fixed_counter_shared(struct device *dev)
{
	for (unsigned int i = 0; i < dev->fixed.count; i++) {
		const struct event *event = &dev->fixed.at[i];
		int first = device_open(dev, event, NO_GROUP, 0), second;

		device_inject(dev, event, 100);
		second = device_open(dev, event, NO_GROUP, 0);
		device_inject(dev, event, 10);
		CHECK_EQ(event_count(second), 10);
		event_close(second);
		device_inject(dev, event, 1);
		CHECK_EQ(event_count(first), 111);
	}
}

/* On CN10K one Start strobe zeroes all eight counters. */
static void neighbours_come_and_go(struct device *dev)
{
	struct tally stays[] = {
		tally_open(dev, dev->programmed.at[0], NO_GROUP),
		tally_open(dev, dev->fixed.at[0], NO_GROUP),
	};

	for (unsigned int i = 1; i < device_event_count(dev); i++) {
		struct tally passing;

		if (i == dev->programmed.count)
			continue;
		tally_inject(&stays[0], 1000 + i);
		passing = tally_open(dev, *device_nth(dev, i), NO_GROUP);
		tally_inject(&stays[1], 2000 + i);
		tally_inject(&passing, i);
		tally_check(&passing, 1);
		event_close(passing.fd);
	}
	tally_check(stays, ARRAY_SIZE(stays));
}

static void all_ranks(struct device *dev)
{
	static const unsigned int codes[] = { 27, 31, 35 };

	for (unsigned int i = 0; i < ARRAY_SIZE(codes); i++) {
		struct tally tally = open_code(dev, codes[i]);

		for (unsigned int rank = 0; rank < RANKS; rank++) {
			tally.event.traffic.rank = rank;
			tally_inject(&tally, 1 << rank);
		}
		model_inject(dev->model, codes[i] + RANKS, 100);
		tally_check(&tally, 1);
		event_close(tally.fd);
	}
}

/* Codes 62 and 63 are in CFG1. Fill every counter, so that each is reused. */
static void bitmaps_take_turns(struct device *dev)
{
	static const unsigned int codes[] = { 1, 62, 2, 63, 62, 1 };

	for (unsigned int code = 10; code < 10 + dev->counters - 1; code++)
		open_code(dev, code);

	for (unsigned int i = 1; i < ARRAY_SIZE(codes); i++) {
		struct tally tally = open_code(dev, codes[i]);

		model_inject(dev->model, codes[i - 1], 1000);
		tally_inject(&tally, i);
		tally_check(&tally, 1);
		event_close(tally.fd);
	}
}

/* The poll timer's period is at most ten seconds, however slowly a counter fills. */
static void restarted_by_timer(struct device *dev)
{
	struct tally tallies[] = {
		tally_open(dev, dev->programmed.at[0], NO_GROUP),
		tally_open(dev, dev->programmed.at[1], NO_GROUP),
	};
	uint64_t most = 5ULL << (dev->width - 3);

	tally_inject(&tallies[0], most);
	tally_inject(&tallies[1], 12345);
	REQUIRE(EVENTUALLY(device_headroom(dev, &tallies[0].event) > most));
	tally_inject(&tallies[0], most);
	tally_inject(&tallies[1], 1);
	tally_check(tallies, ARRAY_SIZE(tallies));
}

/* This takes two days of the guest's time, so it needs a clock that skips idleness. */
static void never_saturates(struct device *dev)
{
	struct tally tallies[] = {
		tally_open(dev, dev->programmed.at[0], NO_GROUP),
		tally_open(dev, dev->programmed.at[1], NO_GROUP),
		tally_open(dev, dev->fixed.at[0], NO_GROUP),
	};
	struct tally slow = tally_open(dev, dev->programmed.at[2], NO_GROUP);

	tally_inject(&slow, 12345);
	tally_run_unread(tallies, ARRAY_SIZE(tallies), 28);
	tally_check(tallies, ARRAY_SIZE(tallies));
	tally_check(&slow, 1);
}

static bool is_cn20k(const struct device *dev)
{
	return is_variant(dev, "cn20k");
}

static bool is_our_first_cn10k(const struct device *dev)
{
	return is_our_first(dev) && device_is_narrow(dev);
}

static const struct device_case cases[] = {
	{ "K2 two events share a fixed counter", fixed_counter_shared, is_ours },
	{ "K1 counts survive other events' strobes", neighbours_come_and_go, is_ours },
	{ "power-state events count all four ranks", all_ranks, NULL },
	{ "K8 neither bitmap keeps an old event", bitmaps_take_turns, is_cn20k },
	{ "K3 a counter is restarted before it saturates", restarted_by_timer, is_our_first_cn10k },
	{ "long: K3 two days at the top rate, unread", never_saturates, is_our_first_cn10k },
	{ }
};

FAMILY_CASES("marvell-ddr", cases)
