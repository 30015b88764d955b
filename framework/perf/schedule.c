// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf's scheduling callbacks. add() and del() edit the plan and touch no
 * register; pmu_enable() commits the difference.
 */
#include "perf.h"

DEFINE_PER_CPU(bool, mpmu_inside);

/* The group read that is under way on this CPU. BPF may read another PMU meanwhile. */
struct group_read {
	struct mpmu *pmu;
	u64 serial;
};

static DEFINE_PER_CPU(struct group_read, group_read);

static bool is_counting(const struct mpmu_user *user)
{
	return user->state == MPMU_RUNNING || user->state == MPMU_LEAVING;
}

static __always_inline void update(struct mpmu *pmu, struct mpmu_user *user)
{
	struct group_read *group = this_cpu_ptr(&group_read);

	if (!is_counting(user))
		return;
	if (group->pmu == pmu)
		mpmu_sample_once(pmu, user->request, group->serial);
	else
		mpmu_sample(pmu, user->request->slot);
	mpmu_credit(user);
}

static void mpmu_read_event(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (__this_cpu_read(mpmu_inside))
		return;
	mpmu_lock(pmu);
	update(pmu, event->pmu_private);
	mpmu_unlock(pmu);
}

static void toggle_paused(struct mpmu *pmu, struct mpmu_user *user)
{
	update(pmu, user);
	user->paused = !user->paused;
}

/*
 * Throttling calls start() and stop(), even outside pmu_disable(). The counter
 * may have other users, so it runs on, and this event ignores what it gains.
 */
static void pause_event(struct perf_event *event, bool paused)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (__this_cpu_read(mpmu_inside))
		return;
	mpmu_lock(pmu);
	if (user->paused != paused)
		toggle_paused(pmu, user);
	mpmu_unlock(pmu);
}

static void mpmu_start(struct perf_event *event, int flags)
{
	pause_event(event, false);
}

static void mpmu_stop(struct perf_event *event, int flags)
{
	pause_event(event, true);
}

static bool plan(struct mpmu *pmu, struct mpmu_request *request)
{
	struct mpmu_user *user;

	request->planned = !mpmu_plan_add(&pmu->plan, &pmu->layout, &request->setting);
	if (request->planned)
		return true;

	/* Deleted events keep their room only until it is needed. */
	llist_for_each_entry(user, pmu->deleted.first, deleted_node)
		mpmu_unplan_unwanted(pmu, user->request);
	request->planned = !mpmu_plan_add(&pmu->plan, &pmu->layout, &request->setting);
	return request->planned;
}

static int schedule_user(struct mpmu *pmu, struct mpmu_user *user, bool paused)
{
	struct mpmu_request *request = user->request;

	if (pmu->halted & ~MPMU_SUSPENDED)
		return -ENODEV;
	if (!request->planned && !plan(pmu, request))
		return -EAGAIN;
	request->wanted++;
	if (user->paused != paused)
		toggle_paused(pmu, user);

	if (user->state == MPMU_LEAVING) {
		user->state = MPMU_RUNNING;
		return 0;
	}
	user->state = MPMU_ARRIVING;
	list_add_tail(&user->node, &pmu->arriving);
	WRITE_ONCE(pmu->uncommitted, true);
	return 0;
}

static int mpmu_add(struct perf_event *event, int flags)
{
	struct mpmu *pmu = to_mpmu(event->pmu);
	int ret;

	mpmu_lock(pmu);
	ret = schedule_user(pmu, event->pmu_private, !(flags & PERF_EF_START));
	mpmu_unlock(pmu);
	return ret;
}

static void mpmu_del(struct perf_event *event, int flags)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	mpmu_lock(pmu);
	user->request->wanted--;
	if (user->state == MPMU_RUNNING) {
		/* perf usually adds it straight back, so it keeps its place and its room. */
		user->state = MPMU_LEAVING;
		if (!user->deleted)
			__llist_add(&user->deleted_node, &pmu->deleted);
		user->deleted = true;
	} else {
		user->state = MPMU_IDLE;
		list_del(&user->node);
		mpmu_unplan_unwanted(pmu, user->request);
	}
	WRITE_ONCE(pmu->uncommitted, true);
	mpmu_unlock(pmu);
}

static void mpmu_enable(struct pmu *base)
{
	struct mpmu *pmu = to_mpmu(base);

	/* Pairs with mpmu_commit(), which another CPU may have run for this one's edits. */
	if (smp_load_acquire(&pmu->uncommitted))
		mpmu_commit(pmu);
}

/* Stopping counters here would cost every bystander counts. */
static void mpmu_disable(struct pmu *base)
{
}

/* A group that fails half-way is deleted again, so adding needs no transaction. */
static void mpmu_start_txn(struct pmu *base, unsigned int flags)
{
	if (!(flags & PERF_PMU_TXN_READ))
		return;
	__this_cpu_write(group_read.serial, mpmu_next_serial(to_mpmu(base)));
	barrier();
	__this_cpu_write(group_read.pmu, to_mpmu(base));
}

static void mpmu_cancel_txn(struct pmu *base)
{
	__this_cpu_write(group_read.pmu, NULL);
}

static int mpmu_commit_txn(struct pmu *base)
{
	mpmu_cancel_txn(base);
	return 0;
}

/* Ready a mapped PMU for events. It is halted as suspended until mpmu_resume(). */
int mpmu_init(struct mpmu *pmu)
{
	pmu->pmu.task_ctx_nr = perf_invalid_context;
	/*
	 * Not NO_INTERRUPT, under which perf would never unthrottle a sampling
	 * software leader of our events. mpmu_event_init() refuses sampling.
	 */
	pmu->pmu.capabilities = PERF_PMU_CAP_NO_EXCLUDE;
	pmu->pmu.event_init = mpmu_event_init;
	pmu->pmu.add = mpmu_add;
	pmu->pmu.del = mpmu_del;
	pmu->pmu.start = mpmu_start;
	pmu->pmu.stop = mpmu_stop;
	pmu->pmu.read = mpmu_read_event;
	pmu->pmu.pmu_enable = mpmu_enable;
	pmu->pmu.pmu_disable = mpmu_disable;
	pmu->pmu.start_txn = mpmu_start_txn;
	pmu->pmu.commit_txn = mpmu_commit_txn;
	pmu->pmu.cancel_txn = mpmu_cancel_txn;

	raw_spin_lock_init(&pmu->lock);
	INIT_LIST_HEAD(&pmu->arriving);
	INIT_LIST_HEAD(&pmu->running);
	INIT_LIST_HEAD(&pmu->events);
	pmu->halted = MPMU_SUSPENDED;
	mpmu_poll_init(pmu);
	return mpmu_hw_init(pmu);
}
