// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hides the CPU PMU's and SPE's own threshold and filter terms until the next
 * boot, so that mmio_pmu_arch adds its own as it does on Linux 6.1. That puts
 * all of it under the debug kernel's checkers and coverage.
 */
#include <linux/device.h>
#include <linux/module.h>
#include <linux/perf_event.h>

static int hide_terms(struct device *dev, void *unused)
{
	const struct pmu *pmu = dev_get_drvdata(dev);

	if (!strstarts(dev_name(dev), "arm"))
		return 0;

	for (const struct attribute_group *const *group = pmu->attr_groups; *group; group++) {
		for (struct attribute *const *attr = (*group)->attrs; attr && *attr; attr++) {
			if (strstarts((*attr)->name, "threshold") ||
			    strstarts((*attr)->name, "inv_event_filter")) {
				sysfs_remove_file_from_group(&dev->kobj, *attr, (*group)->name);
				(*attr)->name = "hidden";
			}
		}
	}
	return 0;
}

static int __init lab_old_pmu_init(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
	};
	struct perf_event *event = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);

	if (IS_ERR(event))
		return PTR_ERR(event);

	bus_for_each_dev(event->pmu->dev->bus, NULL, NULL, hide_terms);
	return perf_event_release_kernel(event);
}
module_init(lab_old_pmu_init);

MODULE_DESCRIPTION("Makes the CPU's PMUs look like those of Linux 6.1");
MODULE_LICENSE("GPL");
