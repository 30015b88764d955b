// SPDX-License-Identifier: GPL-2.0-only
/*
 * Scheduling events.
 *
 * To enable or rotate one event, perf deletes and adds again every flexible event of
 * the PMU, and then calls pmu_enable(). So add() and del() write no register: they
 * update the plan, and queue the event. pmu_enable() then "commits" the difference. An
 * event that was deleted and added again keeps its counter, which never stops.
 *
 * These invariants hold whether the device is up or down:
 *
 *  - The configs with scheduled events fit the plan, and agree on device-wide filters.
 *  - An event is on the starting list exactly if it is scheduled and has no counter,
 *    and on the stopping or migrating list exactly if the opposite is true.
 *  - A commit empties the starting and stopping lists. It cannot fail.
 *  - After a commit, a config has a counter exactly if one of its events has.
 *
 * While the device is down, a commit assigns counters as usual but touches no register.
 * mpmu_recover() later starts the counters that are assigned by then.
 */
#include "compat/perf-time.h"
#include "lock.h"
#include "perf.h"

static bool switch_in_one_write(const struct mpmu_hw_counter *a, const struct mpmu_hw_counter *b)
{
	return a->layout->starts_in_bitmap && b->layout->starts_in_bitmap &&
	       a->layout->start.reg == b->layout->start.reg;
}

/* True if this commit starts or stops the event's counter, which no other event keeps running. */
static bool switches_counter(const struct mpmu_hw_event *ev)
{
	if (ev->scheduled)
		return !ev->counter->running;
	return !ev->config->nr_scheduled;
}

/*
 * On a device with a global gate, the members of a group cover exactly the same time. perf
 * adds and deletes them in a row, so they are neighbours on @events. Return the one before
 * @ev, if it is on another counter and must keep step with @ev.
 */
static struct mpmu_hw_event *partner_of(struct mpmu *pmu, struct mpmu_hw_event *ev,
					struct list_head *events)
{
	struct mpmu_hw_event *previous = list_prev_entry(ev, pending);

	if (!pmu->table->has_global_gate || list_is_first(&ev->pending, events))
		return NULL;
	if (previous->event->group_leader != ev->event->group_leader)
		return NULL;
	return previous->counter != ev->counter ? previous : NULL;
}

static bool has_group(struct mpmu *pmu, struct list_head *events)
{
	struct mpmu_hw_event *ev;

	list_for_each_entry(ev, events, pending) {
		if (partner_of(pmu, ev, events))
			return true;
	}
	return false;
}

/* Pause the device, unless one write starts or stops each group among @events. */
static void pause_for_groups(struct mpmu *pmu, struct list_head *events)
{
	struct mpmu_hw_event *ev;

	list_for_each_entry(ev, events, pending) {
		struct mpmu_hw_event *partner = partner_of(pmu, ev, events);

		if (!partner)
			continue;
		if (!switches_counter(partner) || !switches_counter(ev) ||
		    !switch_in_one_write(partner->counter, ev->counter))
			mpmu_pause(pmu);
	}
}

/* Take a config's counter away, and add the counter to the list of those to stop. */
static void release_counter(struct mpmu *pmu, struct mpmu_config *config, struct list_head *to_stop)
{
	list_add_tail(&config->counter->node, to_stop);
	config->counter->settings = NULL;
	config->counter = NULL;
	pmu->nr_assigned--;
}

/* Stop @counters, and let each group among the stopping events end at one instant. */
static void stop_groups(struct mpmu *pmu, struct list_head *counters)
{
	struct mpmu_hw_event *ev;

	pause_for_groups(pmu, &pmu->stopping);
	mpmu_stop_counters(pmu, counters);

	mpmu_invalidate_readings(pmu);
	list_for_each_entry(ev, &pmu->stopping, pending) {
		/* A migration deleted its events long ago, and their times stopped then. */
		if (!ev->migrated_at)
			mpmu_credit_stopped(pmu, ev);
	}
}

static void stop_events(struct mpmu *pmu)
{
	struct mpmu_hw_event *ev, *next;
	LIST_HEAD(counters);

	list_for_each_entry(ev, &pmu->stopping, pending) {
		if (ev->config->counter && !ev->config->nr_scheduled)
			release_counter(pmu, ev->config, &counters);
	}

	if (!pmu->down) {
		if (has_group(pmu, &pmu->stopping))
			stop_groups(pmu, &counters);
		else
			mpmu_stop_counters(pmu, &counters);
	}

	list_for_each_entry_safe(ev, next, &pmu->stopping, pending) {
		ev->counter = NULL;
		list_del(&ev->pending);
	}
}

/* Of the free counters in @pool, return the one that the fewest constraints need, or NULL. */
static struct mpmu_hw_counter *find_free_counter(struct mpmu *pmu, const struct mpmu_pool *pool)
{
	struct mpmu_hw_counter *best = NULL;

	mpmu_for_each_counter(counter, pmu) {
		const struct mpmu_pool *own = counter->layout->pool;

		if (counter->settings)
			continue;
		if (own == pool)
			return counter;
		if (mpmu_pool_contains(pool, own) &&
		    (!best || own->depth < best->layout->pool->depth))
			best = counter;
	}
	return best;
}

/* Stop the counter of a config, and send its events back to wait for another. */
static void evict_config(struct mpmu *pmu, struct mpmu_config *config)
{
	struct mpmu_hw_event *ev;
	LIST_HEAD(counters);

	mpmu_invalidate_readings(pmu);
	list_for_each_entry(ev, &pmu->events, node) {
		if (ev->config != config || !ev->counter)
			continue;
		mpmu_update_event(pmu, ev);
		ev->counter = NULL;
		list_add_tail(&ev->pending, &pmu->starting);
	}

	release_counter(pmu, config, &counters);
	if (!pmu->down)
		mpmu_stop_counters(pmu, &counters);
}

/*
 * @pool is full although the plan fits, so one of its counters has a config that could
 * also use a counter outside it. Free that counter, and return it.
 */
static struct mpmu_hw_counter *make_room(struct mpmu *pmu, const struct mpmu_pool *pool)
{
	struct mpmu_config *config;

	list_for_each_entry(config, &pmu->configs, node) {
		if (config->counter && mpmu_pool_contains(pool, config->counter->layout->pool) &&
		    !mpmu_pool_contains(pool, config->settings.pool)) {
			evict_config(pmu, config);
			break;
		}
	}
	return find_free_counter(pmu, pool);
}

/* Give a config a counter, and add the counter to the list of those to start. */
static void assign_counter(struct mpmu *pmu, struct mpmu_config *config, struct list_head *to_start)
{
	const struct mpmu_pool *pool = config->settings.pool;
	struct mpmu_hw_counter *counter;

	if (pool) {
		counter = find_free_counter(pmu, pool);
		if (!counter)
			counter = make_room(pmu, pool);
	} else {
		/* Two configs for one fixed counter disagree, so only one is scheduled. */
		counter = &pmu->counters[config->settings.fixed];
	}

	config->counter = counter;
	counter->settings = &config->settings;
	list_add_tail(&counter->node, to_start);
	pmu->nr_assigned++;
}

static void assign_counters(struct mpmu *pmu, struct list_head *to_start)
{
	struct mpmu_hw_event *ev;

	/* Events with the least choice go first. Any that they evict has more, and comes later. */
	for (unsigned int depth = pmu->table->max_depth; depth > 0; depth--) {
		list_for_each_entry(ev, &pmu->starting, pending) {
			const struct mpmu_pool *pool = ev->config->settings.pool;

			if (!ev->config->counter && pool && pool->depth == depth)
				assign_counter(pmu, ev->config, to_start);
		}
	}

	list_for_each_entry(ev, &pmu->starting, pending) {
		if (!ev->config->counter)
			assign_counter(pmu, ev->config, to_start);
	}
}

static void start_events(struct mpmu *pmu)
{
	struct mpmu_hw_event *ev, *next;
	LIST_HEAD(counters);

	if (!pmu->nr_assigned)
		mpmu_verify_idle(pmu);

	assign_counters(pmu, &counters);
	list_for_each_entry(ev, &pmu->starting, pending)
		ev->counter = ev->config->counter;

	if (!pmu->down) {
		if (has_group(pmu, &pmu->starting)) {
			pause_for_groups(pmu, &pmu->starting);
			/* Members that join running counters need readings from the pause. */
			mpmu_invalidate_readings(pmu);
		}
		mpmu_start_counters(pmu, &counters);
	}

	list_for_each_entry_safe(ev, next, &pmu->starting, pending) {
		mpmu_update_counter(pmu, ev->counter, ev->slice);
		mpmu_skip_credit(ev);
		list_del(&ev->pending);
	}
}

/* Make the counters match the events that are scheduled. */
void mpmu_commit(struct mpmu *pmu)
{
	bool starts = !list_empty(&pmu->starting);

	if (starts) {
		/* Look for a reset before any write can hide it. */
		if (pmu->nr_assigned)
			mpmu_verify(pmu);
		else
			pmu->recover_now = true;

		/* The plan has given the counters of migrating events away. */
		list_splice_tail_init(&pmu->migrating, &pmu->stopping);
	}

	if (!list_empty(&pmu->stopping))
		stop_events(pmu);
	if (starts)
		start_events(pmu);

	if (pmu->down) {
		/* Bring the device up, unless it has failed and is waiting for the timer. */
		if (pmu->recover_now || !(pmu->down & MPMU_FAILED))
			mpmu_recover(pmu);
		return;
	}

	pmu->recover_now = false;
	if (pmu->nr_assigned)
		mpmu_finish_switching(pmu);
	else
		mpmu_unpause(pmu);
	if (starts)
		mpmu_watch_free_counters(pmu);
}

/* perf calls add() and del() on one CPU, with interrupts off until pmu_enable(). */
static void begin_scheduling(struct mpmu *pmu)
{
	if (pmu->scheduling_cpu >= 0)
		return;

	WRITE_ONCE(pmu->scheduling_cpu, smp_processor_id());
	mpmu_invalidate_readings(pmu);
}

static bool agrees_with_scheduled(struct mpmu *pmu, const struct mpmu_config *config)
{
	const struct mpmu_config *other;

	list_for_each_entry(other, &pmu->configs, node) {
		if (other->nr_scheduled &&
		    !mpmu_settings_agree(pmu->table, &config->settings, &other->settings))
			return false;
	}
	return true;
}

static bool schedule_config(struct mpmu *pmu, struct mpmu_config *config)
{
	if (!config->nr_scheduled) {
		if (config->has_rival && !agrees_with_scheduled(pmu, config))
			return false;
		if (!mpmu_plan_add(&pmu->plan, config->settings.pool))
			return false;
	}
	config->nr_scheduled++;
	return true;
}

static void unschedule_config(struct mpmu *pmu, struct mpmu_config *config)
{
	if (!--config->nr_scheduled)
		mpmu_plan_remove(&pmu->plan, config->settings.pool);
}

static void start_clock(struct mpmu_hw_event *ev)
{
	struct perf_event *event = ev->event;

	ev->credited_time = mpmu_perf_time(event);
	ev->lost_ns = 0;
	ev->origin = mpmu_time_origin(event);
	if (mpmu_has_software_leader(event))
		ev->leader_origin = mpmu_time_origin(event->group_leader);
}

int mpmu_add(struct perf_event *event, int flags)
{
	struct mpmu_hw_event *ev = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	mpmu_lock(pmu);
	if (!schedule_config(pmu, ev->config)) {
		mpmu_unlock(pmu);
		return -EAGAIN;
	}

	begin_scheduling(pmu);
	if (ev->counter)
		list_del(&ev->pending);
	else
		list_add_tail(&ev->pending, &pmu->starting);

	/* The event has counted all through a migration, in which perf stopped its times. */
	if (ev->migrated_at && ev->counter && !pmu->down)
		mpmu_add_time(event, local_clock() - ev->migrated_at);
	ev->migrated_at = 0;

	/* A new user of a device that has failed should not have to wait for the timer. */
	if (!ev->was_scheduled)
		pmu->recover_now = true;

	ev->was_scheduled = true;
	ev->scheduled = true;
	ev->throttled = !(flags & PERF_EF_START);
	start_clock(ev);
	mpmu_unlock(pmu);
	return 0;
}

/*
 * The event is read here, and not in the commit. Once del() has returned, perf takes the
 * count to be final, and lets other CPUs read or reset it without calling the driver.
 * Only for a group does the commit add a little more: see mpmu_credit_stopped().
 */
void mpmu_del(struct perf_event *event, int flags)
{
	struct mpmu_hw_event *ev = event->pmu_private;
	struct mpmu *pmu = to_mpmu(event->pmu);

	mpmu_lock(pmu);
	begin_scheduling(pmu);

	if (ev->counter && (event->nr_siblings || mpmu_has_software_leader(event)))
		mpmu_update_group(pmu, event->group_leader);
	else
		mpmu_update_event(pmu, ev);

	unschedule_config(pmu, ev->config);
	ev->scheduled = false;

	if (!ev->counter) {
		list_del(&ev->pending);
	} else if (pmu->is_migrating && smp_processor_id() != pmu->cpu) {
		ev->migrated_at = local_clock();
		list_add_tail(&ev->pending, &pmu->migrating);
	} else {
		list_add_tail(&ev->pending, &pmu->stopping);
	}
	mpmu_unlock(pmu);
}

void mpmu_pmu_enable(struct pmu *base)
{
	struct mpmu *pmu = to_mpmu(base);
	bool in_use;

	mpmu_note_late_changes(pmu); /* not in mainline */

	/* perf also calls this when nothing has changed, and on CPUs other than the owner. */
	if (READ_ONCE(pmu->scheduling_cpu) != smp_processor_id())
		return;

	mpmu_lock(pmu);
	if (!list_empty(&pmu->starting) || !list_empty(&pmu->stopping))
		mpmu_commit(pmu);
	WRITE_ONCE(pmu->scheduling_cpu, -1);
	in_use = pmu->nr_assigned;
	mpmu_unlock(pmu);

	if (in_use && !hrtimer_is_queued(&pmu->timer))
		mpmu_poll_start(pmu);
}
