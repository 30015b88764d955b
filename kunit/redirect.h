/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Included before a production source, this sends its register accesses, its
 * timer and its warnings to the fixture. The drivers themselves know nothing of it.
 */
#ifndef MMIO_PMU_KUNIT_REDIRECT_H
#define MMIO_PMU_KUNIT_REDIRECT_H

#include <linux/ctype.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/kprobes.h>
#include <linux/math64.h>
#include <linux/perf_event.h>
#include <linux/sysfs.h>

#include "mmio_pmu.h"

#undef readl
#undef readq
#undef writel
#undef readl_relaxed
#undef readq_relaxed
#undef writel_relaxed
#undef writeq_relaxed
#define readl(at)			((u32)fixture_read(at, 4))
#define readq(at)			fixture_read(at, 8)
#define writel(value, at)		fixture_write(at, 4, (u32)(value))
#define readl_relaxed(at)		readl(at)
#define readq_relaxed(at)		readq(at)
#define writel_relaxed(value, at)	writel(value, at)
#define writeq_relaxed(value, at)	fixture_write(at, 8, value)
#define lo_hi_readq_relaxed(at) \
	({ void __iomem *low = (at); u64 half = readl(low); half | (u64)readl(low + 4) << 32; })
#define lo_hi_writeq_relaxed(value, at) \
	({ void __iomem *low = (at); u64 all = (value); \
	   writel(all, low); writel(all >> 32, low + 4); })

u64 fixture_read(void __iomem *at, unsigned int size);
void fixture_write(void __iomem *at, unsigned int size, u64 value);

/* Only now, as the core's headers have accesses of their own. */
#include "fixture.h"

#undef hrtimer_start
#undef pr_err
#undef pr_warn
#define ktime_get()			(fixture->now)
#define hrtimer_start(timer, ns, ...)	((void)(timer), fixture->timer_due = fixture->now + (ns))
#define hrtimer_try_to_cancel(...)	(fixture->timer_due = 0)
#define hrtimer_is_queued(...)		(fixture->timer_due != 0)
#define pr_err(...)			fixture_log(__VA_ARGS__)
#define pr_warn(...)			fixture_log(__VA_ARGS__)

/* In place of perf/trace.h, whose tracepoints are in the real core */
#define MMIO_PMU_TRACE_H
#define trace_mmio_pmu_access(...)	do { } while (0)
#define trace_mmio_pmu_refused(...)	do { } while (0)
#define mpmu_is_traced()		false

/* The real modules have these names and aliases. */
#undef EXPORT_SYMBOL_GPL
#undef EXPORT_PER_CPU_SYMBOL_GPL
#undef MODULE_DEVICE_TABLE
#undef MODULE_DESCRIPTION
#define EXPORT_SYMBOL_GPL(...)
#define EXPORT_PER_CPU_SYMBOL_GPL(...)
#define MODULE_DEVICE_TABLE(...)
#define MODULE_DESCRIPTION(...)

#endif /* MMIO_PMU_KUNIT_REDIRECT_H */
