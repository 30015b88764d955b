// SPDX-License-Identifier: GPL-2.0-only
/* Zeroing counters that saturate before they fill up. */
#include "perf.h"

/* Here and below, @only is the counter that a restart is for, or NULL for all that saturate. */
static bool is_covered(const struct mpmu_hw_counter *counter, const struct mpmu_hw_counter *only)
{
	return only ? counter == only : counter->layout->saturates;
}

/* Hold the counters, and take their last readings. */
void mpmu_restart_hold(struct mpmu *pmu, struct mpmu_hw_counter *only)
{
	mpmu_run_sequence(pmu, pmu->table->desc.restart.hold, only ? only->layout : NULL);

	mpmu_invalidate_readings(pmu);
	mpmu_for_each_counter(counter, pmu) {
		if (counter->running && is_covered(counter, only))
			mpmu_update_counter(pmu, counter, MPMU_ALL_SLICES);
	}
}

/* Let the counters go on from zero. */
void mpmu_restart_zero(struct mpmu *pmu, struct mpmu_hw_counter *only)
{
	mpmu_run_sequence(pmu, pmu->table->desc.restart.zero, only ? only->layout : NULL);

	mpmu_for_each_counter(counter, pmu) {
		if (!counter->running || !is_covered(counter, only))
			continue;

		/*
		 * A restart that ends a pause finds counters at any level, and such a device
		 * is only known to zero the full ones.
		 */
		if (pmu->table->pauses_by_restart) {
			mpmu_read_baseline(pmu, counter);
			continue;
		}
		for (unsigned int i = 0; i < counter->nr_parts; i++)
			mpmu_rebase_part(&counter->parts[i], 0);
	}
}

/* Zero @counter, and with it all others that share its restart. */
void mpmu_restart(struct mpmu *pmu, struct mpmu_hw_counter *counter)
{
	struct mpmu_hw_counter *only = pmu->table->shared_restart ? NULL : counter;

	mpmu_restart_hold(pmu, only);
	mpmu_restart_zero(pmu, only);
}

/* The next poll comes before a counter has gained half of its range, so a quarter is safe. */
static bool is_full(const struct mpmu_hw_counter *counter)
{
	for (unsigned int i = 0; i < counter->nr_parts; i++) {
		if (counter->parts[i].raw > counter->layout->max / 4)
			return true;
	}
	return false;
}

/* Restart the running counters that were full when they were last read. */
void mpmu_restart_full_counters(struct mpmu *pmu)
{
	if (!pmu->table->desc.restart.zero)
		return;

	mpmu_for_each_counter(counter, pmu) {
		if (pmu->down || !counter->running || !counter->layout->saturates)
			continue;
		if (is_full(counter))
			mpmu_restart(pmu, counter);
	}
}

/*
 * A counter that has no gate runs though no event uses it, and on some devices a full
 * counter freezes all others that share its restart.
 */
void mpmu_watch_free_counters(struct mpmu *pmu)
{
	if (!pmu->table->shared_restart)
		return;

	mpmu_for_each_counter(counter, pmu) {
		const struct mpmu_layout *layout = counter->layout;

		if (pmu->down || counter->running || !layout->saturates || layout->stop.reg)
			continue;
		mpmu_read_baseline(pmu, counter);
		if (is_full(counter))
			mpmu_restart(pmu, counter);
	}
}
