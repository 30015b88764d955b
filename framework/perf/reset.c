// SPDX-License-Identifier: GPL-2.0-only
/* The known state that a use of the device starts from, and the one that it leaves behind. */
#include "perf.h"
#include "trace.h"

static void reset_reg(struct mpmu *pmu, const struct mpmu_ctrl_reg *reg, bool as_found)
{
	struct mpmu_shadow *shadow = &pmu->shadows[reg->nr];

	if (reg->place.size == 4 && !reg->keep && pmu->nr_slices == 1 &&
	    !trace_mmio_pmu_access_enabled())
		shadow->direct = pmu->pages[reg->place.page][0] + reg->place.offset;
	if (reg->role == MPMU_STOPS) {
		mpmu_write_reg(pmu, &reg->place, reg->place.mask, 0);
	} else if (reg->role == MPMU_SHADOWED) {
		if (as_found && reg->borrowed)
			shadow->found = mpmu_read_reg(pmu, &reg->place, 0) & reg->borrowed;
		shadow->value = reg->idle | shadow->found;
		mpmu_write_reg(pmu, &reg->place, shadow->value, reg->keep);
	}
}

static void reset_counter(struct mpmu *pmu, struct mpmu_hw_counter *counter, unsigned int nr)
{
	const struct mpmu_wiring *wiring = &pmu->table->wiring[nr];

	*counter = (struct mpmu_hw_counter){
		.tally = { .direct = mpmu_direct(pmu, wiring, -1), .needs_baseline = true },
		.wiring = wiring,
		.free_word = &pmu->free[wiring->fixed ? 0 : BIT_WORD(nr)],
		.free_bit = wiring->fixed ? 0 : BIT_MASK(nr),
		.keeps_baseline = wiring->gate[false].reg && !pmu->cautious &&
				  (wiring->fixed || !pmu->table->desc.on_start),
		.has_irq = pmu->interrupts && wiring->max != U64_MAX,
	};
}

static void restart_all(struct mpmu *pmu)
{
	mpmu_for_each_counter(counter, pmu) {
		/* Where on_start sets a counter going, it is left stopped until then. */
		if (!counter->wiring->saturates || mpmu_pauses_by_restart(pmu) ||
		    (pmu->table->desc.on_start && !pmu->table->shared_restart))
			continue;
		mpmu_restart(pmu, counter);
		if (pmu->table->shared_restart)
			return;
	}
}

/*
 * From any state to an idle device whose shadows and baselines are right. With
 * @as_found, the state is someone else's, and borrowed bits are to go back to it.
 */
void mpmu_reset(struct mpmu *pmu, bool as_found)
{
	const struct mpmu_table *table = pmu->table;
	const struct mpmu_ctrl_reg *reg;
	unsigned long address;

	for (unsigned int nr = 0; nr < table->nr_counters; nr++)
		reset_counter(pmu, &pmu->counters[nr], nr);
	bitmap_fill(pmu->free, MPMU_MAX_COUNTERS);

	/* The global gate comes first: some devices take other writes only behind it. */
	for (unsigned int page = 0; page < MPMU_MAX_BANKS; page++)
		if (table->global[page].reg)
			reset_reg(pmu, table->global[page].reg, as_found);
	pmu->paused = false;
	mpmu_pause(pmu);
	mpmu_for_each_ctrl_reg(reg, address, table)
		reset_reg(pmu, reg, as_found);
	mpmu_run(pmu, table->desc.on_stop, NULL);
	mpmu_mask_overflows(pmu);
	mpmu_run(pmu, table->desc.init, NULL);
	restart_all(pmu);
	if (pmu->interrupts)
		mpmu_unmask_overflows(pmu);
	mpmu_unpause(pmu);
	mpmu_finish_writes(pmu);

	mpmu_for_each_counter(counter, pmu)
		if (counter->keeps_baseline &&
		    mpmu_read_count(pmu, counter->wiring, -1, &counter->tally.raw)) {
			counter->tally.total = counter->tally.raw;
			counter->tally.needs_baseline = false;
		}
}
EXPORT_SYMBOL_GPL(mpmu_reset);

/* Leave a device whose counters are all stopped: silent, unfiltered, and with its bits back. */
void mpmu_quiesce(struct mpmu *pmu)
{
	const struct mpmu_ctrl_reg *reg;
	unsigned long address;

	mpmu_pause(pmu);
	mpmu_mask_overflows(pmu);
	mpmu_for_each_ctrl_reg(reg, address, pmu->table)
		if (reg->role == MPMU_SHADOWED)
			mpmu_set_bits(pmu, reg, U64_MAX,
				      reg->idle | pmu->shadows[reg->nr].found);
	mpmu_run(pmu, pmu->table->desc.exit, NULL);
	mpmu_finish_writes(pmu);
}
