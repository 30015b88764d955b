// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.1 with a PMU for each of two CPUs: everything on CPU 0, and a 4-bit threshold on CPU 1 */
#include <errno.h>

#include "arch-hooks.h"

#define BIG	"armv8_cortex_a76"
#define LITTLE	"armv8_cortex_a55"

static void own_limits(void)
{
	CHECK_STR(pmu_file(BIG, "caps/threshold_max"), "0x00000fff");
	CHECK_STR(pmu_file(LITTLE, "caps/threshold_max"), "0x0000000f");
	CHECK_STR(pmu_file(BIG, "caps/" MODULE), "threshold threshold_edge");
	CHECK_STR(pmu_file(LITTLE, "caps/" MODULE), "threshold");

	/* Whichever CPU asks. */
	for (int cpu = 0; cpu < 2; cpu++) {
		cpu_run_on(cpu);
		CHECK_EQ(refusal(BIG, CYCLES ",threshold=100,threshold_edge=1"), 0);
		CHECK_EQ(refusal(LITTLE, CYCLES ",threshold=15"), 0);
		CHECK_EQ(refusal(LITTLE, CYCLES ",threshold=16"), EINVAL);
		CHECK_EQ(refusal(LITTLE, CYCLES ",threshold=1," RAW_EDGE), EINVAL);
	}
}

static int follow_this_task(const char *pmu, const char *terms)
{
	union request event = request(pmu, terms);

	event.attr.disabled = 0;
	return request_open(&event, THIS_TASK, ANY_CPU, NO_GROUP);
}

static void task_moves(void)
{
	const int all[] = { follow_this_task(BIG, CYCLES ",threshold_compare=3,threshold=100"),
			    follow_this_task(LITTLE, CYCLES ",threshold_compare=3,threshold=15") };
	const int none[] = { follow_this_task(BIG, CYCLES ",threshold_compare=2,threshold=100"),
			     follow_this_task(LITTLE, CYCLES ",threshold_compare=2,threshold=2") };

	for (int move = 0; move < 4; move++) {
		int cpu = move % 2;

		cpu_run_on(cpu);
		CHECK(counter_gain(all[cpu]) > 0);
		CHECK_EQ(counter_gain(all[!cpu]), 0);
		CHECK(event_read(none[cpu]).running > 0);
		CHECK_EQ(event_count(none[cpu]), 0);
	}
}

const struct ktap_case two_kinds_cases[] = {
	{ "each PMU has its own limits", own_limits, NULL },
	{ "a task is filtered by the PMU of the CPU that it is on", task_moves, NULL },
	{ }
};
