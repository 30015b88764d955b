// SPDX-License-Identifier: GPL-2.0-only
/* Overflow flags: masking them, and adding a wrap to a counter for each that rises. */
#include "perf.h"

/* Return the flags of the table's counters. The register may have other bits too. */
static u64 read_flags(struct mpmu *pmu, const struct mpmu_hw_reg *status)
{
	u64 value = mpmu_read_reg(pmu, &status->loc, 0);

	if (value == mpmu_all_ones(&status->loc))
		mpmu_check_all_ones(pmu, status->loc.region, 0);
	if (pmu->down & MPMU_FAILED)
		return 0;
	return value & status->loc.mask;
}

static void clear_flags(struct mpmu *pmu, const struct mpmu_hw_reg *status, u64 flags)
{
	const struct mpmu_overflow *overflow = &pmu->table->desc.overflow;
	struct mpmu_loc loc = status->loc;

	if (overflow->zero_clears) {
		u64 others = overflow->status.mask ? ~overflow->status.mask : 0;

		mpmu_write_reg(pmu, &loc, 0, others);
		return;
	}

	if (overflow->clear.size) {
		loc.offset += overflow->clear.offset - overflow->status.offset;
		if (overflow->clear.page != overflow->status.page)
			loc.region = overflow->clear.page;
	}
	mpmu_write_reg(pmu, &loc, flags, 0);
}

/* Bring the interrupt line down, whoever left the device raising it. */
void mpmu_mask_overflows(struct mpmu *pmu)
{
	const struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_IRQ_DISABLE], node)
		mpmu_write_reg(pmu, &reg->loc, reg->loc.mask, 0);
	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_IRQ_STATUS], node)
		clear_flags(pmu, reg, reg->loc.mask);
}

/* The flags have just been cleared, and no counter runs. */
void mpmu_unmask_overflows(struct mpmu *pmu)
{
	const struct mpmu_hw_reg *reg;

	/* A flag that stays up would interrupt without end, and add a wrap each time. */
	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_IRQ_STATUS], node) {
		if (read_flags(pmu, reg))
			mpmu_fail(pmu, MPMU_FLAGS_STUCK);
	}
	if (pmu->down)
		return;

	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_IRQ_ENABLE], node)
		mpmu_write_reg(pmu, &reg->loc, reg->loc.mask, 0);
}

bool mpmu_has_overflowed(struct mpmu *pmu, const struct mpmu_hw_counter *counter)
{
	const struct mpmu_bits *flag = &counter->layout->overflow;

	return read_flags(pmu, flag->reg) & flag->mask;
}

static bool may_have_wrapped_twice(struct mpmu *pmu, const struct mpmu_hw_counter *counter)
{
	u64 at_most_ns = jiffies_to_nsecs(jiffies - counter->unflagged_at + 1);

	return counter->running && counter->uses_flag && at_most_ns > pmu->wrap_ns &&
	       mpmu_has_overflowed(pmu, counter);
}

/*
 * A flag stands for one wrap because the interrupt comes before the next, but firmware may
 * list a line that is not wired. Call this when a reader has found a flag. If the line has
 * never fired, the counts may be unknown.
 */
void mpmu_check_silent_line(struct mpmu *pmu)
{
	if (pmu->irq_has_fired || !pmu->irq_works)
		return;

	mpmu_for_each_counter(counter, pmu) {
		if (may_have_wrapped_twice(pmu, counter))
			mpmu_fail(pmu, MPMU_IRQ_SILENT);
	}
}

static bool runs_with_flag_in(const struct mpmu_hw_counter *counter,
			      const struct mpmu_hw_reg *status)
{
	return counter->settings && counter->layout->overflow.reg == status;
}

/*
 * Clear a register that takes zero, and return the flags that it had. The write also
 * wipes a flag that rises after the read. Such a counter has a lower value after the
 * write than before it, and no flag.
 */
static u64 clear_by_zero(struct mpmu *pmu, const struct mpmu_hw_reg *status)
{
	u64 flags, wrapped = 0;

	mpmu_for_each_counter(counter, pmu) {
		if (runs_with_flag_in(counter, status))
			counter->before_clear = mpmu_read_part(pmu, counter, counter->parts);
	}

	flags = read_flags(pmu, status);
	clear_flags(pmu, status, flags);

	mpmu_for_each_counter(counter, pmu) {
		if (runs_with_flag_in(counter, status) &&
		    mpmu_read_part(pmu, counter, counter->parts) < counter->before_clear)
			wrapped |= counter->layout->overflow.mask;
	}
	return flags | (wrapped & ~read_flags(pmu, status));
}

/* Advance the count to the moment of the wrap. A counter with a flag has a single part. */
static void add_wrap(struct mpmu_hw_counter *counter)
{
	struct mpmu_part *part = counter->parts;
	u64 range = counter->layout->max + 1;

	if (counter->wrap_counted) {
		counter->wrap_counted = false;
		return;
	}
	counter->total += range - part->raw;
	part->carry += range;
	part->raw = 0;
}

/* Clear the flags that are up, and account for their wraps. Return false if none was up. */
bool mpmu_take_overflows(struct mpmu *pmu)
{
	const struct mpmu_hw_reg *status;
	bool found = false;

	list_for_each_entry(status, &pmu->table->regs[MPMU_REG_IRQ_STATUS], node) {
		u64 flags = read_flags(pmu, status);

		if (!flags)
			continue;
		found = true;

		if (pmu->table->desc.overflow.zero_clears)
			flags |= clear_by_zero(pmu, status);
		else
			clear_flags(pmu, status, flags);

		mpmu_for_each_counter(counter, pmu) {
			const struct mpmu_bits *flag = &counter->layout->overflow;

			if (flag->reg == status && flags & flag->mask)
				add_wrap(counter);
		}
	}
	return found;
}
