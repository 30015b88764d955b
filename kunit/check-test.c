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
	struct mpmu_region regions[3];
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
	EXPECT(desc->fields = NULL, "fields has no term named 'event'");
	EXPECT((desc->banks[0].count = 0, desc->fixed = NULL), "banks is empty, and so is");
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
	EXPECT(port->to.mask = 0x780, "fields[1] 'port' overlaps row 0 in register bits 0x80");
	EXPECT(port->word = 4, "fields[1] 'port' has word 0x4, above 0x3");
	EXPECT(port->bits = 0, "fields[1] 'port' has a name, but no bits");
	EXPECT(port->name = "event", "fields[1] 'event' is named twice");
	EXPECT(port->name = "a port", "fields[1] 'a port' is not letters");
	EXPECT(port->if_zero = 16, "fields[1] 'port' has if_zero 0x10, above 0xf");
	EXPECT(port->if_set = 16, "fields[1] 'port' has if_set 0x10, above 0xf");
	EXPECT((port->to = (struct mpmu_reg){ }, port->if_zero = 1),
	       "has if_zero 0x1, above 0x0");
	EXPECT(port->to.size = 0, "fields[1] 'port' goes to 0x80, which has no size");
	EXPECT(port->needs = "port_en", "fields[1] 'port' has needs 'port_en', which is no term");
	EXPECT(port->excludes = "lane", "fields[1] 'port' has excludes 'lane', which is no term");
	EXPECT(port->first_event = 1, "fields[1] 'port' has first_event 0x1, above 0x0");
	EXPECT((port->min = 3, port->max = 2), "fields[1] 'port' has min 0x3, above 0x2");
	EXPECT((port->name = NULL, port->picks_bank = true), "the event, but has no name");
	EXPECT(table.fields[2].from = "lane", "fields[2] has from 'lane', which is no term");
	EXPECT(port->from = "event", "fields[1] 'port' has from, and a name or bits");
	EXPECT(add_registers(15), "");
	EXPECT(add_registers(16), "goes to one register too many");
	EXPECT((table.fixed_fields[0] = *port, table.fixed[0].fields = table.fixed_fields),
	       "fixed[0].fields[0] 'port' has a name");
	KUNIT_EXPECT_NOT_NULL(test, strstr(fixture->log, "goes to an array at 0x80"));
}

static void wrong_registers(struct kunit *test)
{
	struct mpmu_reg *port = &table.fields[1].to;

	EXPECT(port->offset = 0x1f0, "");
	EXPECT(port->offset = 0x1f4, "fields[1] 'port' at 0x200 is outside the window of 0x200");
	EXPECT((port->offset = 0x8c, port->mask = 0x1e),
	       "'event' at 0x8c, bits 0xff, overlaps fields[1] 'port'");
	EXPECT(port->offset = 0x182, "fields[1] 'port' at 0x182 has an unaligned offset");
	EXPECT(port->size = 2, "fields[1] 'port' has size 2, not 4 or 8");
	EXPECT(port->mask = BIT_ULL(32),
	       "fields[1] 'port' has the mask 0x100000000 or lanes beyond");
	EXPECT(port->page = 1, "fields[1] 'port' has page 1, which is no MPMU_COMMON");
	EXPECT(desc->gate.off.offset = 0x200, "gate.off of a counter at 0x200 is outside");
	EXPECT(desc->gate.off.offset = 0x100,
	       "gate.off of a counter at 0x100, bits 0x1, overlaps gate.on");
	EXPECT(table.fixed[0].counter.value.offset = 0x18,
	       "of clock at 0x18, bits 0xffffffffffffffff, overlaps the count of a counter");
	EXPECT(table.init[1].reg.offset = 0x108,
	       "init[1] at 0x108, bits 0xffffffff, overlaps global");
	EXPECT(table.init[1].reg = REG32(0x108, .mask = BIT(1)), "");
	EXPECT((table.init[0].reg.mask = BIT(3), table.init[0].value = 8),
	       "init[0] has the value 0x8, above 0x1");
	EXPECT(table.init[1].reg.size = 0, "init[1] has no size");
	EXPECT(table.init[1].reg.invert = true, "init[1] cannot have invert");
	EXPECT((table.init[0].reg.offset = 0x200, desc->exit = table.init, desc->init = NULL),
	       "exit[0] at 0x200 is outside");
}

static void lanes_and_shared_registers(struct kunit *test)
{
	struct mpmu_reg *port = &table.fields[1].to;

	EXPECT(*port = REG32(0x120, .lane = 8, .mask = 0xf), "");
	EXPECT(*port = REG32(0x120, .lane = 2, .lanes = 4, .mask = 0xf),
	       "fields[1] 'port' at 0x120, bits 0x3c, overlaps fields[1] 'port'");
	EXPECT(*port = REG32(0x120, .lane = 8, .mask = 0x1e0),
	       "has the mask 0x1e0 or lanes beyond");
	EXPECT(*port = REG32(0x120, .lanes = 2), "or lanes beyond");
	EXPECT(*port = REG32(0x80, .mask = 0xf00), "");
	EXPECT(*port = REG32(0x84, .mask = 0xf0),
	       "fields[0] 'event' at 0x84, bits 0xff, overlaps fields[1] 'port'");
	EXPECT(*port = REG32(0x108, .mask = 0x1e), "");
	EXPECT(*port = REG32(0x108, .mask = 0xf),
	       "global at 0x108, bits 0x1, overlaps fields[1] 'port'");
	EXPECT(*port = REG32(0x100, .mask = 0xf00),
	       "gate.on of a counter at 0x100, bits 0x1, overlaps fields[1] 'port'");
}

static void wrong_counters(struct kunit *test)
{
	struct mpmu_counter *counter = &desc->counter;

	EXPECT(counter->width = 32, "counter has only 32 bits, but there is neither");
	EXPECT(table.fixed[0].counter.width = 48, "fixed[0] 'clock' has only 48 bits");
	EXPECT(counter->value.size = 4, "counter has a width of 64 in 32 register bits");
	EXPECT(counter->value.mask = U32_MAX, "counter has a width of 64 in 32");
	EXPECT(counter->value.mask = ~2ULL, "which is not one run of bits");
	EXPECT(counter->value.stride = 0, "counter is not an array");
	EXPECT(table.fixed[0].counter.value.stride = 8, "fixed[0] 'clock' is an array");
	EXPECT(table.fixed[0].counter.high = REG32(0x48), "fixed[0] 'clock' has a high part");
	EXPECT(table.fixed[0].counter.plus = ((u32[]){ 0x200, 0 }),
	       "the count of clock at 0x200 is outside");
	EXPECT(desc->banks[1].count = 1, "banks[1] from 0 overlaps banks[0]");
	EXPECT(desc->banks[2] = ((struct mpmu_bank){ 4, 1 }), "banks[2] follows an empty one");
	EXPECT(desc->banks[0].id = 16, "banks[0] has id 0x10, above 0xf");
	EXPECT(desc->banks[1] = ((struct mpmu_bank){ 4, 1, 1 }), "banks[1] has an id, but no");
	EXPECT((desc->two_pages = true, desc->banks[0].page = 1), "page 1, which is no MPMU_BANK");
	EXPECT(counter->weights = ((u32[]){ 2 }), "counter has weights, but no plus");
}

static void add_channel(u32 offset, const u32 *clock_plus)
{
	table.fixed[0].counter.plus = clock_plus;
	table.fixed[1] = (struct mpmu_fixed)MPMU_FIXED64("channel", 4, offset);
}

static void a_sum_shares_counts_but_not_controls(struct kunit *test)
{
	static const u32 second[] = { 0x48, 0 };

	EXPECT(add_channel(0x40, second), "");
	EXPECT(add_channel(0x48, second), "");
	EXPECT(add_channel(0x40, NULL), "overlaps the count of clock");
	EXPECT((add_channel(0x48, second), table.fixed[0].counter.value.offset = 0x108),
	       "global at 0x108, bits 0x1, overlaps the count of clock");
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
	EXPECT(add_gated_fixed(8), "ticks at 0x100, bits 0x100, overlaps gate.on of clock");
	EXPECT(add_gated_fixed(2), "ticks at 0x100, bits 0x4, overlaps gate.on of a counter");
	EXPECT(desc->gate.off.size = 0, "takes the table's gate.on and gate.off");
	EXPECT(desc->gate.kind = MPMU_UNGATED, "counter has gate registers unlike its kind");
	EXPECT(desc->gate.on.mask = 0x70, "gate.on of a counter at 0x100 has too few bits");
	EXPECT((desc->gate = (struct mpmu_gate){ MPMU_BIT, REG32(0x120, .stride = 4) }),
	       "counter has an MPMU_BIT gate, which takes just on, with a mask");
	EXPECT((desc->gate = (struct mpmu_gate){ MPMU_BIT, table.fields[1].to }),
	       "gate.on of a counter at 0x80, bits 0xf00, overlaps fields[1] 'port'");
	EXPECT(table.fixed[0].gate.kind = MPMU_ZERO_SELECT, "'clock' has an MPMU_ZERO_SELECT gate");
	EXPECT(desc->global.mask = 0, "global at 0x108 is not some bits");
	EXPECT(overflow->enable = REG32(0x120), "overflow lacks enable or disable");
	EXPECT(overflow->zero_clears = true, "overflow has no status");
	EXPECT((overflow->enable = REG32(0x120), overflow->disable = REG32(0x124),
		overflow->status = REG32(0x128, .stride = 4)),
	       "overflow has a register for each bank in only some");
	EXPECT((overflow->status = REG32(0x120), overflow->clear = REG32(0x124, .mask = 0xf0)),
	       "overflow has a clear that is unlike status");
	EXPECT(desc->restart.hold = table.init, "restart has no zero");
	EXPECT((desc->global.size = 0, desc->stop = table.init), "only one of start and stop");
	EXPECT((desc->global = (struct mpmu_reg){ }, desc->stop_to_program = true),
	       "stop_to_program needs global");
	EXPECT(desc->slices.count = "count", "slices lacks a property");
	EXPECT(desc->shared_id.ours = true, "shared_id has no properties");
}

static void map(struct mpmu_region first, struct mpmu_region second)
{
	table.regions[0] = first;
	table.regions[1] = second;
	desc->regions = table.regions;
}

#define REGION(...)	((struct mpmu_region){ __VA_ARGS__ })

static void wrong_regions(struct kunit *test)
{
	struct mpmu_region bank = { MPMU_BANK }, slices = { MPMU_SLICES }, none = { };

	EXPECT(map(slices, REGION(MPMU_BROADCAST, 1)), "");
	EXPECT(map(none, none), "regions has 0 rows");
	EXPECT((map(bank, none), desc->two_pages = true), "regions excludes two_pages");
	EXPECT(map(REGION(MPMU_COMMON), none), "regions[0] is neither");
	EXPECT(map(bank, slices), "regions[1] is MPMU_SLICES, which only region 0");
	EXPECT(map(slices, bank), "regions[1] is MPMU_BANK, but the device is sliced");
	EXPECT(map(bank, REGION(MPMU_BROADCAST)), "regions[1] is MPMU_BROADCAST, but");
	EXPECT(map(slices, REGION(MPMU_BROADCAST, .size = 8)), "regions[1] is smaller than a");
	EXPECT(map(REGION(MPMU_BANK, .offset = 4), none), "regions[0] has an offset or a pitch");
	EXPECT(map(REGION(MPMU_BANK, .count = 2, .pitch = 0x200), none), "has a count or a pitch");
	EXPECT(map(REGION(MPMU_SLICES, .count = 2, .pitch = 8), none), "has the pitch 0x8, below");
	EXPECT((map(bank, REGION(MPMU_COMMON, .size = 0x10)), desc->global.page = 1),
	       "global at 0x108 is outside the window of 0x10");
	EXPECT((map(slices, none), desc->overflow.status = REG32(0x120)), "excludes slices");
}

static void a_row_is_named_once(struct kunit *test)
{
	EXPECT((table.fields[1].to.offset = 0x200), "fields[1] 'port' at 0x200 is outside");
	KUNIT_EXPECT_EQ_MSG(test, fixture->warnings, 1, "%s", fixture->log);
	EXPECT((table.fields[0].min = 9), "fields[0] 'event' refuses the event 'reads'");
	KUNIT_EXPECT_EQ_MSG(test, fixture->warnings, 1, "%s", fixture->log);
}

static void constrain(u64 first_counters, u64 second_event, u64 second_counters)
{
	table.constraints[0] = (struct mpmu_constraint){ 1, 1, first_counters };
	table.constraints[1] = (struct mpmu_constraint){ second_event, 2, second_counters };
}

static void wrong_constraints(struct kunit *test)
{
	EXPECT(constrain(0x3, 2, 0x1), "");
	EXPECT(constrain(0x3, 2, 0x6), "constraints[1] shares only some counters with row 0");
	EXPECT(constrain(0x3, 1, 0x4), "constraints[1] shares events");
	EXPECT(constrain(0x11, 2, 0x1), "constraints[0] has counters outside its bank: 0x11");
}

static void wrong_events(struct kunit *test)
{
	struct mpmu_event *writes = &table.events[1];

	EXPECT(writes->name = "Writes", "");
	EXPECT(writes->name = "READS", "events[1] 'READS' is named twice");
	EXPECT(writes->name = "clock", "events[1] 'clock' is named twice");
	EXPECT(writes->name = "a,b", "events[1] 'a,b' is not letters");
	EXPECT(writes->code = 1, "events[1] 'writes' has the code of 'reads'");
	EXPECT(writes->code = 0x100, "events[1] 'writes' has code 0x100, above 0xff");
	EXPECT(writes->bank = 1, "events[1] 'writes' has bank 0x1, above 0x0");
	EXPECT(table.fields[0].to.mask = 1,
	       "fields[0] 'event' refuses the event 'writes': a value");
	EXPECT((writes->code = 1, writes->terms = "port=2"), "");
	EXPECT(writes->terms = "lane=2", "events[1] 'writes' has 'lane' in terms, which is no");
	EXPECT(writes->terms = "port", "events[1] 'writes' gives 'port' no number");
	EXPECT(writes->terms = "port=16", "events[1] 'writes' has port 0x10, above 0xf");
	EXPECT(writes->terms = "event=3", "events[1] 'writes' gives 'event' twice");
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
	EXPECT(desc->banks[0].count = 0, "banks is empty, but there is a counter");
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
	KUNIT_CASE(a_sum_shares_counts_but_not_controls),
	KUNIT_CASE(wrong_controls),
	KUNIT_CASE(wrong_regions),
	KUNIT_CASE(a_row_is_named_once),
	KUNIT_CASE(wrong_constraints),
	KUNIT_CASE(wrong_events),
	KUNIT_CASE(all_faults_are_shown_at_once),
	KUNIT_CASE(list_gains_its_end),
	{ }
};

FIXTURE_SUITE(check, check_cases);
