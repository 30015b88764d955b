// SPDX-License-Identifier: GPL-2.0-only
/* A device's clocks and reset line, system sleep, and shutdown. */
#include "device.h"

/* Get the clocks and the reset line that the table names. Under ACPI, firmware has none. */
int mpmu_power_init(struct mpmu_device *device, const struct mpmu_desc *desc)
{
	struct device *dev = &device->pdev->dev;
	int ret;

	if (desc->reset) {
		device->reset = devm_reset_control_get_optional_shared(dev, desc->reset);
		if (IS_ERR(device->reset))
			return dev_err_probe(dev, PTR_ERR(device->reset), "cannot get reset %s\n",
					     desc->reset);
	}

	while (desc->clocks && desc->clocks[device->nr_clocks])
		device->nr_clocks++;
	if (!device->nr_clocks)
		return 0;

	device->clocks = devm_kcalloc(dev, device->nr_clocks, sizeof(*device->clocks), GFP_KERNEL);
	if (!device->clocks)
		return -ENOMEM;
	for (int i = 0; i < device->nr_clocks; i++)
		device->clocks[i].id = desc->clocks[i];

	ret = devm_clk_bulk_get_optional(dev, device->nr_clocks, device->clocks);
	if (ret)
		return dev_err_probe(dev, ret, "cannot get its clocks\n");
	return 0;
}

/* True if the registers may be touched only between mpmu_power_up() and mpmu_power_down(). */
bool mpmu_is_power_managed(const struct mpmu_device *device)
{
	return device->child || device->nr_clocks || device->reset;
}

static int enable_own_clocks(struct mpmu_device *device)
{
	int ret = clk_bulk_prepare_enable(device->nr_clocks, device->clocks);

	if (ret)
		return ret;

	ret = reset_control_deassert(device->reset);
	if (ret)
		clk_bulk_disable_unprepare(device->nr_clocks, device->clocks);
	return ret;
}

int mpmu_power_up(struct mpmu_device *device)
{
	struct mpmu_child *child = device->child;
	int ret;

	if (child && child->set_in_use)
		ret = child->set_in_use(child, true);
	else
		ret = enable_own_clocks(device);

	device->powered = !ret;
	return ret;
}

/* A removal powers the device down before its last close, which then has nothing to do. */
void mpmu_power_down(struct mpmu_device *device)
{
	struct mpmu_child *child = device->child;

	if (!device->powered)
		return;
	device->powered = false;

	/* BEGIN not in mainline */
	if (child && child->set_in_use) {
		child->set_in_use(child, false);
		return;
	}
	/* END not in mainline */
	reset_control_assert(device->reset);
	clk_bulk_disable_unprepare(device->nr_clocks, device->clocks);
}

static void suspend_on_owner(void *pmu)
{
	mpmu_halt(pmu, MPMU_SUSPENDED);
}

static void resume_on_owner(void *pmu)
{
	mpmu_resume(pmu, MPMU_SUSPENDED);
}

static void remove_on_owner(void *pmu)
{
	mpmu_halt(pmu, MPMU_REMOVED);
}

static void call_on_owner(struct device *dev, smp_call_func_t function)
{
	cpus_read_lock();
	mpmu_call_on_owner(dev_get_drvdata(dev), function);
	cpus_read_unlock();
}

static int mpmu_pm_suspend(struct device *dev)
{
	call_on_owner(dev, suspend_on_owner);
	return 0;
}

static int mpmu_pm_resume(struct device *dev)
{
	call_on_owner(dev, resume_on_owner);
	return 0;
}

/* A device may wake with its interrupt raised, so it is set up before interrupts are back on. */
const struct dev_pm_ops mpmu_pm_ops = {
	NOIRQ_SYSTEM_SLEEP_PM_OPS(mpmu_pm_suspend, mpmu_pm_resume)
};

/* BEGIN not in mainline */
/* By the noirq phase, a parent driver has stopped its clocks. */
const struct dev_pm_ops mpmu_child_pm_ops = {
	SYSTEM_SLEEP_PM_OPS(mpmu_pm_suspend, mpmu_pm_resume)
};

/* END not in mainline */

/* Touch the device no more. The caller holds the CPU hotplug lock. */
void mpmu_halt_for_good(struct mpmu *pmu)
{
	mpmu_call_on_owner(pmu, remove_on_owner);
}

/* Stop the counters and the interrupt before kexec, as the next kernel may have no driver. */
void mpmu_shutdown(struct platform_device *pdev)
{
	call_on_owner(&pdev->dev, remove_on_owner);
}
