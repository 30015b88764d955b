// SPDX-License-Identifier: GPL-2.0-only
/* HiSilicon: what the facts cannot say of its filters, ranges, power, wraps and CPUs. */
#include <errno.h>
#include <string.h>

#include "cpu.h"
#include "families.h"

#define RANGE_COUNTERS	8
#define CPA_POWER	0x534
#define CPA_ALWAYS_ON	(1U << 9)
#define DATA_SOURCE	0x1bf0
#define SEVERAL_SOCKETS	(1U << 23)
#define NOC_CONTROL(n)	(0x1e20 + 4 * (n))

static bool is_block(const struct device *dev, const char *block)
{
	return !strcmp(dev->model->info.kind, text("hisi-%s", block)) &&
	       device_is_first_of_its_shape(dev);
}

/* The @nth event with @term=@value, and traffic that has @attribute=@value */
static struct event event_with(const struct device *dev, unsigned int nth, const char *term,
			       const char *attribute, unsigned int value)
{
	const struct event *plain = device_nth(dev, nth);
	struct event event = device_event(dev, plain->traffic.event, "%s,%s=%u", plain->terms, term,
					  value);

	REQUIRE(!attribute || model_traffic_set(dev->model, &event.traffic, attribute, value));
	return event;
}

static const struct filter *shared_filter(const struct device *dev)
{
	const struct filter *filter = dev->filters;

	while (filter->terms && !filter->shared)
		filter++;
	return filter->terms ? filter : NULL;
}

static bool has_shared_filters(const struct device *dev)
{
	return shared_filter(dev) && device_is_first_of_its_shape(dev);
}

/* While a pinned event holds the filter, @rival must wait, and then count its own traffic. */
static void check_waits(const struct device *dev, struct event holder, struct event rival)
{
	int pinned = device_open(dev, &holder, NO_GROUP, EVENT_PINNED);
	struct tally waiting = tally_open(dev, rival, NO_GROUP);

	CHECK_EQ(event_read(waiting.fd).running, 0);
	event_close(pinned);
	REQUIRE(EVENTUALLY(event_read(waiting.fd).running));
	tally_inject(&waiting, 100);
	tally_check(&waiting, 1);
	event_close_all();
}

static void unfiltered_waits(struct device *dev)
{
	const struct filter *filter = shared_filter(dev);
	struct event plain = *device_nth(dev, filter->event + 1);

	plain.traffic = device_missed(dev, filter, 1).traffic;
	check_waits(dev, device_filtered(dev, filter, 0), plain);
}

static void other_value_waits(struct device *dev)
{
	const struct filter *filter = shared_filter(dev);

	check_waits(dev, device_filtered(dev, filter, 0), device_filtered(dev, filter + 1, 0));
}

static void filter_outlives_a_user(struct device *dev)
{
	const struct filter *filter = shared_filter(dev);
	struct tally leaves = tally_open(dev, device_filtered(dev, filter, 0), NO_GROUP);
	struct tally stays = tally_open(dev, device_filtered(dev, filter, 1), NO_GROUP);
	struct event miss = device_missed(dev, filter, 1);

	event_close(leaves.fd);
	tally_inject(&stays, 10);
	device_inject(dev, &miss, 100);
	tally_check(&stays, 1);
}

static bool is_our_shape(const struct device *dev)
{
	return is_ours(dev) && device_is_first_of_its_shape(dev);
}

static void starts_clean(struct device *dev)
{
	struct tally tally;

	model_dirty(dev->model);
	tally = tally_open(dev, *device_nth(dev, 1), NO_GROUP);
	CHECK(!model_stats(dev->model).irq_level);
	tally_inject(&tally, 100);
	tally_check(&tally, 1);

	/* Whatever the interrupt's mask was, a wrap must not leave the line up. */
	device_wrap(dev, &tally.event, tally.fd);
	event_close(tally.fd);
	CHECK(!model_stats(dev->model).irq_level);
}

static bool is_ddrc_v1(const struct device *dev)
{
	return is_block(dev, "ddrc") && is_variant(dev, "v1");
}

static void one_counter_twice(struct device *dev)
{
	struct tally both[2];

	both[0] = tally_open(dev, *device_nth(dev, 1), NO_GROUP);
	both[1] = tally_open(dev, *device_nth(dev, 1), both[0].fd);
	tally_inject(&both[0], 100);
	both[1].expected = 100;
	tally_check(both, 2);
}

static bool has_ranges(const struct device *dev)
{
	return is_block(dev, "l3c") && is_variant(dev, "v3");
}

static void every_range_is_full(struct device *dev)
{
	unsigned int count = dev->model->info.counters;
	struct tally tallies[3 * RANGE_COUNTERS];

	for (unsigned int i = 0; i < count; i++)
		tallies[i] = tally_open(dev, event_with(dev, i % RANGE_COUNTERS, "ext", "ext",
							i / RANGE_COUNTERS), NO_GROUP);
	for (unsigned int i = 0; i < count; i++)
		tally_inject(&tallies[i], 100 + i);
	tally_check(tallies, count);
}

static void each_range_has_its_filter(struct device *dev)
{
	struct tally tallies[2];

	for (unsigned int ext = 0; ext < 2; ext++) {
		struct event event = device_event(dev, 0x20, "event=0x20,ext=%u,tt_req=%u", ext,
						  4 + ext);

		REQUIRE(model_traffic_set(dev->model, &event.traffic, "ext", ext));
		REQUIRE(model_traffic_set(dev->model, &event.traffic, "request", 4 + ext));
		tallies[ext] = tally_open(dev, event, ext ? tallies[0].fd : NO_GROUP);
	}
	for (unsigned int ext = 0; ext < 2; ext++) {
		struct event miss = tallies[ext].event;

		REQUIRE(model_traffic_set(dev->model, &miss.traffic, "request", 5 - ext));
		device_inject(dev, &miss, 1000);
		tally_inject(&tallies[ext], 10 + ext);
	}
	tally_check(tallies, 2);
}

static bool has_datasrc_skt(const struct device *dev)
{
	return (is_block(dev, "l3c") || is_block(dev, "hha")) && is_variant(dev, "v2");
}

/* No source says what the bit does to traffic. */
static void datasrc_skt_sets_its_bit(struct device *dev)
{
	int fd = tally_open(dev, event_with(dev, 0, "datasrc_skt", NULL, 1), NO_GROUP).fd;

	CHECK(model_peek(dev->model, DATA_SOURCE, 4) & SEVERAL_SOCKETS);
	event_close(fd);
	CHECK(!(model_peek(dev->model, DATA_SOURCE, 4) & SEVERAL_SOCKETS));
}

static bool is_our_cpa(const struct device *dev)
{
	return is_ours(dev) && is_block(dev, "cpa");
}

static void power_is_put_back(struct device *dev)
{
	uint32_t others = model_peek(dev->model, CPA_POWER, 4) & ~CPA_ALWAYS_ON;
	const uint32_t found[] = { others | CPA_ALWAYS_ON, others };

	for (unsigned int i = 0; i < ARRAY_SIZE(found); i++) {
		int fd;

		model_poke(dev->model, CPA_POWER, 4, found[i]);
		fd = device_open(dev, device_nth(dev, 0), NO_GROUP, 0);
		CHECK_EQ(model_peek(dev->model, CPA_POWER, 4), others | CPA_ALWAYS_ON);
		event_close(fd);
		CHECK_EQ(model_peek(dev->model, CPA_POWER, 4), found[i]);
	}
}

static bool is_noc(const struct device *dev)
{
	return is_block(dev, "noc");
}

/* Traffic without a channel is data, as is an event without one. */
static void each_counter_has_its_channel(struct device *dev)
{
	static const unsigned int channels[] = { 2, 4, 6, 0 };
	struct tally tallies[ARRAY_SIZE(channels)];

	for (unsigned int i = 0; i < ARRAY_SIZE(channels); i++)
		tallies[i] = tally_open(dev, event_with(dev, 0, "ch", "channel", channels[i]),
					NO_GROUP);
	for (unsigned int i = 0; i < ARRAY_SIZE(channels); i++)
		tally_inject(&tallies[i], 100 + i);
	for (unsigned int i = 0; i < ARRAY_SIZE(channels); i++)
		event_disable(tallies[i].fd);
	tally_check(tallies, ARRAY_SIZE(channels));

	/* Linux's driver, if it comes next, writes a count before it sets the channel. */
	event_close_all();
	for (unsigned int n = 0; n < dev->counters; n++)
		CHECK(model_peek(dev->model, NOC_CONTROL(n), 4) >> 8 & 7);
}

static void tt_en_is_shared(struct device *dev)
{
	struct event tagged = event_with(dev, 0, "tt_en", "tagged", 1);
	struct tally tally = tally_open(dev, tagged, NO_GROUP);

	tally_inject(&tally, 10);
	device_inject(dev, device_nth(dev, 0), 100);
	tally_check(&tally, 1);
	event_close_all();
	check_waits(dev, tagged, *device_nth(dev, 1));
}

static void tt_en_conflicts_in_a_group(struct device *dev)
{
	struct event tagged = event_with(dev, 0, "tt_en", "tagged", 1);
	int leader = device_open(dev, &tagged, NO_GROUP, EVENT_DISABLED);

	CHECK_EQ(device_try_open(dev, device_nth(dev, 1), leader, 0), -EINVAL);
}

/* QEMU's second cluster begins with CPU 16. lab/tests/hisilicon.py boots with it offline. */
static bool has_own_cluster(const struct device *dev)
{
	return is_ours(dev) && strstr(dev->name, "_sccl0_l3c1") && cpus_present() >> 16 == 3;
}

static void cluster_comes_and_goes(struct device *dev)
{
	struct tally tallies[2];

	CHECK_STR(pmu_file(dev->name, "associated_cpus"), "");
	cpu_set_online(16, true);
	cpu_set_online(17, true);
	CHECK_EQ(pmu_owner(dev->name), 16);

	tallies[0] = tally_open(dev, *device_nth(dev, 0), NO_GROUP);
	tally_inject(&tallies[0], 1);
	cpu_set_online(16, false);
	CHECK_EQ(pmu_owner(dev->name), 17);
	tally_inject(&tallies[0], 10);
	cpu_set_online(17, false);
	CHECK_RANGE(pmu_owner(dev->name), 0, 15);
	CHECK_STR(pmu_file(dev->name, "associated_cpus"), "16-17");
	tally_inject(&tallies[0], 100);
	tally_check(tallies, 1);

	/* The old event and a new one are programmed by the same CPU. */
	cpu_set_online(16, true);
	model_clear_stats(dev->model);
	tallies[1] = tally_open(dev, *device_nth(dev, 1), NO_GROUP);
	for (unsigned int i = 0; i < ARRAY_SIZE(tallies); i++) {
		tally_inject(&tallies[i], 1000);
		event_disable(tallies[i].fd);
	}
	CHECK_EQ(model_stats(dev->model).cpus, 1ULL << pmu_owner(dev->name));
	tally_check(tallies, 2);
}

static const struct device_case cases[] = {
	{ "K6 an unfiltered event waits for the filter", unfiltered_waits, has_shared_filters },
	{ "K6 another value waits for the filter", other_value_waits, has_shared_filters },
	{ "K7 a filter outlives one of its users", filter_outlives_a_user, has_shared_filters },
	{ "K9 old filters and flags are cleared", starts_clean, is_our_shape },
	{ "K2 a group has one DDRC counter twice", one_counter_twice, is_ddrc_v1 },
	{ "K3 a DDRC counter wraps under traffic", wraps_under_traffic, is_ddrc_v1 },
	{ "every counter of every L3C range counts", every_range_is_full, has_ranges },
	{ "each L3C range has its own filter", each_range_has_its_filter, has_ranges },
	{ "datasrc_skt sets its bit", datasrc_skt_sets_its_bit, has_datasrc_skt },
	{ "a CPA's power management is put back as found", power_is_put_back, is_our_cpa },
	{ "each NoC counter has its own channel", each_counter_has_its_channel, is_noc },
	{ "K6 tt_en is one for the NoC", tt_en_is_shared, is_noc },
	{ "K12 a NoC group cannot differ in tt_en", tt_en_conflicts_in_a_group, is_noc },
	{ "K15 an L3C prefers its cluster, and outlasts it", cluster_comes_and_goes,
	  has_own_cluster },
	{ }
};

FAMILY_CASES("hisi-*", cases)
