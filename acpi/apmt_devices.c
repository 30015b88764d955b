// SPDX-License-Identifier: GPL-2.0-only
/* Platform devices from the APMT, on a kernel that does not make them itself. */
#include "apmt_decode.h"
#include "mmio_pmu.h"

#define report(offset, format, ...) \
	pr_err(KBUILD_MODNAME ": APMT node at offset %zu: " format "\n", offset, __VA_ARGS__)

static struct acpi_table_header *table;
static DEFINE_XARRAY(devices);

static void add_device(const struct mpmu_apmt_node *node, size_t offset)
{
	int trigger = node->edge ? ACPI_EDGE_SENSITIVE : ACPI_LEVEL_SENSITIVE;
	/* The mapping is never undone: other devices may be on the same line. */
	int irq = node->gsiv ? acpi_register_gsi(NULL, node->gsiv, trigger, ACPI_ACTIVE_HIGH) : 0;
	struct resource ranges[] = {
		DEFINE_RES_IRQ(irq),
		DEFINE_RES_MEM(node->page[0], MPMU_APMT_PAGE_SIZE),
		DEFINE_RES_MEM(node->page[1], MPMU_APMT_PAGE_SIZE),
	};
	unsigned int first = irq > 0 ? 0 : 1, end = node->two_pages ? 3 : 2;
	int id = node->id & INT_MAX;	/* negative device IDs are special */
	int ret = xa_insert(&devices, id, NULL, GFP_KERNEL);
	void *raw = (void *)table + offset, *pdev = ERR_PTR(ret);

	if (!ret)
		pdev = platform_device_register_resndata(NULL, MPMU_APMT_DEVICE, id, ranges + first,
							 end - first, &raw, sizeof(raw));
	if (ret == -EBUSY)
		report(offset, "identifier %u is used twice", node->id);
	else if (IS_ERR(pdev))
		report(offset, "cannot add its device: %pe", pdev);
	else
		xa_store(&devices, id, pdev, GFP_KERNEL);
}

static int __init apmt_init(void)
{
	struct mpmu_apmt_node node = { .length = sizeof(*table) };

	/* Loaded at every boot, so having nothing to do is no error. */
	if (IS_ENABLED(CONFIG_ACPI_APMT) || acpi_disabled || acpi_get_table("APMT", 0, &table))
		return 0;
	for (size_t offset = node.length; node.length && offset < table->length;
	     offset += node.length)
		if (mpmu_apmt_decode(table, table->length, offset, &node))
			add_device(&node, offset);
		else
			report(offset, "%s", node.error);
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
