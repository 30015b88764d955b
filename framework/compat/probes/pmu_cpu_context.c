// SPDX-License-Identifier: GPL-2.0-only
/* Until Linux 6.1 each uncore PMU has a whole context on every CPU. */

#include <linux/perf_event.h>

#define is(member, type) static_assert(__same_type((member), type))

extern struct pmu pmu;
extern struct perf_event event;
extern struct perf_cpu_context context;

static_assert(sizeof(*pmu.pmu_cpu_context) == sizeof(context));
is(context.ctx.refcount, refcount_t);
is(context.hrtimer, struct hrtimer);
is(context.hrtimer_lock, raw_spinlock_t);
is(context.hrtimer_active, unsigned int);
is(event.ctx->pmu, struct pmu *);
is(event.group_caps, int);
