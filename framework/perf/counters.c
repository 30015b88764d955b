// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading counts of any shape, and telling them from the ones that a dead device
 * gives. Counters are never written, which would lose what they gained since they were read.
 */
#include "trace.h"

/* Two carries in a row are already absurd. */
#define SPLIT_TRIES	8

/* No total changes from here on, whatever the registers come to hold. */
void mpmu_declare_dead(struct mpmu *pmu, const char *why)
{
	WRITE_ONCE(pmu->halted, pmu->halted | MPMU_DEAD);
	if (!pmu->nr_deaths++)
		pr_err("mmio_pmu: %s: %s; nothing is counted until all events are closed\n",
		       pmu->pmu.name, why);
}

/* @value was read at @place. One register may be all ones, but not every one. */
bool mpmu_has_died(struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice, u64 value)
{
	if (likely(value != mpmu_all_ones(place)))
		return false;
	for (enum mpmu_role role = MPMU_COUNT; role <= MPMU_SHADOWED; role++)
		mpmu_for_each_reg(reg, pmu->table, role)
			if (reg->place.page == place->page &&
			    mpmu_read_reg(pmu, &reg->place, slice) != mpmu_all_ones(&reg->place))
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
	u64 lower, upper, before;
	int tries = SPLIT_TRIES;

	low.offset += distance;
	high.offset += distance;
	upper = high.size ? mpmu_read_reg(pmu, &high, slice) : 0;
	do {
		before = upper;
		lower = mpmu_read_reg(pmu, &low, slice);
		upper = high.size ? mpmu_read_reg(pmu, &high, slice) : 0;
	} while ((upper ^ before) & high.mask && --tries);
	*sum += (bits_of(&high, upper) << hweight32(low.mask)) + bits_of(&low, lower);
	return tries && !mpmu_has_died(pmu, &low, slice, lower);
}

/* Read one slice, or with -1 the sum of all. False if the count is not to be had. */
bool mpmu_read_count(struct mpmu *pmu, const struct mpmu_wiring *wiring, int slice, u64 *raw)
{
	const struct mpmu_counter *count = wiring->count;
	unsigned int end = slice < 0 ? pmu->nr_slices : slice + 1;
	bool good = !(pmu->halted & MPMU_DEAD);
	u64 sum = 0;

	for (slice = max(slice, 0); good && slice < end; slice++) {
		good = add_part(pmu, wiring, slice, 0, &sum);
		for (const u32 *plus = count->plus; good && plus && *plus; plus++)
			good = add_part(pmu, wiring, slice, *plus - count->value.offset, &sum);
	}
	*raw = good ? (count->value.invert ? ~sum : sum) & wiring->max : 0;
	return good;
}
EXPORT_SYMBOL_GPL(mpmu_read_count);

/* Forget all about a counter; or unless @slice is -1, about that slice of it. */
void mpmu_counter_init(struct mpmu *pmu, struct mpmu_hw_counter *counter,
		       const struct mpmu_wiring *wiring, int slice)
{
	void __iomem **pages = pmu->pages[wiring->low.page];

	*counter = (struct mpmu_hw_counter){
		.plain = wiring->plain && !mpmu_is_traced() ? pages : NULL,
		.wiring = wiring, .slice = slice,
		.has_irq = pmu->interrupts && wiring->flag.reg,
		.needs_baseline = true,
		.keeps_baseline = wiring->gate[false].reg && !pmu->cautious &&
				  (wiring->fixed || !pmu->table->desc.on_start),
	};
	if (counter->plain && (slice >= 0 || pmu->nr_slices == 1))
		counter->direct = pages[max(slice, 0)] + wiring->low.offset;
}
