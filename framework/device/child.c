// SPDX-License-Identifier: GPL-2.0-only
/*
 * PMUs that a parent driver registers. Each is a platform device below its parent, so
 * that the driver core suspends it and shuts it down in the right order.
 */
#include "device.h"

static int child_probe(struct platform_device *pdev)
{
	struct mpmu_child **data = dev_get_platdata(&pdev->dev);
	struct mpmu_child *child;

	/* driver_override can offer this driver any device. */
	if (strcmp(pdev->name, pdev->dev.driver->name))
		return -ENODEV;

	child = *data;
	child->status = mpmu_probe(pdev, child->desc, child);
	return child->status;
}

struct platform_driver mpmu_child_driver = {
	.probe = child_probe,
	.shutdown = mpmu_shutdown,
	.driver = {
		.name = "mmio_pmu_child",
		.pm = pm_sleep_ptr(&mpmu_child_pm_ops),
		.probe_type = PROBE_FORCE_SYNCHRONOUS,
		.suppress_bind_attrs = true,
	},
};

static void unregister_child(void *pdev)
{
	platform_device_unregister(pdev);
}

int __devm_mpmu_register(struct device *parent, struct mpmu_child *child, struct module *owner)
{
	struct resource irq = DEFINE_RES_IRQ(child->irq);
	unsigned int nr_irqs = child->irq > 0 ? 1 : 0;
	struct platform_device *pdev;
	int ret;

	if (!child->desc || !child->base || (nr_irqs && child->shares_irq))
		return dev_err_probe(parent, -EINVAL,
				     "a PMU needs desc and base, and not irq with shares_irq\n");
	if (child->desc->clocks || child->desc->reset)
		return dev_err_probe(parent, -EINVAL,
				     "a PMU's clocks and reset are for its parent's set_in_use\n");

	child->owner = owner;
	child->status = -EPROBE_DEFER;
	pdev = platform_device_register_resndata(parent, mpmu_child_driver.driver.name,
						 PLATFORM_DEVID_AUTO, &irq, nr_irqs, &child,
						 sizeof(child));
	if (IS_ERR(pdev))
		return PTR_ERR(pdev);

	ret = devm_add_action_or_reset(parent, unregister_child, pdev);
	if (ret)
		return ret;

	/* A deferred probe finishes by itself. */
	if (child->status == -EPROBE_DEFER)
		return 0;
	return child->status;
}
EXPORT_SYMBOL_GPL(__devm_mpmu_register);
