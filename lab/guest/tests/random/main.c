// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: [SEED=N] [OPERATIONS=N] random [PATTERN | !PATTERN]...
 * Each case makes OPERATIONS operations on each device.
 */
#include "random.h"

bool can_migrate(const struct device *dev)
{
	uint64_t cpus = cpus_parse(pmu_file(dev->name, "associated_cpus"));

	return __builtin_popcountll(cpus & cpus_online()) > 1;
}

int main(int argc, char **argv)
{
	static const struct device_case cases[] = {
		{ "sequence", run_sequence, NULL },
		{ "threads", run_threads, NULL },
		{ }
	};
	static const struct device_case *const tables[] = { cases, NULL };

	return device_main(tables, argc, argv);
}
