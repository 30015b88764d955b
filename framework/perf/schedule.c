// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf's scheduling callbacks. add() and del() edit the plan and touch no
 * register; pmu_enable() commits the difference.
 */
#include <linux/kprobes.h>

#include "perf.h"

DEFINE_PER_CPU(bool, mpmu_inside);
EXPORT_PER_CPU_SYMBOL_GPL(mpmu_inside);

/*
 * Credit the event. After a @pause, it ignores what its counter gains until a @resume.
 * Throttling does that, even outside pmu_disable().
 */
static noinline void update_event(struct perf_event *event, bool pause, bool resume)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	/* This CPU may hold a PMU's lock already. An NMI may have come within mpmu_read(). */
	if (__this_cpu_read(mpmu_inside) || (in_nmi() && raw_spin_is_locked(&pmu->lock)))
		return;
	mpmu_lock(pmu);
	if (user->counter) {
		/* Twins get the same reading in a read of their group. */
		pmu->round += !(pmu->reads_group && pmu->group_has_round);
		pmu->group_has_round = true;
		mpmu_update(pmu, user->source, false);
		mpmu_credit(event, user->source->total, user->paused);
		mpmu_restart_if_full(pmu);
	}
	user->paused = pause || (user->paused && !resume);
	mpmu_unlock(pmu);
}

/* A direct read runs nothing that BPF could attach to, so it need not set mpmu_inside. */
static void mpmu_read(struct perf_event *event)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);
	u64 total = U64_MAX;

	if (!IS_ENABLED(CONFIG_TRACE_MMIO_ACCESS) && !(user->paused || user->has_twin) &&
	    arch_spin_trylock(&pmu->lock.raw_lock)) {
		if (user->counter && user->source->direct && !pmu->halted)
			total = readq_relaxed(user->source->direct);
		if (likely(total != U64_MAX)) {
			user->source->total = total;
			mpmu_credit(event, total, false);
		}
		arch_spin_unlock(&pmu->lock.raw_lock);
	}
	if (total == U64_MAX)
		update_event(event, false, false);
}

NOKPROBE_SYMBOL(mpmu_read);

static void mpmu_start(struct perf_event *event, int flags)
{
	update_event(event, false, true);
}

static void mpmu_stop(struct perf_event *event, int flags)
{
	update_event(event, true, false);
}

/* A config has its room from its open, and keeps it unwanted, until another needs it. */
static noinline bool make_room(struct mpmu *pmu, struct mpmu_shared_config *shared)
{
	mpmu_lock(pmu);
	shared->planned = !mpmu_plan_add(pmu->plan, pmu->table, &shared->hw);
	if (!shared->planned) {
		memset(pmu->plan, 0, offsetof(struct mpmu_plan, value));
		mpmu_for_each_user(user, pmu)
			user->shared->planned = false;
		mpmu_for_each_user(user, pmu)
			if (user->scheduled && !user->shared->planned)
				user->shared->planned = !mpmu_plan_add(pmu->plan, pmu->table,
								       &user->shared->hw);
		shared->planned = !mpmu_plan_add(pmu->plan, pmu->table, &shared->hw);
	}
	mpmu_unlock(pmu);
	return shared->planned;
}

static int mpmu_add(struct perf_event *event, int flags)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	if (unlikely(READ_ONCE(pmu->halted) & ~MPMU_SUSPENDED))
		return -ENODEV;
	if (unlikely(user->paused || !(flags & PERF_EF_START)))
		update_event(event, !(flags & PERF_EF_START), true);
	if (!user->shared->planned && !make_room(pmu, user->shared))
		return -EAGAIN;
	user->shared->wanted++;
	user->scheduled = true;
	mpmu_queue(pmu, user);
	return 0;
}

/*
 * perf takes del() to have credited the event. For a moment it then lets another CPU
 * reset the count without a read, and a later credit would bring the old counts back.
 * So an event that is ever reset while it runs pays for a read here from then on. perf
 * does not tell of a reset, but only that and throttling part the count from its baseline.
 * With cautious every event pays, which covers the first reset too.
 */
static void mpmu_del(struct perf_event *event, int flags)
{
	struct mpmu_user *user = event->pmu_private;
	u64 origin = local64_read(&event->hw.prev_count) - local64_read(&event->count);

	/* perf usually adds the event straight back, so it keeps its counter until the commit. */
	user->shared->wanted--;
	user->scheduled = false;
	mpmu_queue(to_mpmu(event->pmu), user);
	if (unlikely(origin != user->origin || user->read_at_del) && user->counter) {
		user->read_at_del = true;
		update_event(event, false, false);
	}
}

/* These three are notrace, as a hook for ftrace would be much of their cost. */

/* Stopping counters here would cost every bystander counts. */
static notrace void do_nothing(struct pmu *base)
{
}

/* A group that fails half-way is deleted again, so adding needs no transaction. */
static notrace void start_txn(struct pmu *base, unsigned int flags)
{
	to_mpmu(base)->reads_group = flags & PERF_PMU_TXN_READ;
	to_mpmu(base)->group_has_round = false;
}

static notrace int commit_txn(struct pmu *base)
{
	to_mpmu(base)->reads_group = false;
	return 0;
}

/* Ready a mapped PMU for events. No register is touched before mpmu_begin_use(). */
void mpmu_init(struct mpmu *pmu)
{
	const struct mpmu_desc *desc = &pmu->table->desc;

	/*
	 * Not NO_INTERRUPT, under which perf would never unthrottle a sampling
	 * software leader of our events. mpmu_event_init() refuses sampling.
	 */
	pmu->pmu = (struct pmu){
		.capabilities = PERF_PMU_CAP_NO_EXCLUDE, .task_ctx_nr = perf_invalid_context,
		.event_init = mpmu_event_init, .read = mpmu_read,
		.add = mpmu_add, .del = mpmu_del,
		.start = mpmu_start, .stop = mpmu_stop,
		.pmu_enable = mpmu_enable, .pmu_disable = do_nothing,
		.start_txn = start_txn, .commit_txn = commit_txn, .cancel_txn = do_nothing,
	};
	raw_spin_lock_init(&pmu->lock);
	INIT_LIST_HEAD(&pmu->users);
	pmu->halted = MPMU_UNUSED;
	pmu->careful = pmu->cautious || desc->stop_to_program || desc->on_start || desc->on_stop ||
		       desc->restart.zero || desc->constraints;
	mpmu_poll_init(pmu);
}
