// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading counts of any shape, and telling them from the ones that a dead device
 * gives. Counters are never written, which would lose what they gained since they were read.
 */
#include "perf.h"
#include "trace.h"

/* Two carries in a row are already absurd. */
#define SPLIT_TRIES	8

/* No total changes from here on, whatever the registers come to hold. */
void mpmu_declare_dead(struct mpmu *pmu, const char *why)
{
	struct mpmu_user *user;

	WRITE_ONCE(pmu->halted, pmu->halted | MPMU_DEAD);
	list_for_each_entry(user, &pmu->users, node) {
		/* A direct read takes the event ahead of its tally. */
		if (user->counter && user->tally->direct)
			local64_set(&user->event->hw.prev_count, user->tally->total);
		user->event->hw.event_base = 0;
		user->slice_tally.direct = NULL;
	}
	mpmu_for_each_counter(counter, pmu)
		counter->tally.direct = NULL;
	if (!pmu->warned_dead)
		pr_err("mmio_pmu: %s: %s; nothing is counted until all events are closed\n",
		       pmu->pmu.name, why);
	pmu->warned_dead = true;
}

static bool reads_ones(struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice)
{
	return !place->size || mpmu_read_reg(pmu, place, slice) == mpmu_all_ones(place);
}

/* @value was read at @place. One register may be all ones, but not every one. */
bool mpmu_has_died(struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice, u64 value)
{
	const struct mpmu_ctrl_reg *reg;
	unsigned long address;

	if (likely(value != mpmu_all_ones(place)))
		return false;
	mpmu_for_each_wiring(wiring, pmu->table)
		if (wiring->low.page == place->page &&
		    !(reads_ones(pmu, &wiring->low, slice) &&
		      reads_ones(pmu, &wiring->high, slice)))
			return false;
	mpmu_for_each_ctrl_reg(reg, address, pmu->table)
		if (reg->role == MPMU_SHADOWED && reg->place.page == place->page &&
		    !reads_ones(pmu, &reg->place, slice))
			return false;
	mpmu_declare_dead(pmu, "every register reads as all ones");
	return true;
}

static u64 bits_of(const struct mpmu_place *place, u64 value)
{
	return place->mask ? (value & place->mask) >> __ffs64(place->mask) : 0;
}

/* Add the count that lies @distance bytes from the counter's own. */
static bool add_part(struct mpmu *pmu, const struct mpmu_wiring *wiring, unsigned int slice,
		     u32 distance, u64 *sum)
{
	struct mpmu_place low = wiring->low, high = wiring->high;
	u64 lower, upper = 0, before;
	int tries = SPLIT_TRIES;

	low.offset += distance;
	high.offset += distance;
	if (high.size)
		upper = mpmu_read_reg(pmu, &high, slice);
	do {
		if (!tries--)
			return false;
		before = upper;
		lower = mpmu_read_reg(pmu, &low, slice);
		if (high.size)
			upper = mpmu_read_reg(pmu, &high, slice);
	} while ((upper ^ before) & high.mask);
	if (mpmu_has_died(pmu, &low, slice, lower))
		return false;
	if (high.mask)
		*sum += bits_of(&high, upper) << hweight64(low.mask);
	*sum += bits_of(&low, lower);
	return true;
}

/* Read one slice, or with -1 the sum of all. False if the count is not to be had. */
bool mpmu_read_count(struct mpmu *pmu, const struct mpmu_wiring *wiring, int slice, u64 *raw)
{
	const struct mpmu_counter *count = wiring->count;
	unsigned int end = slice < 0 ? pmu->nr_slices : slice + 1;
	u64 sum = 0;

	if (pmu->halted & MPMU_DEAD)
		return false;
	for (slice = max(slice, 0); slice < end; slice++) {
		if (!add_part(pmu, wiring, slice, 0, &sum))
			return false;
		for (const u32 *plus = count->plus; plus && *plus; plus++)
			if (!add_part(pmu, wiring, slice, *plus - count->value.offset, &sum))
				return false;
	}
	*raw = (count->value.invert ? ~sum : sum) & wiring->max;
	return true;
}
EXPORT_SYMBOL_GPL(mpmu_read_count);

/* The counter has gained @gain, and stands at @raw. */
void mpmu_advance(struct mpmu_tally *tally, const struct mpmu_wiring *wiring, u64 gain, u64 raw)
{
	if (tally->direct)
		tally->total = raw;
	else if (!tally->needs_baseline)
		tally->total += gain * (wiring->count->multiplier ?: 1);
	tally->raw = raw;
}

/* The register that holds the whole 64-bit total of a slice, or with -1 of all; if any does */
void __iomem *mpmu_direct(const struct mpmu *pmu, const struct mpmu_wiring *wiring, int slice)
{
	if (!wiring->plain || pmu->halted & MPMU_DEAD || (slice < 0 && pmu->nr_slices > 1) ||
	    trace_mmio_pmu_access_enabled())
		return NULL;
	return pmu->pages[wiring->low.page][max(slice, 0)] + wiring->low.offset;
}
