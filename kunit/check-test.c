// SPDX-License-Identifier: GPL-2.0-only
/* A sound table, spoilt in one way at a time, is refused with the member's name. */
#include "fixture.h"

struct table {
	struct mpmu_desc desc;
	struct mpmu_field fields[10], fixed_fields[2];
	struct mpmu_event events[3];
	struct mpmu_fixed fixed[2];
	struct mpmu_write init[3];
};

static const struct table sound = {
	.desc = {
		.name = "sound",
		.identifier = "sound",
		.window = 0x200,
		.counter = { MPMU_ARRAY64(0, 8), 64 },
		.banks = { { .count = 4 } },
		.gate = { MPMU_SET_CLEAR, MPMU_REG32(0x100), MPMU_REG32(0x104) },
		.global = MPMU_REG32(0x108, .mask = BIT(0)),
	},
	.fields = {
		{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(0x80, 4, .mask = 0xff) },
		{ MPMU_FORMAT("port", 1, 3, 0), .to = MPMU_ARRAY32(0x80, 4, .mask = 0xf00) },
	},
	.events = { { "reads", 1 }, { "writes", 2 } },
	.fixed = { MPMU_FIXED64("clock", 3, 0x40) },
	.init = { { MPMU_REG32(0x110), 1 }, { MPMU_REG32(0x110), 0 } },
};

static struct table table;
static struct mpmu_desc *const desc = &table.desc;

static void start_afresh(void)
{
	table = sound;
	desc->fields = table.fields;
	desc->events = table.events;
	desc->fixed = table.fixed;
	desc->init = table.init;
}

/* @message is empty if the table is to pass. */
static void expect(struct kunit *test, const char *change, const char *message)
{
	struct mpmu_layout layout;
	char why[MPMU_WHY_SIZE];
	int ret = mpmu_layout_check(&layout, desc, why);

	KUNIT_EXPECT_TRUE_MSG(test, ret == (*message ? -EINVAL : 0) && strstarts(why, message),
			      "%s gives '%s'", change, why);
}

#define EXPECT(change, message) \
	do { start_afresh(); change; expect(test, #change, message); } while (0)
#define REG32(...)	((struct mpmu_reg)MPMU_REG32(__VA_ARGS__))

static void sound_tables_pass(struct kunit *test)
{
	EXPECT(, "");
	EXPECT((desc->counter.width = 32, desc->max_rate = 1), "");
	EXPECT((table.events[1].code = 1, table.events[1].unit = "Bytes"), "");
}

static void missing_members(struct kunit *test)
{
	EXPECT(desc->name = NULL, "name is missing");
	EXPECT(desc->identifier = NULL, "identifier is missing");
	EXPECT(desc->window = 0, "window is missing");
	EXPECT(desc->fields = NULL, "fields has no 'event'");
	EXPECT((desc->banks[0].count = 0, desc->fixed = NULL), "banks and fixed are both empty");
}

static void add_registers(unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		table.fields[2 + i] = (struct mpmu_field){
			MPMU_ROUTE(1, 0, 0), .to = MPMU_REG32(0x120 + 4 * i),
		};
}

static void wrong_fields(struct kunit *test)
{
	struct mpmu_field *port = &table.fields[1];

	EXPECT(port->word = 0, "fields[1] 'port' overlaps another field");
	EXPECT(port->to.mask = 0x780, "fields[1] 'port' overlaps another field in its register");
	EXPECT(port->word = 3, "fields[1] 'port' is in no config word");
	EXPECT(port->bits = 5, "fields[1] 'port' has bits that are not adjacent");
	EXPECT(port->name = "event", "fields[1] 'event' is named twice");
	EXPECT(port->name = "Port", "fields 'Port' is not a lower-case name");
	EXPECT(port->if_zero = 16, "fields[1] 'port' has a default too wide");
	EXPECT(port->needs = "port_en", "fields[1] 'port' needs a field that does not exist");
	EXPECT(port->first_event = 1, "fields[1] 'port' applies to no event");
	EXPECT(add_registers(6), "");
	EXPECT(add_registers(7), "fields and gates use more than 8");
	EXPECT((table.fixed_fields[0] = *port, table.fixed[0].fields = table.fixed_fields),
	       "fixed 'clock' has a field with a name or a stride");
}

static void wrong_registers(struct kunit *test)
{
	struct mpmu_reg *port = &table.fields[1].to;

	EXPECT(port->offset = 0x1f0, "");
	EXPECT(port->offset = 0x1f4, "fields 'port' at 0x200 is outside the window");
	EXPECT(port->offset = 0x8c, "fields 'port' at 0x8c overlaps another register");
	EXPECT(port->offset = 0x182, "fields 'port' has a bad size");
	EXPECT(port->page = 1, "fields 'port' has a bad size, mask, alignment or page");
	EXPECT(desc->gate.off.offset = 0x200, "gate 'off' at 0x200 is outside the window");
	EXPECT(table.fixed[0].counter.value.offset = 0x18, "fixed 'clock' at 0x18 overlaps");
	EXPECT(table.init[1].reg.offset = 0x108, "init 'reg' at 0x108 overlaps another register");
}

static void wrong_counters(struct kunit *test)
{
	EXPECT(desc->counter.width = 32, "counter 'value' is narrow, but there is neither");
	EXPECT(table.fixed[0].counter.width = 48, "fixed 'clock' is narrow");
	EXPECT(desc->counter.value.size = 4, "counter 'value' has a width of 64");
	EXPECT(desc->counter.value.stride = 0, "counter is not an array");
	EXPECT(desc->banks[1].count = 1, "banks[1] is out of order");
	EXPECT(desc->banks[0].id = 4, "banks[0] is out of order or out of range");
	EXPECT(table.fixed[0].gate.kind = MPMU_SET_CLEAR, "fixed 'clock' has the index of a");
}

static void wrong_controls(struct kunit *test)
{
	EXPECT(desc->gate.off.size = 0, "gate does not have the registers");
	EXPECT(desc->gate.kind = MPMU_BIT, "gate has no mask");
	EXPECT((desc->gate = (struct mpmu_gate){ MPMU_BIT, table.fields[1].to }), "gate does not");
	EXPECT(table.fixed[0].gate.kind = MPMU_ZERO_SELECT, "fixed.gate does not");
	EXPECT(desc->global.mask = 0, "global is not a bit of its own");
	EXPECT(desc->overflow.enable = REG32(0x120), "overflow lacks a register");
	EXPECT(desc->restart.start = REG32(0x120), "restart has strobes that do not match");
	EXPECT(desc->slices.count = "count", "slices lacks a property");
	EXPECT(desc->shared_id = true, "shared_id needs slices or foreign");
}

static void wrong_events(struct kunit *test)
{
	struct mpmu_event *writes = &table.events[1];

	EXPECT(writes->name = "reads", "events 'reads' is named twice");
	EXPECT(writes->name = "clock", "events 'clock' is named twice");
	EXPECT(writes->name = "Writes", "events 'Writes' is not a lower-case name");
	EXPECT(writes->code = 1, "events 'writes' repeats the code of 'reads'");
	EXPECT(writes->code = 0x100, "events 'writes' cannot be encoded");
	EXPECT(writes->bank = 1, "events 'writes' cannot be encoded: it has a bank, but no");
	EXPECT(table.fields[0].to.mask = 1, "events 'writes' cannot be encoded: a value is");
}

static void fixed_only_table_has_no_other_events(struct kunit *test)
{
	EXPECT((desc->banks[0].count = 0, desc->events = NULL), "");
	EXPECT(desc->banks[0].count = 0, "events 'reads' cannot be encoded: no counter has");
}

static struct kunit_case check_cases[] = {
	KUNIT_CASE(sound_tables_pass),
	KUNIT_CASE(fixed_only_table_has_no_other_events),
	KUNIT_CASE(missing_members),
	KUNIT_CASE(wrong_fields),
	KUNIT_CASE(wrong_registers),
	KUNIT_CASE(wrong_counters),
	KUNIT_CASE(wrong_controls),
	KUNIT_CASE(wrong_events),
	{ }
};

FIXTURE_SUITE(check, check_cases);
