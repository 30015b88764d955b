// SPDX-License-Identifier: GPL-2.0-only
/*
 * Crediting events with what their counters have gained.
 *
 * The time from one credit of an event to the next is either measured or lost, as a
 * whole. Lost time adds nothing to the count and is taken off the event's running time,
 * so the count is always exactly the traffic of the running time.
 */
#include "compat/perf-time.h"
#include "perf.h"

static inline u64 total_of(const struct mpmu_hw_event *ev)
{
	if (likely(ev->takes_total))
		return ev->counter->total;
	return mpmu_sum_parts(ev->counter, ev->slice);
}

/* Leave out of the event's count whatever its counter has gained so far. */
void mpmu_skip_credit(struct mpmu_hw_event *ev)
{
	ev->credited_total = total_of(ev);
}

/* Add to an event's count what its counter has gained, without regard to time. */
static inline void credit_count(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	u64 total = total_of(ev);

	if (likely(!pmu->down && !ev->throttled))
		local64_add((total - ev->credited_total) * ev->multiplier, &ev->event->count);
	ev->credited_total = total;
}

static inline bool was_measured(const struct mpmu *pmu, u64 elapsed)
{
	/* The whole machine stands still in a suspend, so no traffic is missed. */
	if (unlikely(pmu->down))
		return !(pmu->down & (MPMU_FAILED | MPMU_UNPOWERED | MPMU_REMOVED));

	/* If the poll timer is this late, a counter may have wrapped twice. */
	return elapsed <= pmu->wrap_ns || pmu->irq_works;
}

/* Credit a scheduled event whose counter has been updated in this pass. */
static inline void credit(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	u64 now = max(mpmu_perf_time(ev->event), ev->credited_time);
	u64 elapsed = now - ev->credited_time;

	ev->credited_time = now;
	if (likely(was_measured(pmu, elapsed))) {
		credit_count(pmu, ev);
	} else {
		ev->lost_ns += elapsed;
		mpmu_skip_credit(ev);
	}
}

/* Read all counters in use, and credit all scheduled events. perf need not be calling. */
void mpmu_credit_all(struct mpmu *pmu)
{
	struct mpmu_hw_event *ev;

	/* Any one reading may show that the others are worthless, so all come first. */
	mpmu_invalidate_readings(pmu);
	mpmu_for_each_counter(counter, pmu) {
		if (counter->running)
			mpmu_update_counter(pmu, counter, MPMU_ALL_SLICES);
	}

	list_for_each_entry(ev, &pmu->events, node) {
		if (ev->scheduled && ev->counter)
			credit(pmu, ev);
	}
}

/*
 * del() has read a group's members one after the other. Add to one of them what it gained
 * from then until the write that stopped them all. A read of the group from another CPU
 * in those microseconds gets the counts as del() left them, and the next one gets the rest.
 */
void mpmu_credit_stopped(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	if (ev->counter->running)
		mpmu_update_counter(pmu, ev->counter, ev->slice);
	else if (ev->counter->pass != pmu->pass)
		mpmu_update_stopped_counter(pmu, ev->counter);
	credit_count(pmu, ev);
}

/*
 * A read of a whole group gives only the leader's times. A software leader loses running
 * time with its first scheduled member, and del() updates them all before that changes.
 */
static bool corrects_leader(struct mpmu *pmu, const struct mpmu_hw_event *ev)
{
	const struct perf_event *leader = ev->event->group_leader;
	const struct mpmu_hw_event *member;

	if (!mpmu_has_software_leader(ev->event) || !(leader->attr.read_format & PERF_FORMAT_GROUP))
		return false;

	list_for_each_entry(member, &pmu->events, node) {
		if (member->scheduled && member->event->group_leader == leader)
			return member == ev;
	}
	return false;
}

static void report_lost_time(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	mpmu_correct_times(ev->event, &ev->origin, ev->lost_ns);
	if (corrects_leader(pmu, ev))
		mpmu_correct_times(ev->event->group_leader, &ev->leader_origin, ev->lost_ns);
}

/* Bring an event's count and running time up to date, from one of perf's callbacks. */
void mpmu_update_event(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	if (ev->counter) {
		mpmu_update_counter(pmu, ev->counter, ev->slice);
		credit(pmu, ev);
	}
	if (unlikely(ev->lost_ns))
		report_lost_time(pmu, ev);
}

/* Return the state of a group's @member, if it is an event of @pmu that is counting. */
static struct mpmu_hw_event *counting_member(struct mpmu *pmu, struct perf_event *member)
{
	struct mpmu_hw_event *ev = member->pmu_private;

	if (member->pmu != &pmu->pmu || !ev->scheduled || !ev->counter)
		return NULL;
	return ev;
}

static inline void read_member(struct mpmu *pmu, struct perf_event *member)
{
	struct mpmu_hw_event *ev = counting_member(pmu, member);

	if (ev)
		mpmu_update_counter(pmu, ev->counter, ev->slice);
}

static inline void credit_member(struct mpmu *pmu, struct perf_event *member)
{
	struct mpmu_hw_event *ev = counting_member(pmu, member);

	if (!ev)
		return;
	credit(pmu, ev);
	if (unlikely(ev->lost_ns))
		report_lost_time(pmu, ev);
}

/*
 * As mpmu_update_event(), for a whole group. perf reports one running time for all members,
 * so none is credited until it is known whether any reading has failed.
 */
void mpmu_update_group(struct mpmu *pmu, struct perf_event *leader)
{
	struct perf_event *sibling;

	read_member(pmu, leader);
	for_each_sibling_event(sibling, leader)
		read_member(pmu, sibling);

	credit_member(pmu, leader);
	for_each_sibling_event(sibling, leader)
		credit_member(pmu, sibling);
}
