// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's name, from the template in its table. */
#include <linux/kobject.h>
#include <linux/property.h>
#include <linux/topology.h>

#include "internal.h"

#define NAME_SIZE	96
#define INDEX		"{index}"

/* Package IDs can be large and sparse, so count the distinct ones below this CPU's. */
static unsigned int package_number(int of_cpu)
{
	int id = topology_physical_package_id(of_cpu);

	for (unsigned int number = 0; ; number++) {
		int cpu, below = -1;

		for_each_possible_cpu(cpu)
			if (topology_physical_package_id(cpu) < id)
				below = max_t(int, below, topology_physical_package_id(cpu));
		if (below < 0)
			return number;
		id = below;
	}
}

/* Linux's drivers call the NUMA node the socket, which fails when NUMA is off. */
static unsigned int socket_of(const struct mpmu_firmware *firmware)
{
	int cpu = cpumask_first(&firmware->cpus);

	return num_online_nodes() > 1 ? cpu_to_node(cpu) : package_number(cpu);
}

static int read_uid(struct device *dev, bool of_parent, u64 *uid)
{
#ifdef CONFIG_ACPI
	struct acpi_device *adev = ACPI_COMPANION(dev);

	if (adev && of_parent)
		adev = acpi_dev_parent(adev);
	if (adev && !acpi_dev_uid_to_integer(adev, uid))
		return 0;
#endif
	return mpmu_refuse(dev, "%s has no numeric _UID", of_parent ? "its parent" : "it");
}

static int number_for(struct mpmu *pmu, struct device *dev, const char *key, u64 *number)
{
	unsigned int nibble;
	u32 value;

	if (!strcmp(key, "socket")) {
		*number = socket_of(&pmu->firmware);
	} else if (!strcmp(key, "uid") || !strcmp(key, "parent_uid")) {
		return read_uid(dev, key[0] == 'p', number);
	} else if (str_has_prefix(key, "uid:") && !kstrtouint(key + 4, 10, &nibble) && nibble < 16) {
		if (read_uid(dev, false, number))
			return -ENXIO;
		*number = *number >> 4 * nibble & 0xf;
	} else if (str_has_prefix(key, "property:")) {
		key = strchr(key, ':') + 1;
		if (fwnode_property_read_u32(pmu->firmware.properties, key, &value))
			return mpmu_refuse(dev, "property %s is missing", key);
		*number = value;
	} else {
		return mpmu_refuse(dev, "table refused: name has an unknown part {%s}", key);
	}
	return 0;
}

/* Write the text for {@key}, and return its length. */
static int expand_key(struct mpmu *pmu, struct device *dev, const char *key, char *to, int room)
{
	u64 number;

	if (!strcmp(key, "index"))
		return scnprintf(to, room, INDEX);
	if (!strcmp(key, "address"))
		return scnprintf(to, room, "%llx", (u64)pmu->address);
	if (!strcmp(key, "page"))
		return scnprintf(to, room, "%llx", (u64)pmu->address / SZ_4K);
	if (!strcmp(key, "monitored"))
		return scnprintf(to, room, "%s", pmu->firmware.monitored);
	return number_for(pmu, dev, key, &number) ?: scnprintf(to, room, "%llu", number);
}

/* Fill in all of the template but {index}. */
static int expand(struct mpmu *pmu, struct device *dev, char *stem)
{
	char template[NAME_SIZE], *rest = template;
	int length = 0;

	strscpy(template, pmu->desc.name, sizeof(template));
	for (;;) {
		int ret;

		length += scnprintf(stem + length, NAME_SIZE - length, "%s", strsep(&rest, "{"));
		if (!rest)
			return 0;
		ret = expand_key(pmu, dev, strsep(&rest, "}"), stem + length, NAME_SIZE - length);
		if (ret < 0)
			return ret;
		if (!rest)
			return mpmu_refuse(dev, "table refused: name lacks a closing brace");
		length += ret;
	}
}

static char *numbered(const char *stem, unsigned int number)
{
	const char *index = strstr(stem, INDEX);

	if (index)
		return kasprintf(GFP_KERNEL, "%.*s%u%s", (int)(index - stem), stem, number,
				 index + strlen(INDEX));
	return number ? kasprintf(GFP_KERNEL, "%s_%u", stem, number) : kstrdup(stem, GFP_KERNEL);
}

/* Another driver's PMU may have the name. perf would find out with a warning. */
static bool is_taken(struct device *any, const char *name)
{
	struct kobject *found = kset_find_obj(any->kobj.kset, name);
	const struct bus_type *bus = found ? kobj_to_dev(found)->bus : NULL;
	bool taken = bus && !strcmp(bus->name, "event_source");

	kobject_put(found);
	return taken;
}

/* Name the PMU with the lowest free number, and add it to @pmus, which is sorted by that. */
int mpmu_name_take(struct mpmu *pmu, struct device *dev, struct list_head *pmus)
{
	char stem[NAME_SIZE];
	struct mpmu *next;
	int ret;

	ret = expand(pmu, dev, stem);
	if (ret)
		return ret;
	pmu->stem = kstrdup(stem, GFP_KERNEL);
	if (!pmu->stem)
		return -ENOMEM;

	for (;; pmu->number++) {
		list_for_each_entry(next, pmus, node) {
			if (next->number > pmu->number)
				break;
			if (next->number == pmu->number && !strcmp(next->stem, stem))
				pmu->number++;
		}
		kfree(pmu->pmu.name);
		pmu->pmu.name = numbered(stem, pmu->number);
		if (!pmu->pmu.name)
			return -ENOMEM;
		if (!is_taken(dev, pmu->pmu.name))
			break;
	}
	list_add_tail(&pmu->node, &next->node);
	return 0;
}
