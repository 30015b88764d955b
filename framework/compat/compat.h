/* SPDX-License-Identifier: GPL-2.0-only */
/* Every difference between the supported kernels. */
#ifndef MMIO_PMU_COMPAT_H
#define MMIO_PMU_COMPAT_H

#include <linux/hrtimer.h>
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

static inline void mpmu_hrtimer_setup(struct hrtimer *timer,
				      enum hrtimer_restart (*function)(struct hrtimer *),
				      enum hrtimer_mode mode)
{
#if MPMU_HAVE_HRTIMER_SETUP
	hrtimer_setup(timer, function, CLOCK_MONOTONIC, mode);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, mode);
	timer->function = function;
#endif
}

/* All that follows Linux 6.1's perf_event_attr is config3, config4 and so on. */
static inline bool mpmu_has_later_config(const struct perf_event_attr *attr)
{
	return memchr_inv((const u8 *)attr + PERF_ATTR_SIZE_VER7, 0,
			  sizeof(*attr) - PERF_ATTR_SIZE_VER7);
}

#endif /* MMIO_PMU_COMPAT_H */
