// SPDX-License-Identifier: GPL-2.0-only
/* Devices that are reset, die while they count, or never answer. */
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
	fixture_open(NULL, 1, 0);
	fixture_close_all();
	mpmu_halt(&fixture->pmu, MPMU_REMOVED);
	EXPECT_ACCESSES(0, 0);
}

static void every_use_starts_afresh(struct kunit *test)
{
	bind_kind(test);
	expect_exact_use(test);
	fake_reset();
	expect_exact_use(test);
	fake_dirty();
	expect_exact_use(test);
}

static void death_costs_its_time_and_one_line(struct kunit *test)
{
	struct perf_event *event, *other;
	u64 died;

	bind_kind(test);
	event = fixture_run(1, 0);
	other = fixture_run(2, 0);
	fake_inject(1, 100, 0);
	fixture->now += 1000;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);

	fake.dead = true;
	died = fixture->now;
	KUNIT_EXPECT_FALSE(test, fixture_interrupt());
	for (int poll = 0; poll < 3; poll++) {
		fixture_fire_timer(0);
		KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
		KUNIT_EXPECT_EQ(test, fixture_time_lost(event), fixture->now - died);
	}
	KUNIT_EXPECT_STREQ(test, mpmu_why_down(&fixture->pmu), "every register reads as all ones");
	fixture_disable(other);
	KUNIT_EXPECT_EQ(test, fixture->warnings, 1);

	/* It comes back with other counts, which are nobody's. */
	fake.dead = false;
	fake_dirty();
	fixture_fire_timer(0);
	KUNIT_EXPECT_NULL(test, mpmu_why_down(&fixture->pmu));
	fake_inject(1, 20, 0);
	fixture->now += 300;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 120);
	KUNIT_EXPECT_EQ(test, event->total_time_running, 1300);
	KUNIT_EXPECT_EQ(test, fixture_count(other), 0);
	KUNIT_EXPECT_EQ(test, other->total_time_running, 0);

	fixture_fire_timer(0);
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "counts again"));
}

static void dead_device_never_runs(struct kunit *test)
{
	struct perf_event *event;

	bind_kind(test);
	fake.dead = true;
	event = fixture_run(1, 0);
	fixture->now += 1000;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 0);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 1000);
	KUNIT_EXPECT_EQ(test, fixture->warnings, 1);

	/* A new user need not wait for the timer. */
	fake.dead = false;
	expect_exact_use(test);
}

static void reset_costs_the_time_since_the_last_reading(struct kunit *test)
{
	struct perf_event *event;

	bind_kind(test);
	/* The second reset finds a count that began at zero, and so cannot fall. */
	event = fixture_run(1, 0);
	for (int round = 1; round <= 2; round++) {
		fake_inject(1, 50, 0);
		fake_reset();
		fixture->now += 1000;
		KUNIT_EXPECT_EQ(test, fixture_count(event), 0);
		KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 1000 * round);
	}

	fake_inject(1, 100, 0);
	fixture->now += 1000;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 2000);
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "it was reset"));
}

static void poll_keeps_what_came_before_a_reset(struct kunit *test)
{
	struct perf_event *event;
	u64 polled;

	bind_kind(test);
	event = fixture_run(1, 0);
	fake_inject(1, 100, 0);
	fixture_fire_timer(0);
	polled = fixture->now;
	fake_reset();
	fixture_fire_timer(0);
	fake_inject(1, 20, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 120);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), fixture->now - polled);
}

static void reset_of_an_idle_device_costs_nothing(struct kunit *test)
{
	struct perf_event *event;

	bind_kind(test);
	event = fixture_run(1, FAKE_TAG(3));
	fixture_disable(event);
	fake_reset();
	fixture_enable(event);
	fake_inject(1, 100, FAKE_TAG(3));
	fake_inject(1, 7, FAKE_TAG(4));
	fixture->now += 1000;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 0);
	KUNIT_EXPECT_EQ(test, fixture->warnings, 0);
}

static unsigned int accesses_left;

static void die_in_time(u32 offset, bool write)
{
	if (!--accesses_left)
		fake.dead = true;
}

static void death_at_any_point_of_a_rotation(struct kunit *test)
{
	for (unsigned int nth = 1; nth < 40; nth++) {
		bind_kind(test);
		for (u64 code = 1; code <= 6; code++)
			fixture_run(code, 0);
		accesses_left = nth;
		fake.after_access = die_in_time;
		while (!fake.dead)
			fixture_rotate();
		fake.after_access = NULL;
		fixture_rotate();

		fake.dead = false;
		fake_reset();
		fixture_fire_timer(0);
		for (u64 code = 1; code <= 6; code++)
			fake_inject(code, code, 0);
		for (int i = 0; i < 6; i++) {
			struct perf_event *event = fixture->events[i];

			KUNIT_EXPECT_EQ_MSG(test, fixture_count(event),
					    fixture_is_running(event) ? event->attr.config : 0,
					    "access %u", nth);
		}
		fixture_unbind();
	}
}

static void group_loses_time_with_any_member(struct kunit *test)
{
	struct perf_event *leader;

	fake_bind(MPMU_BIT);
	leader = fixture_open(NULL, 1, 0);
	fixture_open(leader, 2, 0);
	fixture_enable(leader);
	fake_inject(1, 100, 0);
	*fake_counter(2) = 5;
	fixture->now += 1000;
	fixture_read_group(leader);
	KUNIT_EXPECT_EQ(test, local64_read(&leader->count), 0);
	KUNIT_EXPECT_EQ(test, leader->total_time_running, 0);
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "a count fell"));
}

static void no_member_keeps_counts_of_lost_time(struct kunit *test)
{
	struct perf_event *leader, *first;

	fake_bind(MPMU_BIT);
	leader = fixture_open(NULL, 1, 0);
	first = fixture_open(leader, 2, 0);
	fixture_open(leader, 3, 0);
	fixture_enable(leader);
	fake_inject(2, 100, 0);
	*fake_counter(3) = 5;
	fixture->now += 1000;
	fixture_read_group(leader);
	KUNIT_EXPECT_EQ(test, leader->total_time_running, 0);
	KUNIT_EXPECT_EQ(test, local64_read(&first->count), 0);
}

static void software_leader_loses_time_once(struct kunit *test)
{
	struct perf_event *leader, *first;

	fake_bind(MPMU_BIT);
	leader = fixture_open_foreign(NULL, true);
	leader->attr.read_format = PERF_FORMAT_GROUP;
	first = fixture_open(leader, 1, 0);
	fixture_open(leader, 2, 0);
	fixture_open(leader, 3, 0);
	leader->total_time_running = 10000;
	fixture_enable(leader);

	fake.dead = true;
	fixture->now += 1000;
	fixture_disable_member(first);
	KUNIT_EXPECT_EQ(test, leader->total_time_running, 9000);
	fixture->now += 500;
	fixture_read_group(leader);
	KUNIT_EXPECT_EQ(test, leader->total_time_running, 8500);
}

/* A BPF read books lost time in the middle of perf's update on another CPU, which undoes it. */
static void lost_time_survives_a_racing_update(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_BIT);
	event = fixture_run(1, 0);
	fake.dead = true;
	fixture->now += 1000;
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 1000);

	event->total_time_running = 1000;
	event->total_time_enabled = 2000;
	fixture->now += 500;
	fixture_count(event);
	KUNIT_EXPECT_EQ(test, event->total_time_enabled, 1500);
	KUNIT_EXPECT_EQ(test, event->total_time_running, 0);
}

static unsigned int accesses_off_owner;

static void note_cpu(u32 offset, bool write)
{
	if (fixture->called_cpu != fixture->pmu.cpu)
		accesses_off_owner++;
}

static void last_close_runs_on_the_owner(struct kunit *test)
{
	fake_bind(MPMU_SET_CLEAR, .global = true);
	fixture_disable(fixture_run(1, 0));
	fixture_forget_accesses();
	accesses_off_owner = 0;
	fake.after_access = note_cpu;
	fixture_close_all();
	KUNIT_EXPECT_GT(test, fixture->writes, 0);
	KUNIT_EXPECT_EQ(test, accesses_off_owner, 0);
}

static void poll_finds_one_changed_register(struct kunit *test)
{
	struct perf_event *event;

	fake_bind(MPMU_SET_CLEAR, .global = true);
	event = fixture_run(1, 0);
	fake.slice[0].select[0] = 2;
	fake_inject(2, 7, 0);
	fixture_fire_timer(0);
	fake_inject(1, 100, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_GT(test, fixture_time_lost(event), 0);
}

static void stuck_line_stops_what_cannot_be_polled(struct kunit *test)
{
	struct perf_event *event;

	fake_describe(MPMU_SET_CLEAR, .width = 12, .interrupts = true);
	fixture->desc.max_rate = GIGA;
	fixture_bind();
	event = fixture_run(1, 0);
	fake_inject(1, 100, 0);
	fixture->now += NSEC_PER_SEC;
	fixture->line_disabled = true;
	mpmu_set_irq_works(&fixture->pmu, false);
	fixture->now += 500;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 500);

	fixture_fire_timer(0);
	KUNIT_EXPECT_EQ(test, fixture->irq_enables, 2);
	KUNIT_EXPECT_NULL(test, mpmu_why_down(&fixture->pmu));
}

static void silent_line_is_replaced_by_polling(struct kunit *test)
{
	const u64 range = BIT(12);
	struct perf_event *event;
	u64 lost;

	fake_describe(MPMU_SET_CLEAR, .width = 12, .interrupts = true);
	fixture->desc.max_rate = 10 * range;
	fixture_bind();
	event = fixture_run(1, 0);
	fake_inject(1, 100, 0);
	fixture->now += NSEC_PER_SEC;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);

	fake_inject(1, 3 * range, 0);
	fixture->now += NSEC_PER_SEC;
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), NSEC_PER_SEC);
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "its interrupt never came"));

	fixture_fire_timer(0);
	lost = fixture_time_lost(event);
	for (int poll = 0; poll < 12; poll++) {
		fake_inject(1, range / 4, 0);
		fixture_fire_timer(0);
	}
	KUNIT_EXPECT_EQ(test, fixture_count(event), 100 + 3 * range);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), lost);

	fake_inject(1, range, 0);
	KUNIT_EXPECT_TRUE(test, fixture_interrupt());
	KUNIT_EXPECT_FALSE(test, mpmu_is_polled(&fixture->pmu));
}

static void line_that_has_fired_is_trusted(struct kunit *test)
{
	const u64 range = BIT(12);
	struct perf_event *event;

	fake_describe(MPMU_SET_CLEAR, .width = 12, .interrupts = true);
	fixture->desc.max_rate = GIGA;
	fixture_bind();
	event = fixture_run(1, 0);
	fake_inject(1, range, 0);
	KUNIT_EXPECT_TRUE(test, fixture_interrupt());

	fixture->now += NSEC_PER_SEC;
	fake_inject(1, range, 0);
	KUNIT_EXPECT_EQ(test, fixture_count(event), 2 * range);
	KUNIT_EXPECT_EQ(test, fixture_time_lost(event), 0);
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

static void flags_that_stay_up_are_a_failure(struct kunit *test)
{
	fake_describe(MPMU_BIT, .width = 12, .interrupts = true, .zero_clears = true);
	fixture->desc.overflow.zero_clears = false;
	fixture_bind();
	fixture_run(1, 0);
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "overflow flags do not clear"));
	KUNIT_EXPECT_EQ(test, fixture->irq_enables, 0);
	KUNIT_EXPECT_EQ(test, fake.slice[0].unmasked, 0);
}

static struct kunit_case failure_cases[] = {
	KUNIT_CASE_PARAM(unused_device_is_never_touched, kind_gen_params),
	KUNIT_CASE_PARAM(every_use_starts_afresh, kind_gen_params),
	KUNIT_CASE_PARAM(death_costs_its_time_and_one_line, kind_gen_params),
	KUNIT_CASE_PARAM(dead_device_never_runs, kind_gen_params),
	KUNIT_CASE_PARAM(reset_costs_the_time_since_the_last_reading, kind_gen_params),
	KUNIT_CASE_PARAM(poll_keeps_what_came_before_a_reset, kind_gen_params),
	KUNIT_CASE_PARAM(reset_of_an_idle_device_costs_nothing, kind_gen_params),
	KUNIT_CASE_PARAM(death_at_any_point_of_a_rotation, kind_gen_params),
	KUNIT_CASE(group_loses_time_with_any_member),
	KUNIT_CASE(no_member_keeps_counts_of_lost_time),
	KUNIT_CASE(software_leader_loses_time_once),
	KUNIT_CASE(lost_time_survives_a_racing_update),
	KUNIT_CASE(last_close_runs_on_the_owner),
	KUNIT_CASE(poll_finds_one_changed_register),
	KUNIT_CASE(stuck_line_stops_what_cannot_be_polled),
	KUNIT_CASE(silent_line_is_replaced_by_polling),
	KUNIT_CASE(line_that_has_fired_is_trusted),
	KUNIT_CASE(full_counter_is_not_a_dead_device),
	KUNIT_CASE(flags_that_stay_up_are_a_failure),
	{ }
};

FIXTURE_SUITE(failure, failure_cases);
