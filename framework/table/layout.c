// SPDX-License-Identifier: GPL-2.0-only
/* From a table's description of a register to each counter's copy of it. */
#include "table.h"

/* In an array of lanes, the bits of counter 0 */
u64 mpmu_reg_mask(const struct mpmu_reg *reg)
{
	return reg->mask ?: reg->size ? GENMASK_ULL(min(reg->lane ?: 8 * reg->size, 64) - 1, 0) : 0;
}

/* The counters that share each register */
unsigned int mpmu_lanes(const struct mpmu_reg *reg)
{
	return reg->lane ? reg->lanes ?: 8 * reg->size / reg->lane : 1;
}

bool mpmu_same_reg(const struct mpmu_reg *a, const struct mpmu_reg *b)
{
	return a->offset == b->offset && a->stride == b->stride && a->size == b->size &&
	       a->page == b->page && a->lane == b->lane && a->lanes == b->lanes;
}

/* A device-wide register is reached through the first counter of each page. */
bool mpmu_has_copy(const struct mpmu_wiring *wiring, const struct mpmu_reg *reg)
{
	return reg->size && (mpmu_is_array(reg) ? !wiring->fixed : wiring->first_in_page);
}

struct mpmu_place mpmu_locate(const struct mpmu_reg *reg, const struct mpmu_wiring *wiring)
{
	unsigned int index = mpmu_is_array(reg) ? wiring->index : 0, lanes = mpmu_lanes(reg);
	u64 offset = reg->offset + (u64)(index / lanes) * (reg->stride ?: reg->size);

	return (struct mpmu_place){
		mpmu_reg_mask(reg) << index % lanes * reg->lane, min_t(u64, offset, U32_MAX),
		reg->page + wiring->page, reg->size,
	};
}

/* Return the word that holds @reg in the copy of the registers on @page, or else nr_words. */
unsigned int mpmu_find_word(const struct mpmu_table *table, const struct mpmu_reg *reg, u8 page)
{
	mpmu_for_each_in(word, table->words, table->nr_words)
		if (mpmu_same_reg(word->reg, reg) && word->page == page)
			return word - table->words;
	return table->nr_words;
}

struct mpmu_hw_reg *mpmu_find_reg(struct mpmu_hw_reg *list, const struct mpmu_place *place)
{
	while (list && (list->place.offset != place->offset || list->place.page != place->page))
		list = list->next;
	return list;
}
