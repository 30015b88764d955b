// SPDX-License-Identifier: GPL-2.0-only
/* Events that only some counters can count. */
#include "fake_device.h"

enum { ONLY_0 = 0x10, ALSO_ONLY_0, LOW_PAIR = 0x20, ALSO_LOW_PAIR };

MPMU_LIST(struct mpmu_constraint, constraints, {
	{ ONLY_0, ALSO_ONLY_0, BIT(0) },
	{ LOW_PAIR, ALSO_LOW_PAIR, GENMASK(1, 0) },
});

static void bind_constrained(void)
{
	fake_describe(MPMU_ZERO_SELECT);
	fixture->desc.constraints = constraints;
	fixture_bind();
}

static unsigned int counter_of(u64 event)
{
	return fake_counter(event) - fake.slice[0].count;
}

static void group_must_fit_every_pool(struct kunit *test)
{
	struct perf_event *leader;

	bind_constrained();
	leader = fixture_open(NULL, 1, 0);
	fixture_open(leader, LOW_PAIR, 0);
	fixture_open(leader, ONLY_0, 0);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, ALSO_ONLY_0, 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, fixture_refusal(leader, ALSO_LOW_PAIR, 0), -EINVAL);
	fixture_open(leader, 2, 0);
	fixture_enable(leader);
	KUNIT_EXPECT_EQ(test, counter_of(ONLY_0), 0);
	KUNIT_EXPECT_EQ(test, counter_of(LOW_PAIR), 1);
}

static void others_keep_out_of_the_way(struct kunit *test)
{
	struct perf_event *bystander;

	bind_constrained();
	bystander = fixture_run(1, 0);
	fake.after_access = fake_flow;
	fixture_run(LOW_PAIR, 0);
	fixture_run(ONLY_0, 0);
	fake.after_access = NULL;
	KUNIT_EXPECT_EQ(test, fixture_count(bystander), fake.flowed);
}

/* The newcomer moves an event of the pair, which moves a free one in its turn. */
static void events_in_the_way_move_with_their_counts(struct kunit *test)
{
	static const u64 codes[] = { 1, 2, 3, LOW_PAIR, ONLY_0 };

	bind_constrained();
	for (int i = 0; i < 4; i++)
		fixture_run(codes[i], 0);
	fixture_disable(fixture->events[0]);
	KUNIT_ASSERT_EQ(test, counter_of(LOW_PAIR), 0);
	KUNIT_ASSERT_EQ(test, counter_of(3), 1);

	fake_inject(3, 30, 0);
	fake_inject(LOW_PAIR, 400, 0);
	fixture_run(ONLY_0, 0);
	for (int i = 1; i < ARRAY_SIZE(codes); i++)
		fake_inject(codes[i], i, 0);
	KUNIT_EXPECT_EQ(test, counter_of(ONLY_0), 0);
	KUNIT_EXPECT_EQ(test, counter_of(LOW_PAIR), 1);
	KUNIT_EXPECT_EQ(test, fixture_count(fixture->events[1]), 1);
	KUNIT_EXPECT_EQ(test, fixture_count(fixture->events[2]), 32);
	KUNIT_EXPECT_EQ(test, fixture_count(fixture->events[3]), 403);
	KUNIT_EXPECT_EQ(test, fixture_count(fixture->events[4]), 4);
}

static struct kunit_case constraint_cases[] = {
	KUNIT_CASE(group_must_fit_every_pool),
	KUNIT_CASE(others_keep_out_of_the_way),
	KUNIT_CASE(events_in_the_way_move_with_their_counts),
	{ }
};

FIXTURE_SUITE(constraint, constraint_cases);
