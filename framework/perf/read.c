// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf's callbacks that read events, and leave the scheduling alone. They run on any CPU
 * that can reach the device. One that interrupts the driver leaves the count as it is.
 */
#include "lock.h"
#include "perf.h"

/*
 * perf reads a group by calling read() for each member within a transaction. The first
 * call only notes the group, and the end of the transaction reads it all in one pass.
 * This is kept for each CPU, as BPF can read other events at the same time.
 */
struct group_read {
	struct mpmu *pmu;		/* NULL outside such a transaction */
	struct perf_event *leader;
};

static DEFINE_PER_CPU(struct group_read, group_read);

/* Return false if the lock was not taken. */
static inline bool lock_unless_nested(struct mpmu *pmu)
{
	if (__this_cpu_read(mpmu_holds_lock))
		return false;

	if (likely(!in_nmi())) {
		mpmu_lock(pmu);
		return true;
	}

	/* The holder on another CPU may be waiting for something that this NMI has interrupted. */
	__this_cpu_write(mpmu_holds_lock, true);
	if (raw_spin_trylock(&pmu->lock))
		return true;
	__this_cpu_write(mpmu_holds_lock, false);
	return false;
}

static bool defer_to_group_read(struct perf_event *event)
{
	struct group_read *group = this_cpu_ptr(&group_read);

	if (group->pmu != to_mpmu(event->pmu))
		return false;
	if (!group->leader)
		group->leader = event->group_leader;
	return group->leader == event->group_leader;
}

static inline void read_event(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	/* BPF on another CPU can get here after del(), which has given the final count. */
	if (!ev->scheduled)
		return;

	mpmu_invalidate_readings(pmu);
	mpmu_update_event(pmu, ev);
	mpmu_restart_full_counters(pmu);
}

void mpmu_read(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (defer_to_group_read(event) || !lock_unless_nested(pmu))
		return;

	read_event(pmu, event->pmu_private);
	mpmu_unlock(pmu);
}

/* Adding a group needs no transaction: perf deletes the members again if one fails. */
void mpmu_start_txn(struct pmu *base, unsigned int flags)
{
	struct group_read *group = this_cpu_ptr(&group_read);

	if (flags & PERF_PMU_TXN_READ) {
		group->leader = NULL;
		group->pmu = to_mpmu(base);
	}
}

int mpmu_commit_txn(struct pmu *base)
{
	struct group_read *group = this_cpu_ptr(&group_read);
	struct mpmu *pmu = group->pmu;

	group->pmu = NULL;
	if (!pmu || !group->leader)
		return 0;

	mpmu_lock(pmu);
	mpmu_invalidate_readings(pmu);
	mpmu_update_group(pmu, group->leader);
	mpmu_restart_full_counters(pmu);
	mpmu_unlock(pmu);
	return 0;
}

/* perf never cancels a read. */
void mpmu_cancel_txn(struct pmu *base)
{
}

/*
 * perf calls stop() and start() only to throttle the group of a sampling leader. The
 * counter may be shared, so it runs on, and the event ignores what it gains.
 */
static void set_throttled(struct perf_event *event, bool throttled)
{
	struct mpmu_hw_event *ev = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (!lock_unless_nested(pmu))
		return;

	read_event(pmu, ev);
	ev->throttled = throttled;
	mpmu_unlock(pmu);
}

void mpmu_start(struct perf_event *event, int flags)
{
	set_throttled(event, false);
}

void mpmu_stop(struct perf_event *event, int flags)
{
	set_throttled(event, true);
}
