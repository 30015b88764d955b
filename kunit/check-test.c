// SPDX-License-Identifier: GPL-2.0-only
/* A sound table, spoilt in one way at a time, is refused with the member's name. */
#include "fixture.h"

struct table {
	struct mpmu_desc desc;
	struct mpmu_field fields[19], fixed_fields[2];
	struct mpmu_event events[3];
	struct mpmu_fixed fixed[3];
	struct mpmu_constraint constraints[3];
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
	desc->constraints = table.constraints;
}

/* @message is empty if the table is to pass. */
static void expect(struct kunit *test, const char *change, const char *message)
{
	int ret;

	fixture->log[0] = '\0';
	fixture->warnings = 0;
	ret = mpmu_desc_check(desc);
	KUNIT_EXPECT_TRUE_MSG(test, ret == (*message ? -EINVAL : 0) &&
			      strstr(fixture->log, message), "%s gives '%s'", change,
			      fixture->log);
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
	EXPECT(desc->window = 0, "window is 0x0");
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

	EXPECT(port->word = 0, "fields[1] 'port' overlaps 'event' in config bits 0xf");
	EXPECT(port->to.mask = 0x780, "fields[1] 'port' overlaps 'event' in register bits 0x80");
	EXPECT(port->word = 3, "fields[1] 'port' is in config word 3");
	EXPECT(port->bits = 0, "fields[1] 'port' has no bits");
	EXPECT(port->name = "event", "fields[1] 'event' is named twice");
	EXPECT(port->name = "a port", "fields 'a port' is not a name");
	EXPECT(port->if_zero = 16, "fields[1] 'port' has if_zero 0x10 or if_set 0x0, too wide");
	EXPECT(port->if_set = 16, "fields[1] 'port' has if_zero 0x0 or if_set 0x10, too wide");
	EXPECT((port->to = (struct mpmu_reg){ }, port->if_zero = 1),
	       "too wide for register bits 0x0");
	EXPECT(port->to.size = 0, "fields[1] 'port' goes to 0x80, which has no size");
	EXPECT(port->needs = "port_en", "fields[1] 'port' needs 'port_en', which does not exist");
	EXPECT(port->excludes = "lane", "fields[1] 'port' excludes 'lane', which does not exist");
	EXPECT(port->first_event = 1, "fields[1] 'port' has first_event 0x1 above");
	EXPECT((port->min = 3, port->max = 2), "fields[1] 'port' has min 0x3 above max 0x2");
	EXPECT((port->name = NULL, port->picks_bank = true), "has picks_bank, but no name");
	EXPECT(add_registers(15), "");
	EXPECT(add_registers(16), "fields go to more than 16");
	EXPECT((table.fixed_fields[0] = *port, table.fixed[0].fields = table.fixed_fields),
	       "fixed 'clock' has a field with a name, 'port'");
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "goes to an array at 0x80"));
}

static void wrong_registers(struct kunit *test)
{
	struct mpmu_reg *port = &table.fields[1].to;

	EXPECT(port->offset = 0x1f0, "");
	EXPECT(port->offset = 0x1f4, "fields 'port' at 0x200 is outside the window of 0x200");
	EXPECT((port->offset = 0x8c, port->mask = 0x1e), "'port' at 0x8c overlaps fields 'event'");
	EXPECT(port->offset = 0x182, "fields 'port' at 0x182 has an unaligned offset");
	EXPECT(port->size = 2, "fields 'port' at 0x80 has a size other than 4 or 8");
	EXPECT(port->mask = BIT_ULL(32), "fields 'port' at 0x80 has a mask or lanes beyond");
	EXPECT(port->page = 1, "fields 'port' at 0x80 is on a page that the table does not have");
	EXPECT(desc->gate.off.offset = 0x200, "gate 'off' at 0x200 is outside the window");
	EXPECT(desc->gate.off.offset = 0x100, "gate 'off' at 0x100 overlaps gate 'on'");
	EXPECT(table.fixed[0].counter.value.offset = 0x18,
	       "fixed 'clock' at 0x18 overlaps counter 'value'");
	EXPECT(table.init[1].reg.offset = 0x108, "init 'row 1' at 0x108 overlaps global");
	EXPECT(table.init[1].reg = REG32(0x108, .mask = BIT(1)), "");
	EXPECT((table.init[0].reg.mask = BIT(3), table.init[0].value = 8),
	       "init 'row 0' has the value 0x8, too wide for register bits 0x8");
	EXPECT(table.init[1].reg.size = 0, "init 'row 1' at 0x110 has no size");
	EXPECT(table.init[1].reg.invert = true, "init 'row 1' at 0x110 cannot have invert");
	EXPECT((table.init[0].reg.offset = 0x200, desc->exit = table.init, desc->init = NULL),
	       "exit 'row 0' at 0x200 is outside");
}

static void lanes_and_shared_registers(struct kunit *test)
{
	struct mpmu_reg *port = &table.fields[1].to;

	EXPECT(*port = REG32(0x120, .lane = 8, .mask = 0xf), "");
	EXPECT(*port = REG32(0x120, .lane = 2, .lanes = 4, .mask = 0xf),
	       "fields 'port' at 0x120 overlaps fields 'port'");
	EXPECT(*port = REG32(0x120, .lane = 8, .mask = 0x1e0), "has a mask or lanes beyond");
	EXPECT(*port = REG32(0x120, .lanes = 2), "has a mask or lanes beyond");
	EXPECT(*port = REG32(0x80, .mask = 0xf00), "");
	EXPECT(*port = REG32(0x84, .mask = 0xf0), "fields 'port' at 0x84 overlaps fields 'event'");
	EXPECT(*port = REG32(0x108, .mask = 0x1e), "");
	EXPECT(*port = REG32(0x108, .mask = 0xf), "global '' at 0x108 overlaps fields 'port'");
	EXPECT(*port = REG32(0x100, .mask = 0xf00), "gate 'on' at 0x100 overlaps fields 'port'");
}

static void wrong_counters(struct kunit *test)
{
	struct mpmu_counter *counter = &desc->counter;

	EXPECT(counter->width = 32, "counter 'value' has only 32 bits, but there is neither");
	EXPECT(table.fixed[0].counter.width = 48, "fixed 'clock' has only 48 bits");
	EXPECT(counter->value.size = 4, "counter 'value' has a width of 64 in 32 register bits");
	EXPECT(counter->value.mask = U32_MAX, "counter 'value' has a width of 64 in 32");
	EXPECT(counter->value.mask = ~2ULL, "has a mask that is not one run of bits");
	EXPECT(counter->value.stride = 0, "counter 'value' is not an array");
	EXPECT(table.fixed[0].counter.value.stride = 8, "fixed 'clock' is an array");
	EXPECT(table.fixed[0].counter.high = REG32(0x48), "fixed 'clock' has a high part");
	EXPECT(table.fixed[0].counter.plus = ((u32[]){ 0x200, 0 }),
	       "fixed 'plus' at 0x200 is outside");
	EXPECT(desc->banks[1].count = 1, "banks[1] from 0 overlaps banks[0]");
	EXPECT(desc->banks[2] = ((struct mpmu_bank){ 4, 1 }), "banks[2] follows an empty one");
	EXPECT(desc->banks[0].id = 4, "banks[0] has id 4");
	EXPECT(desc->banks[1] = ((struct mpmu_bank){ 4, 1, 1 }), "banks[1] has id 1, but no field");
	EXPECT(desc->banks[1] = ((struct mpmu_bank){ 0, 1, 1, 1 }), "banks[1] has page 1, which");
}

static void add_gated_fixed(unsigned int index)
{
	table.fixed[0].gate.kind = MPMU_SET_CLEAR;
	table.fixed[0].index = 8;
	table.fixed[1] = (struct mpmu_fixed)MPMU_FIXED64("ticks", 4, 0x48);
	table.fixed[1].gate.kind = MPMU_SET_CLEAR;
	table.fixed[1].index = index;
}

static void wrong_controls(struct kunit *test)
{
	struct mpmu_overflow *overflow = &desc->overflow;

	EXPECT(add_gated_fixed(9), "");
	EXPECT(add_gated_fixed(8), "fixed 'ticks' has the index 8 of 'clock'");
	EXPECT(add_gated_fixed(2), "fixed 'ticks' has the index 2 of 'counter'");
	EXPECT(desc->gate.off.size = 0, "gate has 1 registers, but its kind 3 takes 2");
	EXPECT(desc->gate.kind = MPMU_UNGATED, "gate has 2 registers, but its kind 0 takes 0");
	EXPECT(desc->gate.on.mask = 0x70, "gate 'on' at 0x100 has too few bits");
	EXPECT((desc->gate = (struct mpmu_gate){ MPMU_BIT, REG32(0x120, .stride = 4) }),
	       "gate has no mask");
	EXPECT((desc->gate = (struct mpmu_gate){ MPMU_BIT, table.fields[1].to }),
	       "gate 'on' at 0x80 overlaps fields 'port'");
	EXPECT(table.fixed[0].gate.kind = MPMU_ZERO_SELECT, "fixed.gate is MPMU_ZERO_SELECT");
	EXPECT(desc->global.mask = 0, "global at 0x108 has no mask");
	EXPECT(overflow->enable = REG32(0x120), "overflow has only one of enable and disable");
	EXPECT(overflow->zero_clears = true, "overflow has no status");
	EXPECT((overflow->enable = REG32(0x120), overflow->disable = REG32(0x124),
		overflow->status = REG32(0x128, .stride = 4)),
	       "overflow has a register for each bank in only some");
	EXPECT((overflow->status = REG32(0x120), overflow->clear = REG32(0x124, .mask = 0xf0)),
	       "overflow has a clear at 0x124 that is not laid out like status");
	EXPECT(desc->restart.start = REG32(0x120), "restart has a start, but no stop");
	EXPECT(desc->restart.hold = table.init, "restart has no start or zero");
	EXPECT((desc->global.size = 0, desc->stop = table.init), "start and stop need each other");
	EXPECT((desc->global = (struct mpmu_reg){ }, desc->stop_to_program = true),
	       "stop_to_program needs");
	EXPECT(desc->slices.count = "count", "slices lacks a property");
	EXPECT(desc->shared_id = true, "shared_id needs slices or foreign");
	EXPECT(desc->foreign = (const char *[]){ NULL }, "foreign needs shared_id");
}

static void constrain(u64 first_counters, u64 second_event, u64 second_counters)
{
	table.constraints[0] = (struct mpmu_constraint){ 1, 1, first_counters };
	table.constraints[1] = (struct mpmu_constraint){ second_event, 2, second_counters };
}

static void wrong_constraints(struct kunit *test)
{
	EXPECT(constrain(0x3, 2, 0x1), "");
	EXPECT(constrain(0x3, 2, 0x6), "constraints[1] shares events, or only some counters");
	EXPECT(constrain(0x3, 1, 0x4), "constraints[1] shares events");
	EXPECT(constrain(0x11, 2, 0x1), "constraints[0] has counters 0x10, which its bank lacks");
}

static void wrong_events(struct kunit *test)
{
	struct mpmu_event *writes = &table.events[1];

	EXPECT(writes->name = "Writes", "");
	EXPECT(writes->name = "READS", "events 'READS' is named twice");
	EXPECT(writes->name = "clock", "events 'clock' is named twice");
	EXPECT(writes->name = "a,b", "events 'a,b' is not a name");
	EXPECT(writes->code = 1, "events 'writes' repeats the code 0x1 of 'reads'");
	EXPECT(writes->code = 0x100, "events 'writes' with code 0x100 cannot be encoded");
	EXPECT(writes->bank = 1, "cannot be encoded: it has a bank, but no");
	EXPECT(table.fields[0].to.mask = 1, "'writes' with code 0x2 cannot be encoded: a value is");
}

static void drop_programmed_counters(void)
{
	desc->banks[0].count = 0;
	desc->counter = (struct mpmu_counter){ };
	desc->gate = (struct mpmu_gate){ };
	table.fields[0].to = (struct mpmu_reg){ };
	table.fields[1] = (struct mpmu_field){ };
}

static void fixed_only_table_has_no_other_events(struct kunit *test)
{
	EXPECT((drop_programmed_counters(), desc->events = NULL), "");
	EXPECT(drop_programmed_counters(), "cannot be encoded: no counter has");
	EXPECT(desc->banks[0].count = 0, "counter and gate need banks");
}

static void all_faults_are_shown_at_once(struct kunit *test)
{
	EXPECT((desc->identifier = NULL, table.fields[1].needs = "port_en",
		desc->gate.off.offset = 0x200, table.events[1].name = "reads"), "named twice");
	KUNIT_EXPECT_EQ_MSG(test, fixture->warnings, 4, "%s", fixture->log);
}

MPMU_LIST(struct mpmu_event, listed, {
	{ "reads", 1 },
	{ "writes", 2 },
});

static void list_gains_its_end(struct kunit *test)
{
	KUNIT_ASSERT_EQ(test, ARRAY_SIZE(listed), 3);
	EXPECT(desc->events = listed, "");
}

static struct kunit_case check_cases[] = {
	KUNIT_CASE(sound_tables_pass),
	KUNIT_CASE(fixed_only_table_has_no_other_events),
	KUNIT_CASE(missing_members),
	KUNIT_CASE(wrong_fields),
	KUNIT_CASE(wrong_registers),
	KUNIT_CASE(lanes_and_shared_registers),
	KUNIT_CASE(wrong_counters),
	KUNIT_CASE(wrong_controls),
	KUNIT_CASE(wrong_constraints),
	KUNIT_CASE(wrong_events),
	KUNIT_CASE(all_faults_are_shown_at_once),
	KUNIT_CASE(list_gains_its_end),
	{ }
};

FIXTURE_SUITE(check, check_cases);
