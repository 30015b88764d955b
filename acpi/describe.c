// SPDX-License-Identifier: GPL-2.0-only
/* What ACPI says about a device: its path and _UID, or the contents of its APMT node. */
#include "device/device.h"

#include <acpi/processor.h>

#include "apmt_decode.h"

/* Return false if @adev is NULL, or has no _UID that is a number. */
bool mpmu_acpi_uid(struct acpi_device *adev, u64 *uid)
{
	return adev && !acpi_dev_uid_to_integer(adev, uid);
}

bool mpmu_acpi_parent_uid(struct acpi_device *adev, u64 *uid)
{
	return adev && mpmu_acpi_uid(acpi_dev_parent(adev), uid);
}

static bool has_uid(struct acpi_device *adev, u32 wanted)
{
	u64 uid;

	return mpmu_acpi_uid(adev, &uid) && uid == wanted;
}

static bool is_in_container(struct acpi_device *cpu, u32 container)
{
	if (!cpu)
		return false;

	for (struct acpi_device *adev = acpi_dev_parent(cpu); adev; adev = acpi_dev_parent(adev)) {
		if (!strcmp(acpi_device_hid(adev), ACPI_PROCESSOR_CONTAINER_HID) &&
		    has_uid(adev, container))
			return true;
	}
	return false;
}

static bool node_has_cpu(const struct mpmu_apmt_node *node, int cpu)
{
	struct acpi_processor *processor = per_cpu(processors, cpu);

	if (!processor)
		return false;
	if (node->container)
		return is_in_container(acpi_fetch_acpi_dev(processor->handle), node->affinity);
	return processor->acpi_id == node->affinity;
}

static bool node_has_processor(const struct mpmu_apmt_node *node, struct acpi_device *processor)
{
	if (node->container)
		return is_in_container(processor, node->affinity);
	return has_uid(processor, node->affinity);
}

static int read_affinity(struct mpmu_device *device, const struct mpmu_apmt_node *node)
{
	unsigned int nr_described = 0;
	bool names_a_cpu = false;
	struct acpi_device *adev;
	char why[80];
	int cpu;

	for_each_possible_cpu(cpu) {
		if (!node_has_cpu(node, cpu))
			cpumask_clear_cpu(cpu, &device->affinity);
	}
	if (!cpumask_empty(&device->affinity))
		return 0;

	/* The namespace also has the processors that this boot has left out, as with nr_cpus=. */
	for_each_acpi_dev_match(adev, ACPI_PROCESSOR_DEVICE_HID, NULL, -1) {
		if (adev->status.enabled)
			nr_described++;
		if (node_has_processor(node, adev))
			names_a_cpu = true;
	}
	if (names_a_cpu)
		return -ENODEV;

	snprintf(why, sizeof(why), "APMT node %u: no CPU %s with UID %#x", node->id,
		 node->container ? "is in a container" : "exists", node->affinity);
	return mpmu_fix_empty_affinity(device, nr_described, why);
}

static int decode_node(struct device *dev, struct mpmu_apmt_node *node)
{
	void **raw = dev_get_platdata(dev);
	struct acpi_table_header *table;
	ptrdiff_t offset;
	bool valid;

	if (!raw || acpi_get_table("APMT", 0, &table))
		return mpmu_refuse(dev, "no APMT node describes it");

	/* Linux's own parser checks no length, so the node may not even be inside the table. */
	offset = *raw - (void *)table;
	valid = mpmu_apmt_decode(table, table->length, offset, node);
	acpi_put_table(table);

	if (!valid)
		return mpmu_refuse(dev, "APMT node at offset %td: %s", offset, node->error);
	return 0;
}

/* The ACPI device that a node monitors has the PMU's properties. mpmu_probe() puts it. */
static void find_companion(struct mpmu_device *device, const struct mpmu_apmt_node *node)
{
	char uid[12];

	snprintf(uid, sizeof(uid), "%u", node->secondary);
	device->companion = acpi_dev_get_first_match_dev(node->hid, uid, -1);
	if (!device->companion)
		return;

	device->probe.fwnode = acpi_fwnode_handle(device->companion);
	device->node = acpi_get_node(device->companion->handle);
}

static int read_apmt(struct mpmu_device *device)
{
	struct mpmu_probe *probe = &device->probe;
	struct mpmu_apmt_node node;
	int ret;

	ret = decode_node(probe->dev, &node);
	if (ret)
		return ret;

	if (node.type == MPMU_APMT_MEMORY && node.primary <= INT_MAX)
		device->node = pxm_to_node(node.primary);
	if (node.type == MPMU_APMT_ACPI_DEVICE)
		find_companion(device, &node);

	/* BEGIN not in mainline */
	/* Linux 6.2 to 6.4 give every node a second range, whatever its flag says. */
	if (!node.two_pages)
		probe->nr_ranges = 1;
	/* END not in mainline */
	probe->from_apmt = true;
	probe->atomic64 = node.atomic64;
	probe->implementer = node.implementer;
	strscpy(device->monitored, node.monitored, sizeof(device->monitored));

	device->firmware_path = kasprintf(GFP_KERNEL, "APMT:%u", node.id);
	if (!device->firmware_path)
		return -ENOMEM;
	return read_affinity(device, &node);
}

int mpmu_acpi_read(struct mpmu_device *device)
{
	struct acpi_buffer path = { ACPI_ALLOCATE_BUFFER, NULL };
	struct device *dev = device->probe.dev;

	if (dev_is_platform(dev) && !strcmp(to_platform_device(dev)->name, MPMU_APMT_DEVICE))
		return read_apmt(device);

	if (ACPI_HANDLE(dev) && !acpi_get_name(ACPI_HANDLE(dev), ACPI_FULL_PATHNAME, &path))
		device->firmware_path = path.pointer;
	return 0;
}
