// SPDX-License-Identifier: GPL-2.0-only
/* What follows from a table's lists: its counters, words, pools and register addresses. */
#include "table.h"

/* One counter's copy of a register */
struct mpmu_place mpmu_locate(const struct mpmu_reg *reg, const struct mpmu_wiring *wiring)
{
	unsigned int lanes = reg->lane ? reg->lanes ?: 8 * reg->size / reg->lane : 1;
	unsigned int index = mpmu_is_array(reg) ? wiring->index : 0;
	unsigned int shift = index % lanes * reg->lane;
	u64 offset = reg->offset + (u64)(index / lanes) * (reg->stride ?: reg->size);

	return (struct mpmu_place){
		.mask = mpmu_reg_mask(reg) << shift,
		.offset = min_t(u64, offset, U32_MAX),
		.page = reg->page + wiring->page,
		.size = reg->size,
		.shift = shift,
	};
}

/* One counter's bit of a bitmap. The mask is 0 if the bitmap has too few. */
struct mpmu_place mpmu_locate_bit(const struct mpmu_table *table, const struct mpmu_reg *bitmap,
				  const struct mpmu_wiring *wiring)
{
	struct mpmu_place place = { 0, bitmap->offset, bitmap->page, bitmap->size };
	unsigned int bit = wiring->index;

	if (bitmap->stride) {
		place.offset += (wiring->bank - table->desc.banks) * bitmap->stride;
		bit -= wiring->bank->first;
	} else if (!bitmap->mask) {
		place.offset += bit / (8 * bitmap->size) * bitmap->size;
		bit %= 8 * bitmap->size;
	}
	place.mask = bit < 64 ? mpmu_scatter(BIT_ULL(bit), mpmu_reg_mask(bitmap)) : 0;
	return place;
}

/* Return the word that holds @reg in the copy of the registers on @page, or -1. */
int mpmu_find_word(const struct mpmu_table *table, const struct mpmu_reg *reg, unsigned int page)
{
	for (unsigned int nr = 0; mpmu_reg_mask(reg) && nr < table->nr_words; nr++)
		if (mpmu_same_reg(&table->words[nr].reg, reg) && table->words[nr].page == page)
			return nr;
	return -1;
}

/* The named events, those of fixed counters first. Count up from 0 until NULL. */
const struct mpmu_event *mpmu_nth_event(const struct mpmu_table *table, unsigned int nth)
{
	const struct mpmu_desc *desc = &table->desc;

	mpmu_for_each_fixed(fixed, desc)
		if (!nth--)
			return &fixed->event;
	return desc->events && desc->events[nth].name ? &desc->events[nth] : NULL;
}
EXPORT_SYMBOL_GPL(mpmu_nth_event);

int mpmu_list_counters(struct mpmu_table *table)
{
	const struct mpmu_desc *desc = &table->desc;
	struct mpmu_wiring *next;
	unsigned long pages = 0;

	mpmu_for_each_bank(bank, desc)
		table->nr_programmed += bank->count;
	table->nr_counters = table->nr_programmed;
	mpmu_for_each_fixed(fixed, desc)
		table->nr_counters++;
	next = kvcalloc(table->nr_counters, sizeof(*next), GFP_KERNEL);
	if (!next)
		return -ENOMEM;

	table->wiring = next;
	mpmu_for_each_bank(bank, desc)
		for (unsigned int index = bank->first; index < bank->first + bank->count; index++)
			*next++ = (struct mpmu_wiring){
				.count = &desc->counter, .bank = bank, .index = index,
				.page = bank->page,
			};
	mpmu_for_each_fixed(fixed, desc) {
		*next++ = (struct mpmu_wiring){
			.count = &fixed->counter, .fixed = fixed, .index = fixed->index,
		};
	}
	mpmu_for_each_wiring(wiring, table)
		wiring->first_in_page = !__test_and_set_bit(wiring->page, &pages);
	return 0;
}

static bool add_words(struct mpmu_table *table, const struct mpmu_field *fields, unsigned int page)
{
	mpmu_for_each_field(field, fields) {
		int nr = mpmu_find_word(table, &field->to, page);
		u64 mask = mpmu_reg_mask(&field->to);

		if (!mask)
			continue;
		if (nr < 0) {
			if (table->nr_words == MPMU_MAX_WORDS)
				return false;
			nr = table->nr_words++;
			table->words[nr] = (struct mpmu_word){ field->to, .page = page };
		}
		table->words[nr].reg.mask |= mask;
		table->words[nr].inverted |= field->to.invert ? mask : 0;
		table->per_counter |= mpmu_is_array(&field->to) << nr;
	}
	return true;
}

/* False if there are too many. */
bool mpmu_list_words(struct mpmu_table *table)
{
	bool fit = true;

	mpmu_for_each_field(field, table->desc.fields) {
		if (field->name)
			table->named[field->word] |= field->bits;
		if (field->picks_bank)
			table->bank = field;
	}
	table->event = mpmu_field_find(table->desc.fields, "event");
	mpmu_for_each_wiring(wiring, table) {
		if (wiring->fixed)
			fit &= add_words(table, wiring->fixed->fields, 0);
		else if (wiring->first_in_page)
			fit &= add_words(table, table->desc.fields, wiring->page);
	}
	return fit;
}

static bool is_subpool(const struct mpmu_pool *a, const struct mpmu_pool *b)
{
	return a->size && bitmap_subset(a->counters, b->counters, MPMU_MAX_COUNTERS);
}

static void add_to_pool(struct mpmu_pool *pool, unsigned int nr, const struct mpmu_wiring *wiring)
{
	__set_bit(nr, pool->counters);
	__set_bit(nr, pool->preferred);
	pool->size++;
	pool->page = wiring->page;
}

void mpmu_list_pools(struct mpmu_table *table)
{
	struct mpmu_pool *pools = table->pools;

	for (unsigned int nr = 0; nr < table->nr_programmed; nr++) {
		const struct mpmu_wiring *wiring = &table->wiring[nr];

		add_to_pool(&pools[wiring->bank->id], nr, wiring);
		mpmu_for_each_constraint(each, &table->desc)
			if (each->bank == wiring->bank->id && wiring->index < 64 &&
			    each->counters & BIT_ULL(wiring->index))
				add_to_pool(&pools[MPMU_MAX_BANKS + each - table->desc.constraints],
					    nr, wiring);
	}
	for (struct mpmu_pool *inner = pools; inner < pools + MPMU_MAX_POOLS; inner++) {
		for (struct mpmu_pool *outer = pools; outer < pools + MPMU_MAX_POOLS; outer++) {
			if (!is_subpool(inner, outer))
				continue;
			inner->within |= BIT(outer - pools);
			if (inner->size < outer->size)
				bitmap_andnot(outer->preferred, outer->preferred, inner->counters,
					      MPMU_MAX_COUNTERS);
		}
	}
}

/* The terms take the highest free config bits, which a table is least likely to grow into. */
void mpmu_add_slice_terms(struct mpmu_table *table)
{
	const unsigned int width = ilog2(MPMU_MAX_SLICES);

	if (mpmu_field_find(table->desc.fields, "slice") ||
	    mpmu_field_find(table->desc.fields, "slice_en"))
		return;
	for (int word = MPMU_CONFIG_WORDS - 1; word >= 0; word--) {
		for (int top = 63; top >= (int)width; top--) {
			if (table->named[word] & GENMASK_ULL(top, top - width))
				continue;
			table->slice[0] = (struct mpmu_field){
				MPMU_FORMAT("slice", word, top - 1, top - width),
			};
			table->slice[1] = (struct mpmu_field){
				MPMU_FORMAT("slice_en", word, top, top),
			};
			return;
		}
	}
}
