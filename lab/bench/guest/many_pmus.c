// SPDX-License-Identifier: GPL-2.0-only
/* The work that grows with the number of PMUs. */
#include "bench.h"
#include "cpu.h"

static bool is_bound(const char *name)
{
	return file_exists(text("/sys/bus/platform/devices/%s/driver", name));
}

/* All that the kernel runs, since a probe sleeps. */
static uint64_t probe_all(char **platform_devices, bool bound)
{
	for (char **name = platform_devices; *name; name++)
		REQUIRE_MSG(is_bound(*name) == bound, "%s is %sbound", *name, bound ? "not " : "");
	meter_start();
	for (char **name = platform_devices; *name; name++)
		REQUIRE(!file_write("/sys/bus/platform/drivers_probe", *name));
	return model_meter_stop().kernel;
}

void bench_many_pmus(char **platform_devices)
{
	uint64_t binding = probe_all(platform_devices, false);

	/* The second time, the kernel only searches its devices for each name. */
	report("many_pmus", "probe", "driver", binding - probe_all(platform_devices, true));

	/* The rest of a hotplug would drown the driver's part. */
	meter_start();
	for (int cpu = 0; cpu < 2; cpu++) {
		cpu_set_online(cpu, false);
		cpu_set_online(cpu, true);
	}
	report("many_pmus", "hotplug", "driver", model_meter_stop().driver);
}
