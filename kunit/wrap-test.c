// SPDX-License-Identifier: GPL-2.0-only
/* Narrow counters, by timer and by interrupt; and wide ones that are read in halves. */
#include "fake_device.h"

#define WIDTH	12
#define RANGE	BIT_ULL(WIDTH)

/* Let @event happen at the table's full rate in every slice, for @polls periods. */
static u64 flow_at_full_rate(u64 event, unsigned int polls)
{
	u64 total = 0;

	while (polls--) {
		u64 count = (fixture->timer_due - fixture->now) * fixture->desc.max_rate /
			    NSEC_PER_SEC;

		for (unsigned int slice = 0; slice < fixture->nr_slices; slice++)
			fake_inject_slice(slice, event, count, 0);
		total += count * fixture->nr_slices;
		fixture_fire_timer(0);
	}
	return total;
}

static void timer_runs_only_while_counting(struct kunit *test)
{
	u64 wrap_ns = RANGE * NSEC_PER_SEC / 1000;
	struct perf_event *event;

	fake_bind(MPMU_BIT, .width = WIDTH);
	event = fixture_open(NULL, 1, 0);
	KUNIT_EXPECT_EQ(test, fixture->timer_due, 0);
	fixture_enable(event);
	KUNIT_EXPECT_GT(test, fixture->timer_due - fixture->now, wrap_ns / 4);
	KUNIT_EXPECT_LE(test, fixture->timer_due - fixture->now, wrap_ns / 2);
	fixture_disable(event);
	fixture_forget_accesses();
	fixture_fire_timer(0);
	KUNIT_EXPECT_EQ(test, fixture->timer_due, 0);
	EXPECT_ACCESSES(0, 0);
}

static void rescheduling_does_not_put_off_the_timer(struct kunit *test)
{
	u64 due;

	fake_bind(MPMU_BIT, .width = WIDTH);
	fixture_run(1, 0);
	due = fixture->timer_due;
	fixture->now += 1000;
	fixture_run(2, 0);
	KUNIT_EXPECT_EQ(test, fixture->timer_due, due);
}

static void period_has_limits(struct kunit *test)
{
	fake_bind(MPMU_BIT, .width = 63);
	KUNIT_EXPECT_EQ(test, mpmu_poll_period(&fixture->pmu), 4ULL * NSEC_PER_SEC);
	fixture_unbind();

	fake_describe(MPMU_BIT, .width = WIDTH);
	fixture->desc.max_rate = MEGA;
	fixture_bind();
	KUNIT_EXPECT_EQ(test, mpmu_poll_period(&fixture->pmu), 0);
}

static void polling_is_exact(struct kunit *test)
{
	static const struct fake_traits kinds[] = {
		{ MPMU_BIT, .width = WIDTH },
		{ MPMU_ZERO_SELECT, .width = WIDTH, .slices = 3 },
		{ MPMU_BIT, .width = WIDTH, .saturates = true },
		{ MPMU_BIT, .width = WIDTH, .saturates = true, .own_strobes = true },
		{ MPMU_BIT, .width = WIDTH, .saturates = true, .spares_stopped = true },
	};

	for (int i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct perf_event *slow, *fast, *late;
		u64 total;

		__fake_describe(&kinds[i]);
		fixture_bind();
		late = fixture_run(3, 0);
		slow = fixture_run(2, 0);
		fast = fixture_run(1, 0);
		fake_inject(3, 3, 0);
		fixture_disable(late);
		fake_inject(2, 20, 0);
		total = flow_at_full_rate(1, 9);
		fixture_enable(late);
		fake_inject(3, 30, 0);
		KUNIT_EXPECT_GT(test, total, 3 * RANGE);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(fast), total, "kind %d", i);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(slow), 20, "kind %d", i);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(late), 33, "kind %d", i);
		KUNIT_EXPECT_EQ(test, fixture->warnings, 0);
		fixture_unbind();
	}
}

static void time_that_may_hide_a_wrap_is_lost(struct kunit *test)
{
	struct perf_event *event;
	u64 period;

	fake_bind(MPMU_BIT, .width = WIDTH);
	period = mpmu_poll_period(&fixture->pmu);
	event = fixture_run(1, 0);
	fake_inject(1, 100, 0);
	fixture_fire_timer(period);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 0);

	fake_inject(1, RANGE + 5, 0);
	fixture_fire_timer(2 * period);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 3 * period);
}

static void set_up_clears_flags_and_unmasks(struct kunit *test)
{
	fake_bind(MPMU_SET_CLEAR, .width = WIDTH, .interrupts = true, .counters = 40);
	fixture_run(1, 0);
	KUNIT_EXPECT_EQ(test, fake.slice[0].flags, 0);
	KUNIT_EXPECT_EQ(test, fake.slice[0].unmasked, GENMASK_ULL(39, 0));
	KUNIT_EXPECT_EQ(test, fixture->irq_enables, 1);
	mpmu_halt(&fixture->pmu, MPMU_REMOVED);
	KUNIT_EXPECT_EQ(test, fake.slice[0].unmasked, 0);
}

static void every_flag_is_a_wrap(struct kunit *test)
{
	fake_bind(MPMU_SET_CLEAR, .width = WIDTH, .interrupts = true, .counters = 40);
	for (u64 code = 1; code <= 40; code++)
		fixture_run(code, 0);
	for (int wrap = 0; wrap < 3; wrap++) {
		for (u64 code = 1; code <= 40; code++)
			fake_inject(code, RANGE, 0);
		KUNIT_EXPECT_TRUE(test, fixture_interrupt());
		KUNIT_EXPECT_FALSE(test, fixture_interrupt());
	}
	for (u64 code = 1; code <= 40; code++) {
		fake_inject(code, code, 0);
		KUNIT_EXPECT_EQ(test, fixture_count(fixture->events[code - 1]), 3 * RANGE + code);
	}
	KUNIT_EXPECT_FALSE(test, mpmu_is_polled(&fixture->pmu));
}

static void wrap_counts_once_if_seen_before_its_interrupt(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_SET_CLEAR, .width = WIDTH, .interrupts = true);
	event = fixture_run(1, 0);
	fake_inject(1, RANGE, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), RANGE);
	KUNIT_EXPECT_FALSE(test, fixture_interrupt());
	fake_inject(1, RANGE, 0);
	fixture_disable(event);
	KUNIT_EXPECT_FALSE(test, fixture_interrupt());
	KUNIT_EXPECT_EQ(test, fixture_count(event), 2 * RANGE);
}

static void late_flag_adds_nothing(struct kunit *test)
{
	struct perf_event *event;
	u64 total, flags;

	fake_bind(MPMU_SET_CLEAR, .width = WIDTH, .interrupts = true);
	event = fixture_run(1, 0);
	total = RANGE - *fake_counter(1) + 1;
	fake_inject(1, total, 0);
	flags = fake.slice[0].flags;
	fake.slice[0].flags = 0;
	KUNIT_EXPECT_EQ(test, fixture_count(event), total);
	fake.slice[0].flags = flags;
	KUNIT_EXPECT_TRUE(test, fixture_interrupt());
	KUNIT_EXPECT_EQ(test, fixture_count(event), total);
	fake_inject(1, RANGE, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), total + RANGE);
}

static void other_status_bits_are_ignored(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_SET_CLEAR, .width = WIDTH, .interrupts = true);
	event = fixture_run(1, 0);
	fake.slice[0].flags = BIT(20);
	KUNIT_EXPECT_FALSE(test, fixture_interrupt());
	fake_inject(1, RANGE, 0);
	KUNIT_EXPECT_TRUE(test, fixture_interrupt());
	KUNIT_EXPECT_EQ(test, fake.slice[0].flags, BIT(20));
	KUNIT_EXPECT_EQ(test, fixture_count(event), RANGE);
}

static unsigned int countdown;

static void wrap_second_event(u32 offset, bool write)
{
	if (!--countdown)
		fake_inject(2, 10, 0);
}

/* Try a second counter's wrap after each access of the handler in turn. */
static void expect_no_wrap_lost(struct kunit *test, bool zero_clears)
{
	for (unsigned int nth = 1; nth < 12; nth++) {
		struct perf_event *first, *second;
		u64 almost;

		fake_bind(MPMU_BIT, .width = WIDTH, .interrupts = true, .zero_clears = zero_clears);
		first = fixture_run(1, 0);
		second = fixture_run(2, 0);
		/* Start from a small value, so that the wrap hides as a plain increase. */
		almost = RANGE - *fake_counter(2);
		fake_inject(2, almost, 0);
		fixture_count(second);
		almost += RANGE - 5;
		fake_inject(2, RANGE - 5, 0);
		fake_inject(1, RANGE, 0);

		countdown = nth;
		fake.after_access = wrap_second_event;
		while (fixture_interrupt() || countdown - 1 < nth)
			;
		fake.after_access = NULL;
		KUNIT_EXPECT_EQ(test, fixture_count(first), RANGE);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(second), almost + 10, "access %u", nth);
		fixture_unbind();
	}
}

static void wrap_during_the_handler_is_kept(struct kunit *test)
{
	expect_no_wrap_lost(test, false);
}

static void wrap_wiped_by_a_zero_write_is_kept(struct kunit *test)
{
	expect_no_wrap_lost(test, true);
}

static void wrap_first_event(u32 offset, bool write)
{
	if (!--countdown)
		fake_inject(1, RANGE, 0);
}

/* A counter without a gate runs before its baseline is read, and can raise its flag. */
static void wrap_during_set_up_counts_whole_or_not_at_all(struct kunit *test)
{
	for (unsigned int nth = 1; nth < 40; nth++) {
		struct perf_event *event;

		fake_bind(MPMU_UNGATED, .width = WIDTH, .interrupts = true);
		countdown = nth;
		fake.after_access = wrap_first_event;
		event = fixture_run(1, 0);
		fake.after_access = NULL;
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(event) % RANGE, 0, "access %u", nth);
		fixture_unbind();
	}
}

static void carry_into_high_half(u32 offset, bool write)
{
	if (!--countdown)
		fake_inject(1, 2, 0);
}

static void split_read_is_never_torn(struct kunit *test)
{
	for (unsigned int nth = 1; nth <= 2; nth++) {
		struct perf_event *event;
		u64 almost;

		fake_bind(MPMU_BIT, .only_32bit = true);
		event = fixture_run(1, 0);
		almost = U32_MAX - *fake_counter(1);
		fake_inject(1, almost, 0);
		countdown = nth;
		fake.after_access = carry_into_high_half;
		KUNIT_EXPECT_EQ(test, fixture_count(event), almost + 2);
		fixture_unbind();
	}
}

static void shake_high_half(u32 offset, bool write)
{
	fake.slice[0].count[0] += BIT_ULL(32);
}

static void unstable_read_keeps_the_last_count(struct kunit *test)
{
	struct perf_event *event, *next;

	fake_bind(MPMU_BIT, .only_32bit = true);
	event = fixture_run(1, 0);
	fake_inject(1, 100, 0);
	fixture_count(event);
	fixture_forget_accesses();
	fake.after_access = shake_high_half;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_LT(test, fixture->reads, 50);
	fixture_disable(event);
	fake.after_access = NULL;

	next = fixture_run(2, 0);
	fake_inject(2, 7, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_count(next), 7);
}

static struct kunit_case wrap_cases[] = {
	KUNIT_CASE(timer_runs_only_while_counting),
	KUNIT_CASE(rescheduling_does_not_put_off_the_timer),
	KUNIT_CASE(period_has_limits),
	KUNIT_CASE(polling_is_exact),
	KUNIT_CASE(time_that_may_hide_a_wrap_is_lost),
	KUNIT_CASE(set_up_clears_flags_and_unmasks),
	KUNIT_CASE(every_flag_is_a_wrap),
	KUNIT_CASE(wrap_counts_once_if_seen_before_its_interrupt),
	KUNIT_CASE(late_flag_adds_nothing),
	KUNIT_CASE(other_status_bits_are_ignored),
	KUNIT_CASE(wrap_during_the_handler_is_kept),
	KUNIT_CASE(wrap_wiped_by_a_zero_write_is_kept),
	KUNIT_CASE(wrap_during_set_up_counts_whole_or_not_at_all),
	KUNIT_CASE(split_read_is_never_torn),
	KUNIT_CASE(unstable_read_keeps_the_last_count),
	{ }
};

FIXTURE_SUITE(wrap, wrap_cases);
