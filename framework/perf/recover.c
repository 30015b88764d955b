// SPDX-License-Identifier: GPL-2.0-only
/*
 * Bringing a device up. One path serves the first event, a resume, a reset and a
 * device that answers again.
 */
#include <linux/sched/clock.h>

#include "lock.h"
#include "perf.h"

/* After a set-up that has succeeded, have mpmu_notify() enable the interrupt line. */
void mpmu_enable_irq_later(struct mpmu *pmu)
{
	if (pmu->has_irq && !pmu->down) {
		pmu->wants_irq_enabled = true;
		irq_work_queue(&pmu->notify_work);
	}
}

/* Set up a device that is down, and start the counters that are assigned. This may fail. */
void mpmu_recover(struct mpmu *pmu)
{
	struct mpmu_hw_event *ev;
	LIST_HEAD(counters);

	if (pmu->down & MPMU_HALTED || !pmu->nr_assigned)
		return;

	/* This reads nothing, but books the time until now while it is known to be down time. */
	mpmu_credit_all(pmu);

	mpmu_set_up(pmu);
	if (pmu->down)
		return;

	mpmu_for_each_counter(counter, pmu) {
		if (counter->settings)
			list_add_tail(&counter->node, &counters);
	}
	mpmu_start_counters(pmu, &counters);
	mpmu_unpause(pmu);
	/* The first audit learns which registers read back. */
	mpmu_audit(pmu);
	mpmu_choose_witness(pmu);

	list_for_each_entry(ev, &pmu->events, node) {
		if (ev->counter)
			mpmu_skip_credit(ev);
		if (ev->migrated_at)
			ev->migrated_at = local_clock();
	}
	mpmu_restart_full_counters(pmu);
	mpmu_enable_irq_later(pmu);
}

/*
 * What follows a failure or a set-up. Those mostly happen under perf's locks, where
 * logging or enabling an interrupt could deadlock, so this runs as an irq_work.
 */
void mpmu_notify(struct irq_work *work)
{
	struct mpmu *pmu = container_of(work, struct mpmu, notify_work);
	enum mpmu_failure failure;
	unsigned long flags;
	bool enable_irq;

	flags = mpmu_lock_irqsave(pmu);
	if (pmu->down && pmu->recover_now)
		mpmu_recover(pmu);

	failure = pmu->unlogged_failure;
	pmu->unlogged_failure = MPMU_NO_FAILURE;
	enable_irq = pmu->wants_irq_enabled && !pmu->down;
	pmu->wants_irq_enabled = false;
	mpmu_unlock_irqrestore(pmu, flags);

	if (failure)
		pr_err("mmio_pmu: %s: device is down: %s\n", pmu->pmu.name,
		       mpmu_failure_text(failure));
	if (enable_irq)
		pmu->ops->enable_irq(pmu);
}

/* Return why events would lose running time, or NULL. This takes no lock. */
const char *mpmu_why_down(const struct mpmu *pmu)
{
	unsigned int down = READ_ONCE(pmu->down);

	if (down & MPMU_REMOVED)
		return "it was removed";
	if (down & MPMU_UNPOWERED)
		return "all of its CPUs are offline";
	if (down & MPMU_FAILED)
		return mpmu_failure_text(READ_ONCE(pmu->failure));
	return NULL;
}
