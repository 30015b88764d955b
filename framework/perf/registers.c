// SPDX-License-Identifier: GPL-2.0-only
/* Control registers: shadows, gates and the known state that counting starts from. */
#include <linux/bitmap.h>

#include "io.h"

static struct mpmu_bit bit_of(const struct mpmu_reg *bitmap, unsigned int index)
{
	unsigned int bits = bitmap->size == 8 ? 64 : 32;

	return (struct mpmu_bit){ index / bits, index % bits };
}

static void init_slot(struct mpmu *pmu, struct mpmu_slot *slot, const struct mpmu_counter *counter,
		      const struct mpmu_gate *gate, unsigned int index)
{
	bool in_word = gate->kind == MPMU_BIT || gate->kind == MPMU_ZERO_SELECT;
	const struct mpmu_layout *layout = &pmu->layout;

	slot->gate = gate;
	slot->gate_word = in_word ? mpmu_layout_word(layout, mpmu_gate_reg(layout, gate)) : -1;
	slot->gate_bit = bit_of(&pmu->desc.gate.on, index);
	slot->flag = bit_of(&pmu->desc.overflow.status, index);
	slot->value = &counter->value;
	slot->offset = mpmu_offset(slot->value, slot->index);
	slot->max = GENMASK_ULL(counter->width - 1, 0);
	slot->plain = counter->width == 64 && !pmu->desc.only_32bit && !slot->sticks;
}

int mpmu_hw_init(struct mpmu *pmu)
{
	const struct mpmu_desc *desc = &pmu->desc;
	struct mpmu_slot *slot;

	pmu->nr_slots = pmu->layout.nr_programmed + pmu->layout.nr_fixed;
	pmu->slots = kcalloc(pmu->nr_slots, sizeof(*pmu->slots), GFP_KERNEL);
	if (!pmu->slots)
		return -ENOMEM;

	slot = pmu->slots;
	mpmu_for_each_bank(bank, desc) {
		bitmap_set(pmu->free[bank->id], slot - pmu->slots, bank->count);
		for (unsigned int i = 0; i < bank->count; i++, slot++) {
			slot->index = bank->first + i;
			slot->bank = bank->id;
			slot->sticks = desc->restart.start.size;
			init_slot(pmu, slot, &desc->counter, &desc->gate, slot->index);
			if (desc->overflow.status.stride)
				slot->flag = (struct mpmu_bit){ bank - desc->banks, i };
		}
	}
	mpmu_for_each_fixed(fixed, desc)
		init_slot(pmu, slot++, &fixed->counter, &fixed->gate, fixed->index);
	return 0;
}

/* Replace the bits @mask of a word: that of @slot, or the device's only one. */
static void update_word(struct mpmu *pmu, struct mpmu_slot *slot, unsigned int word, u64 mask,
			u64 value)
{
	const struct mpmu_reg *reg = &pmu->layout.words[word];
	u64 *shadow = reg->stride ? &slot->shadow[word] : &pmu->shadow[word];

	value |= *shadow & ~mask;
	if (!reg->size || (value == *shadow && !pmu->cautious))
		return;
	*shadow = value;
	mpmu_write(pmu, reg, reg->stride ? slot->index : 0, value);
}

void mpmu_hw_global(struct mpmu *pmu, bool on)
{
	const struct mpmu_reg *global = &pmu->desc.global;

	if (!global->size)
		return;
	update_word(pmu, NULL, mpmu_layout_word(&pmu->layout, global), global->mask,
		    on ? global->mask : 0);
	/* Counters, which are read next, may be on the other page. */
	mb();
}

/* Write a stopped counter's setting, short of whatever would start it. */
void mpmu_hw_program(struct mpmu *pmu, struct mpmu_slot *slot)
{
	const struct mpmu_setting *setting = &slot->request->setting;
	unsigned int words = setting->words;

	if (slot->gate->kind == MPMU_ZERO_SELECT)
		words &= ~BIT(slot->gate_word);
	mpmu_for_each_word(word, words)
		update_word(pmu, slot, word, pmu->layout.words[word].mask, setting->value[word]);
}

/* Start or stop a counter. A bitmap's bit waits in @batch for mpmu_hw_flush(). */
void mpmu_hw_gate(struct mpmu *pmu, struct mpmu_slot *slot, bool on, struct mpmu_bits *batch)
{
	const struct mpmu_gate *gate = slot->gate;

	switch (gate->kind) {
	case MPMU_UNGATED:
		break;
	case MPMU_ZERO_SELECT:
		update_word(pmu, slot, slot->gate_word, U64_MAX,
			    on ? slot->request->setting.value[slot->gate_word] : 0);
		break;
	case MPMU_BIT:
		update_word(pmu, slot, slot->gate_word, gate->on.mask, on ? gate->on.mask : 0);
		break;
	case MPMU_SET_CLEAR:
		batch->reg[slot->gate_bit.reg] |= BIT_ULL(slot->gate_bit.bit);
		break;
	}
}

static void write_bits(struct mpmu *pmu, const struct mpmu_reg *reg, const struct mpmu_bits *bits)
{
	unsigned int count = mpmu_bitmap_regs(&pmu->layout, reg);

	for (unsigned int i = 0; i < count; i++)
		if (bits->reg[i])
			mpmu_write(pmu, reg, i, bits->reg[i]);
}

void mpmu_hw_flush(struct mpmu *pmu, const struct mpmu_bits *batch, bool on)
{
	const struct mpmu_gate *gate = &pmu->desc.gate;

	if (gate->kind == MPMU_SET_CLEAR)
		write_bits(pmu, on ? &gate->on : &gate->off, batch);
	/* A counter on the other page is read next, or another CPU takes the lock. */
	mb();
}

/* Write every programmed counter's entry of an array, or a single register. */
static void write_each(struct mpmu *pmu, const struct mpmu_reg *reg, u64 value)
{
	unsigned int count = reg->stride ? pmu->layout.nr_programmed : 1;

	for (unsigned int i = 0; reg->size && i < count; i++)
		mpmu_write(pmu, reg, reg->stride ? pmu->slots[i].index : 0, value);
}

static void mark_flags(struct mpmu *pmu, struct mpmu_bits *bits, bool all)
{
	*bits = (struct mpmu_bits){ };
	mpmu_for_each_slot(slot, pmu)
		if (all || slot->flagged)
			bits->reg[slot->flag.reg] |= BIT_ULL(slot->flag.bit);
}

/* Stop every counter and interrupt, whoever started it. No shadow is trusted. */
void mpmu_hw_silence(struct mpmu *pmu)
{
	const struct mpmu_overflow *overflow = &pmu->desc.overflow;
	struct mpmu_bits bits = { };

	write_each(pmu, &pmu->desc.global, 0);
	mpmu_for_each_slot(slot, pmu) {
		if (slot->gate->kind == MPMU_SET_CLEAR)
			mpmu_hw_gate(pmu, slot, false, &bits);
		memset(slot->shadow, 0, sizeof(slot->shadow));
	}
	memset(pmu->shadow, 0, sizeof(pmu->shadow));
	for (unsigned int word = 0; word < pmu->layout.nr_words; word++)
		write_each(pmu, &pmu->layout.words[word], 0);
	mpmu_hw_flush(pmu, &bits, false);

	mark_flags(pmu, &bits, true);
	write_bits(pmu, &overflow->disable, &bits);
	for (unsigned int i = 0; i < mpmu_bitmap_regs(&pmu->layout, &overflow->status); i++)
		mpmu_write(pmu, &overflow->status, i, overflow->zero_clears ? 0 : bits.reg[i]);
	/* The interrupt line must be down before it is requested or freed. */
	mb();
}

/* True if a silenced device still flags a wrap, for which it would interrupt without end. */
bool mpmu_hw_flags_stick(struct mpmu *pmu)
{
	const struct mpmu_reg *status = &pmu->desc.overflow.status;
	struct mpmu_bits ours;

	mark_flags(pmu, &ours, true);
	for (unsigned int i = 0; i < mpmu_bitmap_regs(&pmu->layout, status); i++)
		if (mpmu_read(pmu, status, i) & ours.reg[i])
			return true;
	return false;
}

/* From any state to an idle device whose shadows and baselines are right. */
void mpmu_hw_reset(struct mpmu *pmu)
{
	const struct mpmu_desc *desc = &pmu->desc;
	struct mpmu_bits flagged;

	mpmu_hw_silence(pmu);
	mpmu_for_each_init(init, desc)
		write_each(pmu, &init->reg, init->value);
	write_each(pmu, &desc->restart.stop, 1);
	write_each(pmu, &desc->restart.start, 1);
	mark_flags(pmu, &flagged, false);
	write_bits(pmu, &desc->overflow.enable, &flagged);
	mpmu_hw_global(pmu, true);

	mpmu_for_each_slot(slot, pmu)
		slot->stale = slot->gate->kind == MPMU_UNGATED || pmu->cautious ||
			      !mpmu_read_count(pmu, slot, &slot->raw);
}
