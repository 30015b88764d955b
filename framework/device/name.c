// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's name, from the template in its table. */
#include <linux/hashtable.h>
#include <linux/idr.h>
#include <linux/kobject.h>
#include <linux/property.h>
#include <linux/topology.h>

#include "../../acpi/describe.h"
#include "device.h"

#define INDEX		"{index}"

/* A template with all but {index} filled in, and the numbers that PMUs have with it */
struct mpmu_name_prefix {
	struct hlist_node node;
	struct ida numbers;
	char text[MPMU_NAME_SIZE];
};

/* Under mpmu_devices_lock */
static DEFINE_HASHTABLE(prefixes, 8);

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

static int expand(struct mpmu *pmu, struct device *dev, char *to)
{
	char template[MPMU_NAME_SIZE], *rest = template, *end = to + MPMU_NAME_SIZE;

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

static struct mpmu_name_prefix *get_prefix(const char *text)
{
	u32 hash = full_name_hash(NULL, text, strlen(text));
	struct mpmu_name_prefix *prefix;

	hash_for_each_possible(prefixes, prefix, node, hash)
		if (!strcmp(prefix->text, text))
			return prefix;
	prefix = kmalloc(sizeof(*prefix), GFP_KERNEL);
	if (prefix) {
		ida_init(&prefix->numbers);
		strscpy(prefix->text, text, sizeof(prefix->text));
		hash_add(prefixes, &prefix->node, hash);
	}
	return prefix;
}

static void print_name(struct mpmu *pmu, const char *prefix)
{
	const char *index = strstr(prefix, INDEX);

	if (index)
		scnprintf(pmu->name, sizeof(pmu->name), "%.*s%d%s", (int)(index - prefix), prefix,
			  pmu->number, index + strlen(INDEX));
	else
		scnprintf(pmu->name, sizeof(pmu->name), pmu->number ? "%s_%d" : "%s", prefix,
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

/* Name the PMU with the lowest free number. Even if this fails, call mpmu_name_drop(). */
int mpmu_name_take(struct mpmu *pmu, struct device *dev)
{
	char text[MPMU_NAME_SIZE];
	int ret = expand(pmu, dev, text);

	if (ret)
		return ret;
	pmu->prefix = get_prefix(text);
	if (!pmu->prefix)
		return -ENOMEM;
	for (int lowest = 0; ; lowest = pmu->number + 1) {
		pmu->number = ida_alloc_min(&pmu->prefix->numbers, lowest, GFP_KERNEL);
		if (pmu->number < 0)
			return pmu->number;
		print_name(pmu, text);
		if (!is_taken(dev, pmu->name))
			return 0;
		ida_free(&pmu->prefix->numbers, pmu->number);
	}
}

void mpmu_name_drop(struct mpmu *pmu)
{
	if (pmu->prefix && pmu->number >= 0)
		ida_free(&pmu->prefix->numbers, pmu->number);
	if (pmu->prefix && ida_is_empty(&pmu->prefix->numbers)) {
		hash_del(&pmu->prefix->node);
		kfree(pmu->prefix);
	}
}
