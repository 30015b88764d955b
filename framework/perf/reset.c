// SPDX-License-Identifier: GPL-2.0-only
/* The known state that a use of the device starts from. */
#include "trace.h"

static void reset_reg(struct mpmu *pmu, const struct mpmu_hw_reg *reg, bool as_found)
{
	struct mpmu_shadow *shadow = &pmu->shadows[reg->nr];

	if (reg->place.size == 4 && !reg->keep && pmu->nr_slices == 1 && !mpmu_is_traced())
		shadow->direct = pmu->pages[reg->place.page][0] + reg->place.offset;
	if (as_found && reg->borrowed)
		shadow->found = mpmu_read_reg(pmu, &reg->place, 0) & reg->borrowed;
	shadow->value = reg->role == MPMU_STOPS ? reg->owned : reg->idle | shadow->found;
	if (reg->role != MPMU_STROBES)
		mpmu_write_reg(pmu, &reg->place, shadow->value, reg->keep);
}

/*
 * From any state to an idle device whose shadows and baselines are right. With
 * @as_found, the state is someone else's, and borrowed bits are to go back to it.
 */
void mpmu_reset(struct mpmu *pmu, bool as_found)
{
	const struct mpmu_table *table = pmu->table;

	mpmu_for_each_wiring(wiring, table)
		mpmu_counter_init(pmu, &pmu->counters[wiring - table->wiring], wiring, -1);
	/* The global gate comes first: some devices take other writes only behind it. */
	mpmu_for_each_in(gate, table->global, MPMU_MAX_BANKS)
		if (gate->reg)
			reset_reg(pmu, gate->reg, as_found);
	pmu->paused = false;
	mpmu_set_paused(pmu, true);
	for (enum mpmu_role role = MPMU_STOPS; role >= MPMU_SHADOWED; role--)
		mpmu_for_each_reg(reg, table, role)
			reset_reg(pmu, reg, as_found);
	mpmu_run(pmu, table->desc.on_stop, NULL);
	mpmu_mask_overflows(pmu);
	mpmu_run(pmu, table->desc.init, NULL);

	/* Where on_start sets a counter going, it is left stopped until then. */
	if (table->shared_restart && !table->pauses_by_restart)
		mpmu_restart(pmu, NULL);
	mpmu_for_each_counter(counter, pmu)
		if (counter->wiring->saturates && !table->shared_restart && !table->desc.on_start)
			mpmu_restart(pmu, counter);
	if (pmu->interrupts)
		mpmu_unmask_overflows(pmu);
	mpmu_set_paused(pmu, false);
	mpmu_for_each_counter(counter, pmu)
		if (counter->keeps_baseline)
			mpmu_update_any(pmu, counter);
}
EXPORT_SYMBOL_GPL(mpmu_reset);
