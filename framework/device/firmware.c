// SPDX-License-Identifier: GPL-2.0-only
/* What the device tree or ACPI says about a device. */
#include "device.h"

/* Return @name if the device has that property, or else @name without its vendor, or NULL. */
const char *mpmu_find_property(struct device *dev, const char *name)
{
	const char *comma = strchr(name, ',');

	if (device_property_present(dev, name))
		return name;
	if (comma && device_property_present(dev, comma + 1))
		return comma + 1;
	return NULL;
}

/* Read a property that is required. A failure is logged. */
int mpmu_read_property(struct device *dev, const char *name, u32 *value)
{
	const char *found = mpmu_find_property(dev, name);

	if (!found)
		return mpmu_refuse(dev, "property %s is missing", name);
	if (device_property_read_u32(dev, found, value))
		return mpmu_refuse(dev, "property %s is not a 32-bit number", found);
	return 0;
}

static int read_dt_affinity(struct mpmu_device *device, struct device_node *np)
{
	unsigned int nr_described = 0;
	struct device_node *cpu_node;
	bool names_a_cpu = false;

	cpumask_clear(&device->affinity);
	for (int i = 0; (cpu_node = of_parse_phandle(np, "cpus", i)); i++) {
		int cpu = of_cpu_node_to_id(cpu_node);

		if (cpu >= 0)
			cpumask_set_cpu(cpu, &device->affinity);
		if (of_node_name_eq(cpu_node, "cpu"))
			names_a_cpu = true;
		of_node_put(cpu_node);
	}
	if (!cpumask_empty(&device->affinity))
		return 0;

	/* Its CPUs exist, but this boot has left them out, as with nr_cpus=. */
	if (names_a_cpu)
		return -ENODEV;

	for_each_of_cpu_node(cpu_node)
		nr_described++;
	return mpmu_fix_empty_affinity(device, nr_described, "property cpus names no CPU");
}

static int read_dt(struct mpmu_device *device)
{
	struct device *dev = device->probe.dev;

	device->firmware_path = kasprintf(GFP_KERNEL, "%pOF", dev->of_node);
	if (!device->firmware_path)
		return -ENOMEM;

	if (!device_property_present(dev, "cpus"))
		return 0;
	return read_dt_affinity(device, dev->of_node);
}

static int read_io_width(struct mpmu_probe *probe)
{
	u32 width;
	int ret;

	if (!device_property_present(probe->dev, "reg-io-width"))
		return 0;

	ret = mpmu_read_property(probe->dev, "reg-io-width", &width);
	if (ret)
		return ret;
	if (width != 4 && width != 8)
		return mpmu_refuse(probe->dev, "reg-io-width is %u, not 4 or 8", width);
	probe->atomic64 = width == 8;
	return 0;
}

static void complete_affinity(struct mpmu_device *device)
{
	struct cpumask *cpus = &device->affinity;
	int first_node = cpu_to_node(cpumask_first(cpus));

	/* A device that has all CPUs so far is not tied to any. */
	if (cpumask_subset(cpu_present_mask, cpus)) {
		cpumask_copy(cpus, cpu_possible_mask);
		return;
	}
	if (device->node == NUMA_NO_NODE && cpu_to_node(cpumask_last(cpus)) == first_node)
		device->node = first_node;
}

int mpmu_firmware_read(struct mpmu_device *device)
{
	struct device *dev = device->probe.dev;
	int ret;

	device->probe.fwnode = dev_fwnode(dev);
	device->node = dev_to_node(dev);
	cpumask_copy(&device->affinity, cpu_possible_mask);

	ret = read_io_width(&device->probe);
	if (ret)
		return ret;

	if (dev->of_node)
		ret = read_dt(device);
	else if (IS_ENABLED(CONFIG_ACPI))
		ret = mpmu_acpi_read(device);
	if (ret)
		return ret;
	complete_affinity(device);

	if (!device->firmware_path)
		device->firmware_path = kstrdup(dev_name(dev), GFP_KERNEL);
	device->device_name = kstrdup(dev_name(&device->pdev->dev), GFP_KERNEL);
	if (!device->firmware_path || !device->device_name)
		return -ENOMEM;
	return 0;
}
