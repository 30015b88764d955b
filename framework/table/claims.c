// SPDX-License-Identifier: GPL-2.0-only
/* Entering a register in a table's lists, if it is well formed, in the window and nobody else's. */
#include "check.h"

static bool is_well_formed(struct mpmu_check *check, const struct mpmu_reg *reg,
			   const struct mpmu_wiring *wiring, enum mpmu_role role)
{
	const struct mpmu_desc *desc = &check->table->desc;
	u64 mask = mpmu_reg_mask(reg);

	return require(reg->size == 4 || reg->size == 8, "has size %u, not 4 or 8", reg->size) &&
	       require(IS_ALIGNED(reg->offset | reg->stride, desc->only_32bit ? 4 : reg->size),
		       "at %#x has an unaligned offset or stride", reg->offset) &&
	       require(reg->page <= desc->two_pages, "is on page %u; see two_pages", reg->page) &&
	       require(mpmu_lanes(reg) && (reg->lane || !reg->lanes) &&
		       fls64(mask) + (mpmu_lanes(reg) - 1) * reg->lane <= 8 * reg->size,
		       "has the mask %#llx or lanes beyond the end of the register", mask) &&
	       require(role != MPMU_COUNT || !(mask & (mask + (mask & -mask))),
		       "has the mask %#llx, which is not one run of bits", mask) &&
	       require(role < MPMU_STROBES || !(reg->invert || reg->lane),
		       "is a write-one bitmap, which has neither invert nor lanes") &&
	       require(role < MPMU_STROBES || !reg->stride || wiring->bank,
		       "has a register for each bank, and none for a fixed counter");
}

/* One counter's bit of a bitmap. The mask is 0 if the bitmap has too few. */
static struct mpmu_place locate_bit(const struct mpmu_desc *desc, const struct mpmu_reg *bitmap,
				    const struct mpmu_wiring *wiring)
{
	struct mpmu_place place = { 0, bitmap->offset, bitmap->page, bitmap->size };
	unsigned int bit = wiring->index;

	if (bitmap->stride) {
		place.offset += (wiring->bank - desc->banks) * bitmap->stride;
		bit -= wiring->bank->first;
	} else if (!bitmap->mask) {
		place.offset += bit / (8 * bitmap->size) * bitmap->size;
		bit %= 8 * bitmap->size;
	}
	place.mask = bit < 64 ? mpmu_scatter(BIT_ULL(bit), mpmu_reg_mask(bitmap)) : 0;
	return place;
}

/* Return the copy of @reg that @wiring has. Its size is 0 if there is none, or it is faulty. */
struct mpmu_place mpmu_check_reg(struct mpmu_check *check, const struct mpmu_reg *reg,
				 const struct mpmu_wiring *wiring, enum mpmu_role role)
{
	const struct mpmu_desc *desc = &check->table->desc;
	struct mpmu_place at;

	if (!reg->size || xa_load(&check->faulty, (unsigned long)reg))
		return (struct mpmu_place){ };
	if (is_well_formed(check, reg, wiring, role)) {
		at = role < MPMU_STROBES ? mpmu_locate(reg, wiring) : locate_bit(desc, reg, wiring);
		if (require((u64)at.offset + at.size <= desc->window,
			    "at %#x is outside the window of %#x", at.offset, desc->window) &&
		    require(at.mask, "at %#x has too few bits for the counters", at.offset))
			return at;
	}
	xa_store(&check->faulty, (unsigned long)reg, check, GFP_KERNEL);
	return (struct mpmu_place){ };
}

/*
 * Claims can share a register if they have the same role, and different bits. Of counts, only
 * a sum names a party, and it may have the same bits as another count.
 */
static bool is_free(struct mpmu_check *check, const struct mpmu_hw_reg *new, enum mpmu_role role)
{
	mpmu_for_each_in(list, check->table->regs, MPMU_NR_ROLES)
		for (const struct mpmu_hw_reg *old = *list; old; old = old->next) {
			const struct mpmu_place *a = &new->place, *b = &old->place;

			if (a->page != b->page || a->offset >= b->offset + b->size ||
			    b->offset >= a->offset + a->size || (new->by && new->by == old->by))
				continue;
			if (a->offset != b->offset || a->size != b->size || old->role != role ||
			    (a->mask & b->mask && (role != MPMU_COUNT || new->by == old->by)))
				return mpmu_fault(check, "at %#x, bits %#llx, overlaps %s",
						  a->offset, a->mask, old->member);
		}
	return true;
}

/* Take the bits of @reg that are @wiring's. Their value is returned as all ones. */
struct mpmu_bits mpmu_claim(struct mpmu_check *check, const struct mpmu_reg *reg,
			    const struct mpmu_wiring *wiring, enum mpmu_role role, const void *by)
{
	struct mpmu_place place = mpmu_check_reg(check, reg, wiring, role);
	struct mpmu_hw_reg *new = place.size ? kmalloc(sizeof(*new), GFP_KERNEL) : NULL;
	struct mpmu_hw_reg *first = mpmu_find_reg(check->table->regs[role], &place) ?: new;
	struct mpmu_hw_reg **list = &check->table->regs[first == new ? role : MPMU_SHARER];

	check->out_of_memory |= place.size && !new;
	if (!new)
		return (struct mpmu_bits){ };
	*new = (struct mpmu_hw_reg){ .next = *list, .place = place, .role = role, .by = by };
	strscpy(new->member, check->member, sizeof(new->member));
	if (!is_free(check, new, role))
		xa_store(&check->faulty, (unsigned long)reg, check, GFP_KERNEL);
	*list = new;
	new->nr = first == new ? check->table->nr_regs++ : 0;
	first->owned |= place.mask;
	return (struct mpmu_bits){ first, place.mask, place.mask };
}
