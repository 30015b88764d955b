// SPDX-License-Identifier: GPL-2.0-only
/* The platform drivers, of each family and of parents' PMUs, and the core module itself. */
#include "device.h"

#define CREATE_TRACE_POINTS
#include "perf/trace.h"

module_param_named(strict_groups, mpmu_strict_groups, bool, 0644);
MODULE_PARM_DESC(strict_groups, "Refuse groups on devices that cannot start counters together");

static int on_owner(struct mpmu *pmu, smp_call_func_t change)
{
	cpus_read_lock();
	smp_call_function_single(pmu->cpu, change, pmu, true);
	cpus_read_unlock();
	return 0;
}

static void suspend_here(void *pmu)
{
	mpmu_halt(pmu, MPMU_SUSPENDED);
}

static void resume_here(void *pmu)
{
	mpmu_resume(pmu, MPMU_SUSPENDED);
}

static int mpmu_pm_suspend(struct device *dev)
{
	return on_owner(dev_get_drvdata(dev), suspend_here);
}

static int mpmu_pm_resume(struct device *dev)
{
	return on_owner(dev_get_drvdata(dev), resume_here);
}

/* A device may wake with its interrupt raised, so reset it before those are back on. */
static const struct dev_pm_ops mpmu_pm_ops = {
	NOIRQ_SYSTEM_SLEEP_PM_OPS(mpmu_pm_suspend, mpmu_pm_resume)
};

/* Stop the counters and the interrupt before kexec: the next driver may not. */
void mpmu_shutdown(struct platform_device *pdev)
{
	on_owner(platform_get_drvdata(pdev), mpmu_halt_for_good);
}
EXPORT_SYMBOL_GPL(mpmu_shutdown);

/* A table that a hook completes can be checked only at probe. */
static int check_table(const void *data)
{
	const struct mpmu_desc *desc = data;

	if (!desc)
		pr_err("mmio_pmu: driver refused: an ID has no table\n");
	return !desc ? -EINVAL : desc->probe ? 0 : mpmu_desc_check(desc);
}

static int check_tables(const struct mpmu_driver *driver)
{
	int ret = 0;

	for (const struct of_device_id *id = driver->of_ids; id && *id->compatible; id++)
		ret = ret ?: check_table(id->data);
	for (const struct acpi_device_id *id = driver->acpi_ids; id && *id->id; id++)
		ret = ret ?: check_table((const void *)id->driver_data);
	for (const struct platform_device_id *id = driver->platform_ids; id && *id->name; id++)
		ret = ret ?: check_table((const void *)id->driver_data);
	return ret;
}

int mpmu_driver_register(struct mpmu_driver *driver, struct module *owner, const char *name)
{
	driver->platform = (struct platform_driver){
		.probe = mpmu_platform_probe,
		.shutdown = mpmu_shutdown,
		.id_table = driver->platform_ids,
		.driver.name = name,
		.driver.mod_name = name,
		.driver.owner = owner,
		.driver.bus = &platform_bus_type,
		.driver.of_match_table = driver->of_ids,
		.driver.acpi_match_table = driver->acpi_ids,
		.driver.pm = pm_sleep_ptr(&mpmu_pm_ops),
		.driver.suppress_bind_attrs = true,
	};
	/* platform_driver_register() would make the core the owner. */
	return check_tables(driver) ?: driver_register(&driver->platform.driver);
}
EXPORT_SYMBOL_GPL(mpmu_driver_register);

void mpmu_driver_unregister(struct mpmu_driver *driver)
{
	platform_driver_unregister(&driver->platform);
	flush_delayed_work(&mpmu_reap_work);
}
EXPORT_SYMBOL_GPL(mpmu_driver_unregister);

static int rebind_device(struct device *dev, void *data)
{
	struct mpmu_driver *driver = data;
	bool outdated;

	/* The lock waits for a probe that may have chosen the old table. */
	device_lock(dev);
	outdated = dev->driver == &driver->platform.driver &&
		   driver->is_outdated(to_mpmu_device(dev_get_drvdata(dev))->kind->probe.storage);
	device_unlock(dev);

	/* Not device_driver_attach(), which leaks the reason for a deferral. */
	if (outdated && device_reprobe(dev))
		dev_dbg(dev, "not bound again\n");
	return 0;
}

void mpmu_driver_rebind(struct mpmu_driver *driver)
{
	bus_for_each_dev(&platform_bus_type, NULL, driver, rebind_device);
	flush_delayed_work(&mpmu_reap_work);
}
EXPORT_SYMBOL_GPL(mpmu_driver_rebind);

static int child_probe(struct platform_device *pdev)
{
	struct mpmu_child **child = dev_get_platdata(&pdev->dev);

	if (strcmp(pdev->name, pdev->dev.driver->name))
		return -ENODEV;
	(*child)->status = mpmu_probe(pdev, (*child)->desc, *child);
	return (*child)->status;
}

/* Not the noirq phase, by which the parent has stopped its clocks. */
static DEFINE_SIMPLE_DEV_PM_OPS(child_pm_ops, mpmu_pm_suspend, mpmu_pm_resume);

/* As a device below its parent, a PMU is suspended and shut down in the right order. */
static struct platform_driver child_driver = {
	.probe = child_probe,
	.shutdown = mpmu_shutdown,
	.driver.name = "mmio_pmu_child",
	.driver.pm = pm_sleep_ptr(&child_pm_ops),
	.driver.probe_type = PROBE_FORCE_SYNCHRONOUS,
	.driver.suppress_bind_attrs = true,
};

static void unregister_child(void *pdev)
{
	platform_device_unregister(pdev);
}

int __devm_mpmu_register(struct device *parent, struct mpmu_child *child, struct module *owner)
{
	struct resource irq = DEFINE_RES_IRQ(child->irq);
	struct platform_device *pdev;

	if (!child->desc || !child->base || (child->irq > 0 && child->shares_irq))
		return dev_err_probe(parent, -EINVAL,
				     "a PMU needs desc and base, and not irq with shares_irq\n");
	child->owner = owner;
	child->status = -EPROBE_DEFER;
	pdev = platform_device_register_resndata(parent, child_driver.driver.name,
						 PLATFORM_DEVID_AUTO, &irq, child->irq > 0, &child,
						 sizeof(child));
	/* A deferred probe finishes by itself. */
	return PTR_ERR_OR_ZERO(pdev) ?: devm_add_action_or_reset(parent, unregister_child, pdev) ?:
	       child->status == -EPROBE_DEFER ? 0 : child->status;
}
EXPORT_SYMBOL_GPL(__devm_mpmu_register);

static int hotplug_state;

/* Dynamic hotplug states are few, so one serves every PMU. */
static int __init mpmu_module_init(void)
{
	int ret;

	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "perf/mmio_pmu:online",
						  mpmu_cpu_comes, mpmu_cpu_goes);
	if (hotplug_state < 0)
		return hotplug_state;
	ret = platform_driver_register(&child_driver);
	if (ret)
		cpuhp_remove_state_nocalls(hotplug_state);
	return ret;
}
module_init(mpmu_module_init);

static void __exit mpmu_module_exit(void)
{
	platform_driver_unregister(&child_driver);
	cpuhp_remove_state_nocalls(hotplug_state);
	flush_delayed_work(&mpmu_reap_work);
	cancel_work_sync(&mpmu_retry_work);
	xa_destroy(&mpmu_waiting);
}
module_exit(mpmu_module_exit);

MODULE_DESCRIPTION("Core for memory-mapped performance counters");
MODULE_LICENSE("GPL");
