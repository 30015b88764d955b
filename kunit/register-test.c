// SPDX-License-Identifier: GPL-2.0-only
/* Each way that a table can lay out its registers reaches the right bits, in the right order. */
#include "memory.h"

MPMU_LIST(struct mpmu_field, lane_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_LANES32(0x40, 8) },
});

static const struct mpmu_desc lanes = {
	.name = "lanes",
	.identifier = "lanes",
	.window = 0x100,
	.counter = { MPMU_ARRAY64(0, 8), 64 },
	.banks = { { .count = 6 } },
	.fields = lane_fields,
	.gate = { MPMU_BIT, MPMU_LANES32(0x50, 1) },
	.global = MPMU_REG32(0x50, .mask = BIT(31)),
	.max_rate = 1,
};

/* Bind to the table as the case has changed it, open a disabled event, and set the device up. */
static struct perf_event *first_open(u64 config, u64 config1)
{
	struct perf_event *event;

	fixture_bind();
	event = fixture_open(NULL, config, config1);
	fixture_set_up();
	memory_forget_writes();
	return event;
}

static void lanes_share_a_register(struct kunit *test)
{
	struct perf_event *leader;

	memory_describe(&lanes);
	leader = first_open(0x11, 0);
	fixture_open(leader, 0x22, 0);
	fixture_enable(leader);
	EXPECT_WRITES("40=11 40=2211 50=80000003");
	for (u64 code = 0x33; code <= 0x55; code += 0x11)
		fixture_run(code, 0);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x40), 0x44332211);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x44), 0x55);
	memory_forget_writes();
	fixture_disable(leader);
	EXPECT_WRITES("50=8000001c");
}

static void lanes_can_be_few_and_apart(struct kunit *test)
{
	static const struct mpmu_field fields[] = {
		{ MPMU_FORMAT("event", 0, 4, 0),
		  .to = MPMU_LANES32(0x60, 5, .mask = GENMASK(5, 1), .lanes = 2, .stride = 8) },
		{ }
	};

	memory_describe(&lanes);
	fixture->desc.fields = fields;
	fixture->desc.gate = (struct mpmu_gate){ MPMU_ZERO_SELECT };
	fixture_enable(first_open(1, 0));
	fixture_run(2, 0);
	fixture_run(3, 0);
	fixture_disable(fixture->events[0]);
	EXPECT_WRITES("60=2 60=82 68=6 60=80");
}

/* The device is reset just before the write, and counts on from zero after it. */
static void reset_before_write(u32 offset)
{
	memory.after_write = NULL;
	memory_set(0, 0, 7);
}

static void write_to_shared_selector_hides_no_reset(struct kunit *test)
{
	void (*const changes[])(struct perf_event *event) = { fixture_enable, fixture_disable };
	struct perf_event *bystander, *other;

	memory_describe(&lanes);
	fixture->desc.counter.width = 32;
	fixture->desc.gate = (struct mpmu_gate){ MPMU_ZERO_SELECT };
	fixture->desc.global = (struct mpmu_reg){ };
	bystander = first_open(1, 0);
	other = fixture_open(NULL, 2, 0);
	fixture_enable(bystander);

	for (int i = 0; i < ARRAY_SIZE(changes); i++) {
		memory_set(0, 0, memory_get(0, 0) + 5000);
		memory.after_write = reset_before_write;
		changes[i](other);
		memory_set(0, 0, memory_get(0, 0) + 100);
		KUNIT_EXPECT_EQ(test, fixture_count(bystander), 5100 * (i + 1));
	}
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "it was reset"));
}

static void other_bits_are_kept_as_they_change(struct kunit *test)
{
	struct perf_event *event;

	memory_describe(&lanes);
	fixture->desc.keep_other_bits = true;
	memory_set(0, 0x50, 0x00ff003f);
	event = first_open(1, 0);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x50), 0x80ff0000);
	memory_set(0, 0x50, 0x80aa0000);
	fixture_enable(event);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x50), 0x80aa0001);
	fixture_close_all();
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x50), 0x00aa0000);
}

MPMU_LIST(struct mpmu_write, borrow, {
	{ MPMU_REG32(0x80, .mask = GENMASK(9, 8)), 2 },
});

static void init_puts_back_what_it_found(struct kunit *test)
{
	memory_describe(&lanes);
	fixture->desc.init = borrow;
	fixture_bind();
	for (u32 found = 0; found < 4; found++) {
		memory_set(0, 0x80, 0x1000 | found << 8);
		fixture_run(1, 0);
		KUNIT_EXPECT_EQ(test, memory_get(0, 0x80), 0x1200);
		memory_set(0, 0x80, 0x2200);
		fixture_close_all();
		KUNIT_EXPECT_EQ(test, memory_get(0, 0x80), 0x2000 | found << 8);
	}
}

static void gates_and_filters_can_be_inverted(struct kunit *test)
{
	static const struct mpmu_field fields[] = {
		{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_LANES32(0x40, 8) },
		{ MPMU_FORMAT("mask", 1, 3, 0),
		  .to = MPMU_REG32(0x58, .mask = 0xf0, .invert = true) },
		{ }
	};
	struct perf_event *event;

	memory_describe(&lanes);
	fixture->desc.fields = fields;
	fixture->desc.gate.on.invert = true;
	fixture->desc.global.invert = true;
	event = first_open(1, 3);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x50), 0x3f);
	fixture_enable(event);
	fixture_disable(event);
	EXPECT_WRITES("40=1 58=c0 50=3e 50=3f");
	fixture_close_all();
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x50), 0x8000003f);
}

MPMU_LIST(struct mpmu_field, array_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(0x60, 4, .mask = 0xff) },
	{ MPMU_FORMAT("span", 1, 0, 0), .to = MPMU_REG32(0x60, .mask = BIT(29)) },
});

MPMU_LIST(struct mpmu_write, park, {
	{ MPMU_ARRAY32(0x60, 4, .mask = 0xff), 0xff },
});

static void filter_in_entry_0_outlasts_that_counter(struct kunit *test)
{
	struct perf_event *first;

	memory_describe(&lanes);
	fixture->desc.fields = array_fields;
	fixture->desc.on_stop = park;
	first = first_open(1, 1);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0x74), 0xff);
	fixture_enable(first);
	fixture_run(2, 1);
	memory_forget_writes();
	fixture_disable(first);
	EXPECT_WRITES("50=80000002 60=200000ff");
	fixture_enable(first);
	EXPECT_WRITES("60=20000001 50=80000003");
	KUNIT_EXPECT_FALSE(test, fixture_is_running(fixture_run(3, 0)));
}

MPMU_LIST(struct mpmu_write, strobe_start, { { MPMU_REG32(0x90), 1 } });
MPMU_LIST(struct mpmu_write, strobe_stop, { { MPMU_REG32(0x90), 2 } });
MPMU_LIST(struct mpmu_write, strobe_each, { { MPMU_ARRAY32(0xa0, 4), 7 } });
MPMU_LIST(struct mpmu_write, strobe_exit, { { MPMU_REG32(0x94), 9 } });

static void zero_first_count(u32 offset)
{
	if (offset == 0xa0)
		memory_set(0, 0, 0);
}

static void sequences_start_and_stop(struct kunit *test)
{
	struct perf_event *leader;

	memory_describe(&lanes);
	fixture->desc.global = (struct mpmu_reg){ };
	fixture->desc.start = strobe_start;
	fixture->desc.stop = strobe_stop;
	fixture->desc.on_start = strobe_each;
	fixture->desc.exit = strobe_exit;
	memory_set(0, 0, 1000);
	fixture_bind();
	leader = fixture_open(NULL, 1, 0);
	fixture_open(leader, 2, 0);
	memory.after_write = zero_first_count;
	fixture_enable(leader);
	EXPECT_WRITES("90=2 40=0 50=0 44=0 40=1 40=201 50=3 a0=7 a4=7 90=1");
	fixture_disable(leader);
	EXPECT_WRITES("90=2 50=0 90=1");
	memory_set(0, 0, 1000);
	fixture_enable(leader);
	EXPECT_WRITES("90=2 50=3 a0=7 a4=7 90=1");
	memory_set(0, 0, 5);
	KUNIT_EXPECT_EQ(test, fixture_count(leader), 5);
	fixture_disable(leader);
	memory_forget_writes();
	fixture_close_all();
	EXPECT_WRITES("90=2 40=0 94=9");
}

MPMU_LIST(struct mpmu_write, drain, {
	{ MPMU_REG32(0x98, .mask = BIT(0)), 1 },
	{ MPMU_REG32(0x98, .mask = BIT(0)), 0, .wait = true },
});

static void acknowledge(u32 offset)
{
	memory_set(0, 0x98, 0);
}

static void wait_that_times_out_is_a_failure(struct kunit *test)
{
	memory_describe(&lanes);
	fixture->desc.stop = drain;
	memory.after_write = acknowledge;
	fixture_enable(first_open(1, 0));
	fixture_close_all();
	KUNIT_EXPECT_EQ(test, fixture->warnings, 0);
	memory.after_write = NULL;
	fixture_run(1, 0);
	fixture_fire_timer(0);
	KUNIT_EXPECT_EQ(test, fixture->warnings, 1);
	KUNIT_EXPECT_STREQ(test, mpmu_why_down(&fixture->pmu), "a handshake timed out");
}

static void zero_at_start(u32 offset)
{
	if (offset == 0x90 && memory_get(0, 0x90) == 1)
		memory_set(0, 0, 0);
}

static void selection_is_made_within_a_restart(struct kunit *test)
{
	for (int zeroes = 0; zeroes < 2; zeroes++) {
		struct perf_event *first;

		memory_describe(&lanes);
		fixture->desc.global = (struct mpmu_reg){ };
		fixture->desc.restart.hold = strobe_stop;
		fixture->desc.restart.zero = strobe_start;
		fixture->desc.stop_to_program = true;
		memory.after_write = zeroes ? zero_at_start : NULL;
		fixture_bind();
		first = fixture_run(1, 0);
		memory_set(0, 0, 30);
		memory_forget_writes();
		fixture_run(2, 0);
		EXPECT_WRITES("90=2 40=201 50=3 90=1");
		memory_set(0, 0, memory_get(0, 0) + 4);
		KUNIT_EXPECT_EQ(test, fixture_count(first), 34);
		fixture_unbind();
	}
}

static void restart_can_include_fixed_counters(struct kunit *test)
{
	static const struct mpmu_fixed fixed[] = {
		{ { "clock", 0x80 }, { MPMU_REG32(0xc0), 16 } },
		{ }
	};
	struct perf_event *event;

	memory_describe(&lanes);
	fixture->desc.fixed = fixed;
	fixture->desc.restart = (struct mpmu_restart){ .zero = strobe_start, .fixed = true };
	event = first_open(0x80, 0);
	fixture_enable(event);
	memory_set(0, 0xc0, 0x5000);
	fixture_fire_timer(0);
	EXPECT_WRITES("90=1");
	memory_set(0, 0xc0, 3);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 0x5003);
}

static u64 count_of(const struct mpmu_counter *counter, u32 at_c0, u32 at_c4, u32 at_c8)
{
	const struct mpmu_fixed fixed[] = { { { "clock", 0x80 }, *counter }, { } };
	struct perf_event *event;
	u64 count;

	memory_describe(&lanes);
	fixture->desc.only_32bit = true;
	fixture->desc.fixed = fixed;
	event = first_open(0x80, 0);
	fixture_enable(event);
	memory_set(0, 0xc0, at_c0);
	memory_set(0, 0xc4, at_c4);
	memory_set(0, 0xc8, at_c8);
	count = fixture_count(event);
	fixture_unbind();
	return count;
}

#define COUNT_OF(at_c0, at_c4, at_c8, ...) \
	count_of(&(struct mpmu_counter){ __VA_ARGS__ }, at_c0, at_c4, at_c8)

static void counts_come_in_any_shape(struct kunit *test)
{
	static const u32 others[] = { 0xc4, 0xc8, 0 };

	KUNIT_EXPECT_EQ(test, COUNT_OF(0x5ff, 0, 0, MPMU_REG32(0xc0, .mask = ~0xffU), 24), 5);
	KUNIT_EXPECT_EQ(test, COUNT_OF(9, 1, 2, MPMU_REG64(0xc4), 64), 0x200000001);
	KUNIT_EXPECT_EQ(test, COUNT_OF(0xff000003, 9, 4, MPMU_REG32(0xc8), 56,
				       MPMU_REG32(0xc0, .mask = 0xffffff)), 0x300000004);
	KUNIT_EXPECT_EQ(test, COUNT_OF(0x70001, 0x30000, 0, MPMU_REG32(0xc0, .mask = 0xffff), 24,
				       MPMU_REG32(0xc4, .mask = 0xff0000)), 0x30001);
	KUNIT_EXPECT_EQ(test, COUNT_OF(1, 20, 300, MPMU_REG32(0xc0), 32, .plus = others), 321);
	KUNIT_EXPECT_EQ(test, COUNT_OF(5, 0, 0, MPMU_REG32(0xc0), 32, .multiplier = 8), 40);
	KUNIT_EXPECT_EQ(test, COUNT_OF(-7, 0, 0, MPMU_REG32(0xc0, .invert = true), 32), 7);
}

static void channels_count_beside_their_sum(struct kunit *test)
{
	static const u32 second[] = { 0xc4, 0 };
	static const struct mpmu_fixed fixed[] = {
		{ { "first", 0x80 }, { MPMU_REG32(0xc0), 32 } },
		{ { "both", 0x81 }, { MPMU_REG32(0xc0), 32, .plus = second } },
		{ }
	};
	struct perf_event *first, *both;

	memory_describe(&lanes);
	fixture->desc.fixed = fixed;
	first = first_open(0x80, 0);
	both = fixture_open(NULL, 0x81, 0);
	fixture_enable(first);
	fixture_enable(both);
	memory_set(0, 0xc0, 1);
	memory_set(0, 0xc4, 20);
	KUNIT_EXPECT_EQ(test, fixture_count(first), 1);
	KUNIT_EXPECT_EQ(test, fixture_count(both), 21);
}

static void lower_flags(u32 offset)
{
	if (offset == 0xdc)
		memory_set(0, 0xd8, memory_get(0, 0xd8) & ~memory_get(0, 0xdc));
}

static void bitmaps_can_begin_at_any_bit(struct kunit *test)
{
	struct perf_event *event;

	memory_describe(&lanes);
	fixture->desc.counter.width = 32;
	fixture->desc.overflow = (struct mpmu_overflow){
		MPMU_REG32(0xd0, .mask = 0x3f00), MPMU_REG32(0xd4, .mask = 0x3f00),
		MPMU_REG32(0xd8, .mask = 0x3f00), .clear = MPMU_REG32(0xdc, .mask = 0x3f00),
	};
	fixture->pmu.has_irq = true;
	memory.after_write = lower_flags;
	event = first_open(1, 0);
	KUNIT_EXPECT_EQ(test, memory_get(0, 0xd0), 0x3f00);
	fixture_enable(event);
	memory_forget_writes();
	memory_set(0, 0xd8, 0x101);
	KUNIT_EXPECT_TRUE(test, fixture_interrupt());
	EXPECT_WRITES("dc=100");
	KUNIT_EXPECT_EQ(test, fixture_count(event), BIT_ULL(32));
}

static void bank_has_its_own_copy_of_the_registers(struct kunit *test)
{
	static const struct mpmu_field fields[] = {
		{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_LANES32(0x40, 8) },
		{ MPMU_FORMAT("ext", 0, 8, 8), .picks_bank = true },
		{ MPMU_FORMAT("core", 1, 7, 0), .to = MPMU_REG32(0x58) },
		{ }
	};
	struct perf_event *far;

	memory_describe(&lanes);
	fixture->desc.fields = fields;
	fixture->desc.banks[1] = (struct mpmu_bank){ .count = 6, .id = 1, .page = 1 };
	fixture_enable(first_open(1, 3));
	far = fixture_run(0x102, 4);
	EXPECT_WRITES("40=1 58=3 50=80000001 1:40=2 1:58=4 1:50=80000001");
	memory_set(1, 0, 77);
	KUNIT_EXPECT_EQ(test, fixture_count(far), 77);
	KUNIT_EXPECT_FALSE(test, fixture_is_running(fixture_run(0x103, 3)));
}

static struct kunit_case register_cases[] = {
	KUNIT_CASE(lanes_share_a_register),
	KUNIT_CASE(lanes_can_be_few_and_apart),
	KUNIT_CASE(write_to_shared_selector_hides_no_reset),
	KUNIT_CASE(other_bits_are_kept_as_they_change),
	KUNIT_CASE(init_puts_back_what_it_found),
	KUNIT_CASE(gates_and_filters_can_be_inverted),
	KUNIT_CASE(filter_in_entry_0_outlasts_that_counter),
	KUNIT_CASE(sequences_start_and_stop),
	KUNIT_CASE(wait_that_times_out_is_a_failure),
	KUNIT_CASE(selection_is_made_within_a_restart),
	KUNIT_CASE(restart_can_include_fixed_counters),
	KUNIT_CASE(counts_come_in_any_shape),
	KUNIT_CASE(channels_count_beside_their_sum),
	KUNIT_CASE(bitmaps_can_begin_at_any_bit),
	KUNIT_CASE(bank_has_its_own_copy_of_the_registers),
	{ }
};

FIXTURE_SUITE(register, register_cases);
