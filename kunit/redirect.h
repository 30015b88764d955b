/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Included before a production source, this sends its register accesses, its
 * clocks, its timer, its cross-calls, its irq_work and its log to the fixture.
 */
#ifndef MMIO_PMU_KUNIT_REDIRECT_H
#define MMIO_PMU_KUNIT_REDIRECT_H

#include <linux/ctype.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/iopoll.h>
#include <linux/irq_work.h>
#include <linux/math64.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>
#include <linux/sysfs.h>

#include "mmio_pmu.h"

#undef readl
#undef readq
#undef writel
#undef writeq
#define readl(at)			((u32)fixture_read(at, 4))
#define readq(at)			fixture_read(at, 8)
#define writel(value, at)		fixture_write(at, 4, (u32)(value))
#define writeq(value, at)		fixture_write(at, 8, value)
#define lo_hi_readq(at) \
	({ void __iomem *low = (at); u64 half = readl(low); half | (u64)readl(low + 4) << 32; })
#define lo_hi_writeq(value, at) \
	({ void __iomem *low = (at); u64 all = (value); \
	   writel(all, low); writel(all >> 32, low + 4); })

u64 fixture_read(void __iomem *at, unsigned int size);
void fixture_write(void __iomem *at, unsigned int size, u64 value);

#include "fixture.h"

#undef hrtimer_start
#undef local_clock
#undef pr_err
#undef pr_info
#define local_clock()			(fixture->now)
#define jiffies				nsecs_to_jiffies(fixture->now)
#define hrtimer_start(timer, ns, ...)	((void)(timer), fixture->timer_due = fixture->now + (ns))
#define hrtimer_cancel(...)		(fixture->timer_due = 0)
#define hrtimer_is_queued(...)		(fixture->timer_due != 0)
#define irq_work_queue(...)		(fixture->work_queued = true)
#define irq_work_sync(...)		fixture_run_work()
#define smp_call_function_single(cpu, function, data, ...) fixture_call_on(cpu, function, data)
#define pr_err(...)			fixture_log(__VA_ARGS__)
#define pr_info(...)			fixture_log(__VA_ARGS__)

/* In place of perf/trace.h, whose tracepoints are in the real core */
#define MMIO_PMU_TRACE_H
#define trace_mmio_pmu_access(...)	do { } while (0)
#define trace_mmio_pmu_refused(...)	do { } while (0)

/* The real modules have these names and aliases. */
#undef EXPORT_SYMBOL_GPL
#undef MODULE_DEVICE_TABLE
#undef MODULE_DESCRIPTION
#define EXPORT_SYMBOL_GPL(...)
#define MODULE_DEVICE_TABLE(...)
#define MODULE_DESCRIPTION(...)

#endif /* MMIO_PMU_KUNIT_REDIRECT_H */
