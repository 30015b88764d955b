// SPDX-License-Identifier: GPL-2.0-only
/* Keeping off a device while it has no power. */
#include "lock.h"
#include "perf.h"

/*
 * Credit the events, leave the device idle, and touch it no more until mpmu_resume().
 * Events stay scheduled and keep their counters. Call this on the owner CPU.
 */
void mpmu_halt(struct mpmu *pmu, enum mpmu_down reason)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	if (pmu->nr_assigned)
		mpmu_credit_all(pmu);
	mpmu_shut_down(pmu);
	WRITE_ONCE(pmu->down, pmu->down | reason);
	mpmu_unlock_irqrestore(pmu, flags);
}

/* Call this on a CPU that can reach the device. */
void mpmu_resume(struct mpmu *pmu, enum mpmu_down reason)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);
	bool in_use = pmu->nr_assigned;

	/* Whether the time until now was lost depends on the @reason. */
	if (in_use)
		mpmu_credit_all(pmu);
	WRITE_ONCE(pmu->down, pmu->down & ~reason);
	if (pmu->down)
		mpmu_recover(pmu);
	mpmu_unlock_irqrestore(pmu, flags);

	if (in_use)
		mpmu_poll_start(pmu);
}

/*
 * Run @function with interrupts off on the owner, as other CPUs may not reach the device.
 * An owner is replaced before it goes offline, which cannot happen while preemption is off.
 * Only a removed PMU keeps an offline owner, and it has no register to touch.
 */
void mpmu_call_on_owner(struct mpmu *pmu, smp_call_func_t function)
{
	preempt_disable();
	smp_call_function_single(READ_ONCE(pmu->cpu), function, pmu, true);
	preempt_enable();
}
