// SPDX-License-Identifier: GPL-2.0-only
/* What ACPI says about a device: its path and _UID, or its APMT node's contents. */
#include <linux/acpi.h>
#include <acpi/processor.h>

#include "apmt.h"
#include "describe.h"
#include "device/firmware.h"

/* Linux's own parser checks no length, so the node may not even be inside the table. */
static int decode(struct device *dev, struct mpmu_apmt_node *node)
{
	void **data = dev_get_platdata(dev);
	struct acpi_table_header *table;
	size_t offset;
	bool good;

	if (!data || ACPI_FAILURE(acpi_get_table(MPMU_APMT_SIGNATURE, 0, &table)))
		return mpmu_refuse(dev, "no APMT node describes it");
	offset = *data - (void *)table;
	good = mpmu_apmt_decode(table, table->length, offset, node);
	acpi_put_table(table);
	return good ? 0 : mpmu_refuse(dev, "APMT node at offset %zu: %s", offset, node->error);
}

static bool has_uid(struct acpi_device *adev, u32 wanted)
{
	u64 uid;

	return !acpi_dev_uid_to_integer(adev, &uid) && uid == wanted;
}

static bool is_in_container(struct acpi_device *adev, u32 container)
{
	while (adev && (adev = acpi_dev_parent(adev)))
		if (!strcmp(acpi_device_hid(adev), ACPI_PROCESSOR_CONTAINER_HID) &&
		    has_uid(adev, container))
			return true;
	return false;
}

static void read_affinity(struct mpmu_firmware *firmware, const struct mpmu_apmt_node *node)
{
	struct acpi_device *adev;
	int cpu;

	cpumask_clear(firmware->cpus);
	for_each_possible_cpu(cpu) {
		struct acpi_processor *processor = per_cpu(processors, cpu);

		if (!processor)
			continue;
		if (node->container ?
		    is_in_container(acpi_fetch_acpi_dev(processor->handle), node->affinity) :
		    processor->acpi_id == node->affinity)
			cpumask_set_cpu(cpu, firmware->cpus);
	}
	if (!cpumask_empty(firmware->cpus))
		return;

	/* The namespace also has the processors that nr_cpus= has left out. */
	for_each_acpi_dev_match(adev, ACPI_PROCESSOR_DEVICE_HID, NULL, -1) {
		firmware->nr_described += adev->status.enabled;
		firmware->names_described |= node->container ?
			is_in_container(adev, node->affinity) : has_uid(adev, node->affinity);
	}
	snprintf(firmware->why_no_cpus, sizeof(firmware->why_no_cpus),
		 "APMT node %u: no CPU %s with UID %#x", node->id,
		 node->container ? "is in a container" : "exists", node->affinity);
}

static void put_companion(void *adev)
{
	acpi_dev_put(adev);
}

static int read_companion(struct mpmu_firmware *firmware, struct mpmu_probe *probe,
			  const struct mpmu_apmt_node *node)
{
	struct acpi_device *adev;

	for_each_acpi_dev_match(adev, node->hid, NULL, -1) {
		if (!has_uid(adev, node->secondary))
			continue;
		probe->fwnode = acpi_fwnode_handle(adev);
		firmware->node = acpi_get_node(adev->handle);
		return devm_add_action_or_reset(probe->dev, put_companion, adev);
	}
	return 0;
}

static int read_apmt(struct mpmu_firmware *firmware, struct mpmu_probe *probe)
{
	struct device *dev = probe->dev;
	struct mpmu_apmt_node node;
	int ret;

	ret = decode(dev, &node);
	if (ret)
		return ret;

	read_affinity(firmware, &node);
	if (node.type == MPMU_APMT_MEMORY && node.primary <= INT_MAX)
		firmware->node = pxm_to_node(node.primary);
	else if (node.type == MPMU_APMT_ACPI_DEVICE)
		ret = read_companion(firmware, probe, &node);
	/* Linux 6.2 to 6.4 give every node a second range, whatever its flag says. */
	probe->nr_ranges = min(probe->nr_ranges, node.nr_pages);
	probe->from_apmt = true;
	probe->atomic64 = node.atomic64;
	probe->implementer = node.implementer;
	strscpy(firmware->monitored, node.monitored, sizeof(firmware->monitored));
	firmware->path = kasprintf(GFP_KERNEL, MPMU_APMT_SIGNATURE ":%u", node.id);
	return firmware->path ? ret : -ENOMEM;
}

int mpmu_acpi_read(struct mpmu_firmware *firmware, struct mpmu_probe *probe)
{
	struct acpi_buffer path = { ACPI_ALLOCATE_BUFFER, NULL };
	struct device *dev = probe->dev;

	if (dev_is_platform(dev) && !strcmp(to_platform_device(dev)->name, MPMU_APMT_DEVICE))
		return read_apmt(firmware, probe);
	if (has_acpi_companion(dev) &&
	    ACPI_FAILURE(acpi_get_name(ACPI_HANDLE(dev), ACPI_FULL_PATHNAME, &path)))
		return -ENOMEM;
	firmware->path = path.pointer;
	return 0;
}

bool mpmu_acpi_uid(struct device *dev, bool of_parent, u64 *uid)
{
	struct acpi_device *adev = ACPI_COMPANION(dev);

	if (adev && of_parent)
		adev = acpi_dev_parent(adev);
	return adev && !acpi_dev_uid_to_integer(adev, uid);
}
