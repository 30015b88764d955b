/* SPDX-License-Identifier: GPL-2.0-only */
/* The clock by which perf keeps an event's times. */
#ifndef MMIO_PMU_PERF_TIME_H
#define MMIO_PMU_PERF_TIME_H

#include <linux/sched/clock.h>

#include "compat.h"

#if MPMU_HAVE_PERF_TIME_CTX
#define context_time(ctx)	((ctx)->time.time)
#define context_offset(ctx)	((ctx)->time.offset)
#else
#define context_time(ctx)	((ctx)->time)
#define context_offset(ctx)	((ctx)->timeoffset)
#endif

/*
 * Return the time of a scheduled event's context. perf updates that whenever it takes the
 * context's lock to call the driver, and does all its own accounting with that one value.
 * The poll timer and BPF come without the lock.
 */
static inline u64 mpmu_perf_time(const struct perf_event *event)
{
	struct perf_event_context *ctx = event->ctx;

	if (raw_spin_is_locked(&ctx->lock))
		return READ_ONCE(context_time(ctx));
	return local_clock() + READ_ONCE(context_offset(ctx));
}

/* Call this from within add(). The result holds until del(). */
static inline struct mpmu_time_origin mpmu_time_origin(const struct perf_event *event)
{
	struct mpmu_time_origin origin = {
		.enabled = event->tstamp - event->total_time_enabled,
		.running = event->tstamp - event->total_time_running,
	};

	return origin;
}

#endif /* MMIO_PMU_PERF_TIME_H */
