// SPDX-License-Identifier: GPL-2.0-only
/* Validating groups, and keeping their members together. */
#include "fake_device.h"

static struct perf_event *open_group(u64 first_code, unsigned int size)
{
	struct perf_event *leader = fixture_open(NULL, first_code, 0);

	for (unsigned int i = 1; i < size; i++)
		fixture_open(leader, first_code + i, 0);
	return leader;
}

static void first_member_too_many_is_refused(struct kunit *test)
{
	struct perf_event *leader;

	fake_bind(MPMU_BIT);
	leader = open_group(1, 4);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 5, 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 4, FAKE_TAG(1)), -EINVAL);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 4, 0), 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, FAKE_FREE_RUNNING, 0), 0);
	fixture_enable(leader);
	KUNIT_EXPECT_TRUE(test, fixture_is_running(leader));
}

static void software_members_take_no_part(struct kunit *test)
{
	struct perf_event *leader;

	fake_bind(MPMU_BIT);
	leader = fixture_open_foreign(NULL, true);
	fixture_open_foreign(leader, true);
	for (u64 code = 1; code <= 4; code++)
		fixture_open(leader, code, FAKE_RANK(1));
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 5, FAKE_RANK(1)), -EINVAL);
}

static void foreign_hardware_is_refused(struct kunit *test)
{
	struct perf_event *leader;

	fake_bind(MPMU_BIT);
	KUNIT_EXPECT_EQ(test, fixture_refusal(fixture_open_foreign(NULL, false), 1, 0), -EINVAL);
	leader = fixture_open_foreign(NULL, true);
	fixture_open_foreign(leader, false);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 1, 0), -EINVAL);
}

static void only_the_group_decides(struct kunit *test)
{
	struct perf_event *leader;

	fake_bind(MPMU_BIT);
	for (u64 code = 1; code <= 4; code++)
		fixture_run(code, FAKE_RANK(1));
	leader = fixture_open(NULL, FAKE_FREE_RUNNING, 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 5, FAKE_RANK(2)), 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 6, FAKE_RANK(2)), 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 7, FAKE_RANK(1)), -EINVAL);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 7, 0), -EINVAL);
}

static void strict_groups_need_a_global_gate(struct kunit *test)
{
	struct perf_event *leader;

	mpmu_strict_groups = true;
	fake_bind(MPMU_ZERO_SELECT);
	leader = fixture_open_foreign(NULL, true);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 1, 0), 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, 2, 0), -EINVAL);
	fixture_unbind();

	fake_bind(MPMU_ZERO_SELECT, .global = true);
	KUNIT_EXPECT_EQ(test, fixture_refusal(fixture_open(NULL, 1, 0), 2, 0), 0);
}

static void group_that_does_not_fit_writes_nothing(struct kunit *test)
{
	struct perf_event *leader;

	fake_bind(MPMU_BIT);
	fixture_run(9, 0);
	leader = open_group(1, 4);
	fixture_forget_accesses();
	fixture_enable(leader);
	KUNIT_EXPECT_FALSE(test, fixture_is_running(leader));
	EXPECT_ACCESSES(1, 0);
}

/* Start and stop the group of the last @size events, while traffic flows at every access. */
static void expect_together(struct kunit *test, unsigned int size)
{
	struct perf_event **members = &fixture->events[fixture->nr_events - size];

	fake.after_access = fake_flow;
	fixture_enable(members[0]);
	fixture_disable(members[0]);
	fake.after_access = NULL;
	KUNIT_EXPECT_GT(test, fixture_count(members[0]), 0);
	for (unsigned int i = 1; i < size; i++)
		KUNIT_EXPECT_EQ(test, fixture_count(members[i]), fixture_count(members[0]));
}

static void one_write_needs_no_global_gate(struct kunit *test)
{
	struct perf_event *bystander;

	fake_bind(MPMU_SET_CLEAR, .global = true);
	bystander = fixture_run(9, 0);
	open_group(1, 3);
	expect_together(test, 3);
	KUNIT_EXPECT_EQ(test, fixture_count(bystander), fake.flowed);
}

static void global_gate_spans_two_bitmap_registers(struct kunit *test)
{
	fake_bind(MPMU_SET_CLEAR, .global = true, .counters = 40);
	open_group(1, 40);
	expect_together(test, 40);
}

static void global_gate_spans_enable_bits(struct kunit *test)
{
	fake_bind(MPMU_BIT, .global = true);
	open_group(1, 2);
	expect_together(test, 2);
}

static void global_gate_covers_a_shared_counter(struct kunit *test)
{
	fake_bind(MPMU_SET_CLEAR, .global = true);
	fixture_run(2, 0);
	open_group(1, 3);
	expect_together(test, 3);
}

static void group_read_samples_each_counter_once(struct kunit *test)
{
	struct perf_event *leader, *twin;

	fake_bind(MPMU_BIT);
	leader = open_group(1, 2);
	twin = fixture_open(leader, 1, 0);
	fixture_enable(leader);
	fixture_forget_accesses();
	for (int round = 1; round <= 2; round++) {
		fake_inject(1, 10, 0);
		fixture_read_group(leader);
		EXPECT_ACCESSES(2, 0);
		KUNIT_EXPECT_EQ(test, local64_read(&twin->count), 10 * round);
	}
	fake_inject(1, 1, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(twin), 21);
}

static struct kunit_case group_cases[] = {
	KUNIT_CASE(first_member_too_many_is_refused),
	KUNIT_CASE(software_members_take_no_part),
	KUNIT_CASE(foreign_hardware_is_refused),
	KUNIT_CASE(only_the_group_decides),
	KUNIT_CASE(strict_groups_need_a_global_gate),
	KUNIT_CASE(group_that_does_not_fit_writes_nothing),
	KUNIT_CASE(one_write_needs_no_global_gate),
	KUNIT_CASE(global_gate_spans_two_bitmap_registers),
	KUNIT_CASE(global_gate_spans_enable_bits),
	KUNIT_CASE(global_gate_covers_a_shared_counter),
	KUNIT_CASE(group_read_samples_each_counter_once),
	{ }
};

FIXTURE_SUITE(group, group_cases);
