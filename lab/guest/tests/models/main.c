// SPDX-License-Identifier: GPL-2.0-only
/*
 * The other tests prove little unless the models notice bad accesses and have
 * their quirks. These go straight to the registers, with no driver loaded.
 */
#include <sys/syscall.h>
#include <unistd.h>

#include "models.h"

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
	static const struct ktap_case meter_cases[] = {
		{ "meter_agrees_with_the_clock", meter_agrees_with_the_clock, NULL },
		{ }
	};
	static const struct ktap_case *const tables[] = {
		family_cases, sequence_cases, map_cases, control_cases, flaw_cases, meter_cases
	};
	struct ktap_case *cases = NULL;
	unsigned int count = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct ktap_case *each = tables[i]; each->name; each++) {
			cases = grow(cases, count, sizeof(*cases));
			cases[count++] = *each;
		}
	}
	cases = grow(cases, count, sizeof(*cases));
	cases[count] = (struct ktap_case){ };
	return ktap_main(cases, argc, argv);
}
