// SPDX-License-Identifier: GPL-2.0-only
/* Platform devices from the APMT, on a kernel that does not make them itself. */
#undef pr_fmt
#define pr_fmt(format) KBUILD_MODNAME ": " format

#include <linux/acpi.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/xarray.h>

#include "apmt.h"

static struct acpi_table_header *table;
static DEFINE_XARRAY(devices);

/* The mapping is never undone: other devices may be on the same line. */
static int map_irq(const struct mpmu_apmt_node *node)
{
	if (!node->gsiv)
		return 0;
	return acpi_register_gsi(NULL, node->gsiv,
				 node->edge ? ACPI_EDGE_SENSITIVE : ACPI_LEVEL_SENSITIVE,
				 ACPI_ACTIVE_HIGH);
}

static struct platform_device *new_device(const struct mpmu_apmt_node *node, int id, void *raw)
{
	unsigned int count = node->nr_pages;
	int irq = map_irq(node);
	struct resource resources[] = {
		DEFINE_RES_MEM(node->page[0], MPMU_APMT_PAGE_SIZE),
		DEFINE_RES_MEM(node->page[1], MPMU_APMT_PAGE_SIZE),
		DEFINE_RES_IRQ(irq),
	};

	/* With one page, the interrupt takes the second one's place. */
	if (irq > 0)
		resources[count++] = resources[2];
	return platform_device_register_resndata(NULL, MPMU_APMT_DEVICE, id, resources, count,
						 &raw, sizeof(raw));
}

static void add_device(const struct mpmu_apmt_node *node, size_t offset)
{
	int id = node->id & INT_MAX;	/* negative device IDs are special */
	struct platform_device *pdev;
	int ret = xa_insert(&devices, id, NULL, GFP_KERNEL);

	if (ret == -EBUSY) {
		pr_err("APMT node at offset %zu: identifier %u is used twice\n", offset, node->id);
		return;
	}
	pdev = ret ? ERR_PTR(ret) : new_device(node, id, (void *)table + offset);
	if (IS_ERR(pdev))
		pr_err("APMT node at offset %zu: cannot add its device: %pe\n", offset, pdev);
	else
		xa_store(&devices, id, pdev, GFP_KERNEL);
}

static int __init apmt_init(void)
{
	struct mpmu_apmt_node node;
	size_t offset;

	/* Loaded at every boot, so having nothing to do is no error. */
	if (IS_ENABLED(CONFIG_ACPI_APMT) || acpi_disabled ||
	    ACPI_FAILURE(acpi_get_table(MPMU_APMT_SIGNATURE, 0, &table)))
		return 0;

	for (offset = MPMU_APMT_FIRST_NODE; offset < table->length; offset += node.length) {
		if (mpmu_apmt_decode(table, table->length, offset, &node))
			add_device(&node, offset);
		else
			pr_err("APMT node at offset %zu: %s\n", offset, node.error);
		if (!node.length)
			break;
	}
	return 0;
}
module_init(apmt_init);

static void __exit apmt_exit(void)
{
	struct platform_device *pdev;
	unsigned long id;

	xa_for_each(&devices, id, pdev)
		platform_device_unregister(pdev);
	xa_destroy(&devices);
	if (table)
		acpi_put_table(table);
}
module_exit(apmt_exit);

MODULE_DESCRIPTION("Platform devices from the ACPI APMT, for Linux 6.1");
MODULE_LICENSE("GPL");
