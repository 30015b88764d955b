/* SPDX-License-Identifier: GPL-2.0-only */
/* Every difference between the supported kernels. */
#ifndef MMIO_PMU_COMPAT_H
#define MMIO_PMU_COMPAT_H

#include <linux/perf_event.h>

/* MPMU_HAVE_*, one for each file in probes/ */
#include "probed.inc"

/* perf_pmu_unregister() gained a result when it learnt to detach open events. */
#define MPMU_PERF_DETACHES_EVENTS	__same_type(perf_pmu_unregister(NULL), 0)

static inline void mpmu_set_parent(struct pmu *pmu, struct device *parent)
{
#if MPMU_HAVE_PMU_PARENT
	pmu->parent = parent;
#endif
}

#if !MPMU_HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, callback, clock, mode) \
	({ struct hrtimer *it = (timer); hrtimer_init(it, clock, mode); it->function = callback; })
#endif

/* All that follows Linux 6.1's perf_event_attr is config3, config4 and so on. */
#define mpmu_has_later_config(attr)	memchr_inv((const u8 *)(attr) + PERF_ATTR_SIZE_VER7, 0, \
	sizeof(struct perf_event_attr) - PERF_ATTR_SIZE_VER7)

/* perf-bugs.c */
unsigned int mpmu_perf_users(struct pmu *pmu);
void mpmu_end_rotation(struct pmu *pmu);
void mpmu_mend_leader(struct perf_event *leader, struct pmu *pmu);
void mpmu_prepare_detach(struct perf_event *event);

#endif /* MMIO_PMU_COMPAT_H */
