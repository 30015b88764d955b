// SPDX-License-Identifier: GPL-2.0-only
/*
 * Moving a PMU's events to a new owner CPU.
 *
 * perf_pmu_migrate_context() deletes every event on the old CPU, waits for an RCU grace
 * period, and installs them all on the new CPU, enabled. Two things are put right here.
 * A deleted event waits on mpmu.migrating with its counter still running, so that it
 * misses nothing. An event that was disabled is disabled again before it can be added.
 */
#include <linux/iopoll.h>

#include "lock.h"
#include "perf.h"

/* An open may itself be waiting for the CPU hotplug lock, so it cannot be awaited for ever. */
#define OPEN_TIMEOUT_US	(5 * USEC_PER_SEC)

/* Held for writing while PMUs change their owner, so that no event is sent to the old one. */
DECLARE_RWSEM(mpmu_migrate_lock);

/* True if an event has been given its CPU, but perf has yet to install it there. */
static bool is_opening(struct mpmu *pmu)
{
	struct mpmu_hw_event *ev;
	bool opening = false;

	mutex_lock(&mpmu_open_lock);
	list_for_each_entry(ev, &pmu->events, node) {
		if (!READ_ONCE(ev->event->ctx))
			opening = true;
	}
	mutex_unlock(&mpmu_open_lock);
	return opening;
}

/* Such an event would be installed on the old owner after a migration, and never count. */
int mpmu_wait_for_opens(struct mpmu *pmu)
{
	bool opening;

	if (read_poll_timeout(is_opening, opening, !opening, USEC_PER_MSEC, OPEN_TIMEOUT_US, false,
			      pmu))
		return -EBUSY;
	return 0;
}

/* BEGIN not in mainline */
/*
 * Return the context that the PMU's events are in, or NULL. It is a CPU's, so it is never
 * freed. An event that is being closed may still name the context of an earlier owner.
 */
struct perf_event_context *mpmu_events_context(struct mpmu *pmu)
{
	struct perf_event_context *context = NULL;
	struct mpmu_hw_event *ev;

	mutex_lock(&mpmu_open_lock);
	list_for_each_entry(ev, &pmu->events, node) {
		if (!context && ev->event->cpu == pmu->cpu)
			context = READ_ONCE(ev->event->ctx);
	}
	mutex_unlock(&mpmu_open_lock);
	return context;
}

static void note_disabled(struct mpmu_hw_event *ev, int old_cpu)
{
	struct perf_event *event = ev->event;

	/* Once the migration has removed an event, it is off whatever its user wants. */
	if (mpmu_is_installed_on(event, old_cpu))
		mpmu_note_disabled(event, &ev->disabled);
	if (mpmu_is_installed_on(event->group_leader, old_cpu))
		mpmu_note_disabled(event->group_leader, &ev->leader_disabled);
}

static void begin_migration(struct mpmu *pmu, struct perf_event_context *context, int old_cpu)
{
	struct mpmu_hw_event *ev;
	unsigned long flags;

	/* The mutex waits for any call that is installing, enabling or disabling an event. */
	mutex_lock(&context->mutex);
	flags = mpmu_lock_irqsave(pmu);
	list_for_each_entry(ev, &pmu->events, node)
		note_disabled(ev, old_cpu);
	WRITE_ONCE(pmu->is_migrating, true);
	mpmu_unlock_irqrestore(pmu, flags);
	mutex_unlock(&context->mutex);
}

/*
 * A user can get the context's mutex between begin_migration() and the migration. Since
 * Linux 6.2, perf calls pmu_enable() after each change of state, and that calls this.
 */
void mpmu_note_late_changes(struct mpmu *pmu)
{
	struct mpmu_hw_event *ev;

	if (likely(!READ_ONCE(pmu->is_migrating)) || pmu->cpu == smp_processor_id())
		return;

	mpmu_lock(pmu);
	list_for_each_entry(ev, &pmu->events, node)
		note_disabled(ev, smp_processor_id());
	mpmu_unlock(pmu);
}

/*
 * This stops no counter, as bystanders would lose counts. Its only work is in a migration:
 * perf calls it after installing an event on the new owner, just before scheduling it.
 */
void mpmu_pmu_disable(struct pmu *base)
{
	struct mpmu *pmu = to_mpmu(base);
	struct mpmu_hw_event *ev;

	if (likely(!READ_ONCE(pmu->is_migrating)) || pmu->cpu != smp_processor_id())
		return;

	mpmu_lock(pmu);
	list_for_each_entry(ev, &pmu->events, node) {
		struct perf_event *event = ev->event;

		if (!mpmu_is_installed_on(event, pmu->cpu))
			continue;
		mpmu_restore_disabled(event, &ev->disabled);
		if (mpmu_is_installed_on(event->group_leader, pmu->cpu))
			mpmu_restore_disabled(event->group_leader, &ev->leader_disabled);
	}
	mpmu_unlock(pmu);
}

/* END not in mainline */

/* On the owner, with interrupts off: stop the events that have not been added again. */
void mpmu_stop_migrating(void *data)
{
	struct mpmu *pmu = data;

	mpmu_lock(pmu);
	if (!list_empty(&pmu->migrating)) {
		list_splice_tail_init(&pmu->migrating, &pmu->stopping);
		mpmu_commit(pmu);
	}
	mpmu_unlock(pmu);
}

/* On the new owner, with interrupts off */
static void end_migration(void *data)
{
	struct mpmu *pmu = data;
	bool in_use;

	mpmu_stop_migrating(pmu);

	mpmu_lock(pmu);
	WRITE_ONCE(pmu->is_migrating, false);
	in_use = pmu->nr_assigned;
	if (in_use)
		mpmu_credit_all(pmu);
	mpmu_unlock(pmu);

	if (in_use)
		mpmu_poll_start(pmu);
}

/* Make @cpu the owner. The caller holds the CPU hotplug lock and mpmu_migrate_lock. */
void mpmu_migrate(struct mpmu *pmu, int cpu)
{
	struct perf_event_context *context = mpmu_events_context(pmu);
	int old_cpu = pmu->cpu;

	mpmu_cancel_rotation(&pmu->pmu, cpu);
	WRITE_ONCE(pmu->cpu, cpu);
	if (!context)
		return;

	begin_migration(pmu, context, old_cpu);
	perf_pmu_migrate_context(&pmu->pmu, old_cpu, cpu);

	/* A timer that is running cannot be moved. */
	hrtimer_cancel(&pmu->timer);
	mpmu_call_on_owner(pmu, end_migration);
}
