// SPDX-License-Identifier: GPL-2.0-only
#include "lifetime.h"

int main(int argc, char **argv)
{
	static const struct ktap_case *const tables[] = {
		/* First, as the core cannot be unloaded under the external backend. */
		external_cases, hook_cases, parent_cases,
		/* Before any removal changes the order of the devices, and so their names. */
		reload_cases,
		boot_cases, dirty_cases, hotplug_cases, moving_cases, interrupt_cases,
		suspend_cases, throttle_cases, reschedule_cases, reentry_cases, death_cases,
		removal_cases, leftover_cases, probe_cases,
	};
	struct ktap_case *cases = NULL;
	unsigned int count = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(tables); i++) {
		for (const struct ktap_case *test = tables[i]; test->name; test++) {
			cases = grow(cases, count, sizeof(*cases));
			cases[count++] = *test;
		}
	}
	cases = grow(cases, count, sizeof(*cases));
	cases[count] = (struct ktap_case){ };
	return ktap_main(cases, argc, argv);
}
