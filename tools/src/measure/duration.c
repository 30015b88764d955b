// SPDX-License-Identifier: GPL-2.0-only
#include "measure/duration.h"

const struct pmu *tool_pmu(void)
{
	static const struct event duration = {
		.name = DURATION_EVENT, .terms = "", .unit = "ns", .scale = 1,
	};
	static const struct driver no_driver;
	static struct pmu pmu = {
		.id = "tool", .name = "tool", .driver = &no_driver, .node = -1, .socket = -1,
		.alias = "", .identifier = "", .platform_device = "", .device = "",
		.address = "", .firmware_path = "", .label = "", .memory_distance = -1,
	};

	if (!pmu.catalog) {
		pmu.dir = format("%s/%s", pmu_bus(), pmu.name);
		pmu.catalog = catalog_new();
		pmu_define_event(&pmu, &duration);
	}
	return &pmu;
}
