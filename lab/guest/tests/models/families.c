// SPDX-License-Identifier: GPL-2.0-only
/* The families' models notice bad accesses, have their quirks, and forgive little. */
#include "models.h"

enum { TAD_PFC = 0x800, TAD_PRF = 0x900 };
enum {
	PMEVCNTR = 0x000, PMEVTYPER = 0x400, PMEVFILTR = 0xa00, PMCNTENSET = 0xc00,
	PMCNTENCLR = 0xc20, PMINTENSET = 0xc40, PMOVSCLR = 0xc80, PMCFGR = 0xe00, PMCR = 0xe04,
	PMEVFILT2R = 0x800,
};

enum {
	DDR_MODE = 0x8020, DDR_START = 0x8028, DDR_END = 0x8030, DDR_CFG = 0x8040,
	DDR_VALUE = 0x8080,
};

#define DDR_ENABLE (1ULL << 63)

/* On CoreSight's counter 0. */
static void count_event(uint32_t event)
{
	write32(PMEVTYPER, event);
	write32(PMCNTENSET, 1);
	write32(PMCR, 1);
}

static void start_dirty(void)
{
	for_each_model(each) {
		struct model_stats stats = model_stats(each);

		/* The rest are there for one test each. */
		if (!each->info.pmu[0])
			continue;
		CHECK(model_get_counter(each, 0, 0));
		CHECK(stats.enabled >= each->info.counters);
		CHECK_EQ(stats.irq_level, each->info.irq >= 0);
	}
}

static void count_accesses(void)
{
	take("tad");
	write64(TAD_PRF, 3);
	model_inject(model, 3, 5 * model->info.slices);
	model_inject(model, 4, 1000);
	CHECK_EQ(read64(TAD_PFC), 5);
	CHECK_EQ(read64(TAD_PRF), 3);
	CHECK_EQ(model_stats(model).reads, 2);
	CHECK_EQ(model_stats(model).writes, 1);
	CHECK_EQ(model_stats(model).counter_reads, 1);
}

static void tad_faults(void)
{
	take("tad");
	read64(TAD_PFC + 8 * 8);
	CHECK(flagged(MODEL_FAULT_OFFSET));
	read32(TAD_PFC);
	CHECK(flagged(MODEL_FAULT_SIZE));
	write64(TAD_PRF, 1ULL << 63);
	CHECK(flagged(MODEL_FAULT_VALUE));
	write64(TAD_PFC, 0);
	CHECK(flagged(MODEL_FAULT_COUNTER_WRITE));
}

static void pem_faults(void)
{
	take("pem");
	read64(0x18);
	CHECK(flagged(MODEL_FAULT_OFFSET));
	read32(0);
	CHECK(flagged(MODEL_FAULT_SIZE));
	model_set_presence(model, MODEL_POWERED_OFF);
	read64(0);
	CHECK(flagged(MODEL_FAULT_ABSENT));
}

static void ampere_faults(void)
{
	take("ampere-mcu");
	read32(PMEVCNTR + 8 * model->info.counters);
	CHECK(flagged(MODEL_FAULT_OFFSET));
	read64(PMEVCNTR);
	CHECK(flagged(MODEL_FAULT_SIZE));
	write32(PMEVFILTR, 1);
	CHECK(flagged(MODEL_FAULT_VALUE));
}

static void overflow(void)
{
	take("coresight");
	count_event(1);
	model_inject(model, 1, UINT64_MAX);
	CHECK_EQ(read32(PMOVSCLR), 0);
	model_inject(model, 1, 3);
	CHECK_EQ(read64(PMEVCNTR), 2);
	CHECK(!model_stats(model).irq_level);
	write32(PMINTENSET, 1);
	CHECK(model_stats(model).irq_level);
	write32(PMOVSCLR, 1);
	CHECK(!model_stats(model).irq_level);
}

static void quirks(void)
{
	take("coresight");
	count_event(1000);

	model_set_quirks(model, MODEL_QUIRK_NEEDS_STOP);
	write32(PMEVTYPER, 2000);
	CHECK_EQ(read32(PMEVTYPER), 1000);

	model_set_quirks(model, MODEL_QUIRK_SELECT_DISTURBS);
	write32(PMEVTYPER, 2000);
	CHECK(read64(PMEVCNTR));

	model_set_quirks(model, MODEL_QUIRK_SATURATES);
	model_inject(model, 2000, UINT64_MAX);
	CHECK(read64(PMEVCNTR) == UINT64_MAX);

	model_set_quirks(model, MODEL_QUIRK_UNSTABLE_HIGH);
	CHECK(read32(PMEVCNTR + 4) != read32(PMEVCNTR + 4));

	model_set_quirks(model, MODEL_QUIRK_FORGETS);
	write32(PMCNTENCLR, 1);
	CHECK(read32(PMEVTYPER) != 2000);
}

static void coresight_na(void)
{
	take_nth("coresight", 1);
	CHECK(read32(PMCFGR) & 1 << 17);
	count_event(1);
	write32(PMEVTYPER, 2);
	write32(PMEVFILTR, 3);
	CHECK_EQ(read32(PMEVTYPER), 1);
	CHECK_EQ(read32(PMEVFILTR), 0);
	write32(PMCR, 0);
	write32(PMEVTYPER, 2);
	CHECK_EQ(read32(PMEVTYPER), 2);
}

static void stopped_requester_filter(void)
{
	take("nvidia");
	write32(PMEVFILTR, 0xff);
	write32(PMEVFILT2R, 0x1f);
	count_event(1);
	write32(PMEVFILTR + 4 * 3, 1 << 24 | 0x108 << 8);
	model_inject_traffic(model, MODEL_TRAFFIC(.event = 1, .count = 5, .bdf = 0x108));
	model_inject_traffic(model, MODEL_TRAFFIC(.event = 1, .count = 70, .bdf = 0x200));
	CHECK_EQ(read32(PMEVCNTR), 5);
	write32(PMEVFILTR + 4 * 3, 0);
	model_inject_traffic(model, MODEL_TRAFFIC(.event = 1, .count = 70, .bdf = 0x200));
	CHECK_EQ(read32(PMEVCNTR), 75);
}

static void cn10k_start(void)
{
	take("marvell-ddr");
	model_set_counter(model, 0, 1, 77);
	write64(DDR_MODE, 1);
	write64(DDR_CFG, DDR_ENABLE | 1);
	write64(DDR_START, 1);
	CHECK_EQ(read64(DDR_VALUE + 8), 77);
	write64(DDR_CFG, DDR_ENABLE | 2);
	CHECK(read64(DDR_CFG) == (DDR_ENABLE | 1));
	write64(DDR_END, 1);
	write64(DDR_CFG, DDR_ENABLE | 2);
	write64(DDR_START, 1);
	model_inject(model, 2, 9);
	CHECK_EQ(read64(DDR_VALUE), 9);
}

static void odyssey_start(void)
{
	enum { MODE = 0x20020, START = 0x200a0, CFG = 0x20160, VALUE = 0x201c0 };

	take_nth("marvell-ddr", 1);
	write64(MODE, 1);
	write64(START, 1);
	write64(CFG, DDR_ENABLE | 1);
	model_inject(model, 1, 9);
	CHECK_EQ(read64(VALUE), 0);
	write64(START, 1);
	model_inject(model, 1, 9);
	CHECK_EQ(read64(VALUE), 9);
}

const struct ktap_case family_cases[] = {
	{ "start_dirty", start_dirty, NULL },
	{ "count_accesses", count_accesses, NULL },
	{ "tad_faults", tad_faults, NULL },
	{ "pem_faults", pem_faults, NULL },
	{ "ampere_faults", ampere_faults, NULL },
	{ "overflow", overflow, NULL },
	{ "quirks", quirks, NULL },
	{ "PMCFGR.NA locks a running PMU", coresight_na, NULL },
	{ "a stopped counter's requester filter applies", stopped_requester_filter, NULL },
	{ "CN10K's selectors change only after End", cn10k_start, NULL },
	{ "Odyssey's Start latches the selection", odyssey_start, NULL },
	{ }
};
