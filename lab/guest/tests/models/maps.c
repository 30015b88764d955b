// SPDX-License-Identifier: GPL-2.0-only
/* The language of register maps, on the two maps of lab/tests/maps/. */
#include "models.h"

/* The registers of oddities.map */
enum {
	CLOCK = 0x00, CONTROL = 0x04, SELECT = 0x08, STATUS = 0x0c, SLOT = 0x10, COUNT = 0x20,
	CYCLES_HIGH = 0x34, CYCLES_LOW = 0x38, BYTES = 0x40, UNUSED = 0xf0, SECOND = 0x10000,
};

enum { START = 1, STOP = 2, ZERO = 4 };

static void inject_slice(unsigned int slice, uint64_t event, uint64_t count)
{
	model_inject_traffic(model, MODEL_TRAFFIC(.event = event, .count = count, .slice = slice,
						  .placement = MODEL_ONE_SLICE));
}

static void lanes(void)
{
	take_running_acme();
	write32(ACME_SELECT + 4, 0x00090000);
	write32(ACME_ENABLE, 1 << 6 | 1);
	model_inject(model, 1, 10);
	model_inject(model, 2, 20);
	model_inject(model, 9, 30);
	for (int n = 0; n < 8; n++)
		CHECK_EQ(read64(ACME_COUNT + 8 * n), n == 0 ? 10 : n == 6 ? 30 : 0);
	CHECK_EQ(model_stats(model).enabled, 2);
}

static void inverted_mask(void)
{
	take("acme-mc");
	CHECK_EQ(read32(ACME_MASK), 0xff);
	write32(ACME_ENABLE, 1);
	write32(ACME_CONTROL, read32(ACME_CONTROL) | ACME_RUN);
	model_inject(model, 0, ACME_MAX + 4);
	CHECK_EQ(read64(ACME_COUNT), 3);
	CHECK_EQ(read32(ACME_STATUS), 1);
	CHECK(!model_stats(model).irq_level);
	write32(ACME_MASK, 0xfe);
	CHECK(model_stats(model).irq_level);
}

static void foreign_rest(void)
{
	uint32_t found;

	take("acme-mc");
	found = read32(ACME_CONTROL);
	write32(ACME_CONTROL, found | ACME_RUN);
	CHECK_EQ(model_faults(model), 0);
	write32(ACME_CONTROL, ACME_RUN);
	CHECK(flagged(MODEL_FAULT_FOREIGN));
	model_poke(model, ACME_CONTROL, 4, found);
	write32(ACME_CONTROL, UINT32_MAX);
	CHECK(flagged(MODEL_FAULT_FOREIGN));
	model_poke(model, ACME_CONTROL, 4, found);
}

static void foreign_and_ignored_bits(void)
{
	take("oddities");
	CHECK_EQ(read32(CLOCK), 0x5a01);
	write32(CLOCK, 0x80005a01);
	write32(UNUSED, 1);
	CHECK_EQ(read32(CLOCK) | read32(UNUSED), 0x5a01);
	CHECK_EQ(model_faults(model), 0);
	write32(CLOCK, 0x5a03);
	CHECK(flagged(MODEL_FAULT_VALUE));
	write32(CLOCK, 0x5b01);
	CHECK(flagged(MODEL_FAULT_FOREIGN));
	model_poke(model, CLOCK, 4, 0x5a01);
}

static void constant_from_a_property(void)
{
	take("acme-mc");
	CHECK_EQ(read32(ACME_VERSION), 0x40);
	write32(ACME_VERSION, 0x40);
	CHECK(flagged(MODEL_FAULT_OFFSET));
}

static void strobes_and_rules(void)
{
	take("oddities");
	inject_slice(0, 0x81, 1);
	write32(CONTROL, START);
	inject_slice(0, 0x81, 20);
	write32(SLOT, 5);
	CHECK_EQ(read32(SLOT), 0);
	write32(CONTROL, STOP);
	inject_slice(0, 0x81, 300);
	CHECK_EQ(read64(BYTES), 20);
	write32(CONTROL, ZERO);
	CHECK_EQ(read64(BYTES), 0);
	CHECK_EQ(model_faults(model), 0);

	write32(CONTROL, START | ZERO);
	CHECK(flagged(MODEL_FAULT_RULE));
	read32(CONTROL);
	CHECK(flagged(MODEL_FAULT_OFFSET));
	write32(CLOCK, 0x5a00);
	write32(CONTROL, STOP);
	CHECK(flagged(MODEL_FAULT_ABSENT));
}

static void slices_in_two_ranges(void)
{
	take("oddities");
	write32(SELECT, 0x0707);
	write32(CONTROL, START);
	inject_slice(0, 7, 3);
	inject_slice(1, 7, 4);
	/* Only counter 1 can count this event, and its count starts at bit 4. */
	CHECK_EQ(read32(COUNT), 0);
	CHECK_EQ(read32(COUNT + 4), 0x30);
	CHECK_EQ(read32(SECOND + COUNT + 4), 0x40);
}

static void own_attribute(void)
{
	take("oddities");
	write32(SLOT, 5);
	write32(SLOT + 4, 6);
	write32(CONTROL, START);
	command(0, text("inject %#lx 0 1 stream=5 slice=0 %#lx 0 2 stream=6 slice=0",
			model->info.base, model->info.base));
	command(0, text("inject %#lx 0 4 stream=7 slice=0", model->info.base));
	command(2, text("inject %#lx 0 8 steam=5", model->info.base));
	CHECK_EQ(read32(COUNT), 0x30);
}

static void halves(void)
{
	take("oddities");
	write32(CONTROL, START);
	inject_slice(0, 0x80, 0x123456789abcde);
	CHECK_EQ(read32(CYCLES_HIGH), 0xee123456);
	inject_slice(0, 0x80, 1);
	CHECK_EQ(read32(CYCLES_LOW), 0x789abcde);

	inject_slice(0, 0x81, UINT32_MAX);
	model_inject_at(model, MODEL_AFTER_LOW_READ, 1,
			MODEL_TRAFFIC(.event = 0x81, .count = 1, .placement = MODEL_ONE_SLICE));
	CHECK_EQ(read64(BYTES), 0x1ffffffff);
}

static void edge_at_each_overflow(void)
{
	take("oddities");
	write32(SELECT, 0x0100);
	write32(CONTROL, START);
	inject_slice(0, 1, 1 << 24);
	inject_slice(0, 1, 1 << 24);
	CHECK_EQ(model_stats(model).irq_raises, 2);
	CHECK_EQ(model_stats(model).irq_level, 0);
	CHECK_EQ(read32(STATUS), 1 << 9);
	write32(STATUS, 1 << 9);
	CHECK_EQ(read32(STATUS), 0);
}

static void saturation(void)
{
	take_nth("oddities", 1);
	write32(CONTROL, START);
	inject_slice(0, 0, (1 << 24) + 5);
	CHECK_EQ(read32(COUNT), 0xffffff0);
	CHECK(read32(STATUS) & 1 << 8);
}

static void hooks(void)
{
	enum { BLOCK_PORT = 0x80 };

	take("oddities");
	write32(BLOCK_PORT, 3);
	write32(CONTROL, START);
	inject_slice(0, 0x81, 5);
	model_inject_traffic(model, MODEL_TRAFFIC(.event = 0x81, .count = 70, .port = 3));
	CHECK_EQ(read64(BYTES), 5);
	read32(BLOCK_PORT);
	CHECK(flagged(MODEL_FAULT_OFFSET));
}

const struct ktap_case map_cases[] = {
	{ "map: lanes and an enable bitmap", lanes, NULL },
	{ "map: an inverted mask", inverted_mask, NULL },
	{ "map: the rest of a register is foreign", foreign_rest, NULL },
	{ "map: foreign and ignored bits", foreign_and_ignored_bits, NULL },
	{ "map: a constant from a property", constant_from_a_property, NULL },
	{ "map: strobes, locks and rules", strobes_and_rules, NULL },
	{ "map: slices in two ranges", slices_in_two_ranges, NULL },
	{ "map: an attribute of its own", own_attribute, NULL },
	{ "map: latched and torn halves", halves, NULL },
	{ "map: an edge at each overflow", edge_at_each_overflow, NULL },
	{ "map: saturation", saturation, NULL },
	{ "map: hooks in C", hooks, NULL },
	{ }
};
