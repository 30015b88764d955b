// SPDX-License-Identifier: GPL-2.0-only
/* FEAT_PMUv3_TH with 12 bits of threshold, under -icount. */
#include <errno.h>

#include "arch-hooks.h"

#define AT_LEAST(n)	",threshold_compare=2,threshold=" #n

static void sysfs_is_mainlines(void)
{
	CHECK_STR(term_format(cpu_pmu(), "threshold_count"), "config1:2");
	CHECK_STR(term_format(cpu_pmu(), "threshold_compare"), "config1:3-4");
	CHECK_STR(term_format(cpu_pmu(), "threshold"), "config1:5-16");
	CHECK_STR(pmu_file(cpu_pmu(), "caps/threshold_max"), "0x00000fff");
	CHECK_EQ(refusal(cpu_pmu(), CYCLES ",threshold=4095"), 0);
}

static void check_mode(int threshold, int compare, int count, unsigned int per_period)
{
	struct counters group = counters_on_this_cpu();
	const char *terms = text(PATTERN ",threshold=%d,threshold_compare=%d,threshold_count=%d",
				 threshold, compare, count);
	int fd = counters_add(&group, terms);

	counters_run(&group, spin);
	check_rate(&group, fd, per_period, 1);
	event_close_all();
}

static void eight_modes(void)
{
	static const unsigned int per_period[] = { 26, 12, 8, 4, 31, 9, 3, 7 };

	for (unsigned int tc = 0; tc < ARRAY_SIZE(per_period); tc++)
		check_mode(2, tc / 2, tc % 2, per_period[tc]);
}

static void every_threshold_bit_arrives(void)
{
	/* The pattern has 4 cycles below 1, 7 below 2, 12 below 4, and none above 7. */
	static const unsigned int below[] = { 4, 7, 12 };

	for (unsigned int bit = 0; bit < 12; bit++)
		check_mode(1 << bit, 3, 1, bit < ARRAY_SIZE(below) ? below[bit] : PERIOD);
}

static void zero_is_off(void)
{
	check_mode(0, 3, 1, PATTERN_SUM);
}

static void check_one_a_cycle(const char *event)
{
	struct counters group = counters_on_this_cpu();
	int plain = counters_add(&group, event);
	int off = counters_add(&group, text("%s" AT_LEAST(0), event));
	int one = counters_add(&group, text("%s" AT_LEAST(1), event));
	int many = counters_add(&group, text("%s" AT_LEAST(255), event));

	counters_run(&group, spin);
	CHECK(event_count(plain) > 0);
	CHECK_EQ(event_count(off), event_count(plain));
	CHECK_EQ(event_count(one), event_count(plain));
	CHECK_EQ(event_count(many), 0);
}

static void instructions(void)
{
	check_one_a_cycle(INSTRUCTIONS);
}

static void cycles(void)
{
	check_one_a_cycle(CYCLES);
}

static void silent_event_counts_its_silence(void)
{
	struct counters group = counters_on_this_cpu();
	int fd = counters_add(&group, STALLS ",threshold=1,threshold_compare=3,threshold_count=1");

	counters_run(&group, spin);
	check_rate(&group, fd, PERIOD, 0);
}

/* On the fixed counter, or unfiltered for one instruction after a switch, it would count. */
static void cycles_leave_no_gap(void)
{
	union request generic = request(cpu_pmu(), RAW_AT_LEAST_2);
	int fd = counter_start(CYCLES AT_LEAST(2));

	switch_tasks();
	CHECK(event_read(fd).running > 0);
	CHECK_EQ(event_count(fd), 0);
	event_close(fd);

	generic.attr.type = PERF_TYPE_HARDWARE;
	generic.attr.config = PERF_COUNT_HW_CPU_CYCLES;
	fd = request_open(&generic, THIS_TASK, ANY_CPU, NO_GROUP);
	event_enable(fd);
	CHECK_EQ(counter_gain(fd), 0);
	CHECK(event_read(fd).running > 0);
}

static void cycles_take_an_event_counter(void)
{
	struct counters group = { .cycles = counter_start(PATTERN), .cpu = ANY_CPU, .inherit = 1 };
	union request filtered = request(cpu_pmu(), CYCLES AT_LEAST(1));

	for (int i = 1; i < EVENT_COUNTERS; i++)
		counters_add(&group, PATTERN);
	CHECK_EQ(counters_try_add(&group, &filtered), -EINVAL);
	CHECK(counter_gain(counters_add(&group, CYCLES)) > 0);
}

static void other_settings_survive(void)
{
	struct counters group = counters_on_this_cpu();
	union request event = request(cpu_pmu(), CYCLES AT_LEAST(1));
	int wide = counters_add(&group, PATTERN ",long=1" AT_LEAST(2));
	int user, kernel;

	event.attr.exclude_kernel = 1;
	user = counters_try_add(&group, &event);
	event.attr.exclude_kernel = 0;
	event.attr.exclude_user = 1;
	kernel = counters_try_add(&group, &event);
	event.attr.exclude_idle = 1;
	CHECK_EQ(counters_try_add(&group, &event), -EOPNOTSUPP);

	counters_run(&group, spin);
	check_rate(&group, wide, 31, 1);
	CHECK(event_count(user) > 0 && event_count(kernel) > 0);
	CHECK_EQ(event_count(user) + event_count(kernel), event_count(group.cycles));
}

const struct ktap_case threshold_cases[] = {
	{ "formats and the maximum are mainline's", sysfs_is_mainlines, NULL },
	{ "all eight comparison modes", eight_modes, NULL },
	{ "every bit of the threshold arrives", every_threshold_bit_arrives, NULL },
	{ "threshold=0 ignores the other terms", zero_is_off, NULL },
	{ "instructions: off, at least 1, at least 255", instructions, NULL },
	{ "cycles: off, at least 1, at least 255", cycles, NULL },
	{ "an event that never fires is below 1 in every cycle", silent_event_counts_its_silence,
	  NULL },
	{ "cycles of at least 2 count exactly 0", cycles_leave_no_gap, NULL },
	{ "thresholded cycles need an event counter", cycles_take_an_event_counter, NULL },
	{ "long and exclude_* still apply", other_settings_survive, NULL },
	{ }
};
