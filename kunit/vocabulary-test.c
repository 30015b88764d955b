// SPDX-License-Identifier: GPL-2.0-only
/* Rows for some events, events that are whole configs, regions, and sums that saturate. */
#include "memory.h"

#define SELECTOR	MPMU_ARRAY32(0x40, 4, .mask = GENMASK(7, 0))

MPMU_LIST(struct mpmu_field, plain_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = SELECTOR },
});

static const struct mpmu_desc plain = {
	.name = "plain",
	.identifier = "",
	.window = 0x100,
	.counter = { MPMU_ARRAY32(0, 4), 32 },
	.banks = { { .count = 4 } },
	.fields = plain_fields,
	.gate = { MPMU_BIT, MPMU_LANES32(0x50, 1) },
	.max_rate = 1,
};

/* Events 1 and 2 each have a filter of their own in one register; 2 and 3 share theirs. */
MPMU_LIST(struct mpmu_field, ranged_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = SELECTOR },
	{ MPMU_FORMAT("id", 1, 7, 0) },
	{ .from = "id", .first_event = 1, .last_event = 1,
	  .to = MPMU_REG32(0x60, .mask = GENMASK(7, 0)) },
	{ .from = "id", .first_event = 2, .last_event = 2,
	  .to = MPMU_REG32(0x60, .mask = GENMASK(15, 8)) },
	{ .from = "id", .first_event = 3, .last_event = 3,
	  .to = MPMU_REG32(0x60, .mask = GENMASK(15, 8)) },
	{ .first_event = 1, .last_event = 1,
	  .to = MPMU_REG32(0x60, .mask = BIT(31)), .if_zero = 1 },
	{ MPMU_FORMAT("counter", 2, 7, 0), .refused = "the core chooses" },
});

static void events_agree_by_the_bits_that_they_drive(struct kunit *test)
{
	memory_describe(&plain);
	fixture->desc.fields = ranged_fields;
	fixture_bind();
	KUNIT_EXPECT_TRUE(test, fixture_is_running(fixture_run(1, 0x11)));
	KUNIT_EXPECT_TRUE(test, fixture_is_running(fixture_run(2, 0x22)));
	KUNIT_EXPECT_TRUE(test, fixture_is_running(fixture_run(4, 0)));
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x60), 0x80002211);
	KUNIT_EXPECT_FALSE(test, fixture_is_running(fixture_run(3, 0x33)));
	fixture_disable(fixture->events[1]);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x60), 0x80003311);
}

static void term_that_no_row_takes_is_refused(struct kunit *test)
{
	struct perf_event_attr pinned = { .config = 1, .config2 = 1 };

	memory_describe(&plain);
	fixture->desc.fields = ranged_fields;
	fixture_bind();
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 4, 0x44), -EINVAL);
	KUNIT_EXPECT_EQ(test, PTR_ERR_OR_ZERO(fixture_try_open(NULL, &pinned)), -EINVAL);
}

static void constraint_without_counters_refuses_its_codes(struct kunit *test)
{
	static const struct mpmu_constraint rows[] = { { 0x40, 0x7f }, { 0x80, 0x80, 1 }, { } };

	memory_describe(&plain);
	fixture->desc.constraints = rows;
	fixture_bind();
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 0x3f, 0), 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 0x40, 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 0x80, 0), 0);
}

MPMU_LIST(struct mpmu_field, umask_fields, {
	{ MPMU_FORMAT("umask", 0, 15, 8), .to = MPMU_ARRAY32(0x40, 4, .mask = GENMASK(15, 8)) },
	{ MPMU_FORMAT("eventid", 0, 7, 0), .to = SELECTOR, .picks_event = true },
});

MPMU_LIST(struct mpmu_event, umask_events, {
	{ "lines", 0xff, .terms = "umask=0x10" },
	{ "beats", 0xff, .terms = "umask=0x20", .multiplier = 2 },
	{ "clock", 0x01, .one_slice = true },
});

static void multiplier_follows_the_config_not_the_name(struct kunit *test)
{
	struct perf_event *lines, *beats;

	memory_describe(&plain);
	fixture->desc.fields = umask_fields;
	fixture->desc.events = umask_events;
	fixture->desc.counter.multiplier = 8;
	fixture_bind();
	lines = fixture_run(0x10ff, 0);
	beats = fixture_run(0x20ff, 0);
	memory_set(0, 0, 5);
	memory_set(0, 4, 5);
	KUNIT_EXPECT_EQ(test, fixture_count(lines), 40);
	KUNIT_EXPECT_EQ(test, fixture_count(beats), 10);
}

static void fourth_config_word_reaches_its_register(struct kunit *test)
{
	static const struct mpmu_field fields[] = {
		{ MPMU_FORMAT("event", 0, 7, 0), .to = SELECTOR },
		{ MPMU_FORMAT("filter3", 3, 31, 0), .to = MPMU_ARRAY32(0x60, 4) },
		{ }
	};
	struct perf_event_attr attr = { .config = 1 };
	u32 expected = 0;

#if MPMU_HAVE_ATTR_CONFIG3
	attr.config3 = 0x1234;
	expected = 0x1234;
#endif
	memory_describe(&plain);
	fixture->desc.fields = fields;
	fixture_bind();
	memory_set(0, 0x60, 0xbad);
	fixture_enable(fixture_try_open(NULL, &attr));
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x60), expected);
}

static void repeat_in_slices(u32 offset)
{
	memory_set(0, offset, memory_get(2, offset));
	memory_set(1, offset, memory_get(2, offset));
}

static void broadcast_takes_the_writes_and_a_clock_is_not_summed(struct kunit *test)
{
	static const struct mpmu_region regions[] = { { MPMU_SLICES }, { MPMU_BROADCAST }, { } };
	struct perf_event *clock, *other;

	memory_describe(&plain);
	fixture->desc.regions = regions;
	fixture->desc.fields = umask_fields;
	fixture->desc.events = umask_events;
	fixture->nr_slices = 2;
	memory.after_write = repeat_in_slices;
	fixture_bind();
	clock = fixture_run(1, 0);
	memory_forget_writes();
	other = fixture_run(2, 0);
	EXPECT_WRITES("2:44=2 2:50=3");

	for (unsigned int slice = 0; slice < 2; slice++) {
		memory_set(slice, 0, 1000);
		memory_set(slice, 4, 7);
	}
	KUNIT_EXPECT_EQ(test, fixture_count(clock), 1000);
	KUNIT_EXPECT_EQ(test, fixture_count(other), 14);
}

static void banks_start_under_one_common_gate(struct kunit *test)
{
	static const struct mpmu_region regions[] = {
		{ MPMU_BANK }, { MPMU_BANK }, { MPMU_COMMON }, { }
	};
	static const struct mpmu_field fields[] = {
		{ MPMU_FORMAT("event", 0, 7, 0), .to = SELECTOR },
		{ MPMU_FORMAT("bank", 0, 15, 8), .picks_bank = true },
		{ }
	};
	struct perf_event *leader;

	memory_describe(&plain);
	fixture->desc.regions = regions;
	fixture->desc.fields = fields;
	fixture->desc.banks[1] = (struct mpmu_bank){ .count = 2, .id = 15, .page = 1 };
	fixture->desc.global = (struct mpmu_reg)MPMU_REG32(0x8, .page = 2, .mask = 1);
	fixture_bind();
	leader = fixture_open(NULL, 0x001, 0);
	fixture_open(leader, 0xf02, 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 0x101, 0), -EINVAL);
	fixture_set_up();
	memory_forget_writes();
	fixture_enable(leader);
	EXPECT_WRITES("2:8=0 40=1 1:40=2 50=1 1:50=1 2:8=1");
}

MPMU_LIST(struct mpmu_write, zero_strobe, { { MPMU_REG32(0x90), 1 } });

static void zero_fixed_counts(u32 offset)
{
	if (offset == 0x90)
		memset(memory_at(0, 0xc0), 0, 8);
}

static void bind_saturating(const struct mpmu_fixed *fixed)
{
	memory_describe(&plain);
	fixture->desc.fixed = fixed;
	fixture->desc.restart = (struct mpmu_restart){ .zero = zero_strobe, .fixed = true };
	memory.after_write = zero_fixed_counts;
	fixture_bind();
}

static void sum_of_unequal_parts_is_restarted(struct kunit *test)
{
	static const u32 second[] = { 0xc4, 0 }, weights[] = { 1, 4 };
	static const struct mpmu_fixed fixed[] = {
		{ { "both", 0x80 }, { MPMU_REG32(0xc0), 16, .plus = second, .weights = weights } },
		{ }
	};
	struct perf_event *both;

	bind_saturating(fixed);
	both = fixture_run(0x80, 0);
	for (int poll = 0; poll < 5; poll++) {
		memory_set(0, 0xc0, memory_get(0, 0xc0) + 0x10);
		memory_set(0, 0xc4, min(memory_get(0, 0xc4) + 0x5000, 0xffffU));
		fixture_fire_timer(0);
	}
	KUNIT_EXPECT_EQ(test, fixture_count(both), 5 * (0x10 + 4 * 0x5000));
}

static void counter_that_nobody_opened_is_restarted(struct kunit *test)
{
	static const struct mpmu_fixed fixed[] = {
		{ { "clock", 0x80 }, { MPMU_REG32(0xc0), 16 } },
		{ }
	};

	bind_saturating(fixed);
	fixture_run(1, 0);
	memory_set(0, 0xc0, 0x100);
	fixture_fire_timer(0);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0xc0), 0x100);
	memory_set(0, 0xc0, 0x5000);
	fixture_fire_timer(0);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0xc0), 0);
}

static struct kunit_case vocabulary_cases[] = {
	KUNIT_CASE(events_agree_by_the_bits_that_they_drive),
	KUNIT_CASE(term_that_no_row_takes_is_refused),
	KUNIT_CASE(constraint_without_counters_refuses_its_codes),
	KUNIT_CASE(multiplier_follows_the_config_not_the_name),
	KUNIT_CASE(fourth_config_word_reaches_its_register),
	KUNIT_CASE(broadcast_takes_the_writes_and_a_clock_is_not_summed),
	KUNIT_CASE(banks_start_under_one_common_gate),
	KUNIT_CASE(sum_of_unequal_parts_is_restarted),
	KUNIT_CASE(counter_that_nobody_opened_is_restarted),
	{ }
};

FIXTURE_SUITE(vocabulary, vocabulary_cases);
