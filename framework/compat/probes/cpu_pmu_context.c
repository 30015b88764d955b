// SPDX-License-Identifier: GPL-2.0-only
/* Since Linux 6.2 all PMUs share a CPU's context, and each has a part of it. */

#include <linux/perf_event.h>

#define is(member, type) static_assert(__same_type((member), type))

extern struct pmu pmu;
extern struct perf_event event;
extern struct perf_cpu_pmu_context part;

static_assert(sizeof(*pmu.cpu_pmu_context) == sizeof(part) ||
	      sizeof(*pmu.cpu_pmu_context) == sizeof(&part));
is(part.epc.refcount, atomic_t);
is(part.hrtimer, struct hrtimer);
is(part.hrtimer_lock, raw_spinlock_t);
is(part.hrtimer_active, unsigned int);
is(event.ctx->mutex, struct mutex);
is(event.group_caps, int);
is(*event.clock, u64 (void));
