// SPDX-License-Identifier: GPL-2.0-only
/* What DT or ACPI says about a device. */
#include <linux/property.h>
#include <linux/topology.h>

#include "../../acpi/describe.h"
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

	if (!found)
		return mpmu_refuse(dev, "property %s is missing", name);
	if (device_property_read_u32(dev, found, value))
		return mpmu_refuse(dev, "property %s is not a 32-bit number", found);
	return 0;
}

static void read_cpus(struct mpmu_firmware *firmware, struct device *dev)
{
	struct device_node *node;

	cpumask_clear(firmware->cpus);
	for (int i = 0; (node = of_parse_phandle(dev->of_node, "cpus", i)); i++) {
		int cpu = of_cpu_node_to_id(node);

		if (cpu >= 0)
			cpumask_set_cpu(cpu, firmware->cpus);
		firmware->names_described |= of_node_name_eq(node, "cpu");
		of_node_put(node);
	}
	for_each_of_cpu_node(node)
		firmware->nr_described++;
	strscpy(firmware->why_no_cpus, "property cpus names no CPU", sizeof(firmware->why_no_cpus));
}

/* The affinity has no CPU of this boot. With one package, only one answer can be right. */
static int guess_cpus(struct mpmu_firmware *firmware, struct device *dev)
{
	bool one_package = firmware->nr_described <= num_possible_cpus();
	int cpu;

	if (firmware->names_described) {
		dev_dbg(dev, "none of its CPUs takes part in this boot\n");
		return -ENODEV;
	}
	for_each_possible_cpu(cpu)
		one_package &= topology_physical_package_id(cpu) == topology_physical_package_id(0);
	if (!one_package)
		return mpmu_refuse(dev, "%s", firmware->why_no_cpus);
	dev_warn_once(dev, FW_BUG "%s; taking such PMUs to belong to the only package\n",
		      firmware->why_no_cpus);
	cpumask_copy(firmware->cpus, cpu_possible_mask);
	return 0;
}

static int read_properties(struct mpmu_firmware *firmware, struct mpmu_probe *probe)
{
	struct device *dev = probe->dev;
	u32 io_width = 4;

	if (mpmu_spelling(dev, "reg-io-width") &&
	    mpmu_read_property(dev, "reg-io-width", &io_width))
		return -ENXIO;
	if (io_width != 4 && io_width != 8)
		return mpmu_refuse(dev, "reg-io-width is %u, not 4 or 8", io_width);
	probe->atomic64 = io_width == 8;
	if (!dev->of_node)
		return 0;
	if (mpmu_spelling(dev, "cpus"))
		read_cpus(firmware, dev);
	firmware->path = kasprintf(GFP_KERNEL, "%pOF", dev->of_node);
	return firmware->path ? 0 : -ENOMEM;
}

/* Even if this fails, the caller frees @firmware->path and @firmware->cpus. */
int mpmu_firmware_read(struct mpmu_firmware *firmware, struct mpmu_probe *probe)
{
	struct device *dev = probe->dev;
	int ret, node;

	firmware->cpus = kmemdup(cpu_possible_mask, cpumask_size(), GFP_KERNEL);
	firmware->node = dev_to_node(dev);
	probe->fwnode = dev_fwnode(dev);
	ret = firmware->cpus ? read_properties(firmware, probe) : -ENOMEM;
	if (!ret && IS_ENABLED(CONFIG_ACPI) && !dev->of_node)
		ret = mpmu_acpi_read(firmware, probe);
	if (!ret && cpumask_empty(firmware->cpus))
		ret = guess_cpus(firmware, dev);
	if (!ret && !firmware->path)
		firmware->path = kstrdup(dev_name(dev), GFP_KERNEL);
	if (ret || !firmware->path)
		return ret ?: -ENOMEM;

	/* A device whose CPUs are all of one node is of that node too. */
	node = cpu_to_node(cpumask_first(firmware->cpus));
	if (cpumask_subset(cpu_present_mask, firmware->cpus)) {
		kfree(firmware->cpus);
		firmware->cpus = NULL;
	} else if (firmware->node == NUMA_NO_NODE &&
		   node == cpu_to_node(cpumask_last(firmware->cpus))) {
		firmware->node = node;
	}
	return 0;
}
