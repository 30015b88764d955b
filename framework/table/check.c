// SPDX-License-Identifier: GPL-2.0-only
/* Checking a table's lists, and that no member contradicts another or would be ignored. */
#include <linux/printk.h>
#include <linux/string.h>

#include "check.h"

#define require(...)	mpmu_require(check, __VA_ARGS__)

bool mpmu_fault(struct mpmu_check *check, const char *format, ...)
{
	struct va_format why = { format };
	va_list args;

	va_start(args, format);
	why.va = &args;
	if (check->dev)
		dev_err(check->dev, "table refused: %pV\n", &why);
	else
		pr_err("mmio_pmu: table %s refused: %pV\n", check->table->desc.name ?: "?", &why);
	va_end(args);
	check->faults++;
	return false;
}

static void check_term(struct mpmu_check *check, const char *member, const char *name)
{
	size_t length = strspn(name,
			       "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");

	require(length && length <= MPMU_LONGEST_TERM && !name[length],
		"%s '%s' is not a name of 1 to %d letters, digits, _ and -", member, name,
		MPMU_LONGEST_TERM);
}

static bool excludes(const struct mpmu_field *a, const struct mpmu_field *b)
{
	return (a->excludes && b->name && !strcmp(a->excludes, b->name)) ||
	       (a->last_event && b->last_event && a->last_event < b->first_event);
}

static void check_field_pair(struct mpmu_check *check, const char *row, const struct mpmu_field *a,
			     const struct mpmu_field *b)
{
	u64 common = mpmu_reg_mask(&a->to) & mpmu_reg_mask(&b->to);

	if (a->name && b->name) {
		require(strcasecmp(a->name, b->name), "%s is named twice", row);
		require(a->word != b->word || !(a->bits & b->bits),
			"%s overlaps '%s' in config bits %#llx", row, b->name, a->bits & b->bits);
	}
	require(!a->picks_bank || !b->picks_bank, "%s has picks_bank, as has '%s'", row, b->name);
	require(!common || !mpmu_same_reg(&a->to, &b->to) ||
		(a->to.invert == b->to.invert &&
		 ((a->if_set && b->if_set) || excludes(a, b) || excludes(b, a))),
		"%s overlaps '%s' in register bits %#llx", row, b->name ?: "", common);
}

static void check_field_list(struct mpmu_check *check, const char *member,
			     const struct mpmu_field *fields, bool programmed)
{
	const struct mpmu_field *field = fields;
	char row[96];

	for (; field && field->bits; field++) {
		u64 mask = mpmu_reg_mask(&field->to);

		snprintf(row, sizeof(row), "%s[%td] '%s'", member, field - fields,
			 field->name ?: "");
		if (field->name)
			check_term(check, member, field->name);
		require(field->word < MPMU_CONFIG_WORDS, "%s is in config word %u, not 0 to 2", row,
			field->word);
		require(mpmu_fits(field->if_zero | field->if_set, mask),
			"%s has if_zero %#llx or if_set %#llx, too wide for register bits %#llx",
			row, field->if_zero, field->if_set, mask);
		require(!field->needs || mpmu_field_find(fields, field->needs),
			"%s needs '%s', which does not exist", row, field->needs);
		require(!field->excludes || mpmu_field_find(fields, field->excludes),
			"%s excludes '%s', which does not exist", row, field->excludes);
		require(field->first_event <= field->last_event,
			"%s has first_event %#llx above last_event %#llx", row, field->first_event,
			field->last_event);
		require(!field->max || field->min <= field->max, "%s has min %#llx above max %#llx",
			row, field->min, field->max);
		require(!field->picks_bank || field->name, "%s has picks_bank, but no name", row);
		require(field->to.size || !(field->to.offset || field->to.page ||
					    field->to.invert || mpmu_is_array(&field->to)),
			"%s goes to %#x, which has no size", row, field->to.offset);
		require(programmed || !mpmu_is_array(&field->to),
			"%s goes to an array at %#x, but no programmed counter has it", row,
			field->to.offset);
		for (const struct mpmu_field *other = fields; other < field; other++)
			check_field_pair(check, row, field, other);
	}
	require(!field || !(field->name || field->to.size),
		"%s[%td] '%s' has no bits, and so ends the list", member, field - fields,
		field->name ?: "");
}

bool mpmu_check_fields(struct mpmu_check *check)
{
	const struct mpmu_desc *desc = &check->table->desc;
	unsigned int before = check->faults;

	require(mpmu_field_find(desc->fields, "event"), "fields has no 'event'");
	check_field_list(check, "fields", desc->fields, desc->banks[0].count);
	mpmu_for_each_fixed(fixed, desc) {
		check_field_list(check, "fixed.fields", fixed->fields, false);
		mpmu_for_each_field(field, fixed->fields)
			require(!field->name, "fixed '%s' has a field with a name, '%s'",
				fixed->event.name, field->name);
	}
	return check->faults == before;
}

static void check_bank(struct mpmu_check *check, const struct mpmu_bank *bank)
{
	const struct mpmu_desc *desc = &check->table->desc;
	unsigned int nr = bank - desc->banks;

	require(!nr || bank[-1].count, "banks[%u] follows an empty one", nr);
	require(bank->id < MPMU_MAX_BANKS && bank->page < MPMU_MAX_BANKS,
		"banks[%u] has id %u or page %u, above %d", nr, bank->id, bank->page,
		MPMU_MAX_BANKS - 1);
	require(bank->first + bank->count <= MPMU_MAX_COUNTERS, "banks[%u] ends at %u, beyond %d",
		nr, bank->first + bank->count, MPMU_MAX_COUNTERS);
	require(!bank->page || (nr && !desc->two_pages && !desc->overflow.status.size &&
				desc->gate.kind != MPMU_SET_CLEAR),
		"banks[%u] has page %u, which excludes banks[0], two_pages and write-one bitmaps",
		nr, bank->page);
	for (const struct mpmu_bank *other = desc->banks; other < bank; other++)
		require(other->page != bank->page ? other->id != bank->id :
			bank->first >= other->first + other->count,
			"banks[%u] from %u overlaps banks[%td], or has its id on another page", nr,
			bank->first, other - desc->banks);
}

static bool constraints_agree(const struct mpmu_constraint *a, const struct mpmu_constraint *b)
{
	u64 common = a->counters & b->counters;

	if (a->bank != b->bank)
		return true;
	return (a->first_event > b->last_event || a->last_event < b->first_event) &&
	       (!common || common == a->counters || common == b->counters);
}

static void check_constraints(struct mpmu_check *check)
{
	const struct mpmu_desc *desc = &check->table->desc;

	mpmu_for_each_constraint(row, desc) {
		unsigned int nr = row - desc->constraints;
		u64 absent = row->counters;

		require(nr != MPMU_MAX_POOLS - MPMU_MAX_BANKS, "constraints has over %u rows", nr);
		mpmu_for_each_bank(bank, desc)
			if (bank->id == row->bank && bank->first < 64)
				absent &= ~GENMASK_ULL(min(bank->first + bank->count, 64) - 1,
						       bank->first);
		require(!absent, "constraints[%u] has counters %#llx, which its bank lacks", nr,
			absent);
		require(row->first_event <= row->last_event,
			"constraints[%u] has first_event %#llx above last_event %#llx", nr,
			row->first_event, row->last_event);
		for (unsigned int other = 0; other < nr; other++)
			require(constraints_agree(row, &desc->constraints[other]),
				"constraints[%u] shares events, or only some counters, with row %u",
				nr, other);
	}
}

bool mpmu_check_banks(struct mpmu_check *check)
{
	const struct mpmu_desc *desc = &check->table->desc;
	unsigned int before = check->faults;

	require(desc->banks[0].count || (desc->fixed && desc->fixed->event.name),
		"banks and fixed are both empty");
	for (unsigned int nr = 0; nr < MPMU_MAX_BANKS; nr++)
		if (desc->banks[nr].count)
			check_bank(check, &desc->banks[nr]);
	mpmu_for_each_fixed(fixed, desc)
		require(fixed - desc->fixed != MPMU_MAX_FIXED && fixed->index < MPMU_MAX_COUNTERS,
			"fixed '%s' is row %td with index %u, out of range", fixed->event.name,
			fixed - desc->fixed, fixed->index);
	check_constraints(check);
	return check->faults == before;
}

static void check_counter(struct mpmu_check *check, const struct mpmu_counter *counter,
			  const char *member, const char *name, bool programmed)
{
	const struct mpmu_desc *desc = &check->table->desc;
	unsigned int bits = hweight64(mpmu_reg_mask(&counter->value)) +
			    hweight64(mpmu_reg_mask(&counter->high));

	require(counter->width >= 8 && counter->width <= min(bits, 64U),
		"%s '%s' has a width of %u in %u register bits", member, name, counter->width,
		bits);
	require(counter->width >= 64 || desc->max_rate || desc->overflow.status.size,
		"%s '%s' has only %u bits, but there is neither max_rate nor overflow", member,
		name, counter->width);
	require(mpmu_is_array(&counter->value) == programmed &&
		(!counter->high.size || mpmu_is_array(&counter->high) == programmed),
		"%s '%s' is %s array", member, name, programmed ? "not an" : "an");
	require(!counter->high.size || (counter->value.size == 4 && counter->high.size == 4 &&
					counter->value.invert == counter->high.invert),
		"%s '%s' has a high part, so both must have 4 bytes and the same invert",
		member, name);
	require(!counter->plus || !(desc->overflow.status.size || desc->restart.zero),
		"%s '%s' has plus, which excludes overflow and restart", member, name);
}

static void check_gate(struct mpmu_check *check, const struct mpmu_gate *gate, const char *member,
		       bool programmed)
{
	const struct mpmu_desc *desc = &check->table->desc;
	const struct mpmu_field *event = mpmu_field_find(desc->fields, "event");
	/* The registers that the kind takes: none, on, or on and off */
	unsigned int wanted = gate->kind == MPMU_BIT ? 1 :
			      gate->kind == MPMU_SET_CLEAR && gate == &desc->gate ? 2 : 0;
	unsigned int given = !!gate->on.size + !!gate->off.size;

	if (!require(gate->kind <= MPMU_SET_CLEAR && given == wanted && !gate->on.size == !wanted,
		     "%s has %u registers, but its kind %u takes %u", member, given, gate->kind,
		     wanted))
		return;
	if (gate->kind == MPMU_ZERO_SELECT)
		require(programmed && (!event || (mpmu_is_array(&event->to) && !event->to.invert)),
			"%s is MPMU_ZERO_SELECT, but the event goes to no plain array", member);
	if (gate->kind == MPMU_SET_CLEAR)
		require(desc->gate.kind == MPMU_SET_CLEAR,
			"%s is MPMU_SET_CLEAR, but gate has no bitmaps", member);
	if (gate->kind == MPMU_BIT &&
	    require(gate->on.mask || gate->on.lane, "%s has no mask", member))
		require(mpmu_is_array(&gate->on) == programmed, "%s at %#x is %s array", member,
			gate->on.offset, programmed ? "not an" : "an");
}

static void check_overflow(struct mpmu_check *check, const struct mpmu_overflow *overflow)
{
	const struct mpmu_reg *status = &overflow->status, *clear = &overflow->clear;
	const struct mpmu_desc *desc = &check->table->desc;

	require(!overflow->enable.size == !overflow->disable.size,
		"overflow has only one of enable and disable");
	require(status->size || !(overflow->enable.size || clear->size || overflow->zero_clears),
		"overflow has no status");
	require(!overflow->enable.size || (!overflow->enable.stride == !status->stride &&
					   !overflow->disable.stride == !status->stride),
		"overflow has a register for each bank in only some of status, enable and disable");
	require(!clear->size || (clear->size == status->size && clear->stride == status->stride &&
				 clear->mask == status->mask && !overflow->zero_clears),
		"overflow has a clear at %#x that is not laid out like status, or has zero_clears",
		clear->offset);
	require(!status->size || !desc->restart.zero, "restart and overflow exclude each other");
}

void mpmu_check_members(struct mpmu_check *check)
{
	const struct mpmu_desc *desc = &check->table->desc;
	const struct mpmu_restart *restart = &desc->restart;
	const struct mpmu_slices *slices = &desc->slices;
	bool programmed = desc->banks[0].count;

	require(desc->name && *desc->name, "name is missing");
	require(desc->identifier, "identifier is missing");
	require(desc->window && desc->window <= SZ_16M, "window is %#x, not 1 to 16 MiB",
		desc->window);
	if (programmed)
		check_counter(check, &desc->counter, "counter", "value", true);
	require(programmed || !(desc->counter.value.size ||
				(desc->gate.kind && desc->gate.kind != MPMU_SET_CLEAR)),
		"counter and gate need banks");
	require(programmed || !(desc->on_start || desc->on_stop || desc->encode ||
				(restart->zero && !restart->fixed)),
		"on_start, on_stop, encode and restart need banks");
	check_gate(check, &desc->gate, "gate", programmed);
	mpmu_for_each_fixed(fixed, desc) {
		check_counter(check, &fixed->counter, "fixed", fixed->event.name, false);
		check_gate(check, &fixed->gate, "fixed.gate", false);
	}
	require(!desc->global.size || (desc->global.mask && !mpmu_is_array(&desc->global)),
		"global at %#x has no mask, or is an array", desc->global.offset);
	require(!desc->start == !desc->stop || desc->global.size,
		"start and stop need each other, or global");
	check_overflow(check, &desc->overflow);

	require(restart->zero || !(restart->hold || restart->fixed),
		"restart has no start or zero");
	require(!restart->start.size || restart->hold, "restart has a start, but no stop");
	require((!restart->stop.size || restart->hold == check->table->strobes[0]) &&
		(!restart->start.size || restart->zero == check->table->strobes[1]),
		"restart has both a strobe and a sequence for one half");
	require(!desc->stop_to_program || check->table->has_global_gate ||
		check->table->shared_restart,
		"stop_to_program needs global, stop, or a restart with no array");
	require(!slices->count == !slices->pitch && !slices->count == !slices->size,
		"slices lacks a property");
	require(!mpmu_is_sliced(desc) ||
		!(desc->overflow.status.size || restart->zero || mpmu_nr_pages(desc) > 1),
		"slices excludes overflow, restart, two_pages and a bank's page");
	require(!desc->shared_id || slices->count || desc->foreign,
		"shared_id needs slices or foreign");
	require(desc->shared_id || !desc->foreign, "foreign needs shared_id");
}

static const char *unencodable(const struct mpmu_table *table, const struct mpmu_event *event)
{
	u64 config[MPMU_CONFIG_WORDS] = { };
	struct mpmu_hw_config hw;

	if (event->bank && !table->bank)
		return "it has a bank, but no field has picks_bank";
	if (!mpmu_fits(event->code, table->event->bits))
		return "its code is wider than the field";
	config[table->event->word] |= mpmu_scatter(event->code, table->event->bits);
	if (table->bank) {
		if (!mpmu_fits(event->bank, table->bank->bits))
			return "its bank is wider than the field";
		config[table->bank->word] |= mpmu_scatter(event->bank, table->bank->bits);
	}
	return mpmu_encode(table, config, NULL, &hw);
}

void mpmu_check_events(struct mpmu_check *check, bool can_encode)
{
	const struct mpmu_table *table = check->table;
	const struct mpmu_event *event;

	for (unsigned int i = 0; (event = mpmu_nth_event(table, i)); i++) {
		const char *why = can_encode ? unencodable(table, event) : NULL;

		check_term(check, "events", event->name);
		require(!why, "events '%s' with code %#llx cannot be encoded: %s", event->name,
			event->code, why);
		for (unsigned int j = 0; j < i; j++) {
			const struct mpmu_event *other = mpmu_nth_event(table, j);

			/* perf takes event names in any case. */
			require(strcasecmp(event->name, other->name), "events '%s' is named twice",
				event->name);
			require(event->code != other->code || event->bank != other->bank ||
				event->unit || other->unit,
				"events '%s' repeats the code %#llx of '%s'", event->name,
				event->code, other->name);
		}
	}
	mpmu_for_each_bank(bank, &table->desc)
		require(!can_encode || table->bank || !bank->id,
			"banks[%td] has id %u, but no field has picks_bank",
			bank - table->desc.banks, bank->id);
}
