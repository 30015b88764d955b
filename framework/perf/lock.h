/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A PMU's lock.
 *
 * A BPF program can read an event from an NMI, or from a tracepoint or kprobe inside
 * this driver. Such a read must not wait for a lock that its own CPU holds, so each
 * CPU notes while it holds one.
 */
#ifndef MMIO_PMU_LOCK_H
#define MMIO_PMU_LOCK_H

#include "perf.h"

DECLARE_PER_CPU(bool, mpmu_holds_lock);

/* Interrupts must be off, as they are in all of perf's callbacks but event_init(). */
static inline void mpmu_lock(struct mpmu *pmu)
{
	lockdep_assert_irqs_disabled();
	__this_cpu_write(mpmu_holds_lock, true);
	raw_spin_lock(&pmu->lock);
}

static inline void mpmu_unlock(struct mpmu *pmu)
{
	raw_spin_unlock(&pmu->lock);
	__this_cpu_write(mpmu_holds_lock, false);
}

static inline unsigned long mpmu_lock_irqsave(struct mpmu *pmu)
{
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	return flags;
}

static inline void mpmu_unlock_irqrestore(struct mpmu *pmu, unsigned long flags)
{
	mpmu_unlock(pmu);
	local_irq_restore(flags);
}

#endif /* MMIO_PMU_LOCK_H */
