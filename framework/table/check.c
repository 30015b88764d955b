// SPDX-License-Identifier: GPL-2.0-only
/* Refusing a wrong table, with the name of the member at fault. */
#include <linux/bitmap.h>
#include <linux/printk.h>
#include <linux/string.h>

#include "table.h"

struct check {
	const struct mpmu_desc *desc;
	struct mpmu_layout *layout;
	char *why;
	unsigned long *owned;	/* a bit for every four bytes of both pages */
	unsigned int words_seen;
};

/* Only the first fault is kept, so that checks can follow each other unguarded. */
static __printf(3, 4) void require(struct check *check, bool holds, const char *format, ...)
{
	va_list args;

	if (holds || check->why[0])
		return;
	va_start(args, format);
	vscnprintf(check->why, MPMU_WHY_SIZE, format, args);
	va_end(args);
}

static bool is_term(const char *name)
{
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");

	return length && length <= MPMU_LONGEST_TERM && !name[length];
}

static void check_fields(struct check *check, const struct mpmu_field *fields, const char *member)
{
	const struct mpmu_field *bad = fields;
	const char *why = mpmu_fields_check(fields, &bad);

	if (why)
		require(check, false, "%s[%td] '%s' %s", member, bad - fields, bad->name ?: "",
			why);
	mpmu_for_each_field(field, fields)
		require(check, !field->name || is_term(field->name),
			"%s '%s' is not a lower-case name", member, field->name);
}

static void check_counter(struct check *check, const struct mpmu_counter *counter,
			  const char *member, const char *name)
{
	const struct mpmu_desc *desc = check->desc;

	require(check, counter->width >= 8 && counter->width <= 8 * counter->value.size,
		"%s '%s' has a width of %u in a register of %u bytes", member, name,
		counter->width, counter->value.size);
	require(check, counter->width == 64 || desc->max_rate || desc->overflow.status.size,
		"%s '%s' is narrow, but there is neither max_rate nor overflow", member, name);
}

/* What must hold before a layout can be derived */
static void check_lists(struct check *check)
{
	const struct mpmu_desc *desc = check->desc;
	unsigned int next = 0;

	require(check, desc->name && *desc->name, "name is missing");
	require(check, desc->identifier, "identifier is missing");
	require(check, desc->window && desc->window <= SZ_16M, "window is missing or too large");
	require(check, mpmu_field_find(desc->fields, "event"), "fields has no 'event'");
	require(check, desc->banks[0].count || (desc->fixed && desc->fixed->event.name),
		"banks and fixed are both empty");
	check_fields(check, desc->fields, "fields");

	mpmu_for_each_bank(bank, desc) {
		require(check, bank->first >= next && bank->id < MPMU_MAX_BANKS &&
			bank->first + bank->count <= MPMU_MAX_COUNTERS,
			"banks[%td] is out of order or out of range", bank - desc->banks);
		require(check, desc->counter.value.stride, "counter is not an array");
		check_counter(check, &desc->counter, "counter", "value");
		next = bank->first + bank->count;
	}
	mpmu_for_each_fixed(fixed, desc) {
		const char *name = fixed->event.name;

		require(check, fixed - desc->fixed < MPMU_MAX_FIXED &&
			fixed->index < MPMU_MAX_COUNTERS, "fixed '%s' is out of range", name);
		if (fixed->gate.kind == MPMU_SET_CLEAR || desc->overflow.status.size)
			mpmu_for_each_bank(bank, desc)
				require(check, fixed->index < bank->first ||
					fixed->index >= bank->first + bank->count,
					"fixed '%s' has the index of a programmed counter", name);
		check_counter(check, &fixed->counter, "fixed", name);
		check_fields(check, fixed->fields, "fixed.fields");
		mpmu_for_each_field(field, fixed->fields)
			require(check, !field->name && !field->to.stride,
				"fixed '%s' has a field with a name or a stride", name);
	}
}

static bool is_bitmap(const struct mpmu_reg *reg)
{
	return reg->size && !reg->stride && !reg->mask;
}

static bool is_own_bit(const struct mpmu_layout *layout, const struct mpmu_reg *reg)
{
	return reg->size && reg->mask &&
	       !(reg->mask & layout->words[mpmu_layout_word(layout, reg)].mask);
}

static void check_gate(struct check *check, const struct mpmu_gate *gate, bool programmed,
		       const char *member)
{
	const struct mpmu_gate *bitmaps = &check->desc->gate;
	const struct mpmu_reg *reg = mpmu_gate_reg(check->layout, gate);
	bool sound = gate->kind == MPMU_UNGATED;

	if (gate->kind == MPMU_ZERO_SELECT)
		sound = programmed && reg->stride;
	else if (gate->kind == MPMU_BIT)
		sound = is_own_bit(check->layout, reg) && !!reg->stride == programmed;
	else if (gate->kind == MPMU_SET_CLEAR)
		sound = bitmaps->kind == MPMU_SET_CLEAR && is_bitmap(&bitmaps->on) &&
			is_bitmap(&bitmaps->off) && bitmaps->on.size == bitmaps->off.size;
	require(check, gate->kind != MPMU_BIT || !reg->size || reg->mask, "%s has no mask", member);
	require(check, sound, "%s does not have the registers that its kind needs", member);
}

static void check_controls(struct check *check)
{
	const struct mpmu_desc *desc = check->desc;
	const struct mpmu_overflow *overflow = &desc->overflow;
	const struct mpmu_slices *slices = &desc->slices;

	check_gate(check, &desc->gate, true, "gate");
	mpmu_for_each_fixed(fixed, desc)
		check_gate(check, &fixed->gate, false, "fixed.gate");
	require(check, !desc->global.size ||
		(is_own_bit(check->layout, &desc->global) && !desc->global.stride),
		"global is not a bit of its own in a single register");
	require(check, overflow->enable.size == overflow->disable.size &&
		(!overflow->enable.size || overflow->status.size), "overflow lacks a register");
	require(check, !overflow->status.stride || !desc->fixed,
		"overflow has a register for each bank, and so none for fixed counters");
	mpmu_for_each_bank(bank, desc)
		require(check, !overflow->status.stride || bank->count <= 8 * overflow->status.size,
			"overflow has too few flags for a bank");
	require(check, desc->restart.stop.size == desc->restart.start.size &&
		!desc->restart.stop.stride == !desc->restart.start.stride,
		"restart has strobes that do not match");
	require(check, !desc->restart.start.size || !overflow->status.size,
		"restart and overflow exclude each other");
	require(check, !slices->count == !slices->pitch && !slices->count == !slices->size,
		"slices lacks a property");
	require(check, !slices->count ||
		!(overflow->status.size || desc->restart.start.size || desc->two_pages),
		"slices excludes overflow, restart and two_pages");
	require(check, !desc->shared_id || slices->count || desc->foreign,
		"shared_id needs slices or foreign");
}

/* Take @count registers, from entry @first on, for @member alone. */
static void claim(struct check *check, const struct mpmu_reg *reg, unsigned int first,
		  unsigned int count, const char *member, const char *name)
{
	const struct mpmu_desc *desc = check->desc;
	bool is_init = !strcmp(member, "init");

	if (!reg->size)
		return;
	require(check, (reg->size == 8 || (reg->size == 4 && !upper_32_bits(reg->mask))) &&
		IS_ALIGNED(reg->offset | reg->stride, reg->size) && reg->page <= desc->two_pages,
		"%s '%s' has a bad size, mask, alignment or page", member, name);

	for (unsigned int i = first; i < first + count && !check->why[0]; i++) {
		u64 at = reg->offset + (u64)i * (reg->stride ?: reg->size);
		unsigned long bit = (reg->page * desc->window + at) / 4;
		unsigned long end = bit + reg->size / 4;

		if (at + reg->size > desc->window)
			require(check, false, "%s '%s' at %#llx is outside the window of %#x",
				member, name, at, desc->window);
		else if (find_next_bit(check->owned, end, bit) < end)
			require(check, false, "%s '%s' at %#llx overlaps another register",
				member, name, at);
		else if (!is_init)	/* a sequence may write one register twice */
			bitmap_set(check->owned, bit, end - bit);
	}
}

/* Arrays go bank by bank, as a fixed counter may sit in a gap between two. */
static void claim_reg(struct check *check, const struct mpmu_reg *reg, const char *member,
		      const char *name)
{
	if (!reg->stride)
		claim(check, reg, 0, 1, member, name);
	else
		mpmu_for_each_bank(bank, check->desc)
			claim(check, reg, bank->first, bank->count, member, name);
}

static void claim_word(struct check *check, const struct mpmu_reg *reg, const char *member,
		       const char *name)
{
	int word = mpmu_layout_word(check->layout, reg);

	if (word < 0 || check->words_seen & BIT(word))
		return;
	check->words_seen |= BIT(word);
	claim_reg(check, reg, member, name ?: "");
}

static void claim_bitmap(struct check *check, const struct mpmu_reg *reg, const char *member,
			 const char *name)
{
	claim(check, reg, 0, mpmu_bitmap_regs(check->layout, reg), member, name);
}

static void check_registers(struct check *check)
{
	const struct mpmu_desc *desc = check->desc;

	claim_reg(check, &desc->counter.value, "counter", "value");
	mpmu_for_each_field(field, desc->fields)
		claim_word(check, &field->to, "fields", field->name);
	mpmu_for_each_fixed(fixed, desc) {
		claim(check, &fixed->counter.value, 0, 1, "fixed", fixed->event.name);
		claim_word(check, &fixed->gate.on, "fixed.gate", fixed->event.name);
		mpmu_for_each_field(field, fixed->fields)
			claim_word(check, &field->to, "fixed.fields", fixed->event.name);
	}
	claim_word(check, &desc->global, "global", NULL);
	if (desc->gate.kind == MPMU_SET_CLEAR) {
		claim_bitmap(check, &desc->gate.on, "gate", "on");
		claim_bitmap(check, &desc->gate.off, "gate", "off");
	} else {
		claim_word(check, &desc->gate.on, "gate", "on");
	}
	claim_bitmap(check, &desc->overflow.enable, "overflow", "enable");
	claim_bitmap(check, &desc->overflow.disable, "overflow", "disable");
	claim_bitmap(check, &desc->overflow.status, "overflow", "status");
	claim_reg(check, &desc->restart.stop, "restart", "stop");
	claim_reg(check, &desc->restart.start, "restart", "start");
	mpmu_for_each_init(init, desc)
		claim_reg(check, &init->reg, "init", "reg");
}

static const char *unencodable(const struct mpmu_layout *layout, const struct mpmu_event *event)
{
	const struct mpmu_field *bank = layout->bank;
	u64 config[MPMU_CONFIG_WORDS] = { };
	struct mpmu_setting setting;

	config[layout->event->word] |= event->code << __ffs64(layout->event->bits);
	if (bank)
		config[bank->word] |= (u64)event->bank << __ffs64(bank->bits);
	else if (event->bank)
		return "it has a bank, but no field has picks_bank";
	if (mpmu_field_get(layout->event, config) != event->code ||
	    (bank && mpmu_field_get(bank, config) != event->bank))
		return "its code or bank is wider than the field";
	return mpmu_setting_init(&setting, layout, config, NULL);
}

static void check_events(struct check *check)
{
	const struct mpmu_event *event;

	for (unsigned int i = 0; (event = mpmu_layout_event(check->layout, i)); i++) {
		const char *why = unencodable(check->layout, event);

		require(check, is_term(event->name), "events '%s' is not a lower-case name",
			event->name);
		require(check, !why, "events '%s' cannot be encoded: %s", event->name, why);
		for (unsigned int j = 0; j < i; j++) {
			const struct mpmu_event *other = mpmu_layout_event(check->layout, j);

			if (!strcmp(event->name, other->name))
				require(check, false, "events '%s' is named twice", event->name);
			if (event->code == other->code && event->bank == other->bank)
				require(check, event->unit || other->unit,
					"events '%s' repeats the code of '%s'", event->name,
					other->name);
		}
	}
}

/* Derive @layout. On -EINVAL, the %MPMU_WHY_SIZE bytes at @why say what is wrong. */
int mpmu_layout_check(struct mpmu_layout *layout, const struct mpmu_desc *desc, char *why)
{
	struct check check = { .desc = desc, .layout = layout, .why = why };

	why[0] = '\0';
	check_lists(&check);
	if (!why[0])
		require(&check, !mpmu_layout_init(layout, desc),
			"fields and gates use more than %d registers or arrays", MPMU_MAX_WORDS);
	if (why[0])
		return -EINVAL;

	check.owned = bitmap_zalloc(2 * desc->window / 4, GFP_KERNEL);
	if (!check.owned)
		return -ENOMEM;
	check_controls(&check);
	check_registers(&check);
	check_events(&check);
	bitmap_free(check.owned);
	return why[0] ? -EINVAL : 0;
}

int mpmu_desc_check(const struct mpmu_desc *desc)
{
	struct mpmu_layout layout;
	char why[MPMU_WHY_SIZE];
	int ret = mpmu_layout_check(&layout, desc, why);

	if (ret == -EINVAL)
		pr_err("mmio_pmu: table %s refused: %s\n", desc->name ?: "?", why);
	return ret;
}
EXPORT_SYMBOL_GPL(mpmu_desc_check);
