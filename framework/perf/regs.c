// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading and writing registers: one at a time, through their shadows, or by a
 * table's sequences. The accessors are ordered, as a PMU's registers may be in
 * several regions, and are reached from several CPUs.
 */
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/iopoll.h>

#include "trace.h"

#define WAIT_TIMEOUT_US	500

static u64 read_at(struct mpmu *pmu, void __iomem *addr, u8 size)
{
	u64 value;

	if (size == sizeof(u32))
		value = readl(addr);
	else if (pmu->table->desc.only_32bit)
		value = lo_hi_readq(addr);
	else
		value = readq(addr);

	trace_mmio_pmu_access(pmu, addr, size, false, value);
	return value;
}

static inline void write_at(struct mpmu *pmu, void __iomem *addr, u8 size, u64 value)
{
	trace_mmio_pmu_access(pmu, addr, size, true, value);

	if (size == sizeof(u32))
		writel(value, addr);
	else if (pmu->table->desc.only_32bit)
		lo_hi_writeq(value, addr);
	else
		writeq(value, addr);
}

/* Return the whole register. @slice is 0 in a region that is not sliced. */
u64 mpmu_read_reg(struct mpmu *pmu, const struct mpmu_loc *loc, unsigned int slice)
{
	return read_at(pmu, pmu->regions[loc->region].copies[slice] + loc->offset, loc->size);
}

/* Write the whole register, in every slice. The bits @keep are written as they are read. */
void mpmu_write_reg(struct mpmu *pmu, const struct mpmu_loc *loc, u64 value, u64 keep)
{
	const struct mpmu_mapping *region = &pmu->regions[loc->region];
	void __iomem *const *copies = region->copies;
	unsigned int nr_copies = region->nr_copies;
	u32 offset = loc->offset;
	u8 size = loc->size;

	if (region->broadcast) {
		if (keep)
			value |= mpmu_read_reg(pmu, loc, 0) & keep;
		write_at(pmu, region->broadcast + offset, size, value);
		return;
	}

	for (unsigned int slice = 0; slice < nr_copies; slice++) {
		void __iomem *addr = copies[slice] + offset;
		u64 kept = 0;

		if (keep)
			kept = read_at(pmu, addr, size) & keep;
		write_at(pmu, addr, size, value | kept);
	}
}

/* Write a control register's shadow to the device. */
void mpmu_write_shadow(struct mpmu *pmu, const struct mpmu_hw_reg *reg)
{
	mpmu_write_reg(pmu, &reg->loc, pmu->shadows[reg->shadow].value, reg->foreign);
}

/*
 * Write @value to a write-one bitmap, or to the bits @mask of a control register.
 * Return false if that was skipped, because the shadow has the value already.
 */
bool mpmu_write_bits(struct mpmu *pmu, const struct mpmu_hw_reg *reg, u64 mask, u64 value)
{
	if (reg->type == MPMU_REG_CONTROL) {
		struct mpmu_shadow *shadow = &pmu->shadows[reg->shadow];

		value |= shadow->value & ~mask;
		if (value == shadow->value)
			return false;
		shadow->value = value;
	}
	mpmu_write_reg(pmu, &reg->loc, value, reg->foreign);
	return true;
}

static void wait_for_bits(struct mpmu *pmu, const struct mpmu_loc *loc, u64 bits)
{
	for (unsigned int slice = 0; slice < pmu->regions[loc->region].nr_copies; slice++) {
		u64 value;

		/* Do not keep interrupts off for a device that is known not to answer. */
		if (pmu->down & MPMU_FAILED)
			return;
		if (!read_poll_timeout_atomic(mpmu_read_reg, value, (value & loc->mask) == bits, 1,
					      WAIT_TIMEOUT_US, false, pmu, loc, slice))
			continue;

		mpmu_check_all_ones(pmu, loc->region, slice);
		mpmu_fail(pmu, MPMU_TIMED_OUT);
	}
}

static void run_step(struct mpmu *pmu, const struct mpmu_write *step,
		     const struct mpmu_layout *layout)
{
	struct mpmu_loc loc = mpmu_locate(&step->reg, layout);
	u64 bits = mpmu_scatter(step->value, loc.mask);
	const struct mpmu_hw_reg *control;

	if (step->wait) {
		wait_for_bits(pmu, &loc, bits);
		return;
	}

	/* A step may be a strobe, so it is written whatever a shadow holds. */
	mpmu_write_reg(pmu, &loc, bits, mpmu_all_ones(&loc) & ~loc.mask);

	control = mpmu_find_reg(pmu->table, MPMU_REG_CONTROL, &loc);
	if (control) {
		struct mpmu_shadow *shadow = &pmu->shadows[control->shadow];

		shadow->value &= ~loc.mask;
		shadow->value |= bits & control->loc.mask;
	}
}

/* Run @sequence, which may be NULL, for @only one counter, or with NULL for the device. */
void mpmu_run_sequence(struct mpmu *pmu, const struct mpmu_write *sequence,
		       const struct mpmu_layout *only)
{
	const struct mpmu_table *table = pmu->table;

	for (const struct mpmu_write *step = sequence; step && step->reg.size; step++) {
		if (only) {
			run_step(pmu, step, only);
			continue;
		}
		for (unsigned int i = 0; i < table->nr_counters; i++) {
			if (mpmu_has_copy(table, &table->layouts[i], &step->reg))
				run_step(pmu, step, &table->layouts[i]);
		}
	}
}

/* Return the offset of a mapped address, and set the @region and @slice that it is in. */
u32 mpmu_find_address(const struct mpmu *pmu, const void __iomem *addr, u8 *region, u16 *slice)
{
	unsigned int nr_regions = mpmu_nr_regions(&pmu->table->desc);

	for (*region = 0; *region < nr_regions; (*region)++) {
		const struct mpmu_mapping *mapping = &pmu->regions[*region];

		for (*slice = 0; *slice < mapping->nr_copies; (*slice)++) {
			const void __iomem *base = mapping->copies[*slice];

			if (addr >= base && addr < base + mapping->size)
				return addr - base;
		}
	}
	return 0;
}
