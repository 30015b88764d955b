/* SPDX-License-Identifier: GPL-2.0-only */
/* Every difference between the supported kernels, and every write to perf's private state. */
#ifndef MMIO_PMU_COMPAT_H
#define MMIO_PMU_COMPAT_H

#include <linux/perf_event.h>

/* MPMU_HAVE_*, one for each file in probes/ */
#include "probed.inc"

/* perf_pmu_unregister() gained a result when it learnt to detach open events. */
#define MPMU_PERF_DETACHES_EVENTS	__same_type(perf_pmu_unregister(NULL), 0)

/* The config words that this kernel's perf_event_attr has, of those that tables can use */
#define MPMU_ATTR_WORDS			(MPMU_HAVE_ATTR_CONFIG3 ? 4 : 3)

/* versions.c */
#if !MPMU_HAVE_HRTIMER_SETUP
#define hrtimer_setup	mpmu_hrtimer_setup
void mpmu_hrtimer_setup(struct hrtimer *timer, enum hrtimer_restart (*function)(struct hrtimer *),
			clockid_t clock, enum hrtimer_mode mode);
#endif
void mpmu_set_parent(struct pmu *pmu, struct device *parent);
void mpmu_get_config(const struct perf_event_attr *attr, u64 config[4]);
bool mpmu_has_later_config(const struct perf_event_attr *attr);

/* An active event's times advance with its context's. These are when they would have been 0. */
struct mpmu_time_origin {
	u64 enabled;
	u64 running;
};

/* perf-time.c */
void mpmu_correct_times(struct perf_event *event, const struct mpmu_time_origin *origin,
			u64 lost_ns);
void mpmu_add_time(struct perf_event *event, u64 ns);

/* What is remembered of a disabled event across a migration */
struct mpmu_disabled {
	const struct perf_event *event;		/* NULL if it was not disabled */
	u64 time_enabled;
};

/* perf-bugs.c */
unsigned int mpmu_perf_users(struct pmu *pmu);
void mpmu_end_rotation(struct pmu *pmu);
void mpmu_cancel_rotation(struct pmu *pmu, int cpu);
void mpmu_mend_leader(struct perf_event *leader, struct pmu *pmu);
void mpmu_prepare_detach(struct perf_event *event);
void mpmu_note_disabled(const struct perf_event *event, struct mpmu_disabled *note);
bool mpmu_is_installed_on(const struct perf_event *event, int cpu);
void mpmu_restore_disabled(struct perf_event *event, struct mpmu_disabled *note);

#endif /* MMIO_PMU_COMPAT_H */
