// SPDX-License-Identifier: GPL-2.0-only
/*
 * Programming, starting and stopping counters: the steps of a commit that touch the
 * hardware. They know nothing of events.
 */
#include "perf.h"

static void write_global_gate(struct mpmu *pmu, bool open)
{
	for (unsigned int i = 0; i < pmu->table->nr_globals; i++) {
		const struct mpmu_bits *gate = &pmu->table->globals[i];
		u64 closed = gate->value ^ gate->mask;

		mpmu_write_bits(pmu, gate->reg, gate->mask, open ? gate->value : closed);
	}
}

/*
 * Hold all counters until mpmu_unpause(), if the device can. Running events miss the
 * traffic of that time, so do this only where nothing else gives right counts.
 */
void mpmu_pause(struct mpmu *pmu)
{
	if (pmu->paused)
		return;
	pmu->paused = true;

	write_global_gate(pmu, false);
	mpmu_run_sequence(pmu, pmu->table->desc.stop, NULL);
	if (pmu->table->pauses_by_restart)
		mpmu_restart_hold(pmu, NULL);
}

void mpmu_unpause(struct mpmu *pmu)
{
	if (!pmu->paused)
		return;
	pmu->paused = false;

	mpmu_run_sequence(pmu, pmu->table->desc.start, NULL);
	write_global_gate(pmu, true);
	if (pmu->table->pauses_by_restart)
		mpmu_restart_zero(pmu, NULL);

	/* Those writes can hide a reset in the pause. The first register programmed shows it. */
	if (pmu->pause_witness && !pmu->down)
		mpmu_check_control(pmu, pmu->pause_witness);
	pmu->pause_witness = NULL;
}

static void pause_if_required(struct mpmu *pmu, const struct mpmu_hw_counter *counter)
{
	const struct mpmu_table *table = pmu->table;

	if (!table->desc.stop_to_program)
		return;
	/* A pause that is half of a restart does nothing for a counter outside the restart. */
	if (table->has_global_gate || counter->layout->saturates)
		mpmu_pause(pmu);
}

/* True if the counter's settings go to @target, and that is not also its gate. */
static bool is_programmed(const struct mpmu_hw_counter *counter, int target)
{
	return counter->settings->targets[target].mask && counter->layout->targets[target].reg &&
	       target != counter->layout->gate_target;
}

static bool write_target(struct mpmu *pmu, const struct mpmu_hw_counter *counter, int target)
{
	unsigned int shift = counter->layout->targets[target].shift;

	return mpmu_write_bits(pmu, counter->layout->targets[target].reg,
			       counter->settings->targets[target].mask << shift,
			       counter->settings->targets[target].value << shift);
}

/* Return the bits of the counter's settings that @target does not hold. */
static u64 read_back_target(struct mpmu *pmu, const struct mpmu_hw_counter *counter, int target)
{
	u64 wrong = mpmu_read_back(pmu, counter->layout->targets[target].reg);

	wrong >>= counter->layout->targets[target].shift;
	return wrong & counter->settings->targets[target].mask;
}

/* On some devices, the filter of a stopped counter applies to the others too. */
static void rewrite_stopped_counters(struct mpmu *pmu)
{
	mpmu_for_each_counter(counter, pmu) {
		for (int target = 0; target < pmu->table->nr_targets; target++) {
			const struct mpmu_hw_reg *reg = counter->layout->targets[target].reg;

			if (reg && !counter->running)
				mpmu_write_shadow(pmu, reg);
		}
	}
}

/*
 * A device may ignore writes while it runs, though its table does not say so, and a
 * stopped counter may have lost its settings. If @target is wrong, write all in a pause.
 */
static void check_programming(struct mpmu *pmu, const struct mpmu_hw_counter *counter, int target)
{
	if (!(read_back_target(pmu, counter, target) & ~pmu->unimplemented[target]))
		return;

	/* The cause may also be a reset, which the writes below would hide. */
	mpmu_invalidate_readings(pmu);
	mpmu_verify(pmu);
	if (pmu->down)
		return;

	mpmu_pause(pmu);
	rewrite_stopped_counters(pmu);

	/* Bits that are still wrong do not exist, and are worth no further pause. */
	pmu->unimplemented[target] |= read_back_target(pmu, counter, target);
}

/* Write a stopped counter's settings. Read the selector back, or a filter if only those changed. */
static void program_counter(struct mpmu *pmu, const struct mpmu_hw_counter *counter)
{
	const struct mpmu_layout *layout = counter->layout;
	const struct mpmu_table *table = pmu->table;
	int written = -1, skipped = -1, to_check;
	const struct mpmu_hw_reg *reg;

	for (int target = 0; target < table->nr_targets; target++) {
		if (!is_programmed(counter, target))
			continue;
		if (!write_target(pmu, counter, target))
			skipped = target;
		else if (written < 0 || target == table->selector)
			written = target;
	}

	/* What has just been written cannot show that an idle device lost the rest. */
	if (pmu->settings_unchecked && written >= 0 && skipped >= 0)
		check_programming(pmu, counter, skipped);

	to_check = written >= 0 ? written : table->selector;
	if (to_check < 0 || !is_programmed(counter, to_check))
		return;

	/* Without a global gate, all that could be done is what opening the gate does anyway. */
	reg = layout->targets[to_check].reg;
	if (reg != layout->start.reg || table->has_global_gate)
		check_programming(pmu, counter, to_check);

	if (pmu->paused && !pmu->pause_witness)
		pmu->pause_witness = reg;
}

/* Gates that follow each other in one register are written at once. */
static void add_to_batch(struct mpmu *pmu, struct mpmu_bits *batch, const struct mpmu_bits *gate)
{
	if (!gate->reg)
		return;

	if (batch->reg == gate->reg) {
		batch->mask |= gate->mask;
		batch->value |= gate->value;
		return;
	}
	if (batch->reg)
		mpmu_write_bits(pmu, batch->reg, batch->mask, batch->value);
	*batch = *gate;
}

static void open_gates(struct mpmu *pmu, struct list_head *counters)
{
	struct mpmu_hw_counter *counter;
	struct mpmu_bits batch = { };

	list_for_each_entry(counter, counters, node) {
		const struct mpmu_layout *layout = counter->layout;
		struct mpmu_bits gate = layout->start;
		int target = layout->gate_target;

		if (target >= 0)
			gate.value = counter->settings->targets[target].value <<
				     layout->targets[target].shift;
		add_to_batch(pmu, &batch, &gate);
	}
	if (batch.reg)
		mpmu_write_bits(pmu, batch.reg, batch.mask, batch.value);
}

static void close_gates(struct mpmu *pmu, struct list_head *counters)
{
	struct mpmu_hw_counter *counter;
	struct mpmu_bits batch = { };

	list_for_each_entry(counter, counters, node)
		add_to_batch(pmu, &batch, &counter->layout->stop);
	if (batch.reg)
		mpmu_write_bits(pmu, batch.reg, batch.mask, batch.value);
}

/*
 * Program and start a list of stopped counters that have their settings. This may
 * pause the device, so call mpmu_unpause() afterwards.
 *
 * A baseline is read after all that might disturb the count. Only a counter in a
 * bitmap is read before its gate opens, so that a group starts at one instant.
 */
void mpmu_start_counters(struct mpmu *pmu, struct list_head *counters)
{
	const struct mpmu_write *on_start = pmu->table->desc.on_start;
	struct mpmu_hw_counter *counter, *bystander = NULL;

	list_for_each_entry(counter, counters, node)
		pause_if_required(pmu, counter);
	if (pmu->paused || pmu->table->shares_selectors)
		bystander = mpmu_choose_bystander(pmu);

	list_for_each_entry(counter, counters, node)
		program_counter(pmu, counter);
	pmu->settings_unchecked = false;

	list_for_each_entry(counter, counters, node) {
		if (counter->layout->starts_in_bitmap)
			mpmu_read_baseline(pmu, counter);
	}

	open_gates(pmu, counters);

	list_for_each_entry(counter, counters, node) {
		if (on_start && !counter->layout->fixed)
			mpmu_run_sequence(pmu, on_start, counter->layout);
		if (!counter->layout->starts_in_bitmap)
			mpmu_read_baseline(pmu, counter);
		counter->running = true;
	}

	if (bystander)
		mpmu_check_bystander(pmu, bystander);
	pmu->written_pass = pmu->pass;
}

/* True if stopping a counter may write the register that selects its event. */
static bool stops_by_selector(const struct mpmu_table *table)
{
	const struct mpmu_desc *desc = &table->desc;

	return desc->gate.kind == MPMU_ZERO_SELECT || desc->on_stop ||
	       mpmu_same_reg(&desc->gate.on, &table->event_field->to);
}

/* Stop a list of running counters, without reading them. This too may pause the device. */
void mpmu_stop_counters(struct mpmu *pmu, struct list_head *counters)
{
	const struct mpmu_write *on_stop = pmu->table->desc.on_stop;
	struct mpmu_hw_counter *counter, *bystander = NULL;

	list_for_each_entry(counter, counters, node)
		pause_if_required(pmu, counter);
	list_for_each_entry(counter, counters, node)
		counter->running = false;
	if (pmu->table->shares_selectors && stops_by_selector(pmu->table))
		bystander = mpmu_choose_bystander(pmu);

	close_gates(pmu, counters);

	list_for_each_entry(counter, counters, node) {
		if (on_stop && !counter->layout->fixed)
			mpmu_run_sequence(pmu, on_stop, counter->layout);
	}

	if (bystander)
		mpmu_check_bystander(pmu, bystander);
	pmu->written_pass = pmu->pass;
}

/* The last step after counters were started or stopped, if any of them runs. */
void mpmu_finish_switching(struct mpmu *pmu)
{
	mpmu_unpause(pmu);
	mpmu_choose_witness(pmu);
	mpmu_restart_full_counters(pmu);
}
