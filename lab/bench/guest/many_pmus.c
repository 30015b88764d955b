// SPDX-License-Identifier: GPL-2.0-only
/* The work that grows with the number of PMUs. It sleeps, so callees are not counted. */
#include "bench.h"
#include "cpu.h"

static bool is_bound(const char *name)
{
	return file_exists(text("/sys/bus/platform/devices/%s/driver", name));
}

void bench_many_pmus(char **platform_devices)
{
	meter_start();
	for (char **name = platform_devices; *name; name++) {
		REQUIRE(!is_bound(*name));
		REQUIRE(!file_write("/sys/bus/platform/drivers_probe", *name));
		REQUIRE_MSG(is_bound(*name), "no driver took %s", *name);
	}
	report("many_pmus", "probe", "driver", model_meter_stop().driver);

	meter_start();
	for (int cpu = 0; cpu < 2; cpu++) {
		cpu_set_online(cpu, false);
		cpu_set_online(cpu, true);
	}
	report("many_pmus", "hotplug", "driver", model_meter_stop().driver);
}
