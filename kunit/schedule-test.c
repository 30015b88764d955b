// SPDX-License-Identifier: GPL-2.0-only
/* Planning, sharing and committing, on every kind of gate. */
#include "fake_device.h"

struct gate_case {
	const char *name;
	struct fake_traits traits;
	unsigned int start_reads, start_writes, stop_writes;
};

/* A start reads a baseline, and reads the selector back unless the gate is in its register. */
static const struct gate_case gate_cases[] = {
	{ "ungated", { MPMU_UNGATED }, 2, 1, 0 },
	{ "zero select", { MPMU_ZERO_SELECT }, 1, 1, 1 },
	{ "bit", { MPMU_BIT }, 1, 2, 1 },
	{ "set and clear", { MPMU_SET_CLEAR, .global = true }, 2, 2, 1 },
};

/* The register that shows a reset is read before a start, and once when it is chosen. */
#define WITNESS_READS	2

#define EXPECT_ACCESSES_AND_WITNESS(want_reads, want_writes)				\
	do {										\
		int further_reads = fixture->reads - (want_reads);			\
											\
		KUNIT_EXPECT_GE(fixture->test, further_reads, 0);			\
		KUNIT_EXPECT_LE(fixture->test, further_reads, WITNESS_READS);		\
		KUNIT_EXPECT_EQ(fixture->test, fixture->writes, want_writes);		\
		fixture_forget_accesses();						\
	} while (0)

static void name_gate_case(const struct gate_case *param, char *name)
{
	strscpy(name, param->name, KUNIT_PARAM_DESC_SIZE);
}

KUNIT_ARRAY_PARAM(gate, gate_cases, name_gate_case);

static const struct gate_case *bind_gate(struct kunit *test)
{
	const struct gate_case *param = test->param_value;

	__fake_describe(&param->traits);
	fixture_bind();
	return param;
}

static void counts_only_while_enabled(struct kunit *test)
{
	struct perf_event *event;

	bind_gate(test);
	event = fixture_run(1, 0);
	fake_inject(1, 1000, 0);
	fake_inject(2, 7, 0);
	fixture_disable(event);
	fake_inject(1, 50, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 1000);
	fixture_enable(event);
	fake_inject(1, 300, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 1300);
}

static void makes_the_fewest_accesses(struct kunit *test)
{
	const struct gate_case *param = bind_gate(test);
	struct perf_event *event = fixture_open(NULL, 1, 0);

	EXPECT_ACCESSES(0, 0);
	fixture_set_up();
	fixture_enable(event);
	EXPECT_ACCESSES_AND_WITNESS(param->start_reads, param->start_writes);
	fixture_count(event);
	EXPECT_ACCESSES(1, 0);
	fixture_enable(event);
	EXPECT_ACCESSES(1, 0);
	fixture_disable(event);
	EXPECT_ACCESSES(1, param->stop_writes);
}

static void bystander_loses_nothing(struct kunit *test)
{
	struct perf_event *bystander, *other;

	bind_gate(test);
	bystander = fixture_run(1, 0);
	other = fixture_open(NULL, 2, FAKE_TAG(3));
	fake.after_access = fake_flow;
	for (int i = 0; i < 3; i++) {
		fixture_enable(other);
		fixture_disable(other);
	}
	fake.after_access = NULL;
	KUNIT_EXPECT_GT(test, fake.flowed, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(bystander), fake.flowed);
}

static void rotation_writes_to_one_counter(struct kunit *test)
{
	const struct gate_case *param = bind_gate(test);
	struct perf_event *events[6];

	for (int i = 0; i < 6; i++)
		events[i] = fixture_run(i + 1, 0);
	for (int round = 0; round < 6; round++) {
		for (int i = 0; i < 6; i++)
			fake_inject(i + 1, 10 + i, 0);
		fixture_forget_accesses();
		fixture_rotate();
		EXPECT_ACCESSES_AND_WITNESS(4 + param->start_reads,
					    param->stop_writes + param->start_writes);
	}
	for (int i = 0; i < 6; i++)
		KUNIT_EXPECT_EQ(test, fixture_count(events[i]), 4 * (10 + i));
}

static void equal_events_share_a_counter(struct kunit *test)
{
	struct perf_event *users[20];

	bind_gate(test);
	for (int i = 0; i < 20; i++) {
		users[i] = fixture_run(1, 0);
		fake_inject(1, 1, 0);
	}
	KUNIT_EXPECT_EQ(test, fixture->pmu.nr_assigned, 1);
	fixture_disable(users[0]);
	fake_inject(1, 100, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(users[0]), 20);
	for (int i = 1; i < 20; i++)
		KUNIT_EXPECT_EQ(test, fixture_count(users[i]), 120 - i);
}

static void next_user_inherits_nothing(struct kunit *test)
{
	struct perf_event *filtered, *plain;

	bind_gate(test);
	filtered = fixture_run(1, FAKE_TAG(3) | FAKE_RANK(2));
	fake_inject(1, 5, FAKE_TAG(3) | FAKE_RANK(2));
	fake_inject(1, 70, FAKE_TAG(4) | FAKE_RANK(2));
	fixture_disable(filtered);
	plain = fixture_run(1, 0);
	fake_inject(1, 9, FAKE_TAG(4) | FAKE_RANK(1));
	KUNIT_EXPECT_EQ(test, fixture_count(filtered), 5);
	KUNIT_EXPECT_EQ(test, fixture_count(plain), 9);
}

static void fixed_counter_is_shared_and_only_read(struct kunit *test)
{
	struct perf_event *first, *second;

	fake_bind(MPMU_BIT);
	fake_inject(FAKE_FREE_RUNNING, 999, 0);
	first = fixture_open(NULL, FAKE_FREE_RUNNING, 0);
	fixture_set_up();
	fixture_enable(first);
	fake_inject(FAKE_FREE_RUNNING, 100, 0);
	second = fixture_run(FAKE_FREE_RUNNING, 0);
	fake_inject(FAKE_FREE_RUNNING, 10, 0);
	fixture_disable(second);
	fake_inject(FAKE_FREE_RUNNING, 1, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(first), 111);
	KUNIT_EXPECT_EQ(test, fixture_count(second), 10);
	/* The baseline, one for each reschedule of both, and the last read */
	EXPECT_ACCESSES(4, 0);
}

static void slices_are_summed(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_ZERO_SELECT, .slices = 3);
	event = fixture_run(1, 0);
	fixture_forget_accesses();
	for (int slice = 0; slice < 3; slice++)
		fake_inject_slice(slice, 1, 1 << 4 * slice, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 0x111);
	EXPECT_ACCESSES(3, 0);
}

static void device_wide_filters_take_turns(struct kunit *test)
{
	struct perf_event *first, *second, *fixed;

	fake_bind(MPMU_SET_CLEAR);
	first = fixture_run(1, FAKE_RANK(1));
	second = fixture_run(1, FAKE_RANK(2));
	for (int turn = 0; turn < 2; turn++) {
		KUNIT_EXPECT_NE(test, fixture_is_running(first), fixture_is_running(second));
		fake_inject(1, 10, FAKE_RANK(1));
		fake_inject(1, 200, FAKE_RANK(2));
		fixture_rotate();
	}
	KUNIT_EXPECT_EQ(test, fixture_count(first), 10);
	KUNIT_EXPECT_EQ(test, fixture_count(second), 200);

	fixture_disable(second);
	fixed = fixture_run(FAKE_FREE_RUNNING, 0);
	KUNIT_EXPECT_TRUE(test, fixture_is_running(first) && fixture_is_running(fixed));
}

static void filter_outlives_its_first_user(struct kunit *test)
{
	struct perf_event *first, *second, *unfiltered;

	fake_bind(MPMU_SET_CLEAR);
	first = fixture_run(1, FAKE_RANK(1));
	second = fixture_run(2, FAKE_RANK(1));
	unfiltered = fixture_run(3, 0);
	fixture_disable(first);
	fake_inject(2, 5, FAKE_RANK(1));
	fake_inject(2, 70, FAKE_RANK(2));
	KUNIT_EXPECT_EQ(test, fixture_count(second), 5);
	KUNIT_EXPECT_FALSE(test, fixture_is_running(unfiltered));
}

static void throttling_spares_other_users(struct kunit *test)
{
	struct perf_event *throttled, *other;

	fake_bind(MPMU_SET_CLEAR);
	throttled = fixture_run(1, 0);
	other = fixture_run(1, 0);
	fake_inject(1, 1, 0);
	fixture_throttle(throttled, true);
	fake_inject(1, 20, 0);
	fixture_throttle(throttled, true);
	fixture_throttle(throttled, false);
	fake_inject(1, 300, 0);
	fixture_throttle(throttled, true);
	fake_inject(1, 4000, 0);
	/* Being scheduled in again ends throttling too. */
	fixture_enable(other);
	fake_inject(1, 50000, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(throttled), 50301);
	KUNIT_EXPECT_EQ(test, fixture_count(other), 54321);
}

static void read_first_event(u32 offset, bool write)
{
	fixture->events[0]->pmu->read(fixture->events[0]);
}

static void nested_read_returns_at_once(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_SET_CLEAR);
	event = fixture_run(1, 0);
	fake_inject(1, 5, 0);
	fixture_forget_accesses();
	fake.after_access = read_first_event;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 5);
	EXPECT_ACCESSES(1, 0);
	fake.after_access = NULL;
}

static void halt_keeps_counts_and_resume_restores_filters(struct kunit *test)
{
	struct perf_event *event;

	bind_gate(test);
	event = fixture_run(1, FAKE_TAG(3) | FAKE_RANK(2));
	fake_inject(1, 100, FAKE_TAG(3) | FAKE_RANK(2));
	mpmu_halt(&fixture->pmu, MPMU_SUSPENDED);
	fixture_forget_accesses();
	fake_dirty();
	fixture_disable(event);
	fixture_enable(event);
	mpmu_halt(&fixture->pmu, MPMU_UNPOWERED);
	mpmu_resume(&fixture->pmu, MPMU_UNPOWERED);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	EXPECT_ACCESSES(0, 0);

	mpmu_resume(&fixture->pmu, MPMU_SUSPENDED);
	fake_inject(1, 10, FAKE_TAG(3) | FAKE_RANK(2));
	fake_inject(1, 7000, FAKE_TAG(3) | FAKE_RANK(1));
	KUNIT_EXPECT_EQ(test, fixture_count(event), 110);
}

static void removed_device_is_left_alone(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_SET_CLEAR, .global = true);
	event = fixture_run(1, 0);
	fake_inject(1, 100, 0);
	mpmu_halt(&fixture->pmu, MPMU_REMOVED);
	KUNIT_EXPECT_FALSE(test, fake.slice[0].global || fake.slice[0].enabled);
	fixture_forget_accesses();
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_refusal(NULL, 2, 0), -ENODEV);
	fixture_enable(event);
	fixture->now += 500;
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 500);
	EXPECT_ACCESSES(0, 0);
}

static void reset_first_event(void)
{
	local64_set(&fixture->events[0]->count, 0);
}

/* Between del() and pmu_enable(), perf lets another CPU zero the count without a read. */
static void reset_during_a_reschedule_is_kept(struct kunit *test)
{
	struct perf_event *event, *other;

	fake_bind(MPMU_BIT);
	event = fixture_run(1, 0);
	other = fixture_run(2, 0);
	fake_inject(1, 1000, 0);
	fixture->while_deleted = reset_first_event;
	fixture_enable(other);
	fixture->while_deleted = NULL;
	fake_inject(1, 7, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 7);
}

static void expect_first_event_credited(void)
{
	KUNIT_EXPECT_EQ(fixture->test, local64_read(&fixture->events[0]->count), 1000);
}

/* In that same window, perf also lets another CPU take the count without a read. */
static void del_gives_the_final_count(struct kunit *test)
{
	fake_bind(MPMU_BIT);
	fixture_run(1, 0);
	fake_inject(1, 1000, 0);
	fixture->while_deleted = expect_first_event_credited;
	fixture_run(2, 0);
	fixture->while_deleted = NULL;
}

static void odd_silicon_counts_exactly(struct kunit *test)
{
	static const struct fake_traits odd[] = {
		{ MPMU_ZERO_SELECT, .select_disturbs = true },
		{ MPMU_BIT, .select_disturbs = true },
		{ MPMU_SET_CLEAR, .global = true, .needs_stop = true },
		{ MPMU_SET_CLEAR, .global = true, .stop_clears = true },
		{ MPMU_SET_CLEAR, .global = true, .stop_clears = true, .width = 32 },
	};

	for (int i = 0; i < ARRAY_SIZE(odd); i++) {
		struct perf_event *first, *leader, *member;

		__fake_describe(&odd[i]);
		fixture_bind();
		first = fixture_run(1, 0);
		leader = fixture_open(NULL, 2, FAKE_TAG(3));
		member = fixture_open(leader, 3, 0);
		for (int round = 0; round < 2; round++) {
			fixture_enable(leader);
			fake_inject(1, 10, 0);
			fake_inject(2, 200, FAKE_TAG(3));
			fake_inject(2, 7, FAKE_TAG(4));
			fake_inject(3, 3000, 0);
			fixture_disable(leader);
		}
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(first), 20, "kind %d", i);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(leader), 400, "kind %d", i);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(member), 6000, "kind %d", i);
		KUNIT_EXPECT_EQ_MSG(test, fixture->warnings, 0, "%s", fixture->log);
		fixture_unbind();
	}
}

static void table_can_ask_for_the_global_gate(struct kunit *test)
{
	struct perf_event *first, *second;

	fake_describe(MPMU_SET_CLEAR, .global = true, .needs_stop = true);
	fixture->desc.stop_to_program = true;
	fixture_bind();
	first = fixture_run(1, 0);
	second = fixture_run(2, FAKE_TAG(3));
	fake_inject(1, 10, 0);
	fake_inject(2, 200, FAKE_TAG(3));
	KUNIT_EXPECT_EQ(test, fixture_count(first), 10);
	KUNIT_EXPECT_EQ(test, fixture_count(second), 200);
}

static void stopped_counter_may_lose_its_settings(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_SET_CLEAR);
	fixture_run(2, 0);
	event = fixture_run(1, 0);
	fixture_disable(event);
	fake.slice[0].select[1] = 9;
	fake.slice[0].tag[1] = 9;
	fixture_enable(event);
	fake_inject(1, 10, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 10);
}

static struct kunit_case schedule_cases[] = {
	KUNIT_CASE_PARAM(counts_only_while_enabled, gate_gen_params),
	KUNIT_CASE_PARAM(makes_the_fewest_accesses, gate_gen_params),
	KUNIT_CASE_PARAM(bystander_loses_nothing, gate_gen_params),
	KUNIT_CASE_PARAM(rotation_writes_to_one_counter, gate_gen_params),
	KUNIT_CASE_PARAM(equal_events_share_a_counter, gate_gen_params),
	KUNIT_CASE_PARAM(next_user_inherits_nothing, gate_gen_params),
	KUNIT_CASE_PARAM(halt_keeps_counts_and_resume_restores_filters, gate_gen_params),
	KUNIT_CASE(fixed_counter_is_shared_and_only_read),
	KUNIT_CASE(slices_are_summed),
	KUNIT_CASE(device_wide_filters_take_turns),
	KUNIT_CASE(filter_outlives_its_first_user),
	KUNIT_CASE(throttling_spares_other_users),
	KUNIT_CASE(nested_read_returns_at_once),
	KUNIT_CASE(removed_device_is_left_alone),
	KUNIT_CASE(reset_during_a_reschedule_is_kept),
	KUNIT_CASE(del_gives_the_final_count),
	KUNIT_CASE(table_can_ask_for_the_global_gate),
	KUNIT_CASE(odd_silicon_counts_exactly),
	KUNIT_CASE(stopped_counter_may_lose_its_settings),
	{ }
};

FIXTURE_SUITE(schedule, schedule_cases);
