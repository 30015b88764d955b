// SPDX-License-Identifier: GPL-2.0-only
/* Devices that are reset between two uses, die while they count, or never answer. */
#include "fake_device.h"

static const struct fake_traits kinds[] = {
	{ MPMU_SET_CLEAR, .global = true },
	{ MPMU_ZERO_SELECT, .slices = 3 },
	{ MPMU_BIT, .only_32bit = true },
	{ MPMU_BIT, .width = 12, .saturates = true },
	{ MPMU_SET_CLEAR, .width = 32, .interrupts = true, .only_32bit = true },
	{ MPMU_BIT, .width = 12, .interrupts = true, .zero_clears = true },
};

static void name_kind(const struct fake_traits *param, char *name)
{
	snprintf(name, KUNIT_PARAM_DESC_SIZE, "kind %td", param - kinds);
}

KUNIT_ARRAY_PARAM(kind, kinds, name_kind);

static void bind_kind(struct kunit *test)
{
	__fake_describe(test->param_value);
	fixture_bind();
}

static void expect_exact_use(struct kunit *test)
{
	struct perf_event *event = fixture_run(1, 0);

	fake_inject(1, 100, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	fixture_close_all();
}

static void unused_device_is_never_touched(struct kunit *test)
{
	bind_kind(test);
	mpmu_halt(&fixture->pmu, MPMU_SUSPENDED);
	mpmu_resume(&fixture->pmu, MPMU_SUSPENDED);
	KUNIT_EXPECT_FALSE(test, fixture_interrupt());
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, BIT(20), 0), -EINVAL);
	mpmu_halt(&fixture->pmu, MPMU_GONE);
	EXPECT_ACCESSES(0, 0);
	KUNIT_EXPECT_EQ(test, fixture->first_open_accesses, 0);
}

static void every_use_starts_afresh(struct kunit *test)
{
	bind_kind(test);
	expect_exact_use(test);
	memset(fake.slice, 0, sizeof(fake.slice));
	expect_exact_use(test);
	fake_dirty();
	expect_exact_use(test);
}

static void death_costs_one_line_and_no_count(struct kunit *test)
{
	struct perf_event *event, *other;

	bind_kind(test);
	event = fixture_run(1, 0);
	other = fixture_run(2, 0);
	fake_inject(1, 100, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);

	fake.dead = true;
	KUNIT_EXPECT_FALSE(test, fixture_interrupt());
	if (fixture->timer_due)
		fixture_fire_timer(0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 3, 0), -ENODEV);

	/* It comes back with other counts, which are nobody's. */
	fake.dead = false;
	fake_dirty();
	fixture_disable(other);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_count(other), 0);
	KUNIT_EXPECT_FALSE(test, fixture_is_running(event));
	fixture_close_all();
	expect_exact_use(test);
	KUNIT_EXPECT_EQ(test, fixture->warnings, 1);
}

static void dead_device_refuses_its_first_event(struct kunit *test)
{
	bind_kind(test);
	fake.dead = true;
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 1, 0), -ENODEV);
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 1, 0), -ENODEV);
	KUNIT_EXPECT_EQ(test, fixture->warnings, 1);
	fake.dead = false;
	expect_exact_use(test);
}

static void full_counter_is_not_a_dead_device(struct kunit *test)
{
	struct perf_event *event;
	u64 room;

	fake_bind(MPMU_BIT);
	event = fixture_run(1, 0);
	room = U64_MAX - *fake_counter(1);
	fake_inject(1, room, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), room);
	fake_inject(1, 5, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), room + 5);
	KUNIT_EXPECT_EQ(test, fixture->warnings, 0);
}

static void flags_that_stay_up_refuse_the_first_event(struct kunit *test)
{
	fake_describe(MPMU_BIT, .width = 12, .interrupts = true, .zero_clears = true);
	fixture->desc.overflow.zero_clears = false;
	fixture_bind();
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 1, 0), -ENODEV);
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "see zero_clears"));
	KUNIT_EXPECT_EQ(test, fake.slice[0].unmasked, 0);
}

static struct kunit_case failure_cases[] = {
	KUNIT_CASE_PARAM(unused_device_is_never_touched, kind_gen_params),
	KUNIT_CASE_PARAM(every_use_starts_afresh, kind_gen_params),
	KUNIT_CASE_PARAM(death_costs_one_line_and_no_count, kind_gen_params),
	KUNIT_CASE_PARAM(dead_device_refuses_its_first_event, kind_gen_params),
	KUNIT_CASE(full_counter_is_not_a_dead_device),
	KUNIT_CASE(flags_that_stay_up_refuse_the_first_event),
	{ }
};

FIXTURE_SUITE(failure, failure_cases);
