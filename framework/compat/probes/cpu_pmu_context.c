// SPDX-License-Identifier: GPL-2.0-only
/* Since Linux 6.2 all PMUs share a CPU's context, and each has a part of it. */

#include <linux/perf_event.h>

static inline void probe(struct pmu *pmu, struct perf_cpu_pmu_context *part,
			 struct perf_event *event)
{
	static_assert(sizeof(*pmu->cpu_pmu_context) == sizeof(*part) ||
		      sizeof(*pmu->cpu_pmu_context) == sizeof(part));
	static_assert(__same_type(part->epc.refcount, atomic_t));
	static_assert(__same_type(part->hrtimer, struct hrtimer));
	static_assert(__same_type(part->hrtimer_lock, raw_spinlock_t));
	static_assert(__same_type(part->hrtimer_active, unsigned int));
	static_assert(__same_type(event->group_caps, int));
	static_assert(__same_type(event->clock(), u64));
}
