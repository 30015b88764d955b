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
	pmu->unpaused_pass = pmu->pass;

	mpmu_run_sequence(pmu, pmu->table->desc.start, NULL);
	write_global_gate(pmu, true);
	if (pmu->table->pauses_by_restart)
		mpmu_restart_zero(pmu, NULL);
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

/*
 * Write one of a counter's selector and filter registers, and read it back. The write
 * is skipped if the shadow has the value, but the device may have lost it while idle;
 * and a device may ignore writes while it runs, though its table does not say so.
 */
static void program_target(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			   unsigned int target)
{
	const struct mpmu_hw_reg *reg = counter->layout->targets[target].reg;
	unsigned int shift = counter->layout->targets[target].shift;
	u64 mask = counter->settings->targets[target].mask;
	u64 value = counter->settings->targets[target].value;
	u64 wrong;

	mpmu_write_bits(pmu, reg, mask << shift, value << shift);
	wrong = (mpmu_read_back(pmu, reg) >> shift) & mask;
	if (!(wrong & ~pmu->unimplemented[target]))
		return;

	/* The cause may also be a reset, which the end of a pause would hide. */
	pmu->pass++;
	mpmu_verify(pmu);
	if (pmu->down)
		return;

	mpmu_pause(pmu);
	mpmu_write_shadow(pmu, reg);
	/* Bits that are still wrong do not exist, and are worth no further pause. */
	pmu->unimplemented[target] |= (mpmu_read_back(pmu, reg) >> shift) & mask;
}

/* Write a stopped counter's settings, except for a selector that would start it. */
static void program_counter(struct mpmu *pmu, const struct mpmu_hw_counter *counter)
{
	const struct mpmu_layout *layout = counter->layout;

	for (int target = 0; target < pmu->table->nr_targets; target++) {
		if (counter->settings->targets[target].mask && layout->targets[target].reg &&
		    target != layout->gate_target)
			program_target(pmu, counter, target);
	}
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
	struct mpmu_hw_counter *counter;

	list_for_each_entry(counter, counters, node) {
		pause_if_required(pmu, counter);
		program_counter(pmu, counter);
	}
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
}

/* Stop a list of running counters, without reading them. This too may pause the device. */
void mpmu_stop_counters(struct mpmu *pmu, struct list_head *counters)
{
	const struct mpmu_write *on_stop = pmu->table->desc.on_stop;
	struct mpmu_hw_counter *counter;

	list_for_each_entry(counter, counters, node)
		pause_if_required(pmu, counter);

	close_gates(pmu, counters);

	list_for_each_entry(counter, counters, node) {
		if (on_stop && !counter->layout->fixed)
			mpmu_run_sequence(pmu, on_stop, counter->layout);
		counter->running = false;
	}
}
