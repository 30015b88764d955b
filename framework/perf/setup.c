// SPDX-License-Identifier: GPL-2.0-only
/* Bringing a device from any state to a known one, and leaving it idle again. */
#include "perf.h"

/* Note the bits that the init sequence is going to change. */
static void save_bits(struct mpmu *pmu)
{
	const struct mpmu_hw_reg *reg;

	/* After a failure the registers may still hold the core's own values. */
	if (pmu->has_saved_bits)
		return;

	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_CONTROL], node) {
		u64 value;

		if (!reg->saved)
			continue;
		value = mpmu_read_reg(pmu, &reg->loc, 0);
		if (value == mpmu_all_ones(&reg->loc))
			mpmu_check_all_ones(pmu, reg->loc.region, 0);
		pmu->shadows[reg->shadow].saved = value & reg->saved;
	}
	pmu->has_saved_bits = !pmu->down;
}

static u64 idle_value(const struct mpmu *pmu, const struct mpmu_hw_reg *reg)
{
	return reg->idle | pmu->shadows[reg->shadow].saved;
}

static void stop_bitmaps(struct mpmu *pmu)
{
	const struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_STOP], node)
		mpmu_write_reg(pmu, &reg->loc, reg->loc.mask, 0);
}

static void pause_afresh(struct mpmu *pmu)
{
	pmu->paused = false;
	mpmu_pause(pmu);
}

/* Write every gate, selector and filter, trusting no shadow. */
static void clear_controls(struct mpmu *pmu)
{
	const struct mpmu_table *table = pmu->table;
	const struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &table->regs[MPMU_REG_CONTROL], node) {
		pmu->shadows[reg->shadow].value = idle_value(pmu, reg);
		pmu->shadows[reg->shadow].confirmed = 0;
	}

	/* Some devices take other writes only while the global gate is closed. */
	for (unsigned int i = 0; i < table->nr_globals; i++)
		mpmu_write_shadow(pmu, table->globals[i].reg);
	pause_afresh(pmu);

	stop_bitmaps(pmu);
	list_for_each_entry(reg, &table->regs[MPMU_REG_CONTROL], node)
		mpmu_write_shadow(pmu, reg);
	mpmu_run_sequence(pmu, table->desc.on_stop, NULL);
}

/* A counter may have been left full, and then does not count. */
static void restart_all(struct mpmu *pmu)
{
	const struct mpmu_table *table = pmu->table;

	/* The end of the pause, or each counter's on_start, will see to it. */
	if (table->pauses_by_restart || (table->desc.on_start && !table->shared_restart))
		return;

	if (table->shared_restart) {
		mpmu_restart(pmu, NULL);
		/* The restart may have let the device run. */
		pause_afresh(pmu);
		return;
	}
	mpmu_for_each_counter(counter, pmu) {
		if (counter->layout->saturates)
			mpmu_restart(pmu, counter);
	}
}

/*
 * Set up a device that is not halted, and of which nothing is known. Afterwards it is
 * paused with every counter stopped, or else it has failed.
 */
void mpmu_set_up(struct mpmu *pmu)
{
	WRITE_ONCE(pmu->down, 0);
	pmu->needs_shut_down = true;
	pmu->recover_now = false;
	pmu->settings_unchecked = false;
	pmu->witness = NULL;
	pmu->pause_witness = NULL;
	memset(pmu->unimplemented, 0, sizeof(pmu->unimplemented));
	mpmu_for_each_counter(counter, pmu) {
		counter->running = false;
		counter->wrap_counted = false;
		/* Its value is unknown. Make its baseline look like a fall, to check the flag. */
		if (counter->uses_flag)
			mpmu_rebase_part(counter->parts, counter->layout->max);
	}

	save_bits(pmu);
	clear_controls(pmu);
	mpmu_mask_overflows(pmu);
	mpmu_run_sequence(pmu, pmu->table->desc.init, NULL);
	restart_all(pmu);
	if (pmu->has_irq)
		mpmu_unmask_overflows(pmu);
}

/* Leave the device stopped, silent, unfiltered, and with its saved bits back. */
void mpmu_shut_down(struct mpmu *pmu)
{
	const struct mpmu_table *table = pmu->table;
	const struct mpmu_hw_reg *reg;
	LIST_HEAD(running);

	if (!pmu->needs_shut_down)
		return;
	pmu->needs_shut_down = false;

	mpmu_pause(pmu);
	mpmu_for_each_counter(counter, pmu) {
		if (counter->running)
			list_add_tail(&counter->node, &running);
	}
	mpmu_stop_counters(pmu, &running);
	mpmu_mask_overflows(pmu);

	/* Without the saved bits, which a dead device does not give, these would be wrong. */
	if (pmu->has_saved_bits) {
		list_for_each_entry(reg, &table->regs[MPMU_REG_CONTROL], node)
			mpmu_write_bits(pmu, reg, U64_MAX, idle_value(pmu, reg));
	}
	mpmu_run_sequence(pmu, table->desc.exit, NULL);

	pmu->has_saved_bits = false;
	WRITE_ONCE(pmu->down, pmu->down | MPMU_NOT_SET_UP);
}
