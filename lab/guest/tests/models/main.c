// SPDX-License-Identifier: GPL-2.0-only
/*
 * The other tests prove little unless the models notice bad accesses and have
 * their quirks. These go straight to the registers of the server board, with no
 * driver loaded.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ktap.h"
#include "model.h"

#define PAGE 0x1000

enum { TAD_PFC = 0x800, TAD_PRF = 0x900 };
enum {
	PMEVCNTR = 0x000, PMEVTYPER = 0x400, PMEVFILTR = 0xa00, PMCNTENSET = 0xc00,
	PMCNTENCLR = 0xc20, PMINTENSET = 0xc40, PMOVSCLR = 0xc80, PMCR = 0xe04,
};

static const struct model *model;
static void *registers;

static void release(void *unused)
{
	(void)unused;
	model_set_presence(model, MODEL_PRESENT);
	model_set_quirks(model, 0);
	model_allow(model, 0);
	munmap(registers, PAGE);
}

static void take(const char *kind)
{
	int fd = open("/dev/mem", O_RDWR | O_SYNC);

	model = model_by_kind(kind, 0);
	REQUIRE(fd >= 0 && model);
	registers = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, model->info.base);
	close(fd);
	REQUIRE(registers != MAP_FAILED);
	ktap_defer(release, NULL);
	model_reset(model);
	model_clear_stats(model);
	model_allow(model, ~0U);
}

static uint32_t read32(unsigned int offset)
{
	return __atomic_load_n((uint32_t *)(registers + offset), __ATOMIC_RELAXED);
}

static uint64_t read64(unsigned int offset)
{
	return __atomic_load_n((uint64_t *)(registers + offset), __ATOMIC_RELAXED);
}

static void write32(unsigned int offset, uint32_t value)
{
	__atomic_store_n((uint32_t *)(registers + offset), value, __ATOMIC_RELAXED);
}

static void write64(unsigned int offset, uint64_t value)
{
	__atomic_store_n((uint64_t *)(registers + offset), value, __ATOMIC_RELAXED);
}

static bool flagged(enum model_fault kind)
{
	bool only_that = model_stats(model).faults[kind] == 1 && model_faults(model) == 1;

	model_clear_stats(model);
	return only_that;
}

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

/* Guest time is one nanosecond an instruction, and this loop has few of its own. */
static void meter_agrees_with_the_clock(void)
{
	uint64_t start = model_time_ns(), elapsed;
	struct model_meter meter;

	model_meter_start(0, 0);
	for (int i = 0; i < 1000; i++)
		syscall(SYS_getppid);
	meter = model_meter_stop();
	elapsed = model_time_ns() - start;
	CHECK_RANGE(meter.kernel, elapsed * 8 / 10, elapsed);
	CHECK_EQ(model_meter_profile(0, UINT64_MAX), meter.kernel);
	CHECK_EQ(meter.driver + meter.driver_calls + meter.longest_masked, 0);
}

int main(int argc, char **argv)
{
	static const struct ktap_case cases[] = {
		{ "start_dirty", start_dirty, NULL },
		{ "count_accesses", count_accesses, NULL },
		{ "tad_faults", tad_faults, NULL },
		{ "pem_faults", pem_faults, NULL },
		{ "ampere_faults", ampere_faults, NULL },
		{ "overflow", overflow, NULL },
		{ "quirks", quirks, NULL },
		{ "meter_agrees_with_the_clock", meter_agrees_with_the_clock, NULL },
		{ }
	};

	return ktap_main(cases, argc, argv);
}
