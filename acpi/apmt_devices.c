// SPDX-License-Identifier: GPL-2.0-only
/* Platform devices from the APMT, on a kernel that does not make them itself. */
#include "apmt_decode.h"
#include "mmio_pmu.h"

#define node_err(offset, format, ...) \
	pr_err(KBUILD_MODNAME ": APMT node at offset %zu: " format "\n", offset, __VA_ARGS__)

static struct acpi_table_header *table;
/* The platform devices, by their IDs */
static DEFINE_XARRAY(devices);

/* Return the Linux interrupt, or 0. The mapping is never undone, as devices may share a line. */
static int map_interrupt(const struct mpmu_apmt_node *node)
{
	int trigger = node->edge ? ACPI_EDGE_SENSITIVE : ACPI_LEVEL_SENSITIVE;

	if (!node->gsiv)
		return 0;
	return max(acpi_register_gsi(NULL, node->gsiv, trigger, ACPI_ACTIVE_HIGH), 0);
}

static struct platform_device *register_device(const struct mpmu_apmt_node *node, int id, void *raw)
{
	int irq = map_interrupt(node);
	struct resource page0 = DEFINE_RES_MEM(node->page[0], MPMU_APMT_PAGE_SIZE);
	struct resource page1 = DEFINE_RES_MEM(node->page[1], MPMU_APMT_PAGE_SIZE);
	struct resource interrupt = DEFINE_RES_IRQ(irq);
	struct resource resources[3];
	unsigned int count = 0;

	resources[count++] = page0;
	if (node->two_pages)
		resources[count++] = page1;
	if (irq)
		resources[count++] = interrupt;

	return platform_device_register_resndata(NULL, MPMU_APMT_DEVICE, id, resources, count, &raw,
						 sizeof(raw));
}

static void add_device(const struct mpmu_apmt_node *node, size_t offset)
{
	/* Negative device IDs are special. */
	int id = node->id & INT_MAX;
	struct platform_device *pdev;
	int ret;

	/* Reserve the entry first, so that storing the device cannot fail. */
	ret = xa_insert(&devices, id, NULL, GFP_KERNEL);
	if (ret == -EBUSY) {
		node_err(offset, "identifier %u is used twice", node->id);
		return;
	}

	pdev = ret ? ERR_PTR(ret) : register_device(node, id, (void *)table + offset);
	if (IS_ERR(pdev)) {
		node_err(offset, "cannot add its device: %pe", pdev);
		return;
	}
	xa_store(&devices, id, pdev, GFP_KERNEL);
}

static int __init apmt_init(void)
{
	size_t offset = sizeof(*table);

	/* Having nothing to do is no error. */
	if (IS_ENABLED(CONFIG_ACPI_APMT) || acpi_disabled || acpi_get_table("APMT", 0, &table))
		return 0;

	while (offset < table->length) {
		struct mpmu_apmt_node node;

		if (mpmu_apmt_decode(table, table->length, offset, &node))
			add_device(&node, offset);
		else
			node_err(offset, "%s", node.error);

		if (!node.length)
			break;
		offset += node.length;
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
	acpi_put_table(table);
}
module_exit(apmt_exit);

MODULE_DESCRIPTION("Platform devices from the ACPI APMT, for Linux 6.1");
MODULE_LICENSE("GPL");
