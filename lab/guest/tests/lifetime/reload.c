// SPDX-License-Identifier: GPL-2.0-only
/* K20: unloading and loading again. */
#include "lifetime.h"

/* More than the kernel has dynamic hotplug states. */
#define RELOADS 50
#define SNAPSHOT_SIZE 65536

/* What the drivers take from the kernel. */
static void list_resources(char *list)
{
	REQUIRE(!shell("cat /proc/iomem /sys/devices/system/cpu/hotplug/states; "
		       "cat /sys/kernel/irq/*/actions | grep . | sort", list, SNAPSHOT_SIZE));
}

/* await_pmu() finds a PMU by its address. */
static void check_loaded(struct device *dev)
{
	await_pmu(dev);
	CHECK_STR(dev->name, dev->model->info.pmu);
	meter_inject(meter_open(dev), 100);
	meters_check();
	meters_close();
}

static void cycle_all(void)
{
	drivers_load();
	for_each_device(dev)
		check_loaded(dev);
	drivers_unload();
}

static void cycle_tad(void)
{
	REQUIRE(!module_try_load("mmio_pmu", "") && !module_try_load("mmio_pmu_tad", ""));
	check_loaded(board_device(SLICED));
	REQUIRE(!module_try_unload("mmio_pmu_tad") && !module_try_unload("mmio_pmu"));
}

static void reload(void (*cycle)(void), unsigned int times, bool alone)
{
	static char before[SNAPSHOT_SIZE], after[SNAPSHOT_SIZE];

	drivers_unload();
	/* Loading a module makes every CPU wait for the others, which a busy host makes dear. */
	for (int cpu = 1; alone && cpus_online() != CPU_BIT(0); cpu++)
		board_unplug(cpu);
	list_resources(before);
	CHECK(!strstr(before, "mmio_pmu"));
	while (times-- && !ktap_failed())
		cycle();
	list_resources(after);
	CHECK_STR(after, before);
}

static void all_once(void)
{
	reload(cycle_all, 1, false);
}

static void all_often(void)
{
	reload(cycle_all, RELOADS, false);
}

static void tad_often(void)
{
	reload(cycle_tad, RELOADS, true);
}

const struct ktap_case reload_cases[] = {
	{ "K20 every device counts after a reload", all_once, NULL },
	{ "K20 50 reloads of the core and the TAD", tad_often, NULL },
	{ "long: K20 50 reloads of all modules", all_often, NULL },
	{ }
};
