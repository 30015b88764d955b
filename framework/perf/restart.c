// SPDX-License-Identifier: GPL-2.0-only
/* What holds running counters for a moment: the global gate, and restarts of saturating ones. */
#include "perf.h"

static bool is_restarted(const struct mpmu_hw_counter *counter, const struct mpmu_hw_counter *only)
{
	return only ? counter == only : counter->wiring->saturates;
}

static void hold(struct mpmu *pmu, struct mpmu_hw_counter *only)
{
	mpmu_run(pmu, pmu->table->desc.restart.hold, only ? only->wiring : NULL);
	mpmu_finish_writes(pmu);
	mpmu_for_each_counter(counter, pmu)
		if (counter->busy && is_restarted(counter, only))
			mpmu_update_tally(pmu, counter, &counter->tally, -1);
}

static void zero(struct mpmu *pmu, struct mpmu_hw_counter *only)
{
	mpmu_run(pmu, pmu->table->desc.restart.zero, only ? only->wiring : NULL);
	mpmu_finish_writes(pmu);
	mpmu_for_each_counter(counter, pmu) {
		if (!is_restarted(counter, only))
			continue;
		counter->tally.raw = 0;
		/* No source says whether a stopped counter is zeroed with the others. */
		counter->tally.needs_baseline |= !counter->busy;
	}
}

/* Zero one counter, or all where they share a restart. */
void mpmu_restart(struct mpmu *pmu, struct mpmu_hw_counter *only)
{
	if (pmu->table->shared_restart)
		only = NULL;
	hold(pmu, only);
	zero(pmu, only);
}
EXPORT_SYMBOL_GPL(mpmu_restart);

/* A poll comes within half a wrap, so a quarter leaves a margin. */
void mpmu_restart_if_full(struct mpmu *pmu)
{
	if (!pmu->table->desc.restart.zero || pmu->halted)
		return;
	mpmu_for_each_counter(counter, pmu)
		if (counter->busy && counter->wiring->saturates &&
		    counter->tally.raw > counter->wiring->max / 4)
			mpmu_restart(pmu, counter);
}

static void set_global(struct mpmu *pmu, bool open)
{
	for (unsigned int page = 0; page < MPMU_MAX_BANKS; page++) {
		const struct mpmu_bits *gate = &pmu->table->global[page];

		if (gate->reg)
			mpmu_set_bits(pmu, gate->reg, gate->mask,
				      open ? gate->value : gate->value ^ gate->mask);
	}
}

bool mpmu_pauses_by_restart(const struct mpmu *pmu)
{
	return pmu->table->desc.stop_to_program && !pmu->table->has_global_gate;
}

/* Hold all counters, if the device can. Running events lose the counts of this time. */
void mpmu_pause(struct mpmu *pmu)
{
	if (pmu->paused)
		return;
	pmu->paused = true;
	set_global(pmu, false);
	mpmu_run(pmu, pmu->table->desc.stop, NULL);
	if (mpmu_pauses_by_restart(pmu))
		hold(pmu, NULL);
	mpmu_finish_writes(pmu);
}
EXPORT_SYMBOL_GPL(mpmu_pause);

void mpmu_unpause(struct mpmu *pmu)
{
	pmu->paused = false;
	if (mpmu_pauses_by_restart(pmu)) {
		zero(pmu, NULL);
		/* Linux's driver takes only a restart of full counters to zero them. */
		mpmu_for_each_counter(counter, pmu) {
			counter->tally.needs_baseline |= counter->wiring->saturates;
			if (counter->busy && counter->wiring->saturates)
				mpmu_update_tally(pmu, counter, &counter->tally, -1);
		}
	}
	mpmu_run(pmu, pmu->table->desc.start, NULL);
	set_global(pmu, true);
}
EXPORT_SYMBOL_GPL(mpmu_unpause);
