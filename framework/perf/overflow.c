// SPDX-License-Identifier: GPL-2.0-only
/* Overflow flags. A whole wrap leaves a counter as it was, so only its flag can tell of it. */
#include "perf.h"

/* The flags of our counters; a status register may have other bits too. */
static u64 read_flags(struct mpmu *pmu, const struct mpmu_ctrl_reg *status)
{
	u64 flags = mpmu_read_reg(pmu, &status->place, 0);

	if (pmu->halted & MPMU_DEAD || mpmu_has_died(pmu, &status->place, 0, flags))
		return 0;
	return flags & status->place.mask;
}

static void clear_flags(struct mpmu *pmu, const struct mpmu_ctrl_reg *status, u64 flags)
{
	const struct mpmu_overflow *overflow = &pmu->table->desc.overflow;
	struct mpmu_place place = status->place;

	if (overflow->clear.size) {
		place.offset += overflow->clear.offset - overflow->status.offset;
		place.page = overflow->clear.page;
	}
	if (overflow->zero_clears)
		mpmu_write_reg(pmu, &place, 0, overflow->status.mask ? ~overflow->status.mask : 0);
	else
		mpmu_write_reg(pmu, &place, flags, 0);
}

static void write_bitmaps(struct mpmu *pmu, enum mpmu_role role)
{
	const struct mpmu_ctrl_reg *reg;
	unsigned long address;

	mpmu_for_each_ctrl_reg(reg, address, pmu->table)
		if (reg->role == role)
			mpmu_write_reg(pmu, &reg->place, reg->place.mask, 0);
}

/* Bring the interrupt line down, whoever raised it. */
void mpmu_mask_overflows(struct mpmu *pmu)
{
	const struct mpmu_table *table = pmu->table;

	write_bitmaps(pmu, MPMU_DISABLES_IRQ);
	for (unsigned int nr = 0; nr < table->nr_status; nr++)
		clear_flags(pmu, table->status[nr], table->status[nr]->place.mask);
}

/* Flags that stay up on an idle device would interrupt without end, and each add a wrap. */
void mpmu_unmask_overflows(struct mpmu *pmu)
{
	mpmu_finish_writes(pmu);
	for (unsigned int nr = 0; nr < pmu->table->nr_status; nr++)
		if (read_flags(pmu, pmu->table->status[nr]))
			mpmu_declare_dead(pmu, "overflow flags do not clear; see zero_clears");
	if (!(pmu->halted & MPMU_DEAD))
		write_bitmaps(pmu, MPMU_ENABLES_IRQ);
}

static u64 flag_in(const struct mpmu_hw_counter *counter, const struct mpmu_ctrl_reg *status)
{
	const struct mpmu_bits *flag = &counter->wiring->flag;

	return counter->has_irq && flag->reg == status ? flag->mask : 0;
}

/*
 * Writing zero also wipes a flag that rose after the read. Its counter gives it
 * away: that went backwards, and has no flag to show for it. Return all such flags.
 */
static u64 clear_by_zero(struct mpmu *pmu, const struct mpmu_ctrl_reg *status)
{
	u64 flags, wrapped = 0, raw;

	mpmu_for_each_counter(counter, pmu)
		if (counter->busy && flag_in(counter, status) &&
		    !mpmu_read_count(pmu, counter->wiring, -1, &counter->before_clear))
			counter->before_clear = 0;
	flags = read_flags(pmu, status);
	clear_flags(pmu, status, flags);
	mpmu_for_each_counter(counter, pmu)
		if (counter->busy && flag_in(counter, status) &&
		    mpmu_read_count(pmu, counter->wiring, -1, &raw) && raw < counter->before_clear)
			wrapped |= flag_in(counter, status);
	return flags | (wrapped & ~read_flags(pmu, status));
}

/* Account for each flagged wrap, up to the moment of the wrap. False if there was none. */
bool mpmu_take_overflows(struct mpmu *pmu)
{
	bool any = false;

	for (unsigned int nr = 0; nr < pmu->table->nr_status; nr++) {
		const struct mpmu_ctrl_reg *status = pmu->table->status[nr];
		u64 flags = read_flags(pmu, status);

		if (!flags)
			continue;
		if (pmu->table->desc.overflow.zero_clears)
			flags |= clear_by_zero(pmu, status);
		else
			clear_flags(pmu, status, flags);
		mpmu_finish_writes(pmu);
		any = true;
		mpmu_for_each_counter(counter, pmu) {
			const struct mpmu_wiring *wiring = counter->wiring;

			if (!(flags & flag_in(counter, status)))
				continue;
			if (counter->busy && !counter->flag_due)
				mpmu_advance(&counter->tally, wiring,
					     wiring->max - counter->tally.raw + 1, 0);
			counter->flag_due = false;
		}
	}
	return any;
}

/* A reading stands only if no flag follows it. */
bool mpmu_read_with_flag(struct mpmu *pmu, struct mpmu_hw_counter *counter, u64 *raw)
{
	const struct mpmu_bits *flag = &counter->wiring->flag;

	for (int try = 0; try < 2 && mpmu_read_count(pmu, counter->wiring, -1, raw); try++) {
		if (!(read_flags(pmu, flag->reg) & flag->mask)) {
			counter->flag_due |= *raw < counter->tally.raw &&
					     !counter->tally.needs_baseline;
			return true;
		}
		mpmu_take_overflows(pmu);
	}
	return false;
}
