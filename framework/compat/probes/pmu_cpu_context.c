// SPDX-License-Identifier: GPL-2.0-only
/* Until Linux 6.1 each uncore PMU has a whole context on every CPU. */

#include <linux/perf_event.h>

static inline void probe(struct pmu *pmu, struct perf_cpu_context *context,
			 struct perf_event *event)
{
	static_assert(sizeof(*pmu->pmu_cpu_context) == sizeof(*context));
	static_assert(__same_type(context->ctx.refcount, refcount_t));
	static_assert(__same_type(context->ctx.pmu, struct pmu *));
	static_assert(__same_type(context->hrtimer, struct hrtimer));
	static_assert(__same_type(context->hrtimer_lock, raw_spinlock_t));
	static_assert(__same_type(context->hrtimer_active, unsigned int));
	static_assert(__same_type(event->group_caps, int));
}
