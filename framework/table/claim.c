// SPDX-License-Identifier: GPL-2.0-only
/* Listing the registers that a table uses, and refusing two members that want the same bits. */
#include "check.h"

/* Some bits of a register that one member uses. Claims are kept only while compiling. */
struct mpmu_claim {
	struct list_head node;
	struct mpmu_loc loc;
	enum mpmu_reg_type type;
	const void *overlap_key;
	char member[MPMU_MEMBER_NAME_SIZE];
};

static bool is_bitmap(enum mpmu_reg_type type)
{
	return type >= MPMU_REG_START;
}

static bool is_one_run_of_bits(u64 mask)
{
	return mask && hweight64(mask) == fls64(mask) - __ffs64(mask);
}

static bool lanes_fit(const struct mpmu_reg *reg)
{
	unsigned int lanes = mpmu_lanes(reg);

	if (!lanes || (reg->lanes && !reg->lane))
		return false;
	return fls64(mpmu_reg_mask(reg)) + (lanes - 1) * reg->lane <= reg->size * BITS_PER_BYTE;
}

static bool is_common_region(const struct mpmu_desc *desc, unsigned int nr)
{
	return nr < mpmu_nr_regions(desc) && mpmu_region(desc, nr).role == MPMU_COMMON;
}

static bool is_well_formed(struct mpmu_check *check, const struct mpmu_reg *reg,
			   const struct mpmu_layout *layout, enum mpmu_reg_type type)
{
	const struct mpmu_desc *desc = &check->table->desc;
	unsigned int alignment = desc->only_32bit ? 4 : reg->size;
	u64 mask = mpmu_reg_mask(reg);

	if (reg->size != 4 && reg->size != 8)
		mpmu_fault(check, "has size %u, not 4 or 8", reg->size);
	else if (!IS_ALIGNED(reg->offset | reg->stride, alignment))
		mpmu_fault(check, "at %#x has an unaligned offset or stride", reg->offset);
	else if (reg->page && !is_common_region(desc, reg->page))
		mpmu_fault(check, "has page %u, which is no MPMU_COMMON region", reg->page);
	else if (!lanes_fit(reg))
		mpmu_fault(check, "has the mask %#llx or lanes beyond the end of the register",
			   mask);
	else if (type == MPMU_REG_COUNT && !is_one_run_of_bits(mask))
		mpmu_fault(check, "has the mask %#llx, which is not one run of bits", mask);
	else if (is_bitmap(type) && (reg->invert || reg->lane))
		mpmu_fault(check, "is a write-one bitmap, which has neither invert nor lanes");
	else if (is_bitmap(type) && reg->stride && layout->fixed)
		mpmu_fault(check, "has a register for each bank, and none for a fixed counter");
	else
		return true;
	return false;
}

static bool is_in_window(struct mpmu_check *check, const struct mpmu_loc *loc)
{
	u32 window = mpmu_region(&check->table->desc, loc->region).size;

	if ((u64)loc->offset + loc->size > window)
		mpmu_fault(check, "at %#x is outside the window of %#x", loc->offset, window);
	else if (!loc->mask)
		mpmu_fault(check, "at %#x has too few bits for the counters", loc->offset);
	else
		return true;
	return false;
}

/* Return a counter's copy of @reg. Its size is 0 if there is none, or if @reg is at fault. */
struct mpmu_loc mpmu_check_reg(struct mpmu_check *check, const struct mpmu_reg *reg,
			       const struct mpmu_layout *layout, enum mpmu_reg_type type)
{
	static const struct mpmu_loc nowhere;
	struct mpmu_loc loc;

	if (!reg->size || mpmu_was_reported(check, reg))
		return nowhere;

	if (is_well_formed(check, reg, layout, type)) {
		if (is_bitmap(type))
			loc = mpmu_locate_bit(check->table, reg, layout);
		else
			loc = mpmu_locate(reg, layout);
		if (is_in_window(check, &loc))
			return loc;
	}
	mpmu_mark_reported(check, reg);
	return nowhere;
}

static bool collide(const struct mpmu_claim *a, const struct mpmu_claim *b)
{
	if (a->loc.region != b->loc.region || a->loc.offset >= b->loc.offset + b->loc.size ||
	    b->loc.offset >= a->loc.offset + a->loc.size)
		return false;
	if (a->overlap_key && a->overlap_key == b->overlap_key)
		return false;

	/* Members may share a register only if they agree on what it is. */
	if (a->loc.offset != b->loc.offset || a->loc.size != b->loc.size || a->type != b->type)
		return true;
	/* A sum, which has an overlap key, may include the count of another event. */
	if (a->type == MPMU_REG_COUNT && (a->overlap_key || b->overlap_key))
		return false;
	return a->loc.mask & b->loc.mask;
}

static void add_claim(struct mpmu_check *check, const struct mpmu_reg *reg,
		      const struct mpmu_loc *loc, enum mpmu_reg_type type, const void *overlap_key)
{
	struct mpmu_claim *claim, *other;

	claim = kmalloc(sizeof(*claim), GFP_KERNEL);
	if (!claim) {
		check->out_of_memory = true;
		return;
	}
	claim->loc = *loc;
	claim->type = type;
	claim->overlap_key = overlap_key;
	strscpy(claim->member, check->member, sizeof(claim->member));

	list_for_each_entry(other, &check->claims, node) {
		if (collide(claim, other)) {
			mpmu_fault(check, "at %#x, bits %#llx, overlaps %s", loc->offset, loc->mask,
				   other->member);
			mpmu_mark_reported(check, reg);
			break;
		}
	}
	list_add_tail(&claim->node, &check->claims);
}

static struct mpmu_hw_reg *add_reg(struct mpmu_check *check, const struct mpmu_loc *loc,
				   enum mpmu_reg_type type)
{
	struct mpmu_table *table = check->table;
	struct mpmu_hw_reg *reg;

	reg = kzalloc(sizeof(*reg), GFP_KERNEL);
	if (!reg) {
		check->out_of_memory = true;
		return NULL;
	}
	reg->type = type;
	reg->loc = *loc;
	if (type == MPMU_REG_CONTROL)
		reg->shadow = table->nr_controls++;
	list_add_tail(&reg->node, &table->regs[type]);
	return reg;
}

/*
 * Claim @loc, which mpmu_check_reg() has returned for @reg. Claims with the same
 * @overlap_key, unless that is NULL, may overlap. Return the register, or NULL.
 */
struct mpmu_hw_reg *mpmu_claim(struct mpmu_check *check, const struct mpmu_reg *reg,
			       const struct mpmu_loc *loc, enum mpmu_reg_type type,
			       const void *overlap_key)
{
	struct mpmu_hw_reg *hw_reg;

	if (!loc->size)
		return NULL;

	add_claim(check, reg, loc, type, overlap_key);
	hw_reg = mpmu_find_reg(check->table, type, loc);
	if (!hw_reg)
		return add_reg(check, loc, type);
	hw_reg->loc.mask |= loc->mask;
	return hw_reg;
}

void mpmu_free_claims(struct mpmu_check *check)
{
	struct mpmu_claim *claim, *next;

	list_for_each_entry_safe(claim, next, &check->claims, node)
		kfree(claim);
}
