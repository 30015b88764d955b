// SPDX-License-Identifier: GPL-2.0-only
/* Each flaw is an experiment that has one outcome on a sound model and another with the flaw. */
#include <string.h>

#include "models.h"

static uint64_t count_0(void)
{
	return read64(ACME_COUNT);
}

static uint64_t count_five(void)
{
	model_inject(model, 1, 5);
	return count_0();
}

static uint64_t overflow_by_five(void)
{
	model_inject(model, 1, ACME_MAX + 1);
	return count_five();
}

static uint64_t count_past_32_bits(void)
{
	model_inject(model, 1, 1ULL << 32);
	return count_five();
}

static uint64_t line_after_overflow(void)
{
	overflow_by_five();
	return model_stats(model).irq_level;
}

static uint64_t status_after_overflow(void)
{
	overflow_by_five();
	return read32(ACME_STATUS);
}

static uint64_t status_when_mended(void)
{
	uint64_t before = status_after_overflow();

	model_mend(model);
	return read32(ACME_STATUS) - before;
}

static uint64_t count_when_stopped(void)
{
	write32(ACME_ENABLE, 2);
	CHECK_EQ(read32(ACME_ENABLE), 2);
	return count_five();
}

static uint64_t count_when_all_stopped(void)
{
	write32(ACME_CONTROL, read32(ACME_CONTROL) & ~ACME_RUN);
	return count_five();
}

static uint64_t count_after_stop(void)
{
	count_five();
	write32(ACME_ENABLE, 2);
	return count_0();
}

static uint64_t count_after_selecting(void)
{
	count_five();
	write32(ACME_SELECT, 0x0203);
	return count_0();
}

static uint64_t count_after_selecting_another(void)
{
	count_five();
	write32(ACME_SELECT, 0x0301);
	return count_0();
}

static uint64_t selectors_read_back(void)
{
	write32(ACME_SELECT, 0x0203);
	return read32(ACME_SELECT);
}

static uint64_t filter_read_back(void)
{
	write32(ACME_PORT, 3);
	return read32(ACME_PORT);
}

static uint64_t count_filtered_out(void)
{
	write32(ACME_PORT, 3);
	return count_five();
}

static void try_flaw(const char *flaw, uint64_t (*experiment)(void), uint64_t sound,
		     uint64_t flawed)
{
	uint64_t outcome;

	take_running_acme();
	command(0, text("flaw acme %s", flaw));
	outcome = experiment();
	CHECK_MSG(outcome == flawed, "%s gives %#lx, not %#lx", flaw, outcome, flawed);
	model_mend(model);
	take_running_acme();
	outcome = experiment();
	CHECK_MSG(outcome == sound, "without %s: %#lx, not %#lx", flaw, outcome, sound);
}

static void flaws_of_counts(void)
{
	try_flaw("dead-counter 0", count_five, 5, 0);
	try_flaw("dead-counter 1", count_five, 5, 5);
	try_flaw("counts-double", count_five, 5, 10);
	try_flaw("saturates 0", overflow_by_five, 5, ACME_MAX);
	try_flaw("narrow 32", count_past_32_bits, (1ULL << 32) + 5, 5);
}

static void flaws_of_gates(void)
{
	try_flaw("stuck-gate 0", count_when_stopped, 0, 5);
	try_flaw("stuck-global-gate", count_when_all_stopped, 0, 5);
	try_flaw("stop-clears", count_after_stop, 5, 0);
}

static void flaws_of_selectors(void)
{
	try_flaw("select-clears", count_after_selecting, 5, 0);
	try_flaw("select-clears", count_after_selecting_another, 5, 5);
	try_flaw("select-clears-others", count_after_selecting_another, 5, 0);
	try_flaw("select-needs-stop", selectors_read_back, 0x0203, 0x0201);
	try_flaw("selector-alias", selectors_read_back, 0x0203, 0x0303);
	try_flaw("selector-reads-zero 1", selectors_read_back, 0x0203, 0x0003);
	try_flaw("filter-reads-zero", filter_read_back, 3, 0);
	try_flaw("filter-ignored", count_filtered_out, 0, 5);
}

static void flaws_of_interrupts(void)
{
	try_flaw("dead-interrupt", line_after_overflow, 1, 0);
	try_flaw("late-flag", status_when_mended, 0, 1);
	try_flaw("stray-status 0x80000180", status_after_overflow, 1, 0x80000101);
}

/* Its selector is its gate, so the counter has to remember what it was counting. */
static void flaws_of_a_tad(void)
{
	enum { PFC = 0x800, PRF = 0x900 };

	take("tad");
	command(0, "flaw tad stuck-gate 0");
	write64(PRF, 3);
	write64(PRF, 0);
	model_inject(model, 3, model->info.slices);
	CHECK_EQ(read64(PFC), 1);

	model_poke(model, 0x1000000 + PRF, 8, 3);
	command(0, "flaw tad dead-slice 0");
	model_inject(model, 3, model->info.slices);
	CHECK_EQ(read64(PFC), 1);
	CHECK_EQ(model_get_counter(model, 1, 0), 1);
}

static void wraps_where_it_should_saturate(void)
{
	enum { CONTROL = 0x04, COUNT = 0x20 };

	take_nth("oddities", 1);
	command(0, text("flaw %#lx wraps", model->info.base));
	write32(CONTROL, 1);
	model_inject(model, 0, model->info.slices * ((1 << 24) + 5));
	CHECK_EQ(read32(COUNT), 5 << 4);
}

static void impossible_flaws(void)
{
	CHECK(strstr(command(2, "flaw acme dead"), "model flaws"));
	CHECK(strstr(command(0, "flaws"), "dead-counter"));
	CHECK(strstr(command(1, "flaw acme dead-counter 8"), "no such counter"));
	CHECK(strstr(command(1, "flaw acme dead-slice 1"), "no such slice"));
	CHECK(strstr(command(1, "flaw acme narrow"), "number of bits"));
	CHECK(strstr(command(1, "flaw tad stuck-global-gate"), "no global gate"));
}

const struct ktap_case flaw_cases[] = {
	{ "flaws of counts", flaws_of_counts, NULL },
	{ "flaws of gates", flaws_of_gates, NULL },
	{ "flaws of selectors and filters", flaws_of_selectors, NULL },
	{ "flaws of interrupts", flaws_of_interrupts, NULL },
	{ "flaws of a sliced device", flaws_of_a_tad, NULL },
	{ "a counter wraps where it should saturate", wraps_where_it_should_saturate, NULL },
	{ "impossible flaws are refused", impossible_flaws, NULL },
	{ }
};
