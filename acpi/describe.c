// SPDX-License-Identifier: GPL-2.0-only
/* What ACPI says about a device: its path and _UID, or its APMT node's contents. */
#include "device/device.h"

#include <acpi/processor.h>

#include "apmt_decode.h"

bool mpmu_acpi_uid(struct acpi_device *adev, bool of_parent, u64 *uid)
{
	return adev && !acpi_dev_uid_to_integer(of_parent ? acpi_dev_parent(adev) : adev, uid);
}

static bool has_uid(struct acpi_device *adev, u32 wanted)
{
	u64 uid;

	return mpmu_acpi_uid(adev, false, &uid) && uid == wanted;
}

static bool is_in_container(struct acpi_device *adev, u32 container)
{
	while (adev && (adev = acpi_dev_parent(adev)))
		if (!strcmp(acpi_device_hid(adev), ACPI_PROCESSOR_CONTAINER_HID) &&
		    has_uid(adev, container))
			return true;
	return false;
}

static int read_affinity(struct mpmu_device *device, const struct mpmu_apmt_node *node)
{
	unsigned int cpu, described = 0, named = 0, id = node->affinity;
	struct acpi_device *adev;
	char why[80];

	for_each_possible_cpu(cpu) {
		struct acpi_processor *pr = per_cpu(processors, cpu);

		if (!pr || (!node->container ? pr->acpi_id != id :
			    !is_in_container(acpi_fetch_acpi_dev(pr->handle), id)))
			cpumask_clear_cpu(cpu, &device->affinity);
	}
	/* The namespace also has the processors that nr_cpus= has left out. */
	for_each_acpi_dev_match(adev, ACPI_PROCESSOR_DEVICE_HID, NULL, -1) {
		described += adev->status.enabled;
		named += node->container ? is_in_container(adev, id) : has_uid(adev, id);
	}
	snprintf(why, sizeof(why), "APMT node %u: no CPU %s with UID %#x", node->id,
		 node->container ? "is in a container" : "exists", id);
	return mpmu_check_affinity(device, described, named, why);
}

static int read_apmt(struct mpmu_device *device, void **data)
{
	struct mpmu_probe *probe = &device->probe;
	struct acpi_table_header *table;
	struct mpmu_apmt_node node;
	char uid[12];

	if (!data || acpi_get_table("APMT", 0, &table))
		return mpmu_refuse(probe->dev, "no APMT node describes it");
	/* Linux's own parser checks no length, so the node may not even be inside the table. */
	mpmu_apmt_decode(table, table->length, *data - (void *)table, &node);
	acpi_put_table(table);
	if (*node.error)
		return mpmu_refuse(probe->dev, "APMT node at offset %td: %s", *data - (void *)table,
				   node.error);

	if (node.type == MPMU_APMT_MEMORY && node.primary <= INT_MAX)
		device->node = pxm_to_node(node.primary);
	/* The probe puts the reference. */
	snprintf(uid, sizeof(uid), "%u", node.secondary);
	device->companion = *node.hid ? acpi_dev_get_first_match_dev(node.hid, uid, -1) : NULL;
	if (device->companion) {
		probe->fwnode = acpi_fwnode_handle(device->companion);
		device->node = acpi_get_node(device->companion->handle);
	}
	/* Linux 6.2 to 6.4 give every node a second range, whatever its flag says. */
	probe->nr_ranges = min(probe->nr_ranges, 1U + node.two_pages);
	probe->from_apmt = true;
	probe->atomic64 = node.atomic64;
	probe->implementer = node.implementer;
	strscpy(device->monitored, node.monitored, sizeof(device->monitored));
	device->firmware_path = kasprintf(GFP_KERNEL, "APMT:%u", node.id);
	return read_affinity(device, &node);
}

int mpmu_acpi_read(struct mpmu_device *device, struct device *dev)
{
	struct acpi_buffer path = { ACPI_ALLOCATE_BUFFER, NULL };

	if (dev_is_platform(dev) && !strcmp(to_platform_device(dev)->name, MPMU_APMT_DEVICE))
		return read_apmt(device, dev_get_platdata(dev));
	if (ACPI_HANDLE(dev) && !acpi_get_name(ACPI_HANDLE(dev), ACPI_FULL_PATHNAME, &path))
		device->firmware_path = path.pointer;
	return 0;
}
