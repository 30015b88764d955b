// SPDX-License-Identifier: GPL-2.0-only
/* The maps with the most unusual registers, driven in the order that Linux's drivers use. */
#include "models.h"

static void modify(unsigned int offset, uint32_t clear, uint32_t set)
{
	write32(offset, (read32(offset) & ~clear) | set);
}

static void inject_with(uint64_t event, uint64_t count, const char *attribute, uint64_t value)
{
	struct model_traffic traffic = { .event = event, .count = count };

	REQUIRE(model_traffic_set(model, &traffic, attribute, value));
	model_inject_traffic(model, &traffic);
}

/* Counter 1 counts event 1, overflows and interrupts. Offsets are those of counter 1's word. */
static void hisilicon_blocks(void)
{
	static const struct {
		const char *kind;
		unsigned int nth, global, run, enable, select, shift, count, mask, status, clear;
	} blocks[] = {
		{ "hisi-ddrc", 0, 0x010, 1, 0x6c0, 0, 0, 0x384, 0x6c8, 0x6cc, 0x6d0 },
		{ "hisi-ddrc", 1, 0xea0, 0, 0xe70, 0xe78, 0, 0xe08, 0x528, 0x52c, 0x530 },
		{ "hisi-ddrc", 2, 0xea0, 0, 0xe70, 0xe78, 0, 0xe08, 0x534, 0x538, 0x53c },
		{ "hisi-hha", 0, 0x1e00, 0, 0x1e04, 0x1e80, 8, 0x1f08, 0x804, 0x808, 0x80c },
		{ "hisi-hha", 1, 0x1e00, 0, 0x1e04, 0x1e80, 8, 0x1f08, 0x804, 0x808, 0x80c },
		{ "hisi-l3c", 0, 0x408, 16, 0x1c00, 0x1d00, 8, 0x1e08, 0x800, 0x808, 0x80c },
		{ "hisi-l3c", 1, 0x408, 16, 0x1c00, 0x1d00, 8, 0x1e08, 0x800, 0x808, 0x80c },
		{ "hisi-l3c", 2, 0x408, 16, 0x1c00, 0x1d00, 8, 0x1e08, 0x800, 0x808, 0x80c },
		{ "hisi-uc", 0, 0x1c00, 26, 0x1c00, 0x1d00, 8, 0x1e08, 0x800, 0x808, 0x80c },
		{ "hisi-sllc", 0, 0x1c00, 0, 0x1c14, 0x1c18, 8, 0x1d08, 0x814, 0x818, 0x81c },
		{ "hisi-sllc", 1, 0x6d00, 0, 0x6d14, 0x6d18, 8, 0x6e08, 0x6834, 0x6838, 0x683c },
		{ "hisi-pa", 0, 0x1c00, 0, 0x1c04, 0x1c80, 8, 0x1d08, 0x1c70, 0x1c78, 0x1c7c },
		{ "hisi-pa", 1, 0x1c00, 0, 0x1c04, 0x1c80, 8, 0x1d08, 0x1c74, 0x1c70, 0x1c70 },
		{ "hisi-cpa", 0, 0x1c00, 0, 0x1c04, 0x1c80, 8, 0x1d08, 0x1c70, 0x1c78, 0x1c7c },
		{ "hisi-mn", 0, 0x408, 6, 0x1c00, 0x1d00, 8, 0x1e08, 0x800, 0x808, 0x80c },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(blocks) && !ktap_failed(); i++) {
		typeof(*blocks) *at = &blocks[i];
		uint32_t global;

		take_nth(at->kind, at->nth);
		if (model == model_by_kind("hisi-cpa", 0))
			modify(0x534, 0, 1 << 9);
		if (at->select)
			modify(at->select, 0xff << at->shift, 1 << at->shift);
		modify(at->mask, 2, 0);
		modify(at->enable, 0, 2);
		model_inject(model, 1, 100);
		modify(at->global, 0, 1 << at->run);
		model_inject(model, 1, UINT64_MAX >> (64 - model->info.width));
		model_inject(model, 1, 6);
		CHECK_EQ(at->select ? read64(at->count) : read32(at->count), 5);
		CHECK_EQ(read32(at->status), 2);
		CHECK(model_stats(model).irq_level);
		write32(at->clear, 2);
		CHECK(!model_stats(model).irq_level);
		CHECK_EQ(model_faults(model), 0);

		global = read32(at->global);
		write32(at->global, 0);
		CHECK(flagged(MODEL_FAULT_FOREIGN));
		model_poke(model, at->global, 4, global);
		CHECK_MSG(!ktap_failed(), "that was %s %s", at->kind, model->info.variant);
	}
}

static void hisilicon_l3c_second_range(void)
{
	enum { EXT = 0x10000 };
	struct model_traffic reads = { .event = 1, .count = 5 };

	take("hisi-l3c");
	write32(EXT + 0x1d00, 1);
	modify(EXT + 0x1b20, 0, 4 << 7 | 1 << 2 | 1);
	modify(EXT + 0x1c00, 0, 1);
	modify(EXT + 0x408, 0, 1U << 31 | 1 << 16);
	REQUIRE(model_traffic_set(model, &reads, "request", 4));
	model_inject_traffic(model, &reads);
	inject_with(1, 70, "ext", 1);
	CHECK_EQ(read64(EXT + 0x1e00), 0);
	REQUIRE(model_traffic_set(model, &reads, "ext", 1));
	model_inject_traffic(model, &reads);
	CHECK_EQ(read64(EXT + 0x1e00), 5);
}

static void hisilicon_noc(void)
{
	enum { GLOBAL = 0x1e04, CONTROL = 0x1e20, COUNT = 0x1e80 };

	take("hisi-noc");
	modify(CONTROL, 0x71f, 1 << 11 | 4 << 8 | 0x1a);
	modify(GLOBAL, 0, 1);
	inject_with(0x1a, 5, "channel", 4);
	inject_with(0x1a, 70, "channel", 2);
	CHECK_EQ(read64(COUNT), 5);
	modify(CONTROL, 0x700, 0);
	CHECK_EQ(read64(COUNT), 0);
}

static void yitian_drw(void)
{
	enum {
		CONTROL = 0xc00, TEST_SELECT = 0xc08, PRELOAD = 0xc0c, CYCLES_HIGH = 0xc10,
		CYCLES_LOW = 0xc14, SELECT = 0xc68, COUNT = 0xc78, STATUS = 0xcc8,
	};

	take("alibaba-drw");
	write32(SELECT + 4, 0x82 << 8);
	write32(CONTROL, 1);
	model_inject(model, 2, (1ULL << 32) + 5);
	model_inject(model, 0x80, 0x123400000007);
	write32(CONTROL, 2);
	model_inject(model, 0x80, 100);
	CHECK_EQ(read32(COUNT + 4 * 5), UINT32_MAX);
	CHECK_EQ(read32(STATUS), 1 << (8 + 5));
	CHECK_EQ(read32(CYCLES_HIGH) & 0xffffff, 0x1234);
	CHECK_EQ(read32(CYCLES_LOW), 7);

	write32(TEST_SELECT, 19 + 5);
	write32(PRELOAD, 9);
	CHECK_EQ(read32(COUNT + 4 * 5), 9);
	write32(CONTROL, 4);
	CHECK_EQ(read32(COUNT + 4 * 5) | read32(CYCLES_LOW), 0);
}

enum {
	EVTYPER = 0x400, SMR = 0xa00, CNTENSET = 0xc00, CNTENCLR = 0xc20, INTENSET = 0xc40,
	OVSCLR = 0xc80, CFGR = 0xe00, CR = 0xe04, IRQ_CTRL = 0xe50, SPAN = 1 << 29,
};

static void smmu_with_one_filter(void)
{
	enum { PAGE1 = 0x20000 };

	take("smmuv3-pmcg");
	CHECK_EQ(read32(CFGR), 0x00901f03);
	write32(EVTYPER, SPAN);
	write32(SMR, 0x47);
	write32(EVTYPER + 4, 1);
	write64(INTENSET, 2);
	write64(CNTENSET, 2);
	write32(IRQ_CTRL, 1);
	write32(CR, 1);
	inject_with(1, 1ULL << 32, "stream", 0x40);
	inject_with(1, 5, "stream", 0x4f);
	inject_with(1, 70, "stream", 0x50);
	CHECK_EQ(read32(PAGE1 + 4), 5);
	CHECK_EQ(read32(4), 0);
	CHECK_EQ(read64(PAGE1 + OVSCLR), 2);
	CHECK_EQ(model_stats(model).irq_raises, 1);
	write32(EVTYPER + 4, SPAN | 1);
	CHECK(flagged(MODEL_FAULT_VALUE));
}

static void smmu_that_runs_on(void)
{
	take_nth("smmuv3-pmcg", 1);
	write32(EVTYPER, 0);
	write64(CNTENSET, 1);
	write32(CR, 1);
	write32(CR, 0);
	write64(CNTENCLR, 1);
	model_inject(model, 0, 5);
	write32(EVTYPER, 0xffff);
	write32(EVTYPER, 0);
	model_inject(model, 0, 70);
	CHECK_EQ(read64(0), 5);
}

static void tegra410_address_slot(void)
{
	enum { PMEVFILT2R = 0x800, SLOT_1 = 0x10000 + 0xd38 + 20 };

	take_nth("nvidia", 1);
	write32(SLOT_1 + 0x08, 0x12);
	write32(SLOT_1 + 0x10, 0xff);
	write32(SLOT_1, 1);
	write32(PMEVFILT2R, 1 << 9);
	write32(CNTENSET, 1);
	write32(CR, 1);
	inject_with(0, 5, "address", 0x1200001000);
	inject_with(0, 70, "address", 0x1300001000);
	CHECK_EQ(read32(0), 5);
}

const struct ktap_case sequence_cases[] = {
	{ "each HiSilicon block counts, overflows and guards its bits", hisilicon_blocks, NULL },
	{ "a HiSilicon L3C's second range", hisilicon_l3c_second_range, NULL },
	{ "a HiSilicon NoC's channel", hisilicon_noc, NULL },
	{ "a Yitian DRW that sticks", yitian_drw, NULL },
	{ "an SMMU group with one filter", smmu_with_one_filter, NULL },
	{ "an SMMU group that runs on", smmu_that_runs_on, NULL },
	{ "a Tegra410 address slot", tegra410_address_slot, NULL },
	{ }
};
