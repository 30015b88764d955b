// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing registers: one at a time, or by a table's sequences. */
#include <linux/delay.h>

#include "trace.h"

#define LONGEST_WAIT_US	500

u64 mpmu_read_reg(const struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice)
{
	void __iomem *at = pmu->pages[place->page][slice] + place->offset;
	u64 value = place->size == 4 ? readl_relaxed(at) :
		    pmu->table->desc.only_32bit ? lo_hi_readq_relaxed(at) : readq_relaxed(at);

	trace_mmio_pmu_access(pmu, place, slice, false, value);
	return value;
}
EXPORT_SYMBOL_GPL(mpmu_read_reg);

static noinline void write_any(struct mpmu *pmu, const struct mpmu_place *place, u64 bits, u64 keep)
{
	for (unsigned int slice = 0; slice < pmu->nr_slices; slice++) {
		void __iomem *at = pmu->pages[place->page][slice] + place->offset;
		u64 whole = keep ? bits | (mpmu_read_reg(pmu, place, slice) & keep) : bits;

		trace_mmio_pmu_access(pmu, place, slice, true, whole);
		if (place->size == 4)
			writel_relaxed(whole, at);
		else if (pmu->table->desc.only_32bit)
			lo_hi_writeq_relaxed(whole, at);
		else
			writeq_relaxed(whole, at);
	}
}

/* Write a register in every slice. The bits @keep stay as they are read. */
void mpmu_write_reg(struct mpmu *pmu, const struct mpmu_place *place, u64 value, u64 keep)
{
	void __iomem **page = pmu->pages[place->page], **end = page + pmu->nr_slices;

	pmu->written = true;
	if (keep || place->size == 4 || pmu->table->desc.only_32bit || mpmu_is_traced())
		write_any(pmu, place, value, keep);
	else
		while (page < end)
			writeq_relaxed(value, *page++ + place->offset);
}
EXPORT_SYMBOL_GPL(mpmu_write_reg);

static void wait_for(struct mpmu *pmu, const struct mpmu_place *place, u64 value)
{
	unsigned int waited = 0;

	mpmu_finish_writes(pmu);
	for (unsigned int slice = 0; slice < pmu->nr_slices; slice++)
		while ((mpmu_read_reg(pmu, place, slice) & place->mask) != value &&
		       waited++ < LONGEST_WAIT_US)
			udelay(1);
	if (waited > LONGEST_WAIT_US && !(pmu->halted & MPMU_DEAD) && !pmu->nr_timeouts++)
		pr_warn("%s: bits %#llx at %#x did not become %#llx\n", pmu->pmu.name, place->mask,
			place->offset, value);
}

static void run_step(struct mpmu *pmu, const struct mpmu_write *write,
		     const struct mpmu_wiring *wiring)
{
	struct mpmu_place place = mpmu_locate(&write->reg, wiring);
	const struct mpmu_hw_reg *reg = mpmu_find_reg(pmu->table->regs[MPMU_SHADOWED], &place);
	u64 value = mpmu_scatter(write->value, place.mask);

	if (write->wait)
		return wait_for(pmu, &place, value);
	mpmu_write_reg(pmu, &place, value, mpmu_all_ones(&place) & ~place.mask);
	if (reg)
		pmu->shadows[reg->nr].value = (pmu->shadows[reg->nr].value & ~place.mask) |
					      (value & reg->owned);
}

/* Run a sequence for the whole device; or with @only, for that counter. */
void mpmu_run(struct mpmu *pmu, const struct mpmu_write *writes, const struct mpmu_wiring *only)
{
	mpmu_for_each_write(write, writes)
		mpmu_for_each_wiring(wiring, pmu->table)
			if (only ? wiring == only : mpmu_has_copy(wiring, &write->reg))
				run_step(pmu, write, wiring);
}
EXPORT_SYMBOL_GPL(mpmu_run);
