// SPDX-License-Identifier: GPL-2.0-only
/* Validating groups, and keeping their members together. */
#include "toy.h"

static struct perf_event *open_group(u64 first_code, unsigned int size)
{
	struct perf_event *leader = rig_open(NULL, first_code, 0);

	for (unsigned int i = 1; i < size; i++)
		rig_open(leader, first_code + i, 0);
	return leader;
}

static void first_member_too_many_is_refused(struct kunit *test)
{
	struct perf_event *leader;

	toy_bind(MPMU_BIT);
	leader = open_group(1, 4);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 5, 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 4, TOY_TAG(1)), -EINVAL);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 4, 0), 0);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, TOY_FREE_RUNNING, 0), 0);
	rig_enable(leader);
	KUNIT_EXPECT_TRUE(test, rig_is_running(leader));
}

static void software_members_take_no_part(struct kunit *test)
{
	struct perf_event *leader;

	toy_bind(MPMU_BIT);
	leader = rig_open_foreign(NULL, true);
	rig_open_foreign(leader, true);
	for (u64 code = 1; code <= 4; code++)
		rig_open(leader, code, TOY_RANK(1));
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 5, TOY_RANK(1)), -EINVAL);
}

static void foreign_hardware_is_refused(struct kunit *test)
{
	struct perf_event *leader;

	toy_bind(MPMU_BIT);
	KUNIT_EXPECT_EQ(test, rig_refusal(rig_open_foreign(NULL, false), 1, 0), -EINVAL);
	leader = rig_open_foreign(NULL, true);
	rig_open_foreign(leader, false);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 1, 0), -EINVAL);
}

static void only_the_group_decides(struct kunit *test)
{
	struct perf_event *leader;

	toy_bind(MPMU_BIT);
	for (u64 code = 1; code <= 4; code++)
		rig_run(code, TOY_RANK(1));
	leader = rig_open(NULL, TOY_FREE_RUNNING, 0);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 5, TOY_RANK(2)), 0);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 6, TOY_RANK(2)), 0);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 7, TOY_RANK(1)), -EINVAL);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 7, 0), -EINVAL);
}

static void strict_groups_need_a_global_gate(struct kunit *test)
{
	struct perf_event *leader;

	mpmu_strict_groups = true;
	toy_bind(MPMU_ZERO_SELECT);
	leader = rig_open_foreign(NULL, true);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 1, 0), 0);
	KUNIT_EXPECT_EQ(test, rig_refusal(leader, 2, 0), -EINVAL);
	rig_unbind();

	toy_bind(MPMU_ZERO_SELECT, .global = true);
	KUNIT_EXPECT_EQ(test, rig_refusal(rig_open(NULL, 1, 0), 2, 0), 0);
}

static void group_that_does_not_fit_touches_nothing(struct kunit *test)
{
	struct perf_event *leader;

	toy_bind(MPMU_BIT);
	rig_run(9, 0);
	leader = open_group(1, 4);
	rig_forget_accesses();
	rig_enable(leader);
	KUNIT_EXPECT_FALSE(test, rig_is_running(leader));
	EXPECT_ACCESSES(0, 0);
}

/* Start and stop the group of the last @size events, while traffic flows at every access. */
static void expect_together(struct kunit *test, unsigned int size)
{
	struct perf_event **members = &rig->events[rig->nr_events - size];

	toy.after_access = toy_flow;
	rig_enable(members[0]);
	rig_disable(members[0]);
	toy.after_access = NULL;
	KUNIT_EXPECT_GT(test, rig_count(members[0]), 0);
	for (unsigned int i = 1; i < size; i++)
		KUNIT_EXPECT_EQ(test, rig_count(members[i]), rig_count(members[0]));
}

static void one_write_needs_no_global_gate(struct kunit *test)
{
	struct perf_event *bystander;

	toy_bind(MPMU_SET_CLEAR, .global = true);
	bystander = rig_run(9, 0);
	open_group(1, 3);
	expect_together(test, 3);
	KUNIT_EXPECT_EQ(test, rig_count(bystander), toy.flowed);
}

static void global_gate_spans_two_bitmap_registers(struct kunit *test)
{
	toy_bind(MPMU_SET_CLEAR, .global = true, .counters = 40);
	open_group(1, 40);
	expect_together(test, 40);
}

static void global_gate_spans_enable_bits(struct kunit *test)
{
	toy_bind(MPMU_BIT, .global = true);
	open_group(1, 2);
	expect_together(test, 2);
}

static void global_gate_covers_a_shared_counter(struct kunit *test)
{
	toy_bind(MPMU_SET_CLEAR, .global = true);
	rig_run(2, 0);
	open_group(1, 3);
	expect_together(test, 3);
}

static void group_read_samples_each_counter_once(struct kunit *test)
{
	struct perf_event *leader, *twin;

	toy_bind(MPMU_BIT);
	leader = open_group(1, 2);
	twin = rig_open(leader, 1, 0);
	rig_enable(leader);
	rig_forget_accesses();
	for (int round = 1; round <= 2; round++) {
		toy_inject(1, 10, 0);
		rig_read_group(leader);
		EXPECT_ACCESSES(2, 0);
		KUNIT_EXPECT_EQ(test, local64_read(&twin->count), 10 * round);
	}
	toy_inject(1, 1, 0);
	KUNIT_EXPECT_EQ(test, rig_count(twin), 21);
}

static struct kunit_case group_cases[] = {
	KUNIT_CASE(first_member_too_many_is_refused),
	KUNIT_CASE(software_members_take_no_part),
	KUNIT_CASE(foreign_hardware_is_refused),
	KUNIT_CASE(only_the_group_decides),
	KUNIT_CASE(strict_groups_need_a_global_gate),
	KUNIT_CASE(group_that_does_not_fit_touches_nothing),
	KUNIT_CASE(one_write_needs_no_global_gate),
	KUNIT_CASE(global_gate_spans_two_bitmap_registers),
	KUNIT_CASE(global_gate_spans_enable_bits),
	KUNIT_CASE(global_gate_covers_a_shared_counter),
	KUNIT_CASE(group_read_samples_each_counter_once),
	{ }
};

RIG_SUITE(group, group_cases);
