// SPDX-License-Identifier: GPL-2.0-only
/*
 * Making the hardware match the plan: stop and credit what left, then program
 * and start what arrived. Whatever stayed is not touched.
 */
#include "perf.h"

#define for_each_user(user, list) \
	for (struct mpmu_user *user = (list); user; user = user->next)

static void flush(struct mpmu *pmu, const struct mpmu_bits *batch)
{
	if (batch->reg)
		mpmu_set_gate(pmu, batch->reg, batch->mask, batch->value);
}

/* Gates that follow each other in one register are switched by one write. */
static void batch_gate(struct mpmu *pmu, struct mpmu_bits *batch,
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

static __always_inline void end_counting(struct mpmu_user *user)
{
	struct perf_event *event = user->event;

	if (likely(!user->paused))
		mpmu_credit(event, user->tally->total);
	event->hw.event_base = 0;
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
	*counter->free_word |= counter->free_bit;
	WRITE_ONCE(pmu->nr_busy, pmu->nr_busy - 1);
}

/* Credit @users, and stop the counters that nobody wants any more; or @all of theirs. */
static void stop(struct mpmu *pmu, struct mpmu_user *users, bool all)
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
		mpmu_update_once(pmu, user);
	for_each_user(user, users) {
		const struct mpmu_bits *gate = &user->counter->wiring->gate[false];

		if (user->counter->switching)
			batch_gate(pmu, &batch, gate, gate->value);
	}
	flush(pmu, &batch);
	if (pmu->table->desc.on_stop)
		run_for_switched(pmu, pmu->table->desc.on_stop);
	mpmu_finish_writes(pmu);

	for_each_user(user, users) {
		mpmu_update_once(pmu, user);
		end_counting(user);
	}
	for_each_user(user, users)
		if (user->shared->counter && user->shared->counter->switching)
			release_counter(pmu, user->shared);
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
	struct mpmu_hw_counter *first = pmu->counters;
	const unsigned long *free = pmu->free;

	for (; free < pmu->free + ARRAY_SIZE(pmu->free); free++, set++, first += BITS_PER_LONG)
		if (*free & *set)
			return first + __ffs(*free & *set);
	return NULL;
}

/* False if the config's pool has no counter free. */
static __always_inline bool take_counter(struct mpmu *pmu, struct mpmu_shared_config *shared)
{
	struct mpmu_hw_counter *counter = &pmu->counters[shared->hw.fixed];

	if (shared->hw.pools) {
		const struct mpmu_pool *pool = pmu->table->pools + shared->hw.pool;

		counter = find_free(pmu, pool->preferred) ?: find_free(pmu, pool->counters);
		if (!counter)
			return false;
		*counter->free_word &= ~counter->free_bit;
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
		    test_bit(user->counter - pmu->counters, pool->counters))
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
	const struct mpmu_bits *bits = wiring->words;
	u32 set = hw->words & READ_ONCE(pmu->used_words);
	const u64 *value = hw->value;

	for (; set; set >>= 1, bits++, value++)
		if (set & 1 && bits->reg)
			mpmu_set_bits(pmu, bits->reg, bits->mask, *value * bits->value);
}

static __always_inline u64 open_value(const struct mpmu_user *user)
{
	const struct mpmu_wiring *wiring = user->counter->wiring;
	const u64 *values = user->shared->hw.value;

	return wiring->gate[true].value * (wiring->gate_word < 0 ? 1 : values[wiring->gate_word]);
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

static void start(struct mpmu *pmu, struct mpmu_user *users)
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
	for_each_user(user, users) {
		join_counter(pmu, user);
		if (!user->counter->switching)
			continue;
		pause_to_switch(pmu, user->counter);
		program(pmu, user->counter->wiring, &user->shared->hw);
	}
	pause_for_groups(pmu, users);

	for_each_user(user, users) {
		if (!late_baseline)
			begin_counting(pmu, user);
		if (user->counter->switching)
			batch_gate(pmu, &batch, &user->counter->wiring->gate[true],
				   open_value(user));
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
}

/* Credit every event and stop every counter. Scheduled events wait to be queued again. */
void mpmu_stop_all(struct mpmu *pmu)
{
	mpmu_pause(pmu);
	evict(pmu, NULL, NULL);
}

noinline void mpmu_commit(struct mpmu *pmu)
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
		}
	}
	pmu->changed = NULL;
	WRITE_ONCE(pmu->editor, NULL);

	if (leaving)
		stop(pmu, leaving, false);
	if (arriving && !pmu->halted)
		start(pmu, arriving);
	if (pmu->paused && !pmu->halted)
		mpmu_unpause(pmu);
	mpmu_restart_if_full(pmu);
	mpmu_finish_writes(pmu);
}

/* What a commit comes to when one event leaves a plain device */
static __always_inline void stop_one(struct mpmu *pmu, struct mpmu_user *user)
{
	const struct mpmu_bits *gate = &user->counter->wiring->gate[false];
	struct mpmu_shared_config *shared = user->shared;
	bool is_last = !shared->wanted;

	if (is_last && gate->reg) {
		mpmu_set_gate(pmu, gate->reg, gate->mask, gate->value);
		mpmu_finish_writes(pmu);
	}
	mpmu_update(pmu, user);
	end_counting(user);
	if (is_last)
		release_counter(pmu, shared);
}

/* The same when one arrives */
static __always_inline void start_one(struct mpmu *pmu, struct mpmu_user *user)
{
	struct mpmu_hw_counter *counter;
	const struct mpmu_bits *gate;

	join_counter(pmu, user);
	counter = user->counter;
	gate = &counter->wiring->gate[true];
	if (counter->switching)
		program(pmu, counter->wiring, &user->shared->hw);
	begin_counting(pmu, user);
	if (counter->switching && gate->reg)
		mpmu_set_gate(pmu, gate->reg, gate->mask, open_value(user));
	counter->switching = false;
	mpmu_finish_writes(pmu);
}

/* Switching one event should cost no more than in a driver that does nothing else. */
void mpmu_enable(struct pmu *base)
{
	struct mpmu *pmu = to_mpmu(base);
	struct mpmu_user *user;

	if (READ_ONCE(pmu->editor) != current)
		return;
	user = pmu->changed;
	mpmu_lock(pmu);
	if (user->next || pmu->careful) {
		mpmu_commit(pmu);
	} else {
		user->queued = false;
		pmu->changed = NULL;
		WRITE_ONCE(pmu->editor, NULL);
		pmu->round++;
		if (!user->scheduled && user->counter)
			stop_one(pmu, user);
		else if (user->scheduled && !user->counter && !pmu->halted)
			start_one(pmu, user);
	}
	mpmu_unlock(pmu);
	if (READ_ONCE(pmu->polls))
		mpmu_poll_update(pmu);
}
