// SPDX-License-Identifier: GPL-2.0-only
/*
 * Making the hardware match the plan: stop and credit what left, then program
 * and start what arrived. Whatever stayed is not touched.
 */
#include "perf.h"

/* True if one write to a bitmap can start or stop both counters. */
static bool share_a_write(const struct mpmu_slot *a, const struct mpmu_slot *b)
{
	return a->gate->kind == MPMU_SET_CLEAR && b->gate->kind == MPMU_SET_CLEAR &&
	       a->gate_bit.reg == b->gate_bit.reg;
}

static bool is_stopping(const struct mpmu_request *request)
{
	return !request->wanted;
}

static bool is_starting(const struct mpmu_request *request)
{
	return request->starting;
}

/*
 * Closing the global gate costs bystanders counts, so it is done only for a
 * group that nothing else can keep together. perf adds and deletes a group's
 * members in a row, which makes them neighbours on the list.
 */
static __always_inline bool needs_global(const struct mpmu *pmu, struct list_head *users,
					 bool (*switches)(const struct mpmu_request *request))
{
	const struct mpmu_user *user, *previous = NULL;

	if (!pmu->desc.global.size || list_is_singular(users))
		return false;
	list_for_each_entry(user, users, node) {
		if (previous && previous->request != user->request &&
		    previous->event->group_leader == user->event->group_leader &&
		    !(switches(previous->request) && switches(user->request) &&
		      share_a_write(previous->request->slot, user->request->slot)))
			return true;
		previous = user;
	}
	return false;
}

static void take_slot(struct mpmu *pmu, struct mpmu_request *request)
{
	const struct mpmu_setting *setting = &request->setting;
	unsigned int nr = pmu->layout.nr_programmed + setting->fixed;

	if (setting->fixed < 0) {
		nr = find_first_bit(pmu->free[setting->bank], pmu->layout.nr_programmed);
		__clear_bit(nr, pmu->free[setting->bank]);
	}
	request->slot = &pmu->slots[nr];
	request->slot->request = request;
	WRITE_ONCE(pmu->nr_busy, pmu->nr_busy + 1);
}

static void release_slot(struct mpmu *pmu, struct mpmu_request *request)
{
	struct mpmu_slot *slot = request->slot;

	if (request->setting.fixed < 0)
		__set_bit(slot - pmu->slots, pmu->free[slot->bank]);
	/* Otherwise the last reading is the next user's baseline. */
	slot->stale |= slot->gate->kind == MPMU_UNGATED || pmu->cautious || slot->unread;
	slot->request = NULL;
	request->slot = NULL;
	WRITE_ONCE(pmu->nr_busy, pmu->nr_busy - 1);
}

static __always_inline void sample_all(struct mpmu *pmu, struct list_head *users)
{
	u64 serial = mpmu_next_serial(pmu);
	struct mpmu_user *user;

	list_for_each_entry(user, users, node)
		mpmu_sample_once(pmu, user->request, serial);
}

/* Credit @users, and stop the counters that nobody wants any more; or @all of theirs. */
static void stop(struct mpmu *pmu, struct list_head *users, bool all)
{
	bool global = all || pmu->cautious || needs_global(pmu, users, is_stopping);
	struct mpmu_bits batch = { };
	struct mpmu_user *user;

	if (global)
		mpmu_hw_global(pmu, false);
	/* Caution does not trust a stop to leave the count alone. */
	if (pmu->cautious)
		sample_all(pmu, users);
	list_for_each_entry(user, users, node)
		if (all || is_stopping(user->request))
			mpmu_hw_gate(pmu, user->request->slot, false, &batch);
	mpmu_hw_flush(pmu, &batch, false);
	if (!pmu->cautious)
		sample_all(pmu, users);
	if (global)
		mpmu_hw_global(pmu, true);

	list_for_each_entry(user, users, node) {
		mpmu_credit(user);
		if (user->request->slot && (all || is_stopping(user->request)))
			release_slot(pmu, user->request);
	}
}

static void start(struct mpmu *pmu, struct list_head *users)
{
	u64 serial = mpmu_next_serial(pmu);
	struct mpmu_bits batch = { };
	bool global = pmu->cautious;
	struct mpmu_user *user;

	if (pmu->cautious && !pmu->nr_busy)
		mpmu_hw_reset(pmu);
	if (global)
		mpmu_hw_global(pmu, false);
	list_for_each_entry(user, users, node) {
		if (user->request->slot)
			continue;
		take_slot(pmu, user->request);
		user->request->starting = true;
		mpmu_hw_program(pmu, user->request->slot);
	}
	if (!global && needs_global(pmu, users, is_starting)) {
		global = true;
		mpmu_hw_global(pmu, false);
	}

	list_for_each_entry(user, users, node)
		if (is_starting(user->request))
			mpmu_hw_gate(pmu, user->request->slot, true, &batch);
	mpmu_hw_flush(pmu, &batch, true);

	list_for_each_entry(user, users, node) {
		struct mpmu_request *request = user->request;

		/* A counter that was stopped until now needs no reading. */
		if (is_starting(request) && !request->slot->stale)
			request->sampled = serial;
		mpmu_sample_once(pmu, request, serial);
		request->starting = false;
		user->baseline = request->total;
		user->state = MPMU_RUNNING;
	}
	if (global)
		mpmu_hw_global(pmu, true);
}

static void commit_leaving(struct mpmu *pmu)
{
	struct mpmu_user *user;
	LIST_HEAD(leaving);

	llist_for_each_entry(user, __llist_del_all(&pmu->deleted), deleted_node) {
		user->deleted = false;
		if (user->state == MPMU_LEAVING) {
			user->state = MPMU_IDLE;
			list_move(&user->node, &leaving);
			mpmu_unplan_unwanted(pmu, user->request);
		}
	}
	if (!list_empty(&leaving))
		stop(pmu, &leaving, false);
}

static void commit_arriving(struct mpmu *pmu)
{
	start(pmu, &pmu->arriving);
	list_splice_tail_init(&pmu->arriving, &pmu->running);
}

/* Called with interrupts off, on the CPU that is to run the poll timer. */
void mpmu_commit(struct mpmu *pmu)
{
	mpmu_lock(pmu);
	if (!llist_empty(&pmu->deleted))
		commit_leaving(pmu);
	if (!list_empty(&pmu->arriving) && !pmu->halted)
		commit_arriving(pmu);
	/* Pairs with mpmu_enable(), after which a deleted event may be freed. */
	smp_store_release(&pmu->uncommitted, false);
	mpmu_unlock(pmu);
	mpmu_poll_update(pmu);
}

/* Credit every event and silence the device. Running events wait to arrive again. */
void mpmu_halt(struct mpmu *pmu, enum mpmu_halt reason)
{
	struct mpmu_user *user;
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	if (!pmu->halted) {
		commit_leaving(pmu);
		commit_arriving(pmu);
		if (!list_empty(&pmu->running))
			stop(pmu, &pmu->running, true);
		list_for_each_entry(user, &pmu->running, node)
			user->state = MPMU_ARRIVING;
		list_splice_init(&pmu->running, &pmu->arriving);
		mpmu_hw_silence(pmu);
	}
	WRITE_ONCE(pmu->halted, pmu->halted | reason);
	mpmu_unlock(pmu);
	mpmu_poll_update(pmu);
	local_irq_restore(flags);
}

/* With the last reason gone, start afresh. Call on the owner CPU if events may be scheduled. */
void mpmu_resume(struct mpmu *pmu, enum mpmu_halt reason)
{
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	if (pmu->halted == reason)
		mpmu_hw_reset(pmu);
	WRITE_ONCE(pmu->halted, pmu->halted & ~reason);
	mpmu_unlock(pmu);
	mpmu_commit(pmu);
	local_irq_restore(flags);
}
