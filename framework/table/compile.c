// SPDX-License-Identifier: GPL-2.0-only
/* Compiling a table, so that counting needs no look at it. */
#include "check.h"

static void wire_count(struct mpmu_check *check, struct mpmu_wiring *wiring)
{
	const struct mpmu_counter *count = wiring->count;
	struct mpmu_place *low = &wiring->low, *high = &wiring->high;
	struct mpmu_table *table = check->table;
	unsigned int parts = 1;

	mpmu_claim(check, &count->value, wiring, MPMU_COUNT, wiring->fixed ? count->plus : NULL);
	mpmu_claim(check, &count->high, wiring, MPMU_COUNT, wiring->fixed ? count->plus : NULL);
	*low = mpmu_check_reg(check, &count->value, wiring, MPMU_COUNT);
	*high = mpmu_check_reg(check, &count->high, wiring, MPMU_COUNT);
	if (low->size == 8 && table->desc.only_32bit) {
		*high = (struct mpmu_place){ low->mask >> 32, low->offset + 4, low->page, 4 };
		*low = (struct mpmu_place){ (u32)low->mask, low->offset, low->page, 4 };
		if (!low->mask)
			swap(*low, *high);
	}
	/* The further parts of a sum may be other events' counts too, so they are not claimed. */
	for (; count->plus && count->plus[parts - 1]; parts++) {
		struct mpmu_reg part = count->high.offset > count->value.offset ? count->high :
										  count->value;

		part.offset += count->plus[parts - 1] - count->value.offset;
		mpmu_check_reg(check, &part, wiring, MPMU_COUNT);
	}
	wiring->max = GENMASK_ULL(clamp_t(int, count->width, 1, 64) - 1, 0);
	wiring->saturates = table->desc.restart.zero && (wiring->bank || table->desc.restart.fixed);
	wiring->plain = count->width == 64 && !high->size && !wiring->saturates && !count->plus &&
			!count->multiplier && !count->value.invert;
	table->most_parts = max(table->most_parts, parts);
	table->width = min_not_zero(table->width, count->width);
}

static void wire_field(struct mpmu_check *check, struct mpmu_wiring *wiring,
		       const struct mpmu_field *field)
{
	struct mpmu_table *table = check->table;
	unsigned int nr = mpmu_find_word(table, &field->to, wiring->page);
	struct mpmu_bits *bits = wiring->words + nr, own;
	struct mpmu_word *word = table->words + nr;
	u64 mask = mpmu_reg_mask(&field->to);

	about("%sfields '%s'", wiring->fixed ? "fixed." : "", field->name ?: "");
	check->fatal |= !require(!mask || nr < MPMU_MAX_WORDS, "goes to one register too many");
	if (!mask || check->fatal)
		return;
	*word = (struct mpmu_word){ &field->to, word->inverted, wiring->page };
	word->inverted |= field->to.invert ? mask : 0;
	table->nr_words = max_t(u16, table->nr_words, nr + 1);

	/* check_pair() has the rules for two fields of one word. */
	own = mpmu_claim(check, &field->to, wiring, MPMU_SHADOWED,
			 mpmu_is_array(&field->to) ? (void *)bits : word);
	*bits = (struct mpmu_bits){ own.reg, bits->mask | own.mask, div64_u64(own.mask, mask) };
}

/* Claim an enable bit, and return it with the value that opens it. */
static struct mpmu_bits wire_enable(struct mpmu_check *check, const struct mpmu_reg *reg,
				    const struct mpmu_wiring *wiring)
{
	struct mpmu_bits on = mpmu_claim(check, reg, wiring, MPMU_SHADOWED, NULL);

	if (on.reg && reg->invert)
		on.reg->idle |= on.mask;
	return (struct mpmu_bits){ on.reg, on.mask, reg->invert ? 0 : on.mask };
}

static void wire_gate(struct mpmu_check *check, struct mpmu_wiring *wiring, const char *name)
{
	const struct mpmu_table *table = check->table;
	const struct mpmu_gate *gate = wiring->fixed ? &wiring->fixed->gate : &table->desc.gate;
	struct mpmu_bits *off = &wiring->gate[false], *on = &wiring->gate[true];

	about("gate.on of %s", name);
	wiring->gate_word = -1;
	if (gate->kind == MPMU_BIT) {
		*on = wire_enable(check, &gate->on, wiring);
		*off = (struct mpmu_bits){ on->reg, on->mask, on->value ^ on->mask };
	} else if (gate->kind == MPMU_SET_CLEAR) {
		*on = mpmu_claim(check, &table->desc.gate.on, wiring, MPMU_STROBES, NULL);
		about("gate.off of %s", name);
		*off = mpmu_claim(check, &table->desc.gate.off, wiring, MPMU_STOPS, NULL);
	} else if (gate->kind == MPMU_ZERO_SELECT && !check->faults) {
		/* The selector is written last, as the gate. */
		wiring->gate_word = mpmu_find_word(table, &table->event->to, wiring->page);
		swap(*on, wiring->words[wiring->gate_word]);
		*off = (struct mpmu_bits){ on->reg, on->mask };
	}
}

/* Claim the counter's bit in overflow.@member. */
#define claim_overflow(member, role) \
	(about("overflow." #member " of %s", name), \
	 mpmu_claim(check, &desc->overflow.member, wiring, role, NULL))

static void wire_counter(struct mpmu_check *check, struct mpmu_wiring *wiring)
{
	const char *name = wiring->fixed ? wiring->fixed->event.name : "a counter";
	const struct mpmu_desc *desc = &check->table->desc;

	about("the count of %s", name);
	wire_count(check, wiring);
	mpmu_for_each_field(field, wiring->fixed ? wiring->fixed->fields : desc->fields)
		wire_field(check, wiring, field);
	wire_gate(check, wiring, name);
	wiring->flag = claim_overflow(status, MPMU_STATUS);
	claim_overflow(clear, MPMU_STROBES);
	claim_overflow(disable, MPMU_DISABLES_IRQ);
	if (wiring->max != U64_MAX)
		claim_overflow(enable, MPMU_ENABLES_IRQ);
	else
		wiring->flag.reg = NULL;
	about("global");
	if (mpmu_has_copy(wiring, &desc->global))
		check->table->global[wiring->page] = wire_enable(check, &desc->global, wiring);
}

/* What init writes through a mask is borrowed, and what on_stop parks at is the idle value. */
static void wire_write(struct mpmu_check *check, const struct mpmu_write *list,
		       const struct mpmu_write *write, const struct mpmu_wiring *wiring)
{
	struct mpmu_place place = mpmu_check_reg(check, &write->reg, wiring, MPMU_SHADOWED);
	struct mpmu_hw_reg *reg = mpmu_find_reg(check->table->regs[MPMU_SHADOWED], &place);
	bool masked = write->reg.mask || write->reg.lane;

	if (!write->wait && list == check->table->desc.init) {
		reg = mpmu_claim(check, &write->reg, wiring, masked ? MPMU_SHADOWED : MPMU_SHARER,
				 list).reg;
		if (reg)
			reg->borrowed |= place.mask;
	} else if (!write->wait && list == check->table->desc.on_stop && reg) {
		reg->idle &= ~place.mask;
		reg->idle |= mpmu_scatter(write->value, place.mask) & reg->owned & ~reg->borrowed;
	}
}

static void wire_sequence(struct mpmu_check *check, const char *name, const struct mpmu_write *list)
{
	const struct mpmu_restart *restart = &check->table->desc.restart;

	for (const struct mpmu_write *write = list; write; write++) {
		const struct mpmu_reg *reg = &write->reg;

		about("%s[%td]", name, write - list);
		require(reg->size || !(write->value || reg->offset), "has no size");
		if (!reg->size)
			return;
		require(!reg->invert, "cannot have invert");
		at_most("the value", write->value, mpmu_most_for(mpmu_reg_mask(reg)));
		mpmu_for_each_wiring(wiring, check->table)
			if (mpmu_has_copy(wiring, reg) ||
			    (wiring->saturates && (list == restart->hold || list == restart->zero)))
				wire_write(check, list, write, wiring);
	}
}

static void join_pools(struct mpmu_table *table, struct mpmu_wiring *wiring)
{
	wiring->pools = BIT(wiring->bank->id);
	mpmu_for_each_constraint(each, &table->desc)
		if (each->bank == wiring->bank->id && wiring->index < 64 &&
		    each->counters & BIT_ULL(wiring->index))
			wiring->pools |= BIT(MPMU_MAX_BANKS + each - table->desc.constraints);
	mpmu_for_each_in(pool, table->pools, MPMU_MAX_POOLS)
		if (wiring->pools & BIT(pool - table->pools))
			*pool = (struct mpmu_pool){ wiring->pools & (pool->within ?: U32_MAX),
						    pool->size + 1, wiring->page };
}

static void list_counters(struct mpmu_table *table)
{
	struct mpmu_wiring *list = table->wiring;
	unsigned long nr = 0, pages = 0;

	mpmu_for_each_bank(bank, &table->desc)
		for (u16 index = bank->first; index < bank->first + bank->count; index++)
			list[nr++] = (struct mpmu_wiring){ &table->desc.counter, .bank = bank,
							   .index = index, .page = bank->page };
	mpmu_for_each_fixed(row, &table->desc)
		list[nr++] = (struct mpmu_wiring){ &row->counter, row, .index = row->index };
	mpmu_for_each_wiring(wiring, table) {
		wiring->first_in_page = !__test_and_set_bit(wiring->page, &pages);
		if (wiring->bank)
			join_pools(table, wiring);
	}
}

/* The terms take the highest free config bits, which a table is least likely to grow into. */
static void add_slice_terms(struct mpmu_table *table)
{
	for (int bit = 64 * MPMU_CONFIG_WORDS - 1; bit >= 0; bit--) {
		int word = bit / 64, top = bit % 64, low = top - ilog2(MPMU_MAX_SLICES);

		if (low < 0 || table->named[word] & GENMASK_ULL(top, low))
			continue;
		table->slice[0] = (struct mpmu_field){ MPMU_FORMAT("slice", word, top - 1, low) };
		table->slice[1] = (struct mpmu_field){ MPMU_FORMAT("slice_en", word, top, top) };
		return;
	}
}

static void wire(struct mpmu_check *check, struct mpmu_table *table)
{
	const struct mpmu_desc *desc = &table->desc;

	list_counters(table);
	mpmu_for_each_constraint(row, desc) {
		about("constraints[%td]", row - desc->constraints);
		require(table->pools[MPMU_MAX_BANKS + row - desc->constraints].size ==
			hweight64(row->counters), "has too many counters: %#llx", row->counters);
	}
	mpmu_for_each_wiring(wiring, table)
		wire_counter(check, wiring);
	wire_sequence(check, "init", desc->init);
	wire_sequence(check, "exit", desc->exit);
	wire_sequence(check, "start", desc->start);
	wire_sequence(check, "stop", desc->stop);
	wire_sequence(check, "on_start", desc->on_start);
	wire_sequence(check, "on_stop", desc->on_stop);
	wire_sequence(check, "restart.hold", desc->restart.hold);
	wire_sequence(check, "restart.zero", desc->restart.zero);
	mpmu_for_each_reg(reg, table, MPMU_SHADOWED)
		if (desc->keep_other_bits || reg->borrowed)
			reg->keep = mpmu_all_ones(&reg->place) & ~reg->owned;

	mpmu_for_each_field(field, desc->fields)
		table->named[field->word] |= field->name ? field->bits : 0;
	if ((desc->slices.count || desc->slices.ranges) &&
	    !mpmu_field_find(desc->fields, "slice") && !mpmu_field_find(desc->fields, "slice_en"))
		add_slice_terms(table);
}

/* Note what follows from the table at a glance. From here on, a restart is two sequences. */
static void summarize(struct mpmu_table *table, struct mpmu_desc *desc)
{
	struct mpmu_restart *restart = &desc->restart;

	table->strobes[0][0] = (struct mpmu_write){ restart->stop, 1 };
	table->strobes[1][0] = (struct mpmu_write){ restart->start, 1 };
	restart->hold = restart->hold ?: restart->stop.size ? table->strobes[0] : NULL;
	restart->zero = restart->zero ?: restart->start.size ? table->strobes[1] : NULL;
	table->shared_restart = restart->zero;
	mpmu_for_each_write(write, restart->zero)
		table->shared_restart &= !mpmu_is_array(&write->reg);

	desc->only_32bit |= !IS_ENABLED(CONFIG_64BIT);
	table->has_global_gate = desc->global.size || desc->stop;
	table->pauses_by_restart = desc->stop_to_program && !table->has_global_gate;
	table->event = mpmu_field_find(desc->fields, "event");
	mpmu_for_each_field(field, desc->fields)
		table->bank = field->picks_bank ? field : table->bank;
	mpmu_for_each_bank(bank, desc) {
		table->nr_programmed += bank->count;
		table->last_page = max3(table->last_page, bank->page, (u8)desc->two_pages);
	}
	table->nr_counters = table->nr_programmed;
	mpmu_for_each_fixed(fixed, desc)
		table->nr_counters++;
}

/*
 * Check and compile @desc into the zeroed @table. Faults are logged, and give -EINVAL; or
 * in the probe of @dev, -ENXIO, to which the driver core adds no line of its own. Even after
 * an error, call mpmu_table_destroy().
 */
int mpmu_table_init(struct mpmu_table *table, const struct mpmu_desc *desc, struct device *dev)
{
	struct mpmu_check check = { table, dev };

	xa_init(&check.faulty);
	table->desc = *desc;
	summarize(table, &table->desc);
	mpmu_check_members(&check, &table->desc);
	if (!check.fatal) {
		table->wiring = kvcalloc(table->nr_counters, sizeof(*table->wiring), GFP_KERNEL);
		if (!table->wiring)
			return -ENOMEM;
		wire(&check, table);
	}
	mpmu_check_events(&check, table);
	xa_destroy(&check.faulty);
	return check.faults ? (dev ? -ENXIO : -EINVAL) : check.out_of_memory ? -ENOMEM : 0;
}

void mpmu_table_destroy(struct mpmu_table *table)
{
	mpmu_for_each_in(list, table->regs, MPMU_NR_ROLES)
		for (struct mpmu_hw_reg *reg; (reg = *list); kfree(reg))
			*list = reg->next;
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
