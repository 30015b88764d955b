// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's name, from the template in its table. */
#include <linux/kobject.h>
#include <linux/property.h>
#include <linux/topology.h>

#include "../acpi/describe.h"
#include "internal.h"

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

/* Write the text for {@key}, and return its length. */
static int expand_key(struct mpmu *pmu, struct device *dev, const char *key, char *to, int room)
{
	const char *argument = strchrnul(key, ':');
	u64 number;
	u32 value;

	if (!strcmp(key, "index"))
		return scnprintf(to, room, INDEX);
	if (!strcmp(key, "address") || !strcmp(key, "page"))
		return scnprintf(to, room, "%llx", (u64)pmu->address / (*key == 'p' ? SZ_4K : 1));
	if (!strcmp(key, "monitored"))
		return scnprintf(to, room, "%s", pmu->firmware.monitored);
	if (!strcmp(key, "socket"))
		return scnprintf(to, room, "%u", socket_of(&pmu->firmware));
	if (strstarts(key, "property:")) {
		if (fwnode_property_read_u32(pmu->firmware.properties, argument + 1, &value))
			return mpmu_refuse(dev, "property %s is missing", argument + 1);
		return scnprintf(to, room, "%u", value);
	}

	if (strcmp(key, "uid") && strcmp(key, "parent_uid") &&
	    (!strstarts(key, "uid:") || kstrtou32(argument + 1, 10, &value) || value > 15))
		return mpmu_refuse(dev, "table refused: name has an unknown part {%s}", key);
	if (!IS_ENABLED(CONFIG_ACPI) || !mpmu_acpi_uid(dev, *key == 'p', &number))
		return mpmu_refuse(dev, "there is no numeric _UID for {%s}", key);
	return scnprintf(to, room, "%llu", *argument ? number >> 4 * value & 0xf : number);
}

/* Make the stem: all of the template filled in, but for {index}. */
static int expand(struct mpmu *pmu, struct device *dev)
{
	char template[MPMU_NAME_SIZE], *rest = template;
	char *to = pmu->stem, *end = to + sizeof(pmu->stem);

	strscpy(template, pmu->desc.name, sizeof(template));
	while (rest) {
		int length;

		to += scnprintf(to, end - to, "%s", strsep(&rest, "{"));
		length = rest ? expand_key(pmu, dev, strsep(&rest, "}"), to, end - to) : 0;
		if (length < 0)
			return length;
		to += length;
	}
	return 0;
}

static void number_name(struct mpmu *pmu)
{
	const char *index = strstr(pmu->stem, INDEX);

	if (index)
		scnprintf(pmu->name, sizeof(pmu->name), "%.*s%u%s", (int)(index - pmu->stem),
			  pmu->stem, pmu->number, index + strlen(INDEX));
	else
		scnprintf(pmu->name, sizeof(pmu->name), pmu->number ? "%s_%u" : "%s", pmu->stem,
			  pmu->number);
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
	int ret = expand(pmu, dev);
	struct mpmu *next;

	if (ret)
		return ret;
	for (;; pmu->number++) {
		list_for_each_entry(next, pmus, node) {
			if (next->number > pmu->number)
				break;
			if (next->number == pmu->number && !strcmp(next->stem, pmu->stem))
				pmu->number++;
		}
		number_name(pmu);
		if (!is_taken(dev, pmu->name))
			break;
	}
	list_add_tail(&pmu->node, &next->node);
	return 0;
}
