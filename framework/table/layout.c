// SPDX-License-Identifier: GPL-2.0-only
/* From a table's description of a register to the address of each counter's copy. */
#include "table.h"

unsigned int mpmu_nr_regions(const struct mpmu_desc *desc)
{
	unsigned int count = 0;

	if (desc->regions) {
		while (desc->regions[count].role)
			count++;
		return count;
	}
	if (desc->two_pages)
		return 2;
	for (unsigned int i = 0; i < MPMU_MAX_BANKS; i++)
		count = max_t(unsigned int, count, desc->banks[i].page + 1);
	return count;
}

/* Return region @nr, with whatever the table has left to the defaults filled in. */
struct mpmu_region mpmu_region(const struct mpmu_desc *desc, unsigned int nr)
{
	struct mpmu_region region = { .role = MPMU_BANK, .range = nr };

	if (desc->regions)
		region = desc->regions[nr];
	else if (desc->two_pages && nr == 1)
		region.role = MPMU_COMMON;

	if (desc->slices.count && nr == 0)
		region.role = MPMU_SLICES;
	if (!region.size)
		region.size = desc->window;
	return region;
}

/* True if each programmed counter has a copy of its own. */
bool mpmu_is_array(const struct mpmu_reg *reg)
{
	return reg->stride || reg->lane;
}

/* True if @a and @b differ at most in the bits that they mean. */
bool mpmu_same_reg(const struct mpmu_reg *a, const struct mpmu_reg *b)
{
	return a->offset == b->offset && a->stride == b->stride && a->size == b->size &&
	       a->page == b->page && a->lane == b->lane && a->lanes == b->lanes;
}

/* Return the bits that @reg means; in an array of lanes, those of counter 0. */
u64 mpmu_reg_mask(const struct mpmu_reg *reg)
{
	unsigned int bits = reg->size * BITS_PER_BYTE;

	if (reg->mask || !reg->size)
		return reg->mask;
	if (reg->lane)
		bits = reg->lane;
	/* The table may not have been checked yet. */
	return GENMASK_ULL(min(bits, 64U) - 1, 0);
}

u64 mpmu_all_ones(const struct mpmu_loc *loc)
{
	return loc->size == sizeof(u64) ? U64_MAX : U32_MAX;
}

/* Return the number of counters that share each register of an array. */
unsigned int mpmu_lanes(const struct mpmu_reg *reg)
{
	if (!reg->lane)
		return 1;
	if (reg->lanes)
		return reg->lanes;
	return reg->size * BITS_PER_BYTE / reg->lane;
}

unsigned int mpmu_lane_shift(const struct mpmu_reg *reg, const struct mpmu_layout *layout)
{
	return (layout->index % mpmu_lanes(reg)) * reg->lane;
}

/*
 * To visit each copy of @reg once, visit the counters for which this is true. A
 * device-wide register is reached through the first counter that shares it.
 */
bool mpmu_has_copy(const struct mpmu_table *table, const struct mpmu_layout *layout,
		   const struct mpmu_reg *reg)
{
	if (!reg->size)
		return false;
	if (mpmu_is_array(reg))
		return !layout->fixed;
	if (reg->page)
		return layout == table->layouts;
	return layout->first_in_region;
}

static struct mpmu_loc locate_first(const struct mpmu_reg *reg, const struct mpmu_layout *layout)
{
	struct mpmu_loc loc = {
		.mask = mpmu_reg_mask(reg),
		.offset = reg->offset,
		.region = reg->page ?: layout->region,
		.size = reg->size,
	};

	return loc;
}

/* Return a counter's copy of @reg. */
struct mpmu_loc mpmu_locate(const struct mpmu_reg *reg, const struct mpmu_layout *layout)
{
	struct mpmu_loc loc = locate_first(reg, layout);
	u64 stride = reg->stride ?: reg->size;
	u64 offset;

	if (!mpmu_is_array(reg))
		return loc;

	offset = reg->offset + stride * (layout->index / mpmu_lanes(reg));
	/* An absurd stride must not wrap back into the window, where it would pass the check. */
	loc.offset = min_t(u64, offset, U32_MAX);
	loc.mask <<= mpmu_lane_shift(reg, layout);
	return loc;
}

/* Return a counter's bit of a bitmap. The mask is 0 if the bitmap has too few bits. */
struct mpmu_loc mpmu_locate_bit(const struct mpmu_table *table, const struct mpmu_reg *bitmap,
				const struct mpmu_layout *layout)
{
	struct mpmu_loc loc = locate_first(bitmap, layout);
	unsigned int bit = layout->index;

	if (bitmap->stride) {
		loc.offset += (layout->bank - table->desc.banks) * bitmap->stride;
		bit -= layout->bank->first;
	} else if (!bitmap->mask) {
		/* Where a 64-bit access takes two, touch only the half that has the bit. */
		if (table->desc.only_32bit) {
			loc.size = sizeof(u32);
			loc.mask = U32_MAX;
		}
		loc.offset += bit / (loc.size * BITS_PER_BYTE) * loc.size;
		bit %= loc.size * BITS_PER_BYTE;
	}

	if (bit < loc.size * BITS_PER_BYTE)
		loc.mask = mpmu_scatter(BIT_ULL(bit), loc.mask);
	else
		loc.mask = 0;
	return loc;
}

/* Return the index in @table->targets of the register that @reg is a part of, or -1. */
int mpmu_find_target(const struct mpmu_table *table, const struct mpmu_reg *reg)
{
	for (unsigned int i = 0; i < table->nr_targets; i++) {
		if (mpmu_same_reg(table->targets[i].reg, reg))
			return i;
	}
	return -1;
}

struct mpmu_hw_reg *mpmu_find_reg(const struct mpmu_table *table, enum mpmu_reg_type type,
				  const struct mpmu_loc *loc)
{
	struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &table->regs[type], node) {
		if (reg->loc.region == loc->region && reg->loc.offset == loc->offset)
			return reg;
	}
	return NULL;
}
