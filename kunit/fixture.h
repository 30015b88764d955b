/* SPDX-License-Identifier: GPL-2.0-only */
/* One PMU on fake registers, and as much of the perf core as it takes to drive it. */
#ifndef MMIO_PMU_KUNIT_FIXTURE_H
#define MMIO_PMU_KUNIT_FIXTURE_H

#include <kunit/test.h>

#include "perf/lock.h"
#include "perf/perf.h"

#define FIXTURE_SLICES	3
#define FIXTURE_EVENTS	128

struct fixture {
	struct kunit *test;
	struct mpmu_desc desc;
	unsigned int nr_slices;
	struct mpmu_table *table;
	struct mpmu pmu;
	void *storage;

	/* The device. It returns false for an access that it does not implement. */
	bool (*access)(unsigned int slice, u32 offset, unsigned int size, u64 *value, bool write);
	unsigned int reads, writes, faults;

	u64 now, timer_due;
	bool work_queued;
	int called_cpu;			/* of the cross-call under way, or -1 */
	unsigned int irq_enables;
	bool line_disabled;
	unsigned int warnings;
	char log[1024];

	/* As perf has them: a group's members follow their leader. */
	struct perf_event *events[FIXTURE_EVENTS];
	unsigned int nr_events;
	void (*while_deleted)(void);	/* runs when a reschedule has taken all events out */
	struct perf_event_context context;
	void __iomem *pages[FIXTURE_SLICES];
	struct mpmu_mapping regions[MPMU_MAX_REGIONS];
};

/* KUnit runs one case at a time. */
extern struct fixture *fixture;

#define FIXTURE_SUITE(suite, cases)							\
	static struct kunit_suite suite##_suite = {				\
		.name = "mmio_pmu_" #suite,					\
		.init = fixture_init,						\
		.exit = fixture_exit,						\
		.test_cases = (cases),						\
	};									\
	kunit_test_suite(suite##_suite)

/* Check the accesses made since the last check. */
#define EXPECT_ACCESSES(want_reads, want_writes)				\
	do {									\
		KUNIT_EXPECT_EQ(fixture->test, fixture->reads, want_reads);		\
		KUNIT_EXPECT_EQ(fixture->test, fixture->writes, want_writes);		\
		fixture_forget_accesses();						\
	} while (0)

int fixture_init(struct kunit *test);
void fixture_exit(struct kunit *test);
u64 fixture_read(void __iomem *at, unsigned int size);
void fixture_write(void __iomem *at, unsigned int size, u64 value);
void fixture_forget_accesses(void);
__printf(1, 2) void fixture_log(const char *format, ...);

/*
 * Bind to fixture->desc, honouring fixture->nr_slices and the PMU's has_irq. To the
 * device, each slice is a page, and so is each further region.
 */
void fixture_bind(void);
/* With an event open, do now what its first commit would, and forget the accesses. */
void fixture_set_up(void);
void fixture_close_all(void);
void fixture_unbind(void);
void fixture_fire_timer(u64 late);
void fixture_run_work(void);
void fixture_call_on(int cpu, smp_call_func_t function, void *data);
void fixture_update_context_time(void);
bool fixture_interrupt(void);

/* A disabled event. fixture_try_open() returns an ERR_PTR() if it is refused. */
struct perf_event *fixture_try_open(struct perf_event *leader, const struct perf_event_attr *attr);
struct perf_event *fixture_open(struct perf_event *leader, u64 config, u64 config1);
struct perf_event *fixture_open_foreign(struct perf_event *leader, bool software);
int fixture_refusal(struct perf_event *leader, u64 config, u64 config1);

/* Each of these acts on a leader's whole group, and reschedules all others as perf does. */
void fixture_enable(struct perf_event *leader);
void fixture_disable(struct perf_event *leader);
void fixture_rotate(void);
struct perf_event *fixture_run(u64 config, u64 config1);

/* Of a running group, this one alone */
void fixture_disable_member(struct perf_event *event);

bool fixture_is_running(struct perf_event *event);
u64 fixture_count(struct perf_event *event);
/* The time that the event was enabled but not running, as a read gives it */
u64 fixture_time_lost(struct perf_event *event);
void fixture_read_group(struct perf_event *leader);
void fixture_throttle(struct perf_event *event, bool throttled);

#endif /* MMIO_PMU_KUNIT_FIXTURE_H */
