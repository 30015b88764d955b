// SPDX-License-Identifier: GPL-2.0-only
/* Since Linux 6.2 all PMUs share a CPU's context, and each has a part of it. */

#include <linux/perf_event.h>

#define HAS(name, member, type) static_assert(__same_type(((struct name *)0)->member, type))
#define CONTEXT_SIZE sizeof(*((struct pmu *)0)->cpu_pmu_context)

static_assert(CONTEXT_SIZE == sizeof(struct perf_cpu_pmu_context) ||
	      CONTEXT_SIZE == sizeof(void *));
HAS(perf_cpu_pmu_context, epc.refcount, atomic_t);
HAS(perf_cpu_pmu_context, hrtimer, struct hrtimer);
HAS(perf_cpu_pmu_context, hrtimer_lock, raw_spinlock_t);
HAS(perf_cpu_pmu_context, hrtimer_active, unsigned int);
HAS(perf_event, group_caps, int);
HAS(perf_event, clock, u64 (*)(void));
