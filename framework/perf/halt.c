// SPDX-License-Identifier: GPL-2.0-only
/* What the device layer asks of a PMU: to keep off its registers, to go on, and its interrupt. */
#include "perf.h"

/* Credit every event and leave the device idle. Call where its events are, if it has any. */
void mpmu_halt(struct mpmu *pmu, enum mpmu_halt reason)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	mpmu_commit(pmu);
	if (!(pmu->halted & ~MPMU_DEAD)) {
		mpmu_set_paused(pmu, true);
		mpmu_evict(pmu, NULL, NULL);
	}
	/* Leave it silent, unfiltered, and with the borrowed bits back. */
	if (!pmu->halted) {
		mpmu_mask_overflows(pmu);
		mpmu_for_each_reg(reg, pmu->table, MPMU_SHADOWED)
			mpmu_set_bits(pmu, reg, U64_MAX, reg->idle | pmu->shadows[reg->nr].found);
		mpmu_run(pmu, pmu->table->desc.exit, NULL);
	}
	WRITE_ONCE(pmu->halted, (pmu->halted & ~MPMU_DEAD) | reason);
	mpmu_unlock(pmu);
	mpmu_poll_update(pmu);
	local_irq_restore(flags);
	if (reason == MPMU_UNUSED)
		kvfree(pmu->counters);
}

/* With the last reason gone, start afresh. Call where its events are, if any are scheduled. */
void mpmu_resume(struct mpmu *pmu, enum mpmu_halt reason)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);
	struct mpmu_user *user;

	list_for_each_entry_reverse(user, &pmu->users, node)
		if (user->scheduled && pmu->halted == reason)
			mpmu_queue(pmu, user);
	/* add() reads this without the lock, and must find the users queued. */
	smp_store_release(&pmu->halted, pmu->halted & ~reason);
	if (!pmu->halted)
		mpmu_reset(pmu, true);
	/* A device that has come back to life may be reported dead again. */
	if (!pmu->halted)
		pmu->nr_deaths = 0;
	mpmu_unlock(pmu);
	mpmu_enable(&pmu->pmu);
	local_irq_restore(flags);
}

/*
 * The first event is opening. Nothing is known of the device: it may have been reset
 * since. Even if this fails, halt it as MPMU_UNUSED afterwards.
 */
int mpmu_begin_use(struct mpmu *pmu)
{
	pmu->counters = kvzalloc(pmu->table->nr_counters * sizeof(*pmu->counters) +
				 pmu->table->nr_regs * sizeof(*pmu->shadows), GFP_KERNEL);
	if (!pmu->counters)
		return -ENOMEM;
	pmu->shadows = (struct mpmu_shadow *)&pmu->counters[pmu->table->nr_counters];
	mpmu_resume(pmu, MPMU_UNUSED);
	return READ_ONCE(pmu->halted) & MPMU_DEAD ? -ENODEV : 0;
}

/*
 * On any CPU. False if no counter had overflowed. Firmware may have left a device
 * that nobody uses raising its line, which @silence_unused ends.
 */
bool mpmu_handle_overflow(struct mpmu *pmu, bool silence_unused)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);
	bool any = !pmu->halted && mpmu_take_overflows(pmu);

	if (silence_unused && pmu->halted == MPMU_UNUSED)
		mpmu_mask_overflows(pmu);
	mpmu_unlock_irqrestore(pmu, flags);
	return any;
}
