// SPDX-License-Identifier: GPL-2.0-only
/*
 * Making the hardware match the plan: stop and credit what left, then program
 * and start what arrived. Whatever stayed is not touched.
 *
 * Switching one event should cost no more than in a driver that does nothing else. So
 * the steps are compiled a second time with @simple true: for a list of one event, on
 * a device that is not "careful".
 */
#include "perf.h"

#define for_each_user(user, list, simple) \
	for (struct mpmu_user *user = (list); user; user = (simple) ? NULL : user->next)

static bool switch_together(const struct mpmu_hw_counter *a, const struct mpmu_hw_counter *b)
{
	return a == b || (a->switching && b->switching && a->keeps_baseline && b->keeps_baseline &&
			  a->wiring->gate[false].reg == b->wiring->gate[false].reg);
}

/*
 * Closing the global gate costs bystanders counts, so it is done only for a
 * group that nothing else can keep together. perf adds and deletes a group's
 * members in a row, which makes them neighbours on the list.
 */
static __always_inline void pause_for_groups(struct mpmu *pmu, struct mpmu_user *users, bool simple)
{
	for (struct mpmu_user *user = users; !simple && pmu->table->has_global_gate && user->next;
	     user = user->next)
		if (user->event->group_leader == user->next->event->group_leader &&
		    !switch_together(user->counter, user->next->counter))
			mpmu_set_paused(pmu, true);
}

static __always_inline void pause_to_switch(struct mpmu *pmu, struct mpmu_user *user, bool simple)
{
	/* A restart does not hold the fixed counters, so they need none. */
	if (!simple && (pmu->cautious || pmu->table->desc.stop_to_program) &&
	    user->counter->switching &&
	    (pmu->table->has_global_gate || user->counter->wiring->saturates))
		mpmu_set_paused(pmu, true);
}

/* Open or close the gates of the switching counters. Neighbours in one register take one write. */
static __always_inline void switch_gates(struct mpmu *pmu, struct mpmu_user *users, bool open,
					 bool simple)
{
	const struct mpmu_desc *desc = &pmu->table->desc;
	struct mpmu_bits batch = { };

	for_each_user(user, users, simple) {
		const struct mpmu_wiring *wiring = user->counter->wiring;
		const struct mpmu_bits *gate = &wiring->gate[open];
		int word = open ? wiring->gate_word : -1;

		if (!gate->reg || !user->counter->switching)
			continue;
		if (batch.reg && batch.reg != gate->reg)
			mpmu_set_bits(pmu, batch.reg, batch.mask, batch.value);
		if (batch.reg != gate->reg)
			batch = (struct mpmu_bits){ gate->reg };
		batch.mask |= gate->mask;
		batch.value |= gate->value * (word < 0 ? 1 : *(user->shared->hw.value + word));
	}
	if (batch.reg)
		mpmu_set_bits(pmu, batch.reg, batch.mask, batch.value);
	if (!simple && (open ? desc->on_start : desc->on_stop))
		mpmu_for_each_counter(each, pmu)
			if (each->switching && each->wiring->bank)
				mpmu_run(pmu, open ? desc->on_start : desc->on_stop, each->wiring);
}

/* Credit @users, and stop the counters that nobody wants any more; or @all of theirs. */
static __always_inline void stop(struct mpmu *pmu, struct mpmu_user *users, bool all, bool simple)
{
	pmu->round++;
	for_each_user(user, users, simple) {
		user->counter->switching = all || !user->shared->wanted;
		pause_to_switch(pmu, user, simple);
	}
	pause_for_groups(pmu, users, simple);
	/* With cautious, read before stopping: some hardware may clear a counter when it stops. */
	for_each_user(user, !simple && pmu->cautious ? users : NULL, simple)
		mpmu_update(pmu, user->source, simple);
	switch_gates(pmu, users, false, simple);
	mpmu_finish_writes(pmu);

	for_each_user(user, users, simple) {
		struct mpmu_hw_counter *counter = NULL, *source = user->source;

		mpmu_update(pmu, source, simple);
		mpmu_credit(user->event, source->total, user->paused);
		swap(counter, user->counter);
		if (!counter->switching)
			continue;
		user->shared->counter = NULL;
		counter->switching = false;
		counter->busy = false;
		/* A reading that was taken after the stop is the next user's baseline. */
		counter->needs_baseline = !counter->keeps_baseline || counter->round != pmu->round;
		WRITE_ONCE(pmu->nr_busy, pmu->nr_busy - 1);
	}
}

/* Stop the events on @counter, or all; and return them, followed by @rest. They stay scheduled. */
struct mpmu_user *mpmu_evict(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			     struct mpmu_user *rest)
{
	struct mpmu_user *users = NULL, **end = &users;

	mpmu_for_each_user(user, pmu)
		if (user->counter && (!counter || user->counter == counter)) {
			*end = user;
			end = &user->next;
		}
	*end = NULL;
	if (users)
		stop(pmu, users, true, false);
	*end = rest;
	return users;
}

/* Give a config a counter, if it has none and one is free; best, one that is in no smaller pool. */
static __always_inline bool take_counter(struct mpmu *pmu, struct mpmu_shared_config *shared)
{
	struct mpmu_hw_counter *found = NULL;
	u32 pools = shared->hw.pools;

	if (shared->counter)
		return true;
	mpmu_for_each_in(counter, pmu->counters + shared->hw.fixed, pmu->table->nr_counters) {
		if (counter->busy || pools & ~counter->wiring->pools)
			continue;
		if (!found || counter->wiring->pools == pools)
			found = counter;
		if (counter->wiring->pools == pools)
			break;
	}
	if (!found)
		return false;
	shared->counter = found;
	found->busy = true;
	found->switching = true;
	WRITE_ONCE(pmu->nr_busy, pmu->nr_busy + 1);
	return true;
}

/* The plan fits, so a full pool holds an event that could be elsewhere. Return its counter. */
static struct mpmu_hw_counter *in_the_way(struct mpmu *pmu, const struct mpmu_hw_config *hw)
{
	mpmu_for_each_user(user, pmu)
		if (user->counter && !(hw->pools & ~user->counter->wiring->pools) &&
		    hw->pools & ~user->shared->hw.pools)
			return user->counter;
	return NULL;
}

/* Give counters to the events with the least choice first. Return @users, and those that moved. */
static struct mpmu_user *place_constrained(struct mpmu *pmu, struct mpmu_user *users)
{
	for (unsigned int depth = MPMU_MAX_POOLS; depth; depth--)
		for_each_user(user, users, false)
			while (hweight32(user->shared->hw.pools) == depth &&
			       !take_counter(pmu, user->shared))
				users = mpmu_evict(pmu, in_the_way(pmu, &user->shared->hw), users);
	return users;
}

/* Write a stopped counter's config, short of whatever would start it. */
static __always_inline void program(struct mpmu *pmu, const struct mpmu_wiring *wiring,
				    const struct mpmu_hw_config *hw)
{
	const struct mpmu_bits *bits = wiring->words;
	const u64 *value = hw->value;

	for (u32 set = hw->words; set; set >>= 1, bits++, value++)
		if (set & 1 && bits->reg)
			mpmu_set_bits(pmu, bits->reg, bits->mask, *value * bits->value);
}

static __always_inline void take_baselines(struct mpmu *pmu, struct mpmu_user *users, bool simple)
{
	pmu->round++;
	for_each_user(user, users, simple) {
		struct mpmu_hw_counter *source = user->source;

		/* A counter that was stopped until now needs no reading. */
		if (!source->switching || source->needs_baseline) {
			mpmu_finish_writes(pmu);
			mpmu_update(pmu, source, simple);
		}
		user->origin = source->total - local64_read(&user->event->count);
		local64_set(&user->event->hw.prev_count, source->total);
	}
}

static __always_inline void start(struct mpmu *pmu, struct mpmu_user *users, bool simple)
{
	/* Where starting a counter may change its count, the baseline is read afterwards. */
	bool late_baseline = !simple && (pmu->cautious || pmu->table->desc.on_start);

	if (!simple && pmu->cautious && !pmu->nr_busy)
		mpmu_reset(pmu, false);
	if (!simple && pmu->table->desc.constraints)
		users = place_constrained(pmu, users);
	for_each_user(user, users, simple) {
		take_counter(pmu, user->shared);
		user->counter = user->shared->counter;
		user->source = user->own.slice < 0 ? user->counter : &user->own;
		if (unlikely(user->own.slice >= 0))
			mpmu_counter_init(pmu, &user->own, user->counter->wiring, user->own.slice);
		pause_to_switch(pmu, user, simple);
		if (user->counter->switching)
			program(pmu, user->counter->wiring, &user->shared->hw);
	}
	pause_for_groups(pmu, users, simple);
	if (!late_baseline)
		take_baselines(pmu, users, simple);
	switch_gates(pmu, users, true, simple);
	if (late_baseline)
		take_baselines(pmu, users, simple);
	for_each_user(user, users, simple)
		user->counter->switching = false;
}

static __always_inline void commit(struct mpmu *pmu, bool simple)
{
	struct mpmu_user *next, *leaving = NULL, *arriving = NULL;

	for (struct mpmu_user *user = pmu->changed; user; user = next) {
		next = simple ? NULL : user->next;
		user->queued = false;
		if (user->scheduled && !user->counter) {
			user->next = arriving;
			arriving = user;
		} else if (!user->scheduled && user->counter) {
			user->next = leaving;
			leaving = user;
		}
	}
	pmu->changed = NULL;
	WRITE_ONCE(pmu->editor, NULL);
	if (leaving)
		stop(pmu, leaving, false, simple);
	if (arriving && !pmu->halted)
		start(pmu, arriving, simple);
}

noinline void mpmu_commit(struct mpmu *pmu)
{
	commit(pmu, false);
	if (pmu->paused && !pmu->halted)
		mpmu_set_paused(pmu, false);
	mpmu_restart_if_full(pmu);
}

void mpmu_enable(struct pmu *base)
{
	struct mpmu *pmu = to_mpmu(base);

	if (READ_ONCE(pmu->editor) != current)
		return;
	mpmu_lock(pmu);
	if (pmu->changed->next || pmu->careful)
		mpmu_commit(pmu);
	else
		commit(pmu, true);
	mpmu_unlock(pmu);
	if (READ_ONCE(pmu->polls))
		mpmu_poll_update(pmu);
}
