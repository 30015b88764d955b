// SPDX-License-Identifier: GPL-2.0-only
/* Checking a table's lists, and that no member contradicts another or would be ignored. */
#include "check.h"

#define TERM_CHARACTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

bool mpmu_fault(struct mpmu_check *check, const char *format, ...)
{
	va_list args;
	struct va_format why = { format, &args };

	va_start(args, format);
	pr_err("%s: table %s refused: %s %pV\n", check->dev ? dev_name(check->dev) : "mmio_pmu",
	       check->table->desc.name ?: "?", check->member, &why);
	va_end(args);
	check->faults++;
	return false;
}

static void check_term(struct mpmu_check *check, const char *name)
{
	require(*name && !name[strspn(name, TERM_CHARACTERS)], "is not letters, digits, _ and -");
	at_most("a name of length", strlen(name), MPMU_LONGEST_TERM);
}

static bool excludes(const struct mpmu_field *a, const struct mpmu_field *b)
{
	return (a->excludes && b->name && !strcmp(a->excludes, b->name)) ||
	       (a->last_event && b->last_event && a->last_event < b->first_event);
}

static void check_pair(struct mpmu_check *check, const struct mpmu_field *a,
		       const struct mpmu_field *b)
{
	bool named = a->name && b->name, may_share = (a->if_set && b->if_set) || excludes(a, b);
	u64 common = mpmu_reg_mask(&a->to) & mpmu_reg_mask(&b->to);

	require(!named || strcasecmp(a->name, b->name), "is named twice");
	require(!named || a->word != b->word || !(a->bits & b->bits),
		"overlaps '%s' in config bits %#llx", b->name, a->bits & b->bits);
	require(!a->picks_bank || !b->picks_bank, "has picks_bank, as has '%s'", b->name);
	require(!common || !mpmu_same_reg(&a->to, &b->to) ||
		(a->to.invert == b->to.invert && (may_share || excludes(b, a))),
		"overlaps '%s' in register bits %#llx", b->name ?: "", common);
}

/* @fixed is NULL for the table's own list. */
static void check_fields(struct mpmu_check *check, const struct mpmu_field *fields,
			 const struct mpmu_fixed *fixed)
{
	for (const struct mpmu_field *row = fields; row; row++) {
		u64 room = mpmu_most_for(mpmu_reg_mask(&row->to));

		about("%sfields[%td] '%s'", fixed ? "fixed." : "", row - fields, row->name ?: "");
		require(row->bits || !(row->name || row->to.size), "has no bits, so ends the list");
		if (!row->bits)
			return;
		if (row->name && require(!fixed, "has a name"))
			check_term(check, row->name);
		check->fatal |= !at_most("word", row->word, MPMU_CONFIG_WORDS - 1);
		at_most("if_zero", row->if_zero, room);
		at_most("if_set", row->if_set, room);
		at_most("first_event", row->first_event, row->last_event);
		at_most("min", row->min, row->max ?: U64_MAX);
		require(!row->needs || mpmu_field_find(fields, row->needs),
			"needs '%s', which does not exist", row->needs);
		require(!row->excludes || mpmu_field_find(fields, row->excludes),
			"excludes '%s', which does not exist", row->excludes);
		require(!row->picks_bank || row->name, "has picks_bank, but no name");
		require(row->to.size || mpmu_same_reg(&row->to, &(struct mpmu_reg){ }),
			"goes to %#x, which has no size", row->to.offset);
		require(!mpmu_is_array(&row->to) || (!fixed && check->table->nr_programmed),
			"goes to an array at %#x, which only banks have", row->to.offset);
		mpmu_for_each_in(other, fields, row - fields)
			check_pair(check, row, other);
	}
}

static void check_bank(struct mpmu_check *check, const struct mpmu_desc *desc,
		       const struct mpmu_bank *bank)
{
	about("banks[%td]", bank - desc->banks);
	require(bank == desc->banks || bank[-1].count, "follows an empty one");
	at_most("id", bank->id, MPMU_MAX_BANKS - 1);
	at_most("page", bank->page, bank == desc->banks ? 0 : MPMU_MAX_BANKS - 1);
	at_most("its end at", bank->first + bank->count, MPMU_MAX_COUNTERS);
	require(!bank->id || check->table->bank, "has an id, but no field has picks_bank");
	require(!bank->page || !desc->two_pages, "has a page, which excludes two_pages");
	require(!bank->page || !(desc->overflow.status.size || desc->gate.off.size),
		"has a page, which excludes write-one bitmaps");
	mpmu_for_each_in(other, desc->banks, bank - desc->banks)
		if (other->page == bank->page)
			require(bank->first >= other->first + other->count,
				"from %u overlaps banks[%td]", bank->first, other - desc->banks);
		else
			require(other->id != bank->id, "has id %u on a second page", bank->id);
}

static void check_constraint(struct mpmu_check *check, const struct mpmu_constraint *rows,
			     const struct mpmu_constraint *row)
{
	about("constraints[%td]", row - rows);
	at_most("the row number", row - rows, MPMU_MAX_POOLS - MPMU_MAX_BANKS - 1);
	at_most("first_event", row->first_event, row->last_event);
	mpmu_for_each_in(other, rows, row - rows) {
		u64 common = row->counters & other->counters;

		require(row->bank != other->bank || row->first_event > other->last_event ||
			row->last_event < other->first_event, "shares events with row %td",
			other - rows);
		require(row->bank != other->bank || !common || common == row->counters ||
			common == other->counters, "shares only some counters with row %td",
			other - rows);
	}
}

/* @array is true for the programmed counters. */
static void check_counter(struct mpmu_check *check, const struct mpmu_counter *counter,
			  const struct mpmu_gate *gate, bool array)
{
	const struct mpmu_reg *value = &counter->value, *high = &counter->high;
	const struct mpmu_desc *desc = &check->table->desc;
	const struct mpmu_field *event = check->table->event;
	unsigned int bits = hweight64(mpmu_reg_mask(value)) + hweight64(mpmu_reg_mask(high));

	require(counter->width >= 8 && counter->width <= min(bits, 64U),
		"has a width of %u in %u register bits", counter->width, bits);
	require(counter->width >= 64 || desc->max_rate || desc->overflow.status.size,
		"has only %u bits, but there is neither max_rate nor overflow", counter->width);
	require(mpmu_is_array(value) == array, "is %s array", array ? "not an" : "an");
	require(!high->size || (value->size == 4 && high->size == 4 &&
				mpmu_is_array(high) == array && value->invert == high->invert),
		"has a high part, so both must have 4 bytes, and agree in stride and invert");
	require(!counter->plus || !(desc->overflow.status.size || desc->restart.zero),
		"has plus, which excludes overflow and restart");

	at_most("gate.kind", gate->kind, MPMU_SET_CLEAR);
	if (gate->kind == MPMU_BIT)
		require(gate->on.size && (gate->on.mask || gate->on.lane) && !gate->off.size &&
			mpmu_is_array(&gate->on) == array,
			"has an MPMU_BIT gate, which takes just on: a mask, in an array for banks");
	else if (gate != &desc->gate || gate->kind != MPMU_SET_CLEAR)
		require(!gate->on.size && !gate->off.size, "has gate registers unlike its kind");
	require(gate->kind != MPMU_SET_CLEAR || (desc->gate.on.size && desc->gate.off.size),
		"has an MPMU_SET_CLEAR gate, which takes the table's gate.on and gate.off");
	require(gate->kind != MPMU_ZERO_SELECT ||
		(array && (!event || (mpmu_is_array(&event->to) && !event->to.invert))),
		"has an MPMU_ZERO_SELECT gate, but its event goes to no plain array");
}

static void check_overflow(struct mpmu_check *check, const struct mpmu_overflow *overflow)
{
	const struct mpmu_reg *status = &overflow->status, *clear = &overflow->clear;

	about("overflow");
	require(!overflow->enable.size == !overflow->disable.size, "lacks enable or disable");
	require(status->size || !(overflow->enable.size || clear->size || overflow->zero_clears),
		"has no status");
	require(!overflow->enable.size || (!overflow->enable.stride == !status->stride &&
					   !overflow->disable.stride == !status->stride),
		"has a register for each bank in only some of status, enable and disable");
	require(!clear->size || (clear->size == status->size && clear->stride == status->stride &&
				 clear->mask == status->mask), "has a clear that is unlike status");
	require(!clear->size || !overflow->zero_clears, "has both clear and zero_clears");
	require(!status->size || !check->table->desc.restart.zero, "excludes restart");
}

/* Members that make sense only with another, or without it */
static void check_companions(struct mpmu_check *check, const struct mpmu_desc *desc)
{
	const struct mpmu_restart *restart = &desc->restart;
	const struct mpmu_slices *slices = &desc->slices;
	const struct mpmu_table *table = check->table;

	about("it");
	require(desc->name && *desc->name, "has no name");
	require(desc->identifier, "has no identifier");
	require(desc->window && desc->window <= SZ_16M, "has the window %#x", desc->window);
	check->fatal |= !require(table->event, "has no 'event' in fields");
	check->fatal |= !require(table->nr_counters, "has neither banks nor fixed");
	require(table->nr_programmed ||
		!(desc->counter.value.size || (desc->gate.kind != MPMU_SET_CLEAR &&
					       (desc->gate.kind || desc->gate.on.size))),
		"has counter or gate, but no banks");
	require(table->nr_programmed || !(desc->on_start || desc->on_stop || desc->encode ||
					  (restart->zero && !restart->fixed)),
		"has on_start, on_stop, encode or restart, but no banks");
	require(!desc->global.size || (desc->global.mask && !mpmu_is_array(&desc->global)),
		"has a global at %#x that is not some bits of one register", desc->global.offset);
	require(!desc->start == !desc->stop || desc->global.size, "has only one of start and stop");
	require(!desc->stop_to_program || table->has_global_gate || table->shared_restart,
		"has stop_to_program, but no global, stop, or restart without an array");
	require(!desc->shared_id || slices->count || desc->foreign,
		"has shared_id, but neither slices nor foreign");
	require(desc->shared_id || !desc->foreign, "has foreign, but no shared_id");
	about("restart");
	require(restart->zero || !(restart->hold || restart->fixed), "has no start or zero");
	require(!restart->start.size || restart->hold, "has a start, but no stop");
	require(!restart->stop.size || restart->hold == table->strobes[0], "has stop and hold");
	require(!restart->start.size || restart->zero == table->strobes[1], "has start and zero");
	about("slices");
	require(!slices->count == !slices->pitch && !slices->count == !slices->size,
		"lacks a property");
	require(!(slices->count || slices->ranges) ||
		!(desc->overflow.status.size || restart->zero || table->last_page),
		"excludes overflow, restart, two_pages and a bank's page");
}

void mpmu_check_members(struct mpmu_check *check, const struct mpmu_desc *desc)
{
	mpmu_for_each_bank(bank, desc)
		if (bank->count)
			check_bank(check, desc, bank);
	mpmu_for_each_constraint(row, desc)
		check_constraint(check, desc->constraints, row);
	check->fatal = check->faults;

	check_companions(check, desc);
	check_overflow(check, &desc->overflow);
	check_fields(check, desc->fields, NULL);
	about("counter");
	if (desc->banks[0].count)
		check_counter(check, &desc->counter, &desc->gate, true);
	mpmu_for_each_fixed(fixed, desc) {
		about("fixed '%s'", fixed->event.name);
		at_most("the row number", fixed - desc->fixed, MPMU_MAX_FIXED - 1);
		at_most("index", fixed->index, MPMU_MAX_COUNTERS - 1);
		check_counter(check, &fixed->counter, &fixed->gate, false);
		check_fields(check, fixed->fields, fixed);
	}
}

static void check_code(struct mpmu_check *check, const struct mpmu_event *event)
{
	const struct mpmu_field *code = check->table->event, *bank = check->table->bank;
	u64 config[MPMU_CONFIG_WORDS] = { };
	struct mpmu_hw_config hw;
	const char *why;

	at_most("code", event->code, mpmu_most_for(code->bits));
	at_most("bank", event->bank, bank ? mpmu_most_for(bank->bits) : 0);
	config[code->word] = mpmu_scatter(event->code, code->bits);
	if (bank)
		config[bank->word] |= mpmu_scatter(event->bank, bank->bits);
	why = mpmu_encode(check->table, config, NULL, &hw);
	require(!why, "with code %#llx cannot be encoded: %s", event->code, why);
}

void mpmu_check_events(struct mpmu_check *check, const struct mpmu_table *table)
{
	const struct mpmu_event *event, *other;

	for (unsigned int i = 0; (event = mpmu_nth_event(table, i)); i++) {
		about("events '%s'", event->name);
		check_term(check, event->name);
		if (!check->fatal)
			check_code(check, event);
		for (unsigned int j = 0; (other = mpmu_nth_event(table, j)) != event; j++) {
			/* perf takes event names in any case. */
			require(strcasecmp(event->name, other->name), "is named twice");
			require(event->code != other->code || event->bank != other->bank ||
				event->unit || other->unit, "has the code of '%s'", other->name);
		}
	}
}
