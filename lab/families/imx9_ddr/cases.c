// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "families.h"

#define FIRST_FILTERED	2	/* counter */
#define FIRST_REFERENCE	0x0c

static bool is_v1(const struct device *dev)
{
	return is_variant(dev, "v1") && device_is_first_of_its_shape(dev);
}

static bool is_v2(const struct device *dev)
{
	return is_variant(dev, "v2") && device_is_first_of_its_shape(dev);
}

static struct event plain(const struct device *dev, unsigned int code)
{
	return device_event(dev, code, "event=%#x", code);
}

/* Selector 73 on @counter. Its traffic has the ID @id. */
static struct event filtered(const struct device *dev, unsigned int counter, uint64_t id,
			     uint64_t mask)
{
	unsigned int code = counter << 8 | 73;
	struct event event = device_event(dev, code, "event=%#x,axi_id=%#lx,axi_mask=%#lx", code,
					  id, mask);

	REQUIRE(model_traffic_set(dev->model, &event.traffic, "axi", id));
	return event;
}

static void inject_id(const struct tally *tally, uint64_t id, uint64_t count)
{
	struct event event = tally->event;

	REQUIRE(model_traffic_set(tally->dev->model, &event.traffic, "axi", id));
	device_inject(tally->dev, &event, count);
}

static void identifier(struct device *dev)
{
	CHECK_STR(pmu_file(dev->name, "identifier"), line_find(&dev->sysfs, "identifier")->value);
}

static void each_filter(struct device *dev)
{
	unsigned int last = is_v1(dev) ? 4 : 5;
	uint64_t top = is_v1(dev) ? 1 << 17 : 1 << 9;

	for (unsigned int counter = FIRST_FILTERED; counter <= last; counter++) {
		struct event event = filtered(dev, counter, top | 0x20, top | 0xf0);
		struct tally tally = tally_open(dev, event, NO_GROUP);

		tally_inject(&tally, 1);
		inject_id(&tally, top | 0x2f, 10);
		tally.expected += 10;
		inject_id(&tally, 0x20, 100);
		inject_id(&tally, top | 0x30, 1000);
		tally_check(&tally, 1);
		event_close(tally.fd);
	}
}

static void filter_outlives_others(struct device *dev)
{
	unsigned int counter = is_v1(dev) ? 4 : 5;
	struct tally tally = tally_open(dev, filtered(dev, counter, 0x20, 0x3f0), NO_GROUP);

	tally_open(dev, plain(dev, 0), NO_GROUP);
	for (unsigned int i = 0; i < 4; i++)
		tally_open(dev, plain(dev, FIRST_REFERENCE + i), NO_GROUP);
	tally_inject(&tally, 10);
	inject_id(&tally, 0x30, 100);
	tally_check(&tally, 1);
}

static void one_filter(struct device *dev)
{
	struct event other = filtered(dev, 4, 0x30, 0x3f0);
	struct tally group[2];

	group[0] = tally_open(dev, filtered(dev, 2, 0x20, 0x3f0), NO_GROUP);
	group[1] = tally_open(dev, filtered(dev, 3, 0x20, 0x3f0), group[0].fd);
	CHECK_EQ(device_try_open(dev, &other, group[0].fd, 0), -EINVAL);
	for (unsigned int i = 0; i < ARRAY_SIZE(group); i++) {
		tally_inject(&group[i], 10 + i);
		inject_id(&group[i], 0x30, 100);
	}
	tally_check(group, ARRAY_SIZE(group));
}

/* The three read counters share an enable bit, which must last until all have gone. */
static void four_filters(struct device *dev)
{
	struct tally tallies[4];

	for (unsigned int i = 0; i < ARRAY_SIZE(tallies); i++)
		tallies[i] = tally_open(dev, filtered(dev, FIRST_FILTERED + i, i << 4, 0x3f0),
					NO_GROUP);
	for (unsigned int left = ARRAY_SIZE(tallies); left; left--) {
		for (unsigned int i = 0; i < left; i++) {
			tally_inject(&tallies[i], 10 + i);
			inject_id(&tallies[i], (i ^ 1) << 4, 100);
		}
		tally_check(tallies, left);
		event_close(tallies[left - 1].fd);
	}
}

static void reference_event_on_one_counter(struct device *dev)
{
	for (int counter = 1; counter <= 10; counter++) {
		struct event event = plain(dev, counter << 8 | FIRST_REFERENCE);
		struct tally tally;

		event.traffic.event = FIRST_REFERENCE;
		tally = tally_open(dev, event, NO_GROUP);
		CHECK_EQ(model_find_counter(dev->model, &event.traffic), counter);
		tally_inject(&tally, 10);
		tally_check(&tally, 1);
		event_close(tally.fd);
	}
}

static const struct device_case cases[] = {
	{ "an i.MX9 is known by its first compatible", identifier, NULL },
	{ "each AXI filter passes only its IDs", each_filter, device_is_first_of_its_shape },
	{ "K7 an AXI filter stays while other events start", filter_outlives_others,
	  device_is_first_of_its_shape },
	{ "K6 an i.MX93's events must agree on the AXI filter", one_filter, is_v1 },
	{ "an i.MX95 has four AXI filters at once", four_filters, is_v2 },
	{ "a reference event can ask for one counter", reference_event_on_one_counter, is_first },
	{ "K3 an i.MX9 counter wraps under traffic", wraps_under_traffic, is_first },
	{ }
};

FAMILY_CASES("imx9-ddr", cases)
