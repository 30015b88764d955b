// SPDX-License-Identifier: GPL-2.0-only
/* Until Linux 6.1 each uncore PMU has a whole context on every CPU. */

#include <linux/perf_event.h>

#define HAS(name, member, type) static_assert(__same_type(((struct name *)0)->member, type))

static_assert(sizeof(*((struct pmu *)0)->pmu_cpu_context) == sizeof(struct perf_cpu_context));
HAS(perf_cpu_context, ctx.refcount, refcount_t);
HAS(perf_cpu_context, ctx.pmu, struct pmu *);
HAS(perf_cpu_context, hrtimer, struct hrtimer);
HAS(perf_cpu_context, hrtimer_lock, raw_spinlock_t);
HAS(perf_cpu_context, hrtimer_active, unsigned int);
HAS(perf_event, group_caps, int);
