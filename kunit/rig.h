/* SPDX-License-Identifier: GPL-2.0-only */
/* One PMU on fake registers, and as much of the perf core as it takes to drive it. */
#ifndef MMIO_PMU_KUNIT_RIG_H
#define MMIO_PMU_KUNIT_RIG_H

#include <kunit/test.h>

#include "perf/perf.h"

#define RIG_SLICES	3
#define RIG_EVENTS	128

struct rig {
	struct kunit *test;
	struct mpmu pmu;

	/* The device. It returns false for an access that it does not implement. */
	bool (*access)(unsigned int slice, u32 offset, unsigned int size, u64 *value, bool write);
	unsigned int reads, writes, faults;

	ktime_t now, timer_due;
	unsigned int warnings;

	/* As perf has them: a group's members follow their leader. */
	struct perf_event *events[RIG_EVENTS];
	unsigned int nr_events;
	struct perf_event_context context;
	void __iomem *pages[RIG_SLICES];
};

/* KUnit runs one case at a time. */
extern struct rig *rig;

#define RIG_SUITE(suite, cases)							\
	static struct kunit_suite suite##_suite = {				\
		.name = "mmio_pmu_" #suite,					\
		.init = rig_init,						\
		.exit = rig_exit,						\
		.test_cases = (cases),						\
	};									\
	kunit_test_suite(suite##_suite)

/* Check the accesses made since the last check. */
#define EXPECT_ACCESSES(want_reads, want_writes)				\
	do {									\
		KUNIT_EXPECT_EQ(rig->test, rig->reads, want_reads);		\
		KUNIT_EXPECT_EQ(rig->test, rig->writes, want_writes);		\
		rig_forget_accesses();						\
	} while (0)

int rig_init(struct kunit *test);
void rig_exit(struct kunit *test);
u64 rig_read(void __iomem *at, unsigned int size);
void rig_write(void __iomem *at, unsigned int size, u64 value);
void rig_forget_accesses(void);

/* Bind to rig->pmu.desc, honouring its nr_slices, cautious and interrupts. */
void rig_bind(void);
void rig_unbind(void);
void rig_fire_timer(u64 late);
bool rig_interrupt(void);

/* A disabled event. rig_try_open() returns an ERR_PTR() if it is refused. */
struct perf_event *rig_try_open(struct perf_event *leader, const struct perf_event_attr *attr);
struct perf_event *rig_open(struct perf_event *leader, u64 config, u64 config1);
struct perf_event *rig_open_foreign(struct perf_event *leader, bool software);
int rig_refusal(struct perf_event *leader, u64 config, u64 config1);

/* Each of these acts on a leader's whole group, and reschedules all others as perf does. */
void rig_enable(struct perf_event *leader);
void rig_disable(struct perf_event *leader);
void rig_rotate(void);
struct perf_event *rig_run(u64 config, u64 config1);

bool rig_is_running(struct perf_event *event);
u64 rig_count(struct perf_event *event);
void rig_read_group(struct perf_event *leader);
void rig_throttle(struct perf_event *event, bool throttled);

#endif /* MMIO_PMU_KUNIT_RIG_H */
