// SPDX-License-Identifier: GPL-2.0-only
/* The timer that reads narrow counters before they can wrap twice. */
#include "perf.h"

#define POLL_MODE	HRTIMER_MODE_REL_PINNED_HARD
/* Polling any faster would disturb what is measured. */
#define SHORTEST_POLL_NS (10 * NSEC_PER_MSEC)
#define LONGEST_POLL_NS	(10ULL * NSEC_PER_SEC)

/* The shortest time in which a sum over the slices can wrap; U64_MAX if that is ages. */
static u64 wrap_ns(const struct mpmu *pmu)
{
	u64 counts = div_u64(BIT_ULL(pmu->table->width), pmu->nr_slices * pmu->table->most_parts);

	if (div64_u64(counts, pmu->table->desc.max_rate) > U32_MAX)
		return U64_MAX;
	return mul_u64_u64_div_u64(counts, NSEC_PER_SEC, pmu->table->desc.max_rate);
}

static enum hrtimer_restart poll_narrow(struct hrtimer *timer)
{
	struct mpmu *pmu = container_of(timer, struct mpmu, timer);

	mpmu_lock(pmu);
	pmu->round++;
	mpmu_for_each_user(user, pmu)
		if (user->counter && user->counter->wiring->max != U64_MAX)
			mpmu_update(pmu, user->source, false);
	mpmu_restart_if_full(pmu);
	mpmu_unlock(pmu);

	if (ktime_get() - pmu->armed_at > wrap_ns(pmu) && !pmu->nr_late++)
		pr_warn("%s: poll timer ran late; counts may be short\n", pmu->pmu.name);
	mpmu_poll_update(pmu);
	return HRTIMER_NORESTART;
}

/*
 * Run the timer on this CPU exactly while a counter runs. The caller must not
 * hold mpmu.lock: BPF can read an event from under the timer code's own lock.
 */
void mpmu_poll_update(struct mpmu *pmu)
{
	if (!READ_ONCE(pmu->polls))
		return;
	if (!READ_ONCE(pmu->nr_busy))
		hrtimer_try_to_cancel(&pmu->timer);
	/* Another CPU may have started a counter, seen the timer queued, and left it. */
	smp_mb();
	if (READ_ONCE(pmu->nr_busy) && !hrtimer_is_queued(&pmu->timer)) {
		pmu->armed_at = ktime_get();
		hrtimer_start(&pmu->timer, pmu->poll_ns, POLL_MODE);
	}
}

/* The period stays 0 for a device that cannot be polled, or need not be. */
void mpmu_poll_init(struct mpmu *pmu)
{
	hrtimer_setup(&pmu->timer, poll_narrow, CLOCK_MONOTONIC, POLL_MODE);
	/* A little under half a wrap, to leave room for the timer's latency */
	if (pmu->table->width < 64 && pmu->table->desc.max_rate)
		pmu->poll_ns = min_t(u64, wrap_ns(pmu) / 16 * 7, LONGEST_POLL_NS);
	if (pmu->poll_ns < SHORTEST_POLL_NS)
		pmu->poll_ns = 0;
}
