// SPDX-License-Identifier: GPL-2.0-only
/* What the device layer asks of a PMU: to keep off its registers, to go on, and its interrupt. */
#include "perf.h"

/* Credit every event and leave the device idle. Call where its events are, if it has any. */
void mpmu_halt(struct mpmu *pmu, enum mpmu_halt reason)
{
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	mpmu_commit(pmu);
	if (!(pmu->halted & ~MPMU_DEAD))
		mpmu_stop_all(pmu);
	if (!pmu->halted)
		mpmu_quiesce(pmu);
	WRITE_ONCE(pmu->halted, (pmu->halted & ~MPMU_DEAD) | reason);
	mpmu_unlock(pmu);
	mpmu_poll_update(pmu);
	local_irq_restore(flags);
}

/* With the last reason gone, start afresh. Call where its events are, if any are scheduled. */
void mpmu_resume(struct mpmu *pmu, enum mpmu_halt reason)
{
	bool was_last, waiting = false;
	struct mpmu_user *user;
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	was_last = pmu->halted == reason;
	/* Before add() can see the change */
	list_for_each_entry_reverse(user, &pmu->users, node) {
		if (was_last && user->scheduled) {
			mpmu_queue(pmu, user);
			waiting = true;
		}
	}
	/* add() reads this without the lock, and must find the users queued. */
	smp_store_release(&pmu->halted, pmu->halted & ~reason);
	if (was_last) {
		mpmu_reset(pmu, true);
		pmu->warned_dead = pmu->halted;
	}
	if (waiting)
		mpmu_commit(pmu);
	mpmu_unlock(pmu);
	mpmu_poll_update(pmu);
	local_irq_restore(flags);
}

struct request {
	struct mpmu *pmu;
	void (*change)(struct mpmu *pmu, enum mpmu_halt reason);
	enum mpmu_halt reason;
};

static void serve(void *data)
{
	struct request *request = data;

	request->change(request->pmu, request->reason);
}

/* Run mpmu_halt() or mpmu_resume() on the owner. The caller holds the CPU hotplug lock. */
void mpmu_on_owner(struct mpmu *pmu, void (*change)(struct mpmu *, enum mpmu_halt),
		   enum mpmu_halt reason)
{
	smp_call_function_single(pmu->cpu, serve, &(struct request){ pmu, change, reason }, true);
}

void mpmu_end_use(struct mpmu *pmu)
{
	mpmu_halt(pmu, MPMU_UNUSED);
	kfree(pmu->counters);
	kfree(pmu->shadows);
}

/* The first event is opening. Nothing is known of the device: it may have been reset since. */
int mpmu_begin_use(struct mpmu *pmu)
{
	pmu->counters = kcalloc(pmu->table->nr_counters, sizeof(*pmu->counters), GFP_KERNEL);
	pmu->shadows = kcalloc(pmu->table->nr_ctrl_regs, sizeof(*pmu->shadows), GFP_KERNEL);
	if (!pmu->counters || !pmu->shadows) {
		mpmu_end_use(pmu);
		return -ENOMEM;
	}
	pmu->plan = (struct mpmu_plan){ };
	mpmu_resume(pmu, MPMU_UNUSED);
	if (!(READ_ONCE(pmu->halted) & MPMU_DEAD))
		return 0;
	mpmu_end_use(pmu);
	return -ENODEV;
}

/* On any CPU, with interrupts off. False if no counter had overflowed. */
bool mpmu_handle_overflow(struct mpmu *pmu)
{
	bool any;

	mpmu_lock(pmu);
	any = !pmu->halted && mpmu_take_overflows(pmu);
	mpmu_unlock(pmu);
	return any;
}

/* With interrupts off. Firmware may have left a device that nobody uses raising its line. */
void mpmu_silence_unused(struct mpmu *pmu)
{
	mpmu_lock(pmu);
	if (pmu->halted == MPMU_UNUSED)
		mpmu_mask_overflows(pmu);
	mpmu_finish_writes(pmu);
	mpmu_unlock(pmu);
}
