// SPDX-License-Identifier: GPL-2.0-only
/* FEAT_PMUv3_EDGE, under -icount. */
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#include "arch-hooks.h"

#define THRESHOLD	2
#define COMPARISONS	4
#define WINDOWS		(2 * PERIOD)

static const unsigned int pattern[PERIOD] = { 0, 0, 1, 2, 2, 3, 5, 0, 2, 4, 4, 1, 0, 7, 1, 2 };

static const char *edge_terms(unsigned int compare, unsigned int edge)
{
	return text(PATTERN ",threshold=%u,threshold_compare=%u,threshold_edge=%u",
		    THRESHOLD, compare, edge);
}

static void format(void)
{
	CHECK_STR(term_format(cpu_pmu(), "threshold_edge"), "config2:0-1");
}

static void all_modes(void)
{
	static const unsigned int entries[COMPARISONS] = { 3, 3, 4, 4 };

	for (unsigned int compare = 0; compare < COMPARISONS; compare++) {
		struct counters group = counters_on_this_cpu();
		int fd[4];

		/* Each edge with and without threshold_count, which must not matter. */
		for (int i = 0; i < 4; i++)
			fd[i] = counters_add(&group, text("%s,threshold_count=%d",
							  edge_terms(compare, 1 + i / 2), i % 2));
		counters_run(&group, spin);
		for (int i = 0; i < 4; i++)
			check_rate(&group, fd[i], (1 + i / 2) * entries[compare], 1);
		event_close_all();
	}
}

static bool holds(unsigned int compare, uint64_t cycle)
{
	unsigned int value = pattern[cycle % PERIOD];
	const bool result[COMPARISONS] = {
		value != THRESHOLD, value == THRESHOLD, value >= THRESHOLD, value < THRESHOLD
	};

	return result[compare];
}

/* What a run of cycles should give: the plain sum, and the entries into each condition. */
struct window {
	uint64_t sum, entries[COMPARISONS];
};

static bool some_phase_gives(const struct window *seen, uint64_t cycles)
{
	for (uint64_t first = 1; first <= PERIOD; first++) {
		struct window want = {};

		for (uint64_t cycle = first; cycle < first + cycles; cycle++) {
			want.sum += pattern[cycle % PERIOD];
			for (unsigned int i = 0; i < COMPARISONS; i++)
				want.entries[i] += holds(i, cycle) && !holds(i, cycle - 1);
		}
		if (!memcmp(&want, seen, sizeof(want)))
			return true;
	}
	return false;
}

/*
 * Entries and exits are equal over whole periods, so look at the odd cycles at
 * the end: there, the plain sum shows where in the pattern the window lay.
 */
static void direction(void)
{
	struct counters group = counters_on_this_cpu();
	int sum = counters_add(&group, PATTERN), entries[COMPARISONS];
	unsigned int telling = 0;

	for (unsigned int i = 0; i < COMPARISONS; i++)
		entries[i] = counters_add(&group, edge_terms(i, 1));

	for (unsigned int run = 0; run < WINDOWS || (!telling && run < 100 * WINDOWS); run++) {
		struct window seen, reversed;
		uint64_t cycles;

		REQUIRE(!ioctl(group.cycles, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP));
		event_enable(group.cycles);
		for (unsigned int i = 0; i < run % PERIOD; i++)
			asm volatile("nop");
		event_disable(group.cycles);

		cycles = event_count(group.cycles);
		seen.sum = event_count(sum);
		reversed.sum = seen.sum;
		for (unsigned int i = 0; i < COMPARISONS; i++) {
			seen.entries[i] = event_count(entries[i]);
			reversed.entries[i ^ 1] = seen.entries[i];
		}
		CHECK_MSG(some_phase_gives(&seen, cycles), "window %u of %lu cycles", run, cycles);
		telling += !some_phase_gives(&reversed, cycles);
	}
	CHECK_MSG(telling, "no window could tell entries from exits");
}

static void steady_event_has_no_edge(void)
{
	int fd = counter_start(CYCLES ",threshold=1,threshold_compare=2,threshold_edge=2");

	switch_tasks();
	CHECK(event_read(fd).running > 0);
	CHECK_EQ(event_count(fd), 0);
}

static void refusals(void)
{
	CHECK_EQ(refusal(cpu_pmu(), edge_terms(2, 3)), EINVAL);
	CHECK_EQ(refusal(cpu_pmu(), PATTERN ",threshold=0,threshold_edge=1"), EINVAL);
	CHECK_EQ(refusal(cpu_pmu(), PATTERN ",threshold=0,threshold_edge=2"), EINVAL);
	CHECK(EVENTUALLY(!module_users(MODULE)));
}

const struct ktap_case edge_cases[] = {
	{ "the term is in config2", format, NULL },
	{ "every comparison, one way and both", all_modes, NULL },
	{ "threshold_edge=1 counts entries, not exits", direction, NULL },
	{ "cycles have no edge, even at a task switch", steady_event_has_no_edge, NULL },
	{ "bad requests are refused and leave no reference", refusals, NULL },
	{ }
};
