// SPDX-License-Identifier: GPL-2.0-only
/* What DT or ACPI says about a device. */
#include "device.h"

/* The spelling of @name that the device has: with its vendor prefix, or without. */
const char *mpmu_spelling(struct device *dev, const char *name)
{
	const char *comma = strchr(name, ',');

	if (device_property_present(dev, name))
		return name;
	return comma && device_property_present(dev, comma + 1) ? comma + 1 : NULL;
}

int mpmu_read_property(struct device *dev, const char *name, u32 *value)
{
	const char *found = mpmu_spelling(dev, name);

	if (found && !device_property_read_u32(dev, found, value))
		return 0;
	return mpmu_refuse(dev, "property %s is %s", found ?: name,
			   found ? "not a 32-bit number" : "missing");
}

static int read_dt(struct mpmu_device *device, struct device *dev)
{
	unsigned int described = 0, named = 0;
	struct device_node *node;

	device->firmware_path = kasprintf(GFP_KERNEL, "%pOF", dev->of_node);
	if (mpmu_spelling(dev, "cpus"))
		cpumask_clear(&device->affinity);
	for (int i = 0; (node = of_parse_phandle(dev->of_node, "cpus", i)); i++) {
		if (of_cpu_node_to_id(node) >= 0)
			cpumask_set_cpu(of_cpu_node_to_id(node), &device->affinity);
		named += of_node_name_eq(node, "cpu");
		of_node_put(node);
	}
	for_each_of_cpu_node(node)
		described++;
	return mpmu_check_affinity(device, described, named, "property cpus names no CPU");
}

int mpmu_firmware_read(struct mpmu_device *device, struct device *dev)
{
	struct cpumask *cpus = &device->affinity;
	u32 width = 4;
	int ret;

	if (mpmu_spelling(dev, "reg-io-width") && mpmu_read_property(dev, "reg-io-width", &width))
		return -ENXIO;
	if (width != 4 && width != 8)
		return mpmu_refuse(dev, "reg-io-width is %u, not 4 or 8", width);
	device->probe.atomic64 = width == 8;
	device->probe.fwnode = dev_fwnode(dev);
	device->node = dev_to_node(dev);
	cpumask_copy(cpus, cpu_possible_mask);
	ret = dev->of_node ? read_dt(device, dev) :
	      IS_ENABLED(CONFIG_ACPI) ? mpmu_acpi_read(device, dev) : 0;
	if (ret)
		return ret;

	/* A device that has only CPUs of one node is of that node too. */
	if (cpumask_subset(cpu_present_mask, cpus))
		cpumask_copy(cpus, cpu_possible_mask);
	else if (device->node == NUMA_NO_NODE &&
		 cpu_to_node(cpumask_first(cpus)) == cpu_to_node(cpumask_last(cpus)))
		device->node = cpu_to_node(cpumask_first(cpus));
	device->firmware_path = device->firmware_path ?: kstrdup(dev_name(dev), GFP_KERNEL);
	device->device_name = kstrdup(dev_name(&device->pdev->dev), GFP_KERNEL);
	return device->firmware_path && device->device_name ? 0 : -ENOMEM;
}
