// SPDX-License-Identifier: GPL-2.0-only
/* What holds running counters for a moment: the global gate, and restarts of saturating ones. */
#include "perf.h"

/* Run one half of a restart, on one counter or on all, and note where that leaves them. */
static void run_half(struct mpmu *pmu, struct mpmu_hw_counter *only, bool zeroes)
{
	const struct mpmu_restart *restart = &pmu->table->desc.restart;

	mpmu_run(pmu, zeroes ? restart->zero : restart->hold, only ? only->wiring : NULL);
	mpmu_finish_writes(pmu);
	mpmu_for_each_counter(counter, pmu) {
		if (only ? counter != only : !counter->wiring->saturates)
			continue;
		/*
		 * No source says whether a stopped counter is zeroed with the others, and
		 * Linux's driver takes only a restart of full counters to zero them.
		 */
		if (zeroes) {
			counter->raw = 0;
			counter->needs_baseline |= !counter->busy || pmu->table->pauses_by_restart;
		}
		if (counter->busy && (!zeroes || counter->needs_baseline))
			mpmu_update_any(pmu, counter);
	}
}

/* Zero one counter, or all where they share a restart. */
void mpmu_restart(struct mpmu *pmu, struct mpmu_hw_counter *only)
{
	run_half(pmu, pmu->table->shared_restart ? NULL : only, false);
	run_half(pmu, pmu->table->shared_restart ? NULL : only, true);
}
EXPORT_SYMBOL_GPL(mpmu_restart);

/* A poll comes within half a wrap, so a quarter leaves a margin. */
void mpmu_restart_if_full(struct mpmu *pmu)
{
	if (pmu->table->desc.restart.zero && !pmu->halted)
		mpmu_for_each_counter(counter, pmu)
			if (counter->busy && counter->wiring->saturates &&
			    counter->raw > counter->wiring->max / 4)
				mpmu_restart(pmu, counter);
}

/* Hold all counters if the device can, or let them go. Held events lose the counts of that time. */
void mpmu_set_paused(struct mpmu *pmu, bool paused)
{
	if (pmu->paused == paused)
		return;
	pmu->paused = paused;
	mpmu_run(pmu, paused ? NULL : pmu->table->desc.start, NULL);
	mpmu_for_each_in(gate, pmu->table->global, MPMU_MAX_BANKS)
		if (gate->reg)
			mpmu_set_bits(pmu, gate->reg, gate->mask,
				      paused ? gate->value ^ gate->mask : gate->value);
	mpmu_run(pmu, paused ? pmu->table->desc.stop : NULL, NULL);
	if (pmu->table->pauses_by_restart)
		run_half(pmu, NULL, !paused);
	mpmu_finish_writes(pmu);
}
EXPORT_SYMBOL_GPL(mpmu_set_paused);
