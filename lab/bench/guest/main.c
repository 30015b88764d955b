// SPDX-License-Identifier: GPL-2.0-only
/* The benchmark's guest program. It prints lines of "figure PMU OPERATION NAME VALUE". */
#include <err.h>
#include <string.h>

#include "bench.h"
#include "cpu.h"

static const struct scenario {
	const char *name;
	void (*run)(const struct device *dev);
} scenarios[] = {
	{ "rotation", bench_rotation },
	{ "first-use", bench_first_use },
	{ "basics", bench_basics },
	{ "group-read", bench_group_read },
	{ "users", bench_users },
	{ "toggle", bench_toggle },
	{ "perf-stat", bench_perf_stat },
	{ "loss", bench_loss },
	{ "group-loss", bench_group_loss },
	{ "overflow-loss", bench_overflow_loss },
	{ "remote-read", bench_remote_read },
	{ "idle", bench_idle },
	{ }
};

static void run(const struct device *dev, const char *name)
{
	const struct scenario *scenario = scenarios;

	while (scenario->name && strcmp(scenario->name, name))
		scenario++;
	if (!scenario->name)
		errx(2, "there is no scenario \"%s\"", name);
	cpu_run_on(pmu_owner(dev->name));
	scenario->run(dev);
	event_close_all();
}

int main(int argc, char **argv)
{
	const struct device *dev;

	if (argc < 3)
		errx(2, "usage: bench PMU SCENARIO... | bench many_pmus PLATFORM_DEVICE...");
	if (!strcmp(argv[1], "many_pmus")) {
		bench_many_pmus(argv + 2);
		return 0;
	}

	dev = device_by_name(argv[1]);
	if (!dev || dev->type < 0)
		errx(1, "there is no PMU called %s", argv[1]);
	for (int i = 2; i < argc; i++)
		run(dev, argv[i]);
	return 0;
}
