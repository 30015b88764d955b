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

/* await_pmu() has found each PMU by its address. */
static void count_once(void)
{
	for_each_device(dev)
		CHECK_STR(dev->name, dev->model->info.pmu);
	meter_inject(meter_open(device_at(0)), 100);
	meters_check();
	meters_close();
}

static void reload(unsigned int times)
{
	static char before[SNAPSHOT_SIZE], after[SNAPSHOT_SIZE];

	drivers_unload();
	list_resources(before);
	CHECK(!strstr(before, "mmio_pmu"));
	while (times-- && !ktap_failed()) {
		drivers_load();
		count_once();
		drivers_unload();
	}
	list_resources(after);
	CHECK_STR(after, before);
	drivers_load();
	check_all_count();
}

static void reload_once(void)
{
	reload(1);
}

static void reload_often(void)
{
	reload(RELOADS);
}

const struct ktap_case reload_cases[] = {
	{ "K20 every device counts after a reload", reload_once, NULL },
	{ "K20 50 reloads", reload_often, NULL },
	{ }
};
