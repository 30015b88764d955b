// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: [SEED=N] [OPERATIONS=N] random [PATTERN | !PATTERN]...
 * Each case makes OPERATIONS operations on each device, but the storm on the whole board.
 */
#include "random.h"

bool can_migrate(const struct device *dev)
{
	uint64_t cpus = cpus_parse(pmu_file(dev->name, "associated_cpus"));

	return __builtin_popcountll(cpus & cpus_online()) > 1;
}

bool is_time_to_unplug(uint64_t done, uint64_t total, uint64_t period)
{
	return done % period == (total < period ? total : period) / 2;
}

/* The threads need an event that loses nothing while others come and go. */
static bool keeps_running(const struct device *dev)
{
	return !dev->pauses_to_program;
}

static bool is_first(const struct device *dev)
{
	return dev == device_at(0);
}

int main(int argc, char **argv)
{
	static const struct device_case cases[] = {
		{ "sequence", run_sequence, NULL },
		{ "threads", run_threads, keeps_running },
		{ "storm", run_storm, is_first },
		{ }
	};
	static const struct device_case *const tables[] = { cases, NULL };

	return device_main(tables, argc, argv);
}
