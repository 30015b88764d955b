/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The only register accessors. They are relaxed: accesses to one page stay in
 * order, and callers put a barrier wherever they need more.
 */
#ifndef MMIO_PMU_IO_H
#define MMIO_PMU_IO_H

#include "perf.h"

static inline size_t mpmu_offset(const struct mpmu_reg *reg, unsigned int index)
{
	return reg->offset + (size_t)index * (reg->stride ?: reg->size);
}

static inline bool mpmu_is_split(const struct mpmu *pmu, const struct mpmu_reg *reg)
{
	return reg->size == 8 && pmu->desc.only_32bit;
}

/* Read entry @index of a register that has no slices and does not count. */
static inline u64 mpmu_read(const struct mpmu *pmu, const struct mpmu_reg *reg, unsigned int index)
{
	void __iomem *at = pmu->pages[reg->page][0] + mpmu_offset(reg, index);

	if (mpmu_is_split(pmu, reg))
		return readl_relaxed(at) | (u64)readl_relaxed(at + 4) << 32;
	return reg->size == 8 ? readq_relaxed(at) : readl_relaxed(at);
}

/* Write entry @index in every slice. */
static inline void mpmu_write(const struct mpmu *pmu, const struct mpmu_reg *reg,
			      unsigned int index, u64 value)
{
	void __iomem **page = pmu->pages[reg->page], **end = page + pmu->nr_slices;
	size_t offset = mpmu_offset(reg, index);

	if (reg->size == 4) {
		for (; page < end; page++)
			writel_relaxed(value, *page + offset);
	} else if (!pmu->desc.only_32bit) {
		for (; page < end; page++)
			writeq_relaxed(value, *page + offset);
	} else {
		for (; page < end; page++) {
			writel_relaxed(lower_32_bits(value), *page + offset);
			writel_relaxed(upper_32_bits(value), *page + offset + 4);
		}
	}
}

/* Two carries in a row are already absurd. */
#define MPMU_SPLIT_TRIES	8

static inline bool mpmu_add_split(void __iomem *at, u64 *sum)
{
	u32 high = readl_relaxed(at + 4);

	for (int try = 0; try < MPMU_SPLIT_TRIES; try++) {
		u32 low = readl_relaxed(at), before = high;

		high = readl_relaxed(at + 4);
		if (high == before) {
			*sum += (u64)high << 32 | low;
			return true;
		}
	}
	return false;
}

static inline u64 mpmu_read_count64(const struct mpmu *pmu, const struct mpmu_slot *slot)
{
	void __iomem **page = pmu->pages[slot->value->page], **end = page + pmu->nr_slices;
	size_t offset = slot->offset;
	u64 sum = 0;

	do {
		sum += readq_relaxed(*page + offset);
	} while (++page < end);
	return sum;
}

/* Sum a counter over the slices; false if it would not hold still. */
static inline bool mpmu_read_count(const struct mpmu *pmu, const struct mpmu_slot *slot, u64 *raw)
{
	const struct mpmu_reg *reg = slot->value;
	void __iomem **page = pmu->pages[reg->page], **end = page + pmu->nr_slices;
	size_t offset = slot->offset;
	u64 sum = 0;

	if (reg->size == 4) {
		for (; page < end; page++)
			sum += readl_relaxed(*page + offset);
	} else if (!pmu->desc.only_32bit) {
		sum = mpmu_read_count64(pmu, slot);
	} else {
		for (; page < end; page++)
			if (!mpmu_add_split(*page + offset, &sum))
				return false;
	}
	*raw = sum & slot->max;
	return true;
}

#endif /* MMIO_PMU_IO_H */
