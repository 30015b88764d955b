// SPDX-License-Identifier: GPL-2.0-only
/* The core module, its parameters, and the platform driver that it makes for each family. */
#include "device.h"

#define CREATE_TRACE_POINTS
#include "perf/trace.h"

char *mpmu_requested[MPMU_MAX_REQUESTED];
module_param_array_named(bind, mpmu_requested, charp, NULL, 0444);
MODULE_PARM_DESC(bind, "Devices, or ACPI IDs, to take although their table asks for consent");

module_param_named(strict_groups, mpmu_strict_groups, bool, 0644);
MODULE_PARM_DESC(strict_groups, "Refuse groups on devices that cannot start counters together");

static int hotplug_state;

static int check_table(const struct mpmu_desc *desc)
{
	if (!desc) {
		pr_err("mmio_pmu: driver refused: an ID has no table\n");
		return -EINVAL;
	}

	/* A table that a hook completes can be checked only at probe. */
	if (desc->probe)
		return 0;
	return mpmu_desc_check(desc);
}

static int check_tables(const struct mpmu_driver *driver)
{
	const struct platform_device_id *platform_id = driver->platform_ids;
	const struct acpi_device_id *acpi_id = driver->acpi_ids;
	const struct of_device_id *of_id = driver->of_ids;
	int ret = 0;

	for (; !ret && of_id && of_id->compatible[0]; of_id++)
		ret = check_table(of_id->data);
	for (; !ret && acpi_id && acpi_id->id[0]; acpi_id++)
		ret = check_table((const struct mpmu_desc *)acpi_id->driver_data);
	for (; !ret && platform_id && platform_id->name[0]; platform_id++)
		ret = check_table((const struct mpmu_desc *)platform_id->driver_data);
	return ret;
}

int mpmu_driver_register(struct mpmu_driver *driver, struct module *owner, const char *name)
{
	int ret = check_tables(driver);

	if (ret)
		return ret;

	driver->platform = (struct platform_driver){
		.probe = mpmu_platform_probe,
		.shutdown = mpmu_shutdown,
		.id_table = driver->platform_ids,
		.driver = {
			.name = name,
			.mod_name = name,
			.owner = owner,
			.bus = &platform_bus_type,
			.of_match_table = driver->of_ids,
			.acpi_match_table = driver->acpi_ids,
			.pm = pm_sleep_ptr(&mpmu_pm_ops),
			.suppress_bind_attrs = true,
		},
	};
	/* platform_driver_register() would make the core the owner. */
	return driver_register(&driver->platform.driver);
}
EXPORT_SYMBOL_GPL(mpmu_driver_register);

void mpmu_driver_unregister(struct mpmu_driver *driver)
{
	platform_driver_unregister(&driver->platform);
	mpmu_reap_flush();
}
EXPORT_SYMBOL_GPL(mpmu_driver_unregister);

/* BEGIN not in mainline */
static int rebind_device(struct device *dev, void *data)
{
	struct mpmu_driver *driver = data;
	bool outdated = false;

	/* The lock waits for a probe that may have chosen the old table. */
	device_lock(dev);
	if (dev->driver == &driver->platform.driver) {
		struct mpmu *pmu = dev_get_drvdata(dev);

		outdated = driver->is_outdated(to_mpmu_device(pmu)->probe.storage);
	}
	device_unlock(dev);

	/* Not device_driver_attach(), which leaks the reason for a deferral. */
	if (outdated && device_reprobe(dev))
		dev_dbg(dev, "not bound again\n");
	return 0;
}

void mpmu_driver_rebind(struct mpmu_driver *driver)
{
	bus_for_each_dev(&platform_bus_type, NULL, driver, rebind_device);
	mpmu_reap_flush();
}
EXPORT_SYMBOL_GPL(mpmu_driver_rebind);
/* END not in mainline */

static int __init mpmu_module_init(void)
{
	int ret;

	/* Dynamic hotplug states are few, so one serves every PMU. */
	ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "perf/mmio_pmu:online",
					mpmu_cpu_online, mpmu_cpu_offline);
	if (ret < 0)
		return ret;
	hotplug_state = ret;

	/* BEGIN not in mainline */
	ret = platform_driver_register(&mpmu_child_driver);
	if (ret)
		cpuhp_remove_state_nocalls(hotplug_state);
	/* END not in mainline */
	return ret;
}
module_init(mpmu_module_init);

static void __exit mpmu_module_exit(void)
{
	platform_driver_unregister(&mpmu_child_driver); /* not in mainline */
	cpuhp_remove_state_nocalls(hotplug_state);
	mpmu_reap_flush();
	mpmu_retry_exit();
}
module_exit(mpmu_module_exit);

MODULE_DESCRIPTION("Core for memory-mapped performance counters");
MODULE_LICENSE("GPL");
