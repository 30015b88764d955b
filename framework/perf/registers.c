// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing control registers: through their shadows, or by a table's sequences. */
#include <linux/delay.h>

#include "perf.h"
#include "trace.h"

#define LONGEST_WAIT_US	500

u64 mpmu_read_reg(const struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice)
{
	void __iomem *at = pmu->pages[place->page][slice] + place->offset;
	u64 value;

	if (place->size == 4)
		value = readl_relaxed(at);
	else if (!pmu->table->desc.only_32bit)
		value = readq_relaxed(at);
	else
		value = readl_relaxed(at) | (u64)readl_relaxed(at + 4) << 32;
	trace_mmio_pmu_access(pmu, place, slice, false, value);
	return value;
}
EXPORT_SYMBOL_GPL(mpmu_read_reg);

static noinline void write_in_steps(struct mpmu *pmu, const struct mpmu_place *place, u64 value,
				    u64 keep)
{
	for (unsigned int slice = 0; slice < pmu->nr_slices; slice++) {
		void __iomem *at = pmu->pages[place->page][slice] + place->offset;
		u64 whole = keep ? value | (mpmu_read_reg(pmu, place, slice) & keep) : value;

		trace_mmio_pmu_access(pmu, place, slice, true, whole);
		if (place->size == 8 && !pmu->table->desc.only_32bit) {
			writeq_relaxed(whole, at);
			continue;
		}
		writel_relaxed(lower_32_bits(whole), at);
		if (place->size == 8)
			writel_relaxed(upper_32_bits(whole), at + 4);
	}
}

/* Write a register in every slice. The bits @keep stay as they are read. */
void mpmu_write_reg(struct mpmu *pmu, const struct mpmu_place *place, u64 value, u64 keep)
{
	void __iomem **page = pmu->pages[place->page], **end = page + pmu->nr_slices;
	size_t offset = place->offset;

	pmu->written = true;
	if (trace_mmio_pmu_access_enabled()) {
		write_in_steps(pmu, place, value, keep);
	} else if (!keep && place->size == 4) {
		for (; page < end; page++)
			writel_relaxed(value, *page + offset);
	} else if (!keep && !pmu->table->desc.only_32bit) {
		for (; page < end; page++)
			writeq_relaxed(value, *page + offset);
	} else {
		write_in_steps(pmu, place, value, keep);
	}
}
EXPORT_SYMBOL_GPL(mpmu_write_reg);

static void wait_for(struct mpmu *pmu, const struct mpmu_place *place, u64 value)
{
	unsigned int slice = 0, waited = 0;

	mpmu_finish_writes(pmu);
	while (slice < pmu->nr_slices && waited < LONGEST_WAIT_US) {
		if ((mpmu_read_reg(pmu, place, slice) & place->mask) == value) {
			slice++;
		} else {
			udelay(1);
			waited++;
		}
	}
	if (slice < pmu->nr_slices && !pmu->warned_wait && !(pmu->halted & MPMU_DEAD)) {
		pmu->warned_wait = true;
		pr_warn("%s: bits %#llx at %#x did not become %#llx\n", pmu->pmu.name, place->mask,
			place->offset, value);
	}
}

static void run_step(struct mpmu *pmu, const struct mpmu_write *write,
		     const struct mpmu_wiring *wiring)
{
	struct mpmu_place place = mpmu_locate(&write->reg, wiring);
	u64 value = mpmu_scatter(write->value, place.mask);
	const struct mpmu_ctrl_reg *reg;

	if (write->wait) {
		wait_for(pmu, &place, value);
		return;
	}
	mpmu_write_reg(pmu, &place, value, mpmu_all_ones(&place) & ~place.mask);
	reg = mpmu_find_ctrl_reg(pmu->table, &place);
	if (reg && reg->role == MPMU_SHADOWED) {
		pmu->shadows[reg->nr].value &= ~place.mask;
		pmu->shadows[reg->nr].value |= value & (reg->place.mask | reg->borrowed);
	}
}

/* Run a sequence for the whole device; or with @only, for that counter. */
void mpmu_run(struct mpmu *pmu, const struct mpmu_write *writes, const struct mpmu_wiring *only)
{
	mpmu_for_each_write(write, writes) {
		if (only)
			run_step(pmu, write, only);
		else
			mpmu_for_each_wiring(wiring, pmu->table)
				if (mpmu_has_copy(wiring, &write->reg))
					run_step(pmu, write, wiring);
	}
}
EXPORT_SYMBOL_GPL(mpmu_run);
