// SPDX-License-Identifier: GPL-2.0-only
/* lab/external/example_hooks.c, on lab/boards/examples. CPU 3 starts offline. */
#include "lifetime.h"

#define BASE(nth) (0x160000000000 + (nth) * 0x100000)
#define WHOLE_NAME "example_core1_unit7_part2_pmu"
#define SHORT_NAME "example_core3_unit1_pmu"

static struct meter *count_on(struct device *dev, const char *name, unsigned int nth)
{
	struct meter *meter;

	*dev = external_device(name, model_by_base(BASE(nth)));
	meter = meter_open_event(dev, device_event(dev, 1, "event=1"));
	meter_inject(meter, 1000);
	meter_check(meter);
	return meter;
}

static void names(void)
{
	struct device whole, shortened;

	count_on(&whole, WHOLE_NAME, 0);
	count_on(&shortened, SHORT_NAME, 1);
}

static void preferred_cpu_goes(void)
{
	struct device dev;
	struct meter *meter = count_on(&dev, WHOLE_NAME, 0);

	CHECK_STR(pmu_file(dev.name, "associated_cpus"), "1");
	CHECK_EQ(pmu_owner(dev.name), 1);
	cpu_unplug(1);
	CHECK_EQ(pmu_owner(dev.name), 0);
	meter_inject(meter, 10);
	meter_check(meter);
}

static void preferred_cpu_comes(void)
{
	CHECK_STR(pmu_file(SHORT_NAME, "associated_cpus"), "");
	CHECK_EQ(pmu_owner(SHORT_NAME), 2);
	cpu_set_online(3, true);
	CHECK_STR(pmu_file(SHORT_NAME, "associated_cpus"), "3");
	CHECK_EQ(pmu_owner(SHORT_NAME), 3);
}

static void ranges_are_slices(void)
{
	struct device dev;

	count_on(&dev, "example_ranges", 2);
	CHECK_STR(pmu_file(dev.name, "caps/slices"), "3");
}

static void only_on_request(void)
{
	struct device dev;

	count_on(&dev, "example_fragile_160000300", 3);
	CHECK(!file_exists("/sys/bus/platform/devices/160000400000.pmu/driver"));
}

const struct ktap_case hook_cases[] = {
	{ "example: names have optional parts, and a second range is declined", names, NULL },
	{ "example: a PMU counts on without its preferred CPU", preferred_cpu_goes, NULL },
	{ "example: a preferred CPU comes online late", preferred_cpu_comes, NULL },
	{ "example: each memory range is a slice", ranges_are_slices, NULL },
	{ "example: only the requested device is bound", only_on_request, NULL },
	{ }
};
