// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf's scheduling callbacks. add() and del() edit the plan and touch no
 * register; pmu_enable() commits the difference.
 */
#include <linux/kprobes.h>

#include "perf.h"

DEFINE_PER_CPU(bool, mpmu_inside);
EXPORT_PER_CPU_SYMBOL_GPL(mpmu_inside);

static __always_inline void update_count(struct mpmu *pmu, struct mpmu_user *user)
{
	struct mpmu_tally *tally = user->tally;
	u64 group_read = READ_ONCE(pmu->group_read);

	if (!user->counter)
		return;
	/* Twins get the same reading in a read of their group. */
	if (!user->has_twin || !group_read || tally->group_read != group_read) {
		pmu->round++;
		mpmu_update(pmu, user);
	}
	tally->group_read = group_read;
	if (user->paused)
		local64_set(&user->event->hw.prev_count, tally->total);
	else
		mpmu_credit(user->event, tally->total);
	if (user->counter->wiring->saturates)
		mpmu_restart_if_full(pmu);
}

/* False if this CPU may hold a PMU's lock already. An NMI may have come within mpmu_read(). */
static __always_inline bool lock_unless_nested(struct mpmu *pmu)
{
	if (__this_cpu_read(mpmu_inside) || (in_nmi() && raw_spin_is_locked(&pmu->lock)))
		return false;
	mpmu_lock(pmu);
	return true;
}

static noinline void read_indirectly(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (!lock_unless_nested(pmu))
		return;
	update_count(pmu, event->pmu_private);
	mpmu_unlock(pmu);
}

/* A direct read runs nothing that BPF could attach to, so it need not set mpmu_inside. */
static void mpmu_read(struct perf_event *event)
{
	arch_spinlock_t *lock = &to_mpmu(event->pmu)->lock.raw_lock;

	if (READ_ONCE(event->hw.event_base) && arch_spin_trylock(lock)) {
		void __iomem *direct = (__force void __iomem *)event->hw.event_base;
		u64 total = likely(direct) ? readq_relaxed(direct) : U64_MAX;

		if (likely(total != U64_MAX)) {
			mpmu_credit(event, total);
			arch_spin_unlock(lock);
			return;
		}
		arch_spin_unlock(lock);
	}
	read_indirectly(event);
}

NOKPROBE_SYMBOL(mpmu_read);

static void toggle_paused(struct mpmu *pmu, struct mpmu_user *user)
{
	struct perf_event *event = user->event;

	update_count(pmu, user);
	user->paused = !user->paused;
	user->origin = local64_read(&event->hw.prev_count) - local64_read(&event->count);
	mpmu_choose_read(user);
}

/*
 * Throttling calls start() and stop(), even outside pmu_disable(). The counter
 * may have other users, so it runs on, and this event ignores what it gains.
 */
static noinline void pause_event(struct perf_event *event, bool paused)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (!lock_unless_nested(pmu))
		return;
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

/* Configs keep their room when they are no longer wanted, until another needs it. */
static noinline bool plan_afresh(struct mpmu *pmu, const struct mpmu_hw_config *hw)
{
	struct mpmu_user *user;
	bool fits;

	memset(&pmu->plan, 0, offsetof(struct mpmu_plan, value));
	mpmu_lock(pmu);
	list_for_each_entry(user, &pmu->users, node)
		user->shared->planned = false;
	list_for_each_entry(user, &pmu->users, node)
		if (user->scheduled && !user->shared->planned)
			user->shared->planned = !mpmu_plan_add(&pmu->plan, pmu->table,
							       &user->shared->hw);
	fits = !mpmu_plan_add(&pmu->plan, pmu->table, hw);
	mpmu_unlock(pmu);
	return fits;
}

static int mpmu_add(struct perf_event *event, int flags)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu_shared_config *shared = user->shared;
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (unlikely(READ_ONCE(pmu->halted) & ~MPMU_SUSPENDED))
		return -ENODEV;
	if (unlikely(user->paused || !(flags & PERF_EF_START)))
		pause_event(event, !(flags & PERF_EF_START));
	if (!shared->planned && mpmu_plan_add(&pmu->plan, pmu->table, &shared->hw) &&
	    !plan_afresh(pmu, &shared->hw))
		return -EAGAIN;
	shared->planned = true;
	shared->wanted++;
	user->scheduled = true;
	mpmu_queue(pmu, user);
	return 0;
}

/*
 * perf takes del() to have credited the event. For a moment it then lets another CPU
 * reset the count without a read, and a later credit would bring the old counts back.
 * So an event that is ever reset while it runs pays for a read here from then on. perf
 * does not tell of a reset, but nothing else changes the count without its baseline.
 */
static void mpmu_del(struct perf_event *event, int flags)
{
	struct mpmu_user *user = event->pmu_private;
	u64 origin = local64_read(&event->hw.prev_count) - local64_read(&event->count);

	/* perf usually adds the event straight back, so it keeps its counter until the commit. */
	user->shared->wanted--;
	user->scheduled = false;
	mpmu_queue(to_mpmu(event->pmu), user);
	if (unlikely(origin != user->origin || user->was_reset) && user->counter) {
		user->was_reset = true;
		read_indirectly(event);
	}
}

/* Stopping counters here would cost every bystander counts. */
static void mpmu_disable(struct pmu *base)
{
}

/* A group that fails half-way is deleted again, so adding needs no transaction. */
static void mpmu_start_txn(struct pmu *base, unsigned int flags)
{
	if (flags & PERF_PMU_TXN_READ)
		WRITE_ONCE(to_mpmu(base)->group_read, ++to_mpmu(base)->group_reads);
}

static int mpmu_commit_txn(struct pmu *base)
{
	WRITE_ONCE(to_mpmu(base)->group_read, 0);
	return 0;
}

/* Ready a mapped PMU for events. No register is touched before mpmu_begin_use(). */
void mpmu_init(struct mpmu *pmu)
{
	const struct mpmu_desc *desc = &pmu->table->desc;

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
	pmu->pmu.read = mpmu_read;
	pmu->pmu.pmu_enable = mpmu_enable;
	pmu->pmu.pmu_disable = mpmu_disable;
	pmu->pmu.start_txn = mpmu_start_txn;
	pmu->pmu.commit_txn = mpmu_commit_txn;
	pmu->pmu.cancel_txn = mpmu_disable;

	raw_spin_lock_init(&pmu->lock);
	INIT_LIST_HEAD(&pmu->users);
	INIT_LIST_HEAD(&pmu->events);
	pmu->halted = MPMU_UNUSED;
	pmu->careful = pmu->cautious || desc->stop_to_program || desc->on_start || desc->on_stop ||
		       desc->restart.zero || desc->constraints;
	mpmu_poll_init(pmu);
}
