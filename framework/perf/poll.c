// SPDX-License-Identifier: GPL-2.0-only
/*
 * The timer that runs on the owner CPU while counters are in use. It reads narrow
 * counters before they can wrap twice, notices a reset or a failure that no reader
 * does, and tries a failed device again.
 */
#include "lock.h"
#include "perf.h"

#define POLL_MODE		HRTIMER_MODE_REL_PINNED_HARD

/* Polling any faster would disturb what is measured. */
#define SHORTEST_POLL_NS	(10 * NSEC_PER_MSEC)
/* The period where wraps do not ask for a shorter one: the most that a reset goes unseen */
#define WATCH_NS		(4ULL * NSEC_PER_SEC)
#define RETRY_NS		NSEC_PER_SEC

/* True if only the timer catches the wraps of narrow counters. */
bool mpmu_is_polled(const struct mpmu *pmu)
{
	return pmu->table->width < 64 && !READ_ONCE(pmu->irq_works);
}

/* Return the period that would catch every wrap, or 0 if the device is too fast to poll. */
u64 mpmu_poll_period(const struct mpmu *pmu)
{
	/* A little under half a wrap leaves room for the timer's latency. */
	u64 period = pmu->wrap_ns / 16 * 7;

	if (period < SHORTEST_POLL_NS)
		return 0;
	return min(period, WATCH_NS);
}

/*
 * Start the timer on this CPU, or start its period afresh. The caller must not hold
 * mpmu.lock, as BPF can read an event from under the timer code's own lock.
 */
void mpmu_poll_start(struct mpmu *pmu)
{
	u64 period = WATCH_NS;

	if (READ_ONCE(pmu->down) & MPMU_FAILED)
		period = RETRY_NS;
	if (mpmu_is_polled(pmu) && mpmu_poll_period(pmu))
		period = min(period, mpmu_poll_period(pmu));

	hrtimer_start(&pmu->timer, period, POLL_MODE);
}

static void poll_device(struct mpmu *pmu)
{
	/* A changed register makes the readings worthless, so look for one first. */
	if (time_after_eq(jiffies, pmu->next_audit)) {
		pmu->next_audit = jiffies + nsecs_to_jiffies(WATCH_NS / 2);
		mpmu_audit(pmu);
	}

	mpmu_credit_all(pmu);
	mpmu_restart_full_counters(pmu);
	mpmu_watch_free_counters(pmu);
}

static enum hrtimer_restart mpmu_poll(struct hrtimer *timer)
{
	struct mpmu *pmu = container_of(timer, struct mpmu, timer);
	bool counts_again = false;

	mpmu_lock(pmu);
	/* Commits leave the timer alone when counters stop, as they mostly start again soon. */
	if (!pmu->nr_assigned || pmu->down & MPMU_HALTED) {
		mpmu_unlock(pmu);
		return HRTIMER_NORESTART;
	}

	/* A device whose line has stayed silent is polled until the line does fire. */
	if (pmu->failure == MPMU_IRQ_SILENT && !pmu->irq_has_fired && mpmu_poll_period(pmu))
		WRITE_ONCE(pmu->irq_works, false);

	if (pmu->down) {
		mpmu_recover(pmu);
	} else {
		poll_device(pmu);
		/* Log a recovery only after a good poll, so that a flapping device cannot flood. */
		counts_again = pmu->logged_down && !pmu->down;
		if (counts_again)
			pmu->logged_down = false;
	}
	mpmu_unlock(pmu);

	if (counts_again)
		pr_info("mmio_pmu: %s: device counts again\n", pmu->pmu.name);

	/* Not HRTIMER_RESTART: during a migration, the new owner may start the timer meanwhile. */
	mpmu_poll_start(pmu);
	return HRTIMER_NORESTART;
}

/* Return the least time in which a counter can wrap: 0 if that is unknown, U64_MAX for never. */
static u64 shortest_wrap_ns(const struct mpmu_table *table)
{
	u64 max_rate = table->desc.max_rate;

	if (table->width == 64)
		return U64_MAX;
	if (!max_rate)
		return 0;
	if (div64_u64(BIT_ULL(table->width), max_rate) > U32_MAX)
		return U64_MAX;
	return mul_u64_u64_div_u64(BIT_ULL(table->width), NSEC_PER_SEC, max_rate);
}

void mpmu_poll_init(struct mpmu *pmu)
{
	pmu->wrap_ns = shortest_wrap_ns(pmu->table);
	hrtimer_setup(&pmu->timer, mpmu_poll, CLOCK_MONOTONIC, POLL_MODE);
}
