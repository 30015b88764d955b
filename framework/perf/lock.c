// SPDX-License-Identifier: GPL-2.0-only
/*
 * A PMU's lock.
 *
 * A BPF program can read an event from an NMI, or from a tracepoint or kprobe inside
 * this driver. Such a read must not wait for a lock that its own CPU holds, so each
 * CPU notes while it holds one.
 */
#include "perf.h"

static DEFINE_PER_CPU(bool, holds_pmu_lock);

/* Interrupts must be off, as they are in all of perf's callbacks but event_init(). */
void mpmu_lock(struct mpmu *pmu)
	__acquires(&pmu->lock)
{
	lockdep_assert_irqs_disabled();
	__this_cpu_write(holds_pmu_lock, true);
	raw_spin_lock(&pmu->lock);
}

void mpmu_unlock(struct mpmu *pmu)
	__releases(&pmu->lock)
{
	raw_spin_unlock(&pmu->lock);
	__this_cpu_write(holds_pmu_lock, false);
}

/* For callbacks that may interrupt the driver. Return false if the lock was not taken. */
bool mpmu_lock_unless_nested(struct mpmu *pmu)
{
	if (__this_cpu_read(holds_pmu_lock))
		return false;

	if (!in_nmi()) {
		mpmu_lock(pmu);
		return true;
	}

	/* The holder on another CPU may be waiting for something that this NMI has interrupted. */
	__this_cpu_write(holds_pmu_lock, true);
	if (raw_spin_trylock(&pmu->lock))
		return true;
	__this_cpu_write(holds_pmu_lock, false);
	return false;
}

unsigned long mpmu_lock_irqsave(struct mpmu *pmu)
	__acquires(&pmu->lock)
{
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	return flags;
}

void mpmu_unlock_irqrestore(struct mpmu *pmu, unsigned long flags)
	__releases(&pmu->lock)
{
	mpmu_unlock(pmu);
	local_irq_restore(flags);
}
