// SPDX-License-Identifier: GPL-2.0-only
/* Compiling a table, so that counting needs no look at it. */
#include "check.h"

struct compiler {
	struct mpmu_table *table;
	struct mpmu_ctrl_reg spare;	/* stands in for one that could not be allocated */
	int error;
};

static struct mpmu_ctrl_reg *ctrl_reg(struct compiler *compiler, struct mpmu_place place,
				      enum mpmu_role role)
{
	struct mpmu_table *table = compiler->table;
	struct mpmu_ctrl_reg *reg = mpmu_find_ctrl_reg(table, &place);

	if (reg)
		return reg;
	reg = kmalloc(sizeof(*reg), GFP_KERNEL);
	if (!reg || xa_insert(&table->ctrl_regs, mpmu_address(&place), reg, GFP_KERNEL)) {
		kfree(reg);
		compiler->error = -ENOMEM;
		return &compiler->spare;
	}
	*reg = (struct mpmu_ctrl_reg){ { 0, place.offset, place.page, place.size }, .role = role };
	reg->nr = table->nr_ctrl_regs++;
	if (role == MPMU_STATUS)
		table->status[table->nr_status++] = reg;
	return reg;
}

/* Take the bits at @place. They are zero while idle, unless @idle_high. */
static struct mpmu_bits own(struct compiler *compiler, struct mpmu_place place, enum mpmu_role role,
			    bool idle_high)
{
	struct mpmu_ctrl_reg *reg = ctrl_reg(compiler, place, role);

	reg->place.mask |= place.mask;
	reg->idle |= idle_high ? place.mask : 0;
	return (struct mpmu_bits){ reg, place.mask, idle_high ? 0 : place.mask };
}

static struct mpmu_bits own_bit(struct compiler *compiler, const struct mpmu_reg *bitmap,
				const struct mpmu_wiring *wiring, enum mpmu_role role)
{
	if (!bitmap->size)
		return (struct mpmu_bits){ };
	return own(compiler, mpmu_locate_bit(compiler->table, bitmap, wiring), role, false);
}

static void wire_count(struct mpmu_table *table, struct mpmu_wiring *wiring)
{
	const struct mpmu_counter *count = wiring->count;
	struct mpmu_place *low = &wiring->low, *high = &wiring->high;
	unsigned int parts = 1;

	*low = mpmu_locate(&count->value, wiring);
	if (count->high.size) {
		*high = mpmu_locate(&count->high, wiring);
	} else if (low->size == 8 && table->desc.only_32bit) {
		*high = (struct mpmu_place){ low->mask >> 32, low->offset + 4, low->page, 4 };
		*low = (struct mpmu_place){ (u32)low->mask, low->offset, low->page, 4 };
		if (!low->mask)
			swap(*low, *high);
	}
	wiring->max = GENMASK_ULL(count->width - 1, 0);
	wiring->saturates = table->desc.restart.zero &&
			    (!wiring->fixed || table->desc.restart.fixed);
	wiring->plain = count->width == 64 && !high->size && !wiring->saturates && !count->plus &&
			!count->multiplier && !count->value.invert;

	while (count->plus && count->plus[parts - 1])
		parts++;
	table->most_parts = max(table->most_parts, parts);
	table->width = min(table->width, count->width);
}

static void wire_words(struct compiler *compiler, struct mpmu_wiring *wiring)
{
	const struct mpmu_table *table = compiler->table;

	for (unsigned int nr = 0; nr < table->nr_words; nr++) {
		const struct mpmu_word *word = &table->words[nr];
		struct mpmu_place place;

		if (!word->reg.size || word->page != wiring->page ||
		    (wiring->fixed && mpmu_is_array(&word->reg)))
			continue;
		place = mpmu_locate(&word->reg, wiring);
		wiring->words[nr] = own(compiler, place, MPMU_SHADOWED, false);
		wiring->words[nr].value = BIT_ULL(place.shift);
	}
}

static void wire_gate(struct compiler *compiler, struct mpmu_wiring *wiring)
{
	const struct mpmu_table *table = compiler->table;
	const struct mpmu_gate *gate = mpmu_gate_of(table, wiring);
	struct mpmu_bits *off = &wiring->gate[false], *on = &wiring->gate[true];

	wiring->gate_word = -1;
	switch (gate->kind) {
	case MPMU_UNGATED:
		break;
	case MPMU_ZERO_SELECT:
		wiring->gate_word = mpmu_find_word(table, &table->event->to, wiring->page);
		*on = wiring->words[wiring->gate_word];
		*off = (struct mpmu_bits){ on->reg, on->mask };
		/* It is written last, as the gate. */
		wiring->words[wiring->gate_word].reg = NULL;
		break;
	case MPMU_BIT:
		*on = own(compiler, mpmu_locate(&gate->on, wiring), MPMU_SHADOWED, gate->on.invert);
		*off = (struct mpmu_bits){ on->reg, on->mask, on->value ^ on->mask };
		break;
	case MPMU_SET_CLEAR:
		*on = own_bit(compiler, &table->desc.gate.on, wiring, MPMU_STARTS);
		*off = own_bit(compiler, &table->desc.gate.off, wiring, MPMU_STOPS);
		break;
	}
}

static void wire_counter(struct compiler *compiler, struct mpmu_wiring *wiring)
{
	struct mpmu_table *table = compiler->table;
	const struct mpmu_desc *desc = &table->desc;

	wire_count(table, wiring);
	wire_words(compiler, wiring);
	wire_gate(compiler, wiring);
	wiring->flag = own_bit(compiler, &desc->overflow.status, wiring, MPMU_STATUS);
	own_bit(compiler, &desc->overflow.disable, wiring, MPMU_DISABLES_IRQ);
	if (wiring->max != U64_MAX)
		own_bit(compiler, &desc->overflow.enable, wiring, MPMU_ENABLES_IRQ);
	if (mpmu_has_copy(wiring, &desc->global))
		table->global[wiring->page] = own(compiler, mpmu_locate(&desc->global, wiring),
						  MPMU_SHADOWED, desc->global.invert);
}

/* What init writes through a mask is borrowed, and what on_stop parks at is the idle value. */
static void wire_sequences(struct compiler *compiler, const struct mpmu_wiring *wiring)
{
	struct mpmu_table *table = compiler->table;
	struct mpmu_ctrl_reg *reg;
	struct mpmu_place place;

	mpmu_for_each_write(write, table->desc.init) {
		if (write->wait || !(write->reg.mask || write->reg.lane) ||
		    !mpmu_has_copy(wiring, &write->reg))
			continue;
		place = mpmu_locate(&write->reg, wiring);
		ctrl_reg(compiler, place, MPMU_SHADOWED)->borrowed |= place.mask;
	}
	mpmu_for_each_write(write, wiring->fixed ? NULL : table->desc.on_stop) {
		place = mpmu_locate(&write->reg, wiring);
		reg = mpmu_find_ctrl_reg(table, &place);
		if (reg && !write->wait) {
			reg->idle &= ~place.mask;
			reg->idle |= mpmu_scatter(write->value, place.mask) & reg->place.mask;
		}
	}
}

static int wire(struct mpmu_table *table)
{
	struct mpmu_bits *words = kvcalloc(table->nr_counters * table->nr_words, sizeof(*words),
					   GFP_KERNEL);
	struct compiler compiler = { table };
	struct mpmu_ctrl_reg *reg;
	unsigned long address;

	if (!words)
		return -ENOMEM;
	table->width = 64;
	mpmu_for_each_wiring(wiring, table) {
		wiring->words = words + (wiring - table->wiring) * table->nr_words;
		wire_counter(&compiler, wiring);
	}
	mpmu_for_each_wiring(wiring, table)
		wire_sequences(&compiler, wiring);
	mpmu_for_each_ctrl_reg(reg, address, table)
		if (reg->role == MPMU_SHADOWED && (table->desc.keep_other_bits || reg->borrowed))
			reg->keep = mpmu_all_ones(&reg->place) & ~(reg->place.mask | reg->borrowed);
	if (mpmu_is_sliced(&table->desc))
		mpmu_add_slice_terms(table);
	return compiler.error;
}

/* From here on, a restart is always two sequences. */
static void adopt_restart(struct mpmu_table *table)
{
	struct mpmu_restart *restart = &table->desc.restart;

	table->strobes[0][0] = (struct mpmu_write){ restart->stop, 1 };
	table->strobes[1][0] = (struct mpmu_write){ restart->start, 1 };
	if (restart->stop.size && !restart->hold)
		restart->hold = table->strobes[0];
	if (restart->start.size && !restart->zero)
		restart->zero = table->strobes[1];

	table->shared_restart = restart->zero;
	mpmu_for_each_write(write, restart->zero)
		table->shared_restart &= !mpmu_is_array(&write->reg);
}

/*
 * Check and compile @desc into the zeroed @table. Faults are logged against @dev, if
 * there is one, and give -EINVAL. Even after an error, call mpmu_table_destroy().
 */
int mpmu_table_init(struct mpmu_table *table, const struct mpmu_desc *desc, struct device *dev)
{
	struct mpmu_check check = { table, dev };
	bool has_counters, can_encode;
	int ret;

	xa_init(&table->ctrl_regs);
	table->desc = *desc;
	table->desc.only_32bit |= !IS_ENABLED(CONFIG_64BIT);
	table->has_global_gate = desc->global.size || desc->stop;
	adopt_restart(table);

	mpmu_check_members(&check);
	has_counters = mpmu_check_banks(&check);
	can_encode = mpmu_check_fields(&check) && has_counters;
	ret = has_counters ? mpmu_list_counters(table) ?: mpmu_check_registers(&check) : 0;
	if (ret)
		return ret;
	if (can_encode) {
		mpmu_list_pools(table);
		can_encode = mpmu_require(&check, mpmu_list_words(table),
					  "fields go to more than %d registers or arrays",
					  MPMU_MAX_WORDS);
	}
	mpmu_check_events(&check, can_encode);
	return check.faults ? -EINVAL : wire(table);
}

void mpmu_table_destroy(struct mpmu_table *table)
{
	struct mpmu_ctrl_reg *reg;
	unsigned long address;

	mpmu_for_each_ctrl_reg(reg, address, table)
		kfree(reg);
	xa_destroy(&table->ctrl_regs);
	if (table->wiring)
		kvfree(table->wiring->words);
	kvfree(table->wiring);
}

int mpmu_desc_check(const struct mpmu_desc *desc)
{
	struct mpmu_table *table = kvzalloc(sizeof(*table), GFP_KERNEL);
	int ret;

	if (!table)
		return -ENOMEM;
	ret = mpmu_table_init(table, desc, NULL);
	mpmu_table_destroy(table);
	kvfree(table);
	return ret;
}
EXPORT_SYMBOL_GPL(mpmu_desc_check);
