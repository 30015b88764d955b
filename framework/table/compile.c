// SPDX-License-Identifier: GPL-2.0-only
/* Compiling a table: working out each counter's addresses and masks once, at probe. */
#include "check.h"

/* The slice terms were first given bits when perf had three config words, and keep them. */
#define SLICE_TERM_WORDS	3

static const char *counter_name(const struct mpmu_layout *layout)
{
	return layout->fixed ? layout->fixed->event.name : "a counter";
}

/* Check and claim a counter's copy of @reg. Return its bits, with the value all ones. */
static struct mpmu_bits claim_bits(struct mpmu_check *check, const struct mpmu_reg *reg,
				   const struct mpmu_layout *layout, enum mpmu_reg_type type,
				   const void *overlap_key)
{
	struct mpmu_loc loc = mpmu_check_reg(check, reg, layout, type);
	struct mpmu_hw_reg *hw_reg = mpmu_claim(check, reg, &loc, type, overlap_key);

	if (hw_reg && type == MPMU_REG_CONTROL && reg->invert)
		hw_reg->idle |= loc.mask;
	return (struct mpmu_bits){ .reg = hw_reg, .mask = loc.mask, .value = loc.mask };
}

/* Claim an enable bit, and return it with the value that enables. */
static struct mpmu_bits claim_enable(struct mpmu_check *check, const struct mpmu_reg *reg,
				     const struct mpmu_layout *layout)
{
	struct mpmu_bits bits = claim_bits(check, reg, layout, MPMU_REG_CONTROL, NULL);

	if (reg->invert)
		bits.value = 0;
	return bits;
}

/* Turn a 64-bit count register into two halves, or into the one half that has its bits. */
static void split_count(struct mpmu_layout *layout)
{
	struct mpmu_loc *low = &layout->low, *high = &layout->high;

	low->size = 4;
	*high = *low;
	high->offset += 4;
	high->mask = upper_32_bits(low->mask);
	low->mask = lower_32_bits(low->mask);

	if (!low->mask)
		swap(*low, *high);
	if (!high->mask)
		high->size = 0;
}

/* The further parts of a sum may be other events' counts too, so they are not claimed. */
static void compile_parts(struct mpmu_check *check, struct mpmu_layout *layout)
{
	const struct mpmu_counter *count = layout->count;
	u32 window = mpmu_region(&check->table->desc, layout->low.region).size;
	u32 last = max(layout->low.offset, layout->high.offset);

	layout->nr_parts = 1;
	for (const u32 *plus = count->plus; plus && *plus; plus++) {
		s64 offset = (s64)last + *plus - count->value.offset;
		s64 high_offset = (s64)layout->high.offset + *plus - count->value.offset;

		layout->nr_parts++;
		if (!layout->low.size || mpmu_was_reported(check, plus))
			continue;

		if (!IS_ALIGNED(*plus, layout->low.size))
			mpmu_fault(check, "has a part at %#x, which is unaligned", *plus);
		else if (offset + layout->low.size > window ||
			 (layout->high.size && high_offset < 0))
			mpmu_fault(check, "at %#llx is outside the window of %#x", offset, window);
		else
			continue;
		mpmu_mark_reported(check, plus);
	}
}

static void compile_count(struct mpmu_check *check, struct mpmu_layout *layout)
{
	const struct mpmu_counter *count = layout->count;
	struct mpmu_table *table = check->table;
	const struct mpmu_restart *restart = &table->desc.restart;
	const void *sum = layout->fixed ? count->plus : NULL;

	mpmu_about(check, "the count of %s", counter_name(layout));
	layout->low = mpmu_check_reg(check, &count->value, layout, MPMU_REG_COUNT);
	layout->high = mpmu_check_reg(check, &count->high, layout, MPMU_REG_COUNT);
	mpmu_claim(check, &count->value, &layout->low, MPMU_REG_COUNT, sum);
	mpmu_claim(check, &count->high, &layout->high, MPMU_REG_COUNT, sum);
	if (layout->low.size == 8 && table->desc.only_32bit)
		split_count(layout);
	layout->low_bits = hweight64(layout->low.mask);
	compile_parts(check, layout);

	/* A wrong width has been reported. */
	layout->max = GENMASK_ULL(clamp_t(int, count->width, 1, 64) - 1, 0);
	layout->cleared = count->value.invert ? layout->max : 0;
	layout->saturates = restart->zero && (!layout->fixed || restart->fixed);
	layout->is_plain_64 = count->width == 64 && !layout->high.size && !count->value.invert;
	table->width = min_t(unsigned int, table->width, count->width);
}

/* Return the index of the target that @field goes to, which is added if it is new, or -1. */
static int get_target(struct mpmu_check *check, const struct mpmu_field *field)
{
	struct mpmu_table *table = check->table;
	int nr = mpmu_find_target(table, &field->to);

	if (nr < 0 && table->nr_targets == MPMU_MAX_TARGETS) {
		if (!check->fatal)
			mpmu_fault(check, "goes to one register too many: fields may reach %d",
				   MPMU_MAX_TARGETS);
		check->fatal = true;
		return -1;
	}
	if (nr < 0) {
		nr = table->nr_targets++;
		table->targets[nr].reg = &field->to;
	}
	if (field->to.invert)
		table->targets[nr].inverted |= mpmu_reg_mask(&field->to);
	return nr;
}

static void compile_field(struct mpmu_check *check, struct mpmu_layout *layout,
			  const struct mpmu_field *field)
{
	const void *overlap_key;
	struct mpmu_bits bits;
	int nr;

	if (!mpmu_reg_mask(&field->to))
		return;

	mpmu_about_field(check, layout->fixed, field);
	nr = get_target(check, field);
	if (nr < 0)
		return;

	/* Whether two rows for one copy of a target may overlap is for mpmu_check_fields(). */
	if (mpmu_is_array(&field->to))
		overlap_key = &layout->targets[nr];
	else
		overlap_key = &check->table->targets[nr];
	bits = claim_bits(check, &field->to, layout, MPMU_REG_CONTROL, overlap_key);
	if (!bits.reg)
		return;

	layout->targets[nr].reg = bits.reg;
	layout->targets[nr].shift = mpmu_lane_shift(&field->to, layout);
}

/* The register that holds the event code is the gate. What starts it depends on the event. */
static void compile_zero_select(const struct mpmu_table *table, struct mpmu_layout *layout)
{
	const struct mpmu_reg *selector = &table->event_field->to;
	int nr = mpmu_find_target(table, selector);
	u64 mask = 0;

	for (const struct mpmu_field *field = table->desc.fields; mpmu_is_field(field); field++) {
		if (mpmu_same_reg(&field->to, selector))
			mask |= mpmu_reg_mask(&field->to);
	}

	layout->gate_target = nr;
	layout->stop.reg = layout->targets[nr].reg;
	layout->stop.mask = mask << layout->targets[nr].shift;
	layout->start = layout->stop;
}

static void compile_gate(struct mpmu_check *check, struct mpmu_layout *layout)
{
	const struct mpmu_gate *shared = &check->table->desc.gate;
	const struct mpmu_gate *gate = layout->fixed ? &layout->fixed->gate : shared;

	layout->gate_target = -1;
	mpmu_about(check, "gate.on of %s", counter_name(layout));

	switch (gate->kind) {
	case MPMU_UNGATED:
		break;
	case MPMU_ZERO_SELECT:
		/* After a fault, the event code may go to no register. */
		if (!check->faults)
			compile_zero_select(check->table, layout);
		break;
	case MPMU_BIT:
		layout->start = claim_enable(check, &gate->on, layout);
		layout->stop = layout->start;
		layout->stop.value ^= layout->stop.mask;
		layout->starts_in_bitmap = layout->fixed || gate->on.lane;
		break;
	case MPMU_SET_CLEAR:
		layout->start = claim_bits(check, &shared->on, layout, MPMU_REG_START, NULL);
		mpmu_about(check, "gate.off of %s", counter_name(layout));
		layout->stop = claim_bits(check, &shared->off, layout, MPMU_REG_STOP, NULL);
		layout->starts_in_bitmap = true;
		break;
	}

	if (!layout->fixed && check->table->desc.on_start)
		layout->starts_in_bitmap = false;
}

static void compile_overflow(struct mpmu_check *check, struct mpmu_layout *layout)
{
	const struct mpmu_overflow *overflow = &check->table->desc.overflow;
	const char *name = counter_name(layout);
	struct mpmu_bits flag;

	mpmu_about(check, "overflow.status of %s", name);
	flag = claim_bits(check, &overflow->status, layout, MPMU_REG_IRQ_STATUS, NULL);
	mpmu_about(check, "overflow.clear of %s", name);
	claim_bits(check, &overflow->clear, layout, MPMU_REG_IRQ_CLEAR, NULL);
	mpmu_about(check, "overflow.disable of %s", name);
	claim_bits(check, &overflow->disable, layout, MPMU_REG_IRQ_DISABLE, NULL);

	/* A 64-bit counter needs no interrupt, so its bit is only ever masked. */
	if (layout->max == U64_MAX)
		return;
	mpmu_about(check, "overflow.enable of %s", name);
	claim_bits(check, &overflow->enable, layout, MPMU_REG_IRQ_ENABLE, NULL);
	layout->overflow = flag;
}

static void compile_counter(struct mpmu_check *check, struct mpmu_layout *layout)
{
	const struct mpmu_field *field = check->table->desc.fields;

	if (layout->fixed)
		field = layout->fixed->fields;

	compile_count(check, layout);
	for (; mpmu_is_field(field); field++)
		compile_field(check, layout, field);
	compile_gate(check, layout);
	compile_overflow(check, layout);
}

static void compile_global_gate(struct mpmu_check *check)
{
	struct mpmu_table *table = check->table;
	const struct mpmu_reg *global = &table->desc.global;

	/* An array has been reported. */
	if (mpmu_is_array(global))
		return;

	mpmu_about(check, "global");
	for (unsigned int i = 0; i < table->nr_counters; i++) {
		const struct mpmu_layout *layout = &table->layouts[i];

		if (mpmu_has_copy(table, layout, global))
			table->globals[table->nr_globals++] = claim_enable(check, global, layout);
	}
}

/* Bits that init writes through a mask are saved, and restored at the last close. */
static void compile_init_write(struct mpmu_check *check, const struct mpmu_write *write,
			       const struct mpmu_loc *loc)
{
	const void *overlap_key = check->table->desc.init;
	struct mpmu_hw_reg *reg;

	if (!write->reg.mask && !write->reg.lane) {
		mpmu_claim(check, &write->reg, loc, MPMU_REG_INIT, overlap_key);
		return;
	}
	reg = mpmu_claim(check, &write->reg, loc, MPMU_REG_CONTROL, overlap_key);
	if (reg)
		reg->saved |= loc->mask;
}

/* The value at which on_stop parks a field is also its value on an idle device. */
static void compile_on_stop_write(struct mpmu_check *check, const struct mpmu_write *write,
				  const struct mpmu_loc *loc)
{
	struct mpmu_hw_reg *reg = mpmu_find_reg(check->table, MPMU_REG_CONTROL, loc);

	if (!reg)
		return;
	reg->idle &= ~loc->mask;
	reg->idle |= mpmu_scatter(write->value, loc->mask) & reg->loc.mask & ~reg->saved;
}

static void compile_write(struct mpmu_check *check, const struct mpmu_write *sequence,
			  const struct mpmu_write *write)
{
	const struct mpmu_table *table = check->table;
	const struct mpmu_desc *desc = &table->desc;
	bool is_restart = sequence == desc->restart.hold || sequence == desc->restart.zero;

	if (write->reg.invert)
		mpmu_fault(check, "cannot have invert");
	mpmu_check_limit(check, "the value", write->value,
			 mpmu_mask_max(mpmu_reg_mask(&write->reg)));

	for (unsigned int i = 0; i < table->nr_counters; i++) {
		const struct mpmu_layout *layout = &table->layouts[i];
		struct mpmu_loc loc;

		/* A restart may be run for a fixed counter too. */
		if (!mpmu_has_copy(table, layout, &write->reg) &&
		    !(is_restart && layout->saturates))
			continue;

		loc = mpmu_check_reg(check, &write->reg, layout, MPMU_REG_CONTROL);
		if (!loc.size || write->wait)
			continue;
		if (sequence == desc->init)
			compile_init_write(check, write, &loc);
		else if (sequence == desc->on_stop)
			compile_on_stop_write(check, write, &loc);
	}
}

static void compile_sequence(struct mpmu_check *check, const char *name,
			     const struct mpmu_write *sequence)
{
	if (!sequence)
		return;

	for (const struct mpmu_write *write = sequence; ; write++) {
		mpmu_about(check, "%s[%td]", name, write - sequence);
		if (!write->reg.size) {
			if (write->value || write->reg.offset)
				mpmu_fault(check, "has no size");
			return;
		}
		compile_write(check, sequence, write);
	}
}

static void compile_registers(struct mpmu_check *check)
{
	struct mpmu_table *table = check->table;
	const struct mpmu_desc *desc = &table->desc;
	struct mpmu_hw_reg *reg;

	/* Selectors head the list of controls, as they are the best sign of a reset. */
	for (unsigned int i = 0; i < table->nr_counters; i++)
		compile_counter(check, &table->layouts[i]);
	compile_global_gate(check);
	table->selector = mpmu_find_target(table, &table->event_field->to);
	table->shares_selectors = table->event_field->to.lane;

	compile_sequence(check, "init", desc->init);
	compile_sequence(check, "exit", desc->exit);
	compile_sequence(check, "start", desc->start);
	compile_sequence(check, "stop", desc->stop);
	compile_sequence(check, "on_start", desc->on_start);
	compile_sequence(check, "on_stop", desc->on_stop);
	compile_sequence(check, "restart.hold", desc->restart.hold);
	compile_sequence(check, "restart.zero", desc->restart.zero);

	list_for_each_entry(reg, &table->regs[MPMU_REG_CONTROL], node) {
		if (desc->keep_other_bits || reg->saved)
			reg->foreign = mpmu_all_ones(&reg->loc) & ~reg->loc.mask;
	}
}

static void list_counters(struct mpmu_table *table)
{
	const struct mpmu_desc *desc = &table->desc;
	struct mpmu_layout *layout = table->layouts;
	DECLARE_BITMAP(seen, MPMU_MAX_REGIONS) = { };

	for (unsigned int nr = 0; nr < MPMU_MAX_BANKS; nr++) {
		const struct mpmu_bank *bank = &desc->banks[nr];

		for (unsigned int i = 0; i < bank->count; i++, layout++) {
			layout->bank = bank;
			layout->count = &desc->counter;
			layout->index = bank->first + i;
			layout->region = bank->page;
			layout->first_in_region = !__test_and_set_bit(bank->page, seen);
		}
	}

	for (unsigned int nr = 0; nr < table->nr_fixed; nr++, layout++) {
		layout->fixed = &desc->fixed[nr];
		layout->count = &layout->fixed->counter;
		layout->index = layout->fixed->index;
		layout->first_in_region = !__test_and_set_bit(0, seen);
	}
}

/* The two terms take the highest free config bits, which a table is least likely to grow into. */
static void add_slice_terms(struct mpmu_table *table)
{
	const int number_bits = ilog2(MPMU_MAX_SLICES);

	for (int word = SLICE_TERM_WORDS - 1; word >= 0; word--) {
		for (int top = 63; top >= number_bits; top--) {
			int low = top - number_bits;

			if (table->term_bits[word] & GENMASK_ULL(top, low))
				continue;
			table->slice_field =
				(struct mpmu_field){ MPMU_FORMAT("slice", word, top - 1, low) };
			table->slice_enable_field =
				(struct mpmu_field){ MPMU_FORMAT("slice_en", word, top, top) };
			return;
		}
	}
}

static void compile_terms(struct mpmu_table *table)
{
	const struct mpmu_field *fields = table->desc.fields;

	for (const struct mpmu_field *field = fields; mpmu_is_field(field); field++) {
		if (field->name)
			table->term_bits[field->word] |= field->bits;
	}

	if (mpmu_region(&table->desc, 0).role == MPMU_SLICES &&
	    !mpmu_field_find(fields, "slice") && !mpmu_field_find(fields, "slice_en"))
		add_slice_terms(table);
}

static bool writes_an_array(const struct mpmu_write *sequence)
{
	for (const struct mpmu_write *write = sequence; write->reg.size; write++) {
		if (mpmu_is_array(&write->reg))
			return true;
	}
	return false;
}

/* Work out what the checks need to know. This trusts nothing in the table. */
static void summarize(struct mpmu_table *table)
{
	struct mpmu_desc *desc = &table->desc;

	if (!IS_ENABLED(CONFIG_64BIT))
		desc->only_32bit = true;

	table->event_field = mpmu_field_find(desc->fields, "event");
	for (const struct mpmu_field *field = desc->fields; mpmu_is_field(field); field++) {
		if (field->picks_event)
			table->event_field = field;
		if (field->picks_bank)
			table->bank_field = field;
	}

	for (unsigned int nr = 0; nr < MPMU_MAX_BANKS; nr++)
		table->nr_programmed += desc->banks[nr].count;
	for (const struct mpmu_fixed *fixed = desc->fixed; fixed && fixed->event.name; fixed++)
		table->nr_fixed++;
	table->nr_counters = table->nr_programmed + table->nr_fixed;

	table->has_global_gate = desc->global.size || desc->stop;
	table->shared_restart = desc->restart.zero && !writes_an_array(desc->restart.zero);
	table->pauses_by_restart = desc->stop_to_program && !table->has_global_gate;
	table->has_unshadowed_state = desc->init || desc->start || desc->overflow.enable.size ||
				      table->shared_restart;
}

static void compile(struct mpmu_check *check)
{
	struct mpmu_table *table = check->table;

	summarize(table);
	mpmu_check_members(check);
	if (check->fatal)
		return;

	table->layouts = kvcalloc(table->nr_counters, sizeof(*table->layouts), GFP_KERNEL);
	if (!table->layouts) {
		check->out_of_memory = true;
		return;
	}
	list_counters(table);
	mpmu_build_pools(table);
	compile_terms(table);
	compile_registers(check);
	if (!check->fatal)
		mpmu_compile_events(check);
}

/*
 * Check and compile @desc, for the device @dev or with NULL for none. A wrong table
 * gives -EINVAL, and its faults are logged.
 */
struct mpmu_table *mpmu_table_create(const struct mpmu_desc *desc, struct device *dev)
{
	struct mpmu_check check = { .source = dev ? dev_name(dev) : "mmio_pmu" };
	struct mpmu_table *table;

	table = kvzalloc(sizeof(*table), GFP_KERNEL);
	if (!table)
		return ERR_PTR(-ENOMEM);
	table->desc = *desc;
	table->width = 64;
	for (unsigned int type = 0; type < MPMU_NR_REG_TYPES; type++)
		INIT_LIST_HEAD(&table->regs[type]);

	check.table = table;
	INIT_LIST_HEAD(&check.claims);
	xa_init(&check.reported);
	compile(&check);
	xa_destroy(&check.reported);
	mpmu_free_claims(&check);

	if (check.faults || check.out_of_memory) {
		mpmu_table_free(table);
		return ERR_PTR(check.faults ? -EINVAL : -ENOMEM);
	}
	return table;
}

void mpmu_table_free(struct mpmu_table *table)
{
	struct mpmu_hw_reg *reg, *next;

	if (!table)
		return;

	for (unsigned int type = 0; type < MPMU_NR_REG_TYPES; type++) {
		list_for_each_entry_safe(reg, next, &table->regs[type], node)
			kfree(reg);
	}
	kvfree(table->events);
	kvfree(table->layouts);
	kvfree(table);
}

/* Return 0 if @desc is sound, or log its faults and return -EINVAL. */
int mpmu_desc_check(const struct mpmu_desc *desc)
{
	struct mpmu_table *table = mpmu_table_create(desc, NULL);

	if (IS_ERR(table))
		return PTR_ERR(table);
	mpmu_table_free(table);
	return 0;
}
EXPORT_SYMBOL_GPL(mpmu_desc_check); /* not in mainline */
