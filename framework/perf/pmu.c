// SPDX-License-Identifier: GPL-2.0-only
/* The struct pmu that perf sees. */
#include "lock.h"
#include "perf.h"

DEFINE_PER_CPU(bool, mpmu_holds_lock);

/* Ready a PMU that has its table and its regions. This touches no register. */
void mpmu_init(struct mpmu *pmu)
{
	/*
	 * Not PERF_PMU_CAP_NO_INTERRUPT, under which perf would never unthrottle a sampling
	 * software leader of these events. mpmu_event_init() refuses sampling.
	 */
	pmu->pmu = (struct pmu){
		.capabilities	= PERF_PMU_CAP_NO_EXCLUDE,
		.task_ctx_nr	= perf_invalid_context,
		.event_init	= mpmu_event_init,
		.pmu_disable	= mpmu_pmu_disable,
		.add		= mpmu_add,
		.del		= mpmu_del,
		.pmu_enable	= mpmu_pmu_enable,
		.read		= mpmu_read,
		.start		= mpmu_start,
		.stop		= mpmu_stop,
		.start_txn	= mpmu_start_txn,
		.commit_txn	= mpmu_commit_txn,
		.cancel_txn	= mpmu_cancel_txn,
	};

	raw_spin_lock_init(&pmu->lock);
	INIT_LIST_HEAD(&pmu->events);
	INIT_LIST_HEAD(&pmu->configs);
	INIT_LIST_HEAD(&pmu->starting);
	INIT_LIST_HEAD(&pmu->stopping);
	INIT_LIST_HEAD(&pmu->migrating);
	pmu->scheduling_cpu = -1;
	pmu->down = MPMU_NOT_SET_UP;
	pmu->notify_work = IRQ_WORK_INIT_HARD(mpmu_notify);
	mpmu_poll_init(pmu);
}
