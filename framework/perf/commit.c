// SPDX-License-Identifier: GPL-2.0-only
/*
 * Making the hardware match the plan: stop and credit what left, then program
 * and start what arrived. Whatever stayed is not touched.
 */
#include "perf.h"

#define for_each_user(user, list) \
	for (struct mpmu_user *user = (list); user; user = user->next)

static __always_inline void flush(struct mpmu *pmu, const struct mpmu_bits *batch)
{
	if (batch->reg)
		mpmu_set_bits(pmu, batch->reg, batch->mask, batch->value);
}

/* Gates that follow each other in one register are switched by one write. */
static __always_inline void batch_gate(struct mpmu *pmu, struct mpmu_bits *batch,
				       const struct mpmu_bits *gate, u64 value)
{
	if (batch->reg != gate->reg) {
		flush(pmu, batch);
		*batch = (struct mpmu_bits){ gate->reg };
	}
	batch->mask |= gate->mask;
	batch->value |= value;
}

static bool switch_together(const struct mpmu_hw_counter *a, const struct mpmu_hw_counter *b)
{
	const struct mpmu_ctrl_reg *gate = a->wiring->gate[false].reg;

	return a == b || (a->switching && b->switching && a->keeps_baseline && b->keeps_baseline &&
			  gate == b->wiring->gate[false].reg);
}

/*
 * Closing the global gate costs bystanders counts, so it is done only for a
 * group that nothing else can keep together. perf adds and deletes a group's
 * members in a row, which makes them neighbours on the list.
 */
static void pause_for_groups(struct mpmu *pmu, struct mpmu_user *users)
{
	if (!pmu->table->has_global_gate)
		return;
	for (struct mpmu_user *user = users; user->next; user = user->next)
		if (user->event->group_leader == user->next->event->group_leader &&
		    !switch_together(user->counter, user->next->counter))
			mpmu_pause(pmu);
}

static void pause_to_switch(struct mpmu *pmu, const struct mpmu_hw_counter *counter)
{
	/* A restart does not hold the fixed counters, so they need none. */
	if ((pmu->cautious || pmu->table->desc.stop_to_program) &&
	    (pmu->table->has_global_gate || counter->wiring->saturates))
		mpmu_pause(pmu);
}

/* Run @writes once for each programmed counter that this commit switches. */
static void run_for_switched(struct mpmu *pmu, const struct mpmu_write *writes)
{
	mpmu_for_each_counter(counter, pmu)
		if (counter->switching && !counter->wiring->fixed)
			mpmu_run(pmu, writes, counter->wiring);
}

static __always_inline void end_counting(struct mpmu *pmu, struct mpmu_user *user)
{
	mpmu_update(pmu, user);
	if (!user->paused)
		mpmu_credit(user->event, user->tally->total);
	user->event->hw.event_base = 0;
	user->counter = NULL;
}

static __always_inline void release_counter(struct mpmu *pmu, struct mpmu_shared_config *shared)
{
	struct mpmu_hw_counter *counter = shared->counter;

	shared->counter = NULL;
	counter->switching = false;
	counter->busy = false;
	/* A reading that was taken after the stop is the next user's baseline. */
	counter->tally.needs_baseline = !counter->keeps_baseline ||
					counter->tally.round != pmu->round;
	if (shared->hw.pools)
		__set_bit(counter->nr, pmu->free);
	WRITE_ONCE(pmu->nr_busy, pmu->nr_busy - 1);
}

/* Credit @users, and stop the counters that nobody wants any more; or @all of theirs. */
static noinline void stop(struct mpmu *pmu, struct mpmu_user *users, bool all)
{
	struct mpmu_bits batch = { };

	pmu->round++;
	for_each_user(user, users) {
		user->counter->switching = all || !user->shared->wanted;
		if (user->counter->switching)
			pause_to_switch(pmu, user->counter);
	}
	pause_for_groups(pmu, users);
	/* With cautious, read before stopping: some hardware may clear a counter when it stops. */
	for_each_user(user, pmu->cautious ? users : NULL)
		mpmu_update(pmu, user);
	for_each_user(user, users) {
		const struct mpmu_bits *gate = &user->counter->wiring->gate[false];

		if (user->counter->switching)
			batch_gate(pmu, &batch, gate, gate->value);
	}
	flush(pmu, &batch);
	if (pmu->table->desc.on_stop)
		run_for_switched(pmu, pmu->table->desc.on_stop);
	mpmu_finish_writes(pmu);

	for_each_user(user, users)
		end_counting(pmu, user);
	for_each_user(user, users)
		if (user->shared->counter && user->shared->counter->switching)
			release_counter(pmu, user->shared);
}

/* What stop() comes to for one event of a plain device, which is the usual commit */
static __always_inline void stop_one(struct mpmu *pmu, struct mpmu_user *user)
{
	const struct mpmu_bits *gate = &user->counter->wiring->gate[false];
	struct mpmu_shared_config *shared = user->shared;

	pmu->round++;
	if (!shared->wanted && gate->reg) {
		mpmu_set_bits(pmu, gate->reg, gate->mask, gate->value);
		mpmu_finish_writes(pmu);
	}
	end_counting(pmu, user);
	if (!shared->wanted)
		release_counter(pmu, shared);
}

/* Stop the events on @counter, or all; and return them, followed by @rest. */
static struct mpmu_user *evict(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			       struct mpmu_user *rest)
{
	struct mpmu_user *user, *users = NULL, **end = &users;

	list_for_each_entry(user, &pmu->users, node) {
		if (user->counter && (!counter || user->counter == counter)) {
			*end = user;
			end = &user->next;
		}
	}
	*end = NULL;
	if (users)
		stop(pmu, users, true);
	*end = rest;
	return users;
}

static __always_inline struct mpmu_hw_counter *find_free(struct mpmu *pmu, const unsigned long *set)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(pmu->free); i++)
		if (pmu->free[i] & set[i])
			return &pmu->counters[i * BITS_PER_LONG + __ffs(pmu->free[i] & set[i])];
	return NULL;
}

/* False if the config's pool has no counter free. */
static __always_inline bool take_counter(struct mpmu *pmu, struct mpmu_shared_config *shared)
{
	const struct mpmu_pool *pool = &pmu->table->pools[shared->hw.pool];
	struct mpmu_hw_counter *counter = &pmu->counters[shared->hw.fixed];

	if (shared->hw.pools) {
		counter = find_free(pmu, pool->preferred) ?: find_free(pmu, pool->counters);
		if (!counter)
			return false;
		__clear_bit(counter->nr, pmu->free);
	}
	shared->counter = counter;
	counter->busy = true;
	counter->switching = true;
	WRITE_ONCE(pmu->nr_busy, pmu->nr_busy + 1);
	return true;
}

static unsigned int pool_size(const struct mpmu *pmu, const struct mpmu_user *user)
{
	return user->shared->hw.pools ? pmu->table->pools[user->shared->hw.pool].size : 0;
}

/* The plan fits, so a full pool holds an event that could be elsewhere. Return its counter. */
static struct mpmu_hw_counter *find_in_the_way(struct mpmu *pmu, const struct mpmu_user *needy)
{
	const struct mpmu_pool *pool = &pmu->table->pools[needy->shared->hw.pool];
	struct mpmu_user *user;

	list_for_each_entry(user, &pmu->users, node)
		if (user->counter && pool_size(pmu, user) > pool->size &&
		    test_bit(user->counter->nr, pool->counters))
			return user->counter;
	return NULL;
}

/* Give counters to the events with the least choice first. Return @users, and those that moved. */
static struct mpmu_user *place_constrained(struct mpmu *pmu, struct mpmu_user *users)
{
	for (unsigned int size = 1; size <= pmu->table->nr_programmed; size++) {
		for_each_user(user, users) {
			if (pool_size(pmu, user) != size || user->shared->counter ||
			    take_counter(pmu, user->shared))
				continue;
			users = evict(pmu, find_in_the_way(pmu, user), users);
			take_counter(pmu, user->shared);
		}
	}
	return users;
}

/* Write a stopped counter's config, short of whatever would start it. */
static __always_inline void program(struct mpmu *pmu, const struct mpmu_wiring *wiring,
				    const struct mpmu_hw_config *hw)
{
	mpmu_for_each_bit(word, hw->words) {
		const struct mpmu_bits *bits = &wiring->words[word];

		if (bits->reg && word != wiring->gate_word)
			mpmu_set_bits(pmu, bits->reg, bits->mask, hw->value[word] << bits->value);
	}
}

static __always_inline void join_counter(struct mpmu *pmu, struct mpmu_user *user)
{
	struct mpmu_shared_config *shared = user->shared;
	struct mpmu_hw_counter *counter;

	if (!shared->counter)
		take_counter(pmu, shared);
	counter = shared->counter;
	user->counter = counter;
	user->tally = &counter->tally;
	if (unlikely(user->slice >= 0)) {
		user->tally = &user->slice_tally;
		*user->tally = (struct mpmu_tally){
			.direct = mpmu_direct(pmu, counter->wiring, user->slice),
			.needs_baseline = true,
		};
	}
	if (counter->switching) {
		if (unlikely(pmu->careful))
			pause_to_switch(pmu, counter);
		program(pmu, counter->wiring, &shared->hw);
	}
}

static __always_inline void begin_counting(struct mpmu *pmu, struct mpmu_user *user)
{
	struct mpmu_hw_counter *counter = user->counter;
	struct perf_event *event = user->event;

	/* A counter that was stopped until now needs no reading. */
	if (counter->switching && !counter->tally.needs_baseline)
		counter->tally.round = pmu->round;
	if (user->tally->round != pmu->round) {
		mpmu_finish_writes(pmu);
		mpmu_update(pmu, user);
	}
	local64_set(&event->hw.prev_count, user->tally->total);
	user->origin = user->tally->total - local64_read(&event->count);
	mpmu_choose_read(user);
}

static noinline void start(struct mpmu *pmu, struct mpmu_user *users)
{
	const struct mpmu_desc *desc = &pmu->table->desc;
	/* Where starting a counter may change its count, the baseline is read afterwards. */
	bool late_baseline = pmu->cautious || desc->on_start;
	struct mpmu_bits batch = { };

	if (pmu->cautious && !pmu->nr_busy)
		mpmu_reset(pmu, false);
	if (desc->constraints)
		users = place_constrained(pmu, users);
	pmu->round++;
	for_each_user(user, users)
		join_counter(pmu, user);
	if (users->next)
		pause_for_groups(pmu, users);

	for_each_user(user, users) {
		const struct mpmu_wiring *wiring = user->counter->wiring;
		u64 value = wiring->gate[true].value;

		if (!late_baseline)
			begin_counting(pmu, user);
		if (wiring->gate_word >= 0)
			value = user->shared->hw.value[wiring->gate_word] << value;
		if (user->counter->switching)
			batch_gate(pmu, &batch, &wiring->gate[true], value);
	}
	flush(pmu, &batch);
	if (late_baseline) {
		run_for_switched(pmu, desc->on_start);
		pmu->round++;
		for_each_user(user, users)
			begin_counting(pmu, user);
	}
	for_each_user(user, users)
		user->counter->switching = false;
	mpmu_finish_writes(pmu);
}

/* Credit every event and stop every counter. Scheduled events wait to be queued again. */
void mpmu_stop_all(struct mpmu *pmu)
{
	mpmu_pause(pmu);
	evict(pmu, NULL, NULL);
}

void mpmu_commit(struct mpmu *pmu)
{
	struct mpmu_user *next, *leaving = NULL, *arriving = NULL;

	for (struct mpmu_user *user = pmu->changed; user; user = next) {
		next = user->next;
		user->queued = false;
		if (user->scheduled && !user->counter) {
			user->next = arriving;
			arriving = user;
		} else if (!user->scheduled && user->counter) {
			user->next = leaving;
			leaving = user;
			mpmu_unplan_unwanted(pmu, user->shared);
		}
	}

	if (leaving && likely(!leaving->next && !pmu->careful))
		stop_one(pmu, leaving);
	else if (leaving)
		stop(pmu, leaving, false);
	if (arriving && !pmu->halted)
		start(pmu, arriving);
	if (unlikely(pmu->paused || pmu->careful) && !pmu->halted) {
		if (pmu->paused)
			mpmu_unpause(pmu);
		mpmu_restart_if_full(pmu);
		mpmu_finish_writes(pmu);
	}
	/* Pairs with mpmu_enable(), after which a deleted event may be freed. */
	smp_store_release(&pmu->changed, NULL);
}
