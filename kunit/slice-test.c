// SPDX-License-Identifier: GPL-2.0-only
/* Counting one slice at a time. */
#include "fake_device.h"

#define NARROW	12

static struct perf_event *open_slice(u64 code, u64 slice, u64 enable)
{
	const struct mpmu_table *table = fixture->table;
	struct perf_event_attr attr = {
		.config = code,
		.config2 = mpmu_scatter(slice, table->slice_field.bits) |
			   mpmu_scatter(enable, table->slice_enable_field.bits),
	};

	return fixture_try_open(NULL, &attr);
}

static struct perf_event *run_slice(u64 code, u64 slice)
{
	struct perf_event *event = open_slice(code, slice, 1);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(fixture->test, event);
	fixture_enable(event);
	return event;
}

static void slices_and_their_sum_share_a_counter(struct kunit *test)
{
	struct perf_event *sum, *each[FIXTURE_SLICES];

	fake_bind(MPMU_ZERO_SELECT, .slices = FIXTURE_SLICES);
	for (int slice = 0; slice < FIXTURE_SLICES; slice++)
		each[slice] = run_slice(1, slice);
	fake_inject_slice(0, 1, 0x1000, 0);
	sum = fixture_run(1, 0);
	KUNIT_EXPECT_EQ(test, fixture->pmu.nr_assigned, 1);
	for (int slice = 0; slice < FIXTURE_SLICES; slice++)
		fake_inject_slice(slice, 1, 1 << 4 * slice, 0);

	KUNIT_EXPECT_EQ(test, fixture_count(sum), 0x111);
	KUNIT_EXPECT_EQ(test, fixture_count(each[0]), 0x1001);
	fixture_forget_accesses();
	KUNIT_EXPECT_EQ(test, fixture_count(each[2]), 0x100);
	EXPECT_ACCESSES(1, 0);
}

static void slice_leaves_no_counts_to_the_next_sum(struct kunit *test)
{
	struct perf_event *slice, *sum;

	fake_bind(MPMU_ZERO_SELECT, .slices = FIXTURE_SLICES);
	slice = run_slice(1, 1);
	fake_inject_slice(0, 1, 500, 0);
	fake_inject_slice(1, 1, 60, 0);
	fixture_disable(slice);
	sum = fixture_run(2, 0);
	fake_inject(2, 7, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(slice), 60);
	KUNIT_EXPECT_EQ(test, fixture_count(sum), 7);
}

static void sum_is_whole_if_a_slice_stops_first(struct kunit *test)
{
	struct perf_event *slice, *sum;

	fake_bind(MPMU_ZERO_SELECT, .slices = FIXTURE_SLICES);
	slice = open_slice(1, 0, 1);
	sum = fixture_open(slice, 1, 0);
	fixture_enable(slice);
	fake_inject_slice(0, 1, 500, 0);
	fake_inject_slice(2, 1, 60, 0);
	fixture_disable(slice);
	KUNIT_EXPECT_EQ(test, fixture_count(slice), 500);
	KUNIT_EXPECT_EQ(test, fixture_count(sum), 560);
}

static void reset_of_one_slice_is_not_hidden_by_the_others(struct kunit *test)
{
	struct perf_event *sum;

	fake_bind(MPMU_ZERO_SELECT, .slices = FIXTURE_SLICES);
	sum = fixture_run(1, 0);
	fake_inject_slice(0, 1, BIT(30), 0);
	memset(&fake.slice[1], 0, sizeof(fake.slice[1]));
	fixture->now += 1000;
	KUNIT_EXPECT_EQ(test, fixture_time_lost(sum), 1000);
	fake_inject_slice(1, 1, 60, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(sum), 60);
}

static void narrow_slice_is_polled(struct kunit *test)
{
	struct perf_event *slice;

	fake_bind(MPMU_ZERO_SELECT, .slices = FIXTURE_SLICES, .width = NARROW);
	slice = run_slice(1, 2);
	for (int poll = 0; poll < 20; poll++) {
		fake_inject_slice(1, 1, 300, 0);
		fake_inject_slice(2, 1, 500, 0);
		fixture_fire_timer(0);
	}
	KUNIT_EXPECT_EQ(test, fixture_count(slice), 20 * 500);
}

static void wrong_slices_are_refused(struct kunit *test)
{
	fake_bind(MPMU_ZERO_SELECT, .slices = FIXTURE_SLICES);
	KUNIT_EXPECT_EQ(test, PTR_ERR_OR_ZERO(open_slice(1, FIXTURE_SLICES - 1, 1)), 0);
	KUNIT_EXPECT_EQ(test, PTR_ERR_OR_ZERO(open_slice(1, FIXTURE_SLICES, 1)), -EINVAL);
	KUNIT_EXPECT_EQ(test, PTR_ERR_OR_ZERO(open_slice(1, 1, 0)), -EINVAL);
}

static void terms_take_bits_that_are_free(struct kunit *test)
{
	static const struct mpmu_field fields[] = {
		{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(FAKE_SELECT, 4) },
		{ MPMU_FORMAT("address", 2, 63, 8) },
		{ MPMU_FORMAT("port", 1, 63, 60) },
		{ }
	};

	fake_describe(MPMU_ZERO_SELECT, .slices = FIXTURE_SLICES);
	fixture->desc.fields = fields;
	fixture_bind();
	KUNIT_EXPECT_EQ(test, fixture->table->slice_field.word, 1);
	KUNIT_EXPECT_EQ(test, fixture->table->slice_field.bits, GENMASK_ULL(58, 49));
	KUNIT_EXPECT_EQ(test, fixture->table->slice_enable_field.bits, BIT_ULL(59));
}

static struct kunit_case slice_cases[] = {
	KUNIT_CASE(slices_and_their_sum_share_a_counter),
	KUNIT_CASE(slice_leaves_no_counts_to_the_next_sum),
	KUNIT_CASE(sum_is_whole_if_a_slice_stops_first),
	KUNIT_CASE(reset_of_one_slice_is_not_hidden_by_the_others),
	KUNIT_CASE(narrow_slice_is_polled),
	KUNIT_CASE(wrong_slices_are_refused),
	KUNIT_CASE(terms_take_bits_that_are_free),
	{ }
};

FIXTURE_SUITE(slice, slice_cases);
