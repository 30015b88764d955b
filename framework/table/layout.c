// SPDX-License-Identifier: GPL-2.0-only
/* Deriving a table's control words and counter pools. */
#include <linux/minmax.h>

#include "table.h"

/* Return the word that holds @reg, or -1. */
int mpmu_layout_word(const struct mpmu_layout *layout, const struct mpmu_reg *reg)
{
	if (!mpmu_reg_mask(reg))
		return -1;
	for (unsigned int word = 0; word < layout->nr_words; word++)
		if (mpmu_same_reg(&layout->words[word], reg))
			return word;
	return -1;
}

/* The number of registers that make up a bitmap. */
unsigned int mpmu_bitmap_regs(const struct mpmu_layout *layout, const struct mpmu_reg *reg)
{
	if (!reg->size)
		return 0;
	return reg->stride ? layout->nr_banks : layout->last_index / (8 * reg->size) + 1;
}

/* The named events, those of fixed counters first. Count up from 0 until NULL. */
const struct mpmu_event *mpmu_layout_event(const struct mpmu_layout *layout, unsigned int nth)
{
	const struct mpmu_desc *desc = layout->desc;

	if (nth < layout->nr_fixed)
		return &desc->fixed[nth].event;
	nth -= layout->nr_fixed;
	return desc->events && desc->events[nth].name ? &desc->events[nth] : NULL;
}

/* The register whose write starts a counter. */
const struct mpmu_reg *mpmu_gate_reg(const struct mpmu_layout *layout, const struct mpmu_gate *gate)
{
	return gate->kind == MPMU_ZERO_SELECT ? &layout->event->to : &gate->on;
}

static int add_word(struct mpmu_layout *layout, const struct mpmu_reg *reg, u64 field_bits)
{
	int word = mpmu_layout_word(layout, reg);

	if (!mpmu_reg_mask(reg))
		return 0;
	if (word < 0) {
		if (layout->nr_words == MPMU_MAX_WORDS)
			return -E2BIG;
		word = layout->nr_words++;
		layout->words[word] = *reg;
		layout->words[word].mask = 0;
		if (reg->stride)
			layout->per_counter |= BIT(word);
	}
	layout->words[word].mask |= field_bits;
	return 0;
}

static int add_words(struct mpmu_layout *layout, const struct mpmu_field *fields,
		     const struct mpmu_gate *gate)
{
	mpmu_for_each_field(field, fields)
		if (add_word(layout, &field->to, mpmu_reg_mask(&field->to)))
			return -E2BIG;
	return gate->kind == MPMU_BIT ? add_word(layout, &gate->on, 0) : 0;
}

/* The table's lists must be sound, which mpmu_layout_check() sees to first. */
int mpmu_layout_init(struct mpmu_layout *layout, const struct mpmu_desc *desc)
{
	*layout = (struct mpmu_layout){
		.desc = desc,
		.event = mpmu_field_find(desc->fields, "event"),
		.width = desc->banks[0].count ? desc->counter.width : 64,
	};

	mpmu_for_each_field(field, desc->fields) {
		if (field->name)
			layout->named[field->word] |= field->bits;
		if (field->picks_bank)
			layout->bank = field;
	}
	mpmu_for_each_bank(bank, desc) {
		layout->pool[bank->id] += bank->count;
		layout->nr_programmed += bank->count;
		layout->nr_banks++;
		layout->last_index = bank->first + bank->count - 1;
	}
	if (add_words(layout, desc->fields, &desc->gate))
		return -E2BIG;
	mpmu_for_each_fixed(fixed, desc) {
		layout->nr_fixed++;
		layout->last_index = max(layout->last_index, fixed->index);
		layout->width = min(layout->width, fixed->counter.width);
		if (add_words(layout, fixed->fields, &fixed->gate))
			return -E2BIG;
	}
	return add_word(layout, &desc->global, 0);
}
