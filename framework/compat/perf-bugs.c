// SPDX-License-Identifier: GPL-2.0-only
/*
 * Workarounds for bugs in the perf core, which Documentation/troubleshooting.rst
 * describes. Those that reach into a PMU's contexts are built only where a probe has
 * found the structures as expected. On any other kernel, a PMU that was ever opened
 * counts as in use for good, and so is never unregistered.
 */
#include <linux/sched/clock.h>

#include "compat.h"

#if MPMU_HAVE_CPU_PMU_CONTEXT
/* Linux 6.15, and some stable kernels, allocate each context and keep a reference to it. */
#define IS_ALLOCATED	(sizeof(*((struct pmu *)NULL)->cpu_pmu_context) == sizeof(void *))

static struct perf_cpu_pmu_context *context_of(struct pmu *pmu, int cpu)
{
	void *context = per_cpu_ptr((__force char __percpu *)pmu->cpu_pmu_context, cpu);

	if (IS_ALLOCATED)
		return *(void **)context;
	return context;
}

static unsigned int users_on(struct pmu *pmu, int cpu)
{
	int references = atomic_read(&context_of(pmu, cpu)->epc.refcount);

	if (IS_ALLOCATED && references)
		references--;
	return references;
}
#elif MPMU_HAVE_PMU_CPU_CONTEXT
static struct perf_cpu_context *context_of(struct pmu *pmu, int cpu)
{
	return per_cpu_ptr(pmu->pmu_cpu_context, cpu);
}

static unsigned int users_on(struct pmu *pmu, int cpu)
{
	return refcount_read(&context_of(pmu, cpu)->ctx.refcount) - 1;
}
#else
/* More than the driver's own events can account for */
#define USERS_UNKNOWN	SZ_64K

static unsigned int users_on(struct pmu *pmu, int cpu)
{
	return USERS_UNKNOWN;
}
#endif

/*
 * The events in the contexts of @pmu. A software event that was ever grouped
 * with one of its events is among them: perf goes on calling @pmu for it, but neither
 * pins the module for it nor detaches it. A migration hides events from this count.
 */
unsigned int mpmu_perf_users(struct pmu *pmu)
{
	unsigned int users = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		users += users_on(pmu, cpu);
	return users;
}

/*
 * perf frees its rotation timer without stopping it. The timer outlasts the last
 * event, and one that is enabled during the removal would start it again; but
 * perf leaves alone a timer that it believes to be active.
 */
void mpmu_end_rotation(struct pmu *pmu)
{
#if MPMU_HAVE_CPU_PMU_CONTEXT || MPMU_HAVE_PMU_CPU_CONTEXT
	int cpu;

	for_each_possible_cpu(cpu) {
		typeof(context_of(pmu, cpu)) context = context_of(pmu, cpu);
		bool ended;

		do {
			hrtimer_cancel(&context->hrtimer);
			raw_spin_lock_irq(&context->hrtimer_lock);
			context->hrtimer_active = 1;
			ended = !hrtimer_active(&context->hrtimer);
			raw_spin_unlock_irq(&context->hrtimer_lock);
		} while (!ended);
	}
#endif
}

/*
 * The rotation timer of @cpu outlasts the events that have left it, and moves to another
 * CPU if @cpu goes offline. If the events are back before it fires, it rotates them into
 * that other CPU's context.
 */
void mpmu_cancel_rotation(struct pmu *pmu, int cpu)
{
#if MPMU_HAVE_CPU_PMU_CONTEXT || MPMU_HAVE_PMU_CPU_CONTEXT
	typeof(context_of(pmu, cpu)) context = context_of(pmu, cpu);

	hrtimer_cancel(&context->hrtimer);
	raw_spin_lock_irq(&context->hrtimer_lock);
	context->hrtimer_active = 0;
	raw_spin_unlock_irq(&context->hrtimer_lock);
#endif
}

/*
 * Migration makes a software leader forget that its group has hardware members.
 * For the next one, Linux 6.1 would move the group to the context that it is in
 * already, and deadlock on that context's mutex. The caller holds it.
 */
void mpmu_mend_leader(struct perf_event *leader, struct pmu *pmu)
{
#if MPMU_HAVE_PMU_CPU_CONTEXT
	if (leader->ctx->pmu == pmu)
		leader->group_caps &= ~PERF_EV_CAP_SOFTWARE;
#endif
}

/*
 * perf_pmu_unregister() waits for RCU, and then detaches @event. Until then, a
 * software event could join its group, and would be left behind; but perf admits
 * none whose clock differs. BPF could be reading it from another CPU, which the
 * detaching does not wait for. The caller holds the context's mutex.
 */
void mpmu_prepare_detach(struct perf_event *event)
{
	event->clock = sched_clock;	/* a clock that no user's event can have */
	event->event_caps &= ~PERF_EV_CAP_READ_ACTIVE_PKG;
	event->group_caps &= ~PERF_EV_CAP_READ_ACTIVE_PKG;
}

/* A migration enables the events that it moves. Call this before it removes @event. */
void mpmu_note_disabled(const struct perf_event *event, struct mpmu_disabled *note)
{
	note->event = event->state == PERF_EVENT_STATE_OFF ? event : NULL;
	note->time_enabled = event->total_time_enabled;
}

/* True if @event is in the context of @cpu, whose lock or mutex the caller holds. */
bool mpmu_is_installed_on(const struct perf_event *event, int cpu)
{
	return event->cpu == cpu && event->attach_state & PERF_ATTACH_CONTEXT;
}

/* Disable an installed event again, if it is the one in @note. perf has not yet scheduled it. */
void mpmu_restore_disabled(struct perf_event *event, struct mpmu_disabled *note)
{
	/* The user may have enabled it between the note and the migration. */
	if (note->event == event && event->state == PERF_EVENT_STATE_INACTIVE &&
	    event->total_time_enabled == note->time_enabled)
		WRITE_ONCE(event->state, PERF_EVENT_STATE_OFF);
	note->event = NULL;
}
