// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exact 64-bit totals from counters that wrap. A whole wrap leaves a counter as it
 * was, so only its overflow flag can tell of it.
 */
#include "perf.h"

/* The flags of our counters; a status register may have other bits too. */
static u64 read_flags(struct mpmu *pmu, const struct mpmu_hw_reg *status)
{
	u64 flags = mpmu_read_reg(pmu, &status->place, 0);

	if (pmu->halted & MPMU_DEAD || mpmu_has_died(pmu, &status->place, 0, flags))
		return 0;
	return flags & status->owned;
}

static void clear_flags(struct mpmu *pmu, const struct mpmu_hw_reg *status, u64 flags)
{
	const struct mpmu_overflow *overflow = &pmu->table->desc.overflow;
	const struct mpmu_reg *clear = overflow->clear.size ? &overflow->clear : &overflow->status;
	struct mpmu_place place = status->place;

	place.offset += clear->offset - overflow->status.offset;
	place.page = clear->page;
	mpmu_write_reg(pmu, &place, overflow->zero_clears ? 0 : flags,
		       overflow->zero_clears && clear->mask ? ~clear->mask : 0);
}

/* Bring the interrupt line down, whoever raised it. */
void mpmu_mask_overflows(struct mpmu *pmu)
{
	mpmu_for_each_reg(disable, pmu->table, MPMU_DISABLES_IRQ)
		mpmu_write_reg(pmu, &disable->place, disable->owned, 0);
	mpmu_for_each_reg(status, pmu->table, MPMU_STATUS)
		clear_flags(pmu, status, status->owned);
}

/* Flags that stay up on an idle device would interrupt without end, and each add a wrap. */
void mpmu_unmask_overflows(struct mpmu *pmu)
{
	mpmu_finish_writes(pmu);
	mpmu_for_each_reg(status, pmu->table, MPMU_STATUS)
		if (read_flags(pmu, status))
			mpmu_declare_dead(pmu, "overflow flags do not clear; see zero_clears");
	mpmu_for_each_reg(enable, pmu->table, MPMU_ENABLES_IRQ)
		if (!(pmu->halted & MPMU_DEAD))
			mpmu_write_reg(pmu, &enable->place, enable->owned, 0);
}

/*
 * Writing zero also wipes a flag that rose after the read. Its counter gives it
 * away: that went backwards, and has no flag to show for it. Return all such flags.
 */
static u64 clear_by_zero(struct mpmu *pmu, const struct mpmu_hw_reg *status)
{
	u64 flags, wrapped = 0, raw;

	mpmu_for_each_counter(counter, pmu)
		if (counter->busy && counter->wiring->flag.reg == status)
			mpmu_read_count(pmu, counter->wiring, -1, &counter->before_clear);
	flags = read_flags(pmu, status);
	clear_flags(pmu, status, flags);
	mpmu_for_each_counter(counter, pmu)
		if (counter->busy && counter->wiring->flag.reg == status &&
		    mpmu_read_count(pmu, counter->wiring, -1, &raw) && raw < counter->before_clear)
			wrapped |= counter->wiring->flag.mask;
	return flags | (wrapped & ~read_flags(pmu, status));
}

/* The counter has gained @gain, and stands at @raw. */
static void advance(struct mpmu_hw_counter *counter, u64 gain, u64 raw)
{
	if (counter->plain)
		counter->total = raw;
	else if (!counter->needs_baseline)
		counter->total += gain * (counter->wiring->count->multiplier ?: 1);
	counter->raw = raw;
}

/* Account for each flagged wrap, up to the moment of the wrap. False if there was none. */
bool mpmu_take_overflows(struct mpmu *pmu)
{
	bool any = false;

	mpmu_for_each_reg(status, pmu->table, MPMU_STATUS) {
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
			const struct mpmu_bits *flag = &counter->wiring->flag;
			bool wrapped = flag->reg == status && flags & flag->mask;

			if (wrapped && counter->busy && !counter->flag_due)
				advance(counter, counter->wiring->max - counter->raw + 1, 0);
			counter->flag_due &= !wrapped;
		}
	}
	return any;
}

/* Bring the total of any counter up to date. A failed read changes nothing. */
void mpmu_update_any(struct mpmu *pmu, struct mpmu_hw_counter *counter)
{
	const struct mpmu_wiring *wiring = counter->wiring;
	u64 raw;

	for (int try = 0; try < 2 && mpmu_read_count(pmu, wiring, counter->slice, &raw); try++) {
		/* A reading stands only if no flag follows it. */
		if (counter->has_irq && read_flags(pmu, wiring->flag.reg) & wiring->flag.mask) {
			mpmu_take_overflows(pmu);
			continue;
		}
		counter->flag_due |= raw < counter->raw && !counter->needs_baseline;
		advance(counter, (raw - counter->raw) & wiring->max, raw);
		counter->needs_baseline = false;
		counter->round = pmu->round;
		return;
	}
}
