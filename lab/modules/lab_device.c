// SPDX-License-Identifier: GPL-2.0-only
/*
 * Does to a platform device what user space cannot: removes it as an overlay or an
 * ACPI eject would, detaches a driver that has no unbind file, and obstructs its probe.
 * Commands take the device's name on the platform bus, but for fail_allocation.
 *
 * There is no lock, so that lockdep sees only the driver's. Use one thread.
 */
#include <linux/interrupt.h>
#include <linux/of.h>
#include <linux/of_platform.h>
#include <linux/platform_device.h>
#include <linux/sched.h>

#include "command.h"

#define MAX_RESOURCES	8

/* Copied, because holding on to the device itself would hide a use after free. */
static struct {
	char device_name[LAB_WORD_SIZE];
	char name[LAB_WORD_SIZE];
	struct resource resources[MAX_RESOURCES];
	struct platform_device_info info;
} removed;

static int claimed_irq;
static struct resource *claimed_memory;
static unsigned int failing_allocation;

static void remember(struct platform_device *pdev)
{
	unsigned int i;

	strscpy(removed.device_name, dev_name(&pdev->dev), sizeof(removed.device_name));
	strscpy(removed.name, pdev->name, sizeof(removed.name));
	for (i = 0; i < pdev->num_resources; i++)
		removed.resources[i] = (struct resource) {
			.start = pdev->resource[i].start,
			.end = pdev->resource[i].end,
			.flags = pdev->resource[i].flags,
		};

	removed.info = (struct platform_device_info) {
		.parent = pdev->dev.parent,
		.fwnode = dev_fwnode(&pdev->dev),
		.name = removed.name,
		.id = pdev->id_auto ? PLATFORM_DEVID_AUTO : pdev->id,
		.res = removed.resources,
		.num_res = pdev->num_resources,
	};
}

static int remove_device(struct platform_device *pdev)
{
	if (removed.device_name[0])
		return -EBUSY;
	if (pdev->num_resources > MAX_RESOURCES)
		return -E2BIG;
	if (!dev_fwnode(&pdev->dev) || dev_get_platdata(&pdev->dev))
		return -EPERM;

	remember(pdev);
	if (pdev->dev.of_node)
		return of_platform_device_destroy(&pdev->dev, NULL);

	platform_device_unregister(pdev);
	return 0;
}

static int restore_command(const char *name)
{
	struct device_node *node = to_of_node(removed.info.fwnode);

	if (!name[0] || strcmp(name, removed.device_name))
		return -ENODEV;

	removed.device_name[0] = '\0';
	if (node)
		return of_platform_device_create(node, NULL, removed.info.parent) ? 0 : -ENXIO;

	return PTR_ERR_OR_ZERO(platform_device_register_full(&removed.info));
}

static int unbind_device(struct platform_device *pdev)
{
	device_release_driver(&pdev->dev);
	return 0;
}

/* Count down to an allocation that fails, and return what was left of the last countdown. */
static unsigned int swap_countdown(unsigned int nth)
{
#ifdef CONFIG_FAULT_INJECTION
	swap(current->fail_nth, nth);
#endif
	return nth;
}

/* -ERANGE: bound before the allocation that was to fail. */
static int bind_device(struct platform_device *pdev)
{
	bool bound;

	swap_countdown(failing_allocation);
	failing_allocation = 0;
	bound = device_attach(&pdev->dev) > 0;
	if (swap_countdown(0) && bound)
		return -ERANGE;

	return bound ? 0 : -ENXIO;
}

static int fail_allocation_command(const char *nth)
{
	if (!IS_ENABLED(CONFIG_FAILSLAB))
		return -EOPNOTSUPP;

	return kstrtouint(nth, 10, &failing_allocation);
}

static int claim_memory_of(struct platform_device *pdev)
{
	struct resource *window = platform_get_resource(pdev, IORESOURCE_MEM, 0);

	if (!window || claimed_memory)
		return -EINVAL;

	claimed_memory = request_mem_region(window->start, resource_size(window), KBUILD_MODNAME);
	return claimed_memory ? 0 : -EBUSY;
}

static int release_memory_command(const char *name)
{
	if (!claimed_memory)
		return -ENOENT;

	release_mem_region(claimed_memory->start, resource_size(claimed_memory));
	claimed_memory = NULL;
	return 0;
}

static irqreturn_t ignore_irq(int irq, void *unused)
{
	return IRQ_NONE;
}

static int claim_irq_of(struct platform_device *pdev)
{
	int irq = platform_get_irq(pdev, 0);
	int err;

	if (irq < 0)
		return irq;
	if (claimed_irq)
		return -EBUSY;

	err = request_irq(irq, ignore_irq, 0, KBUILD_MODNAME, NULL);
	if (!err)
		claimed_irq = irq;
	return err;
}

static int release_irq_command(const char *name)
{
	if (!claimed_irq)
		return -ENOENT;

	free_irq(claimed_irq, NULL);
	claimed_irq = 0;
	return 0;
}

/* An APMT node's device as Linux 6.2 to 6.4 make it: with a second page, if only at 0. */
static int add_twin_of(struct platform_device *pdev)
{
	struct resource *first = platform_get_resource(pdev, IORESOURCE_MEM, 0);
	struct resource pages[] = {
		DEFINE_RES_MEM(first->start, SZ_4K),
		DEFINE_RES_MEM(0, SZ_4K),
	};

	return PTR_ERR_OR_ZERO(platform_device_register_resndata(NULL, pdev->name,
			       PLATFORM_DEVID_AUTO, pages, ARRAY_SIZE(pages),
			       dev_get_platdata(&pdev->dev), sizeof(void *)));
}

static int with_device(const char *name, int (*action)(struct platform_device *pdev))
{
	struct device *dev = bus_find_device_by_name(&platform_bus_type, NULL, name);
	int err;

	if (!dev)
		return -ENODEV;

	err = action(to_platform_device(dev));
	put_device(dev);
	return err;
}

static int remove_command(const char *name)
{
	return with_device(name, remove_device);
}

static int unbind_command(const char *name)
{
	return with_device(name, unbind_device);
}

static int bind_command(const char *name)
{
	return with_device(name, bind_device);
}

static int claim_irq_command(const char *name)
{
	return with_device(name, claim_irq_of);
}

static int claim_memory_command(const char *name)
{
	return with_device(name, claim_memory_of);
}

static int add_twin_command(const char *name)
{
	return with_device(name, add_twin_of);
}

static struct lab_command commands[] = {
	{ "remove", remove_command },
	{ "restore", restore_command },
	{ "unbind", unbind_command },
	{ "bind", bind_command },
	{ "add_twin", add_twin_command },
	{ "fail_allocation", fail_allocation_command },
	{ "claim_memory", claim_memory_command },
	{ "release_memory", release_memory_command },
	{ "claim_irq", claim_irq_command },
	{ "release_irq", release_irq_command },
	{ }
};

static int __init lab_device_init(void)
{
	return lab_commands_create(commands);
}
module_init(lab_device_init);

MODULE_DESCRIPTION("Removes, rebinds and obstructs platform devices for tests");
MODULE_LICENSE("GPL");
