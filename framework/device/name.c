// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's name, from the template in its table. */
#include <linux/hashtable.h>
#include <linux/idr.h>
#include <linux/kernfs.h>
#include <linux/limits.h>
#include <linux/property.h>
#include <linux/topology.h>

#include "../../acpi/describe.h"
#include "device.h"

#define INDEX		"{index}"

/* A template with all but {index} filled in, and the numbers that PMUs have with it */
struct mpmu_name_prefix {
	struct hlist_node node;
	struct ida numbers;
	char text[];
};

struct expansion {
	struct mpmu_device *device;
	const struct mpmu_probe *probe;
	const struct mpmu_firmware *firmware;
	const char *missing;		/* the last key that the device had no text for */
	size_t length;
	char text[NAME_MAX + 2];	/* room to see that it is too long */
};

/* Under mpmu_devices_lock */
static DEFINE_HASHTABLE(prefixes, 8);

static __printf(2, 3) void append(struct expansion *name, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	name->length += vscnprintf(name->text + name->length, sizeof(name->text) - name->length,
				   format, args);
	va_end(args);
}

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
static unsigned int socket_of(const struct mpmu_device *device)
{
	int cpu = cpumask_first(mpmu_affinity(device));

	return num_online_nodes() > 1 ? cpu_to_node(cpu) : package_number(cpu);
}

/* Append the text for {@key}. -ENOENT means that this device has none. */
static int expand_key(struct expansion *name, const char *key)
{
	struct device *dev = name->probe->dev;
	const char *argument = strchrnul(key, ':');
	u64 number, address = name->device->address;
	u32 value;

	if (!strcmp(key, "index")) {
		append(name, INDEX);
	} else if (!strcmp(key, "address") || !strcmp(key, "page")) {
		append(name, "%llx", *key == 'p' ? address / SZ_4K : address);
	} else if (!strcmp(key, "monitored")) {
		append(name, "%s", name->firmware->monitored);
	} else if (!strcmp(key, "socket")) {
		append(name, "%u", socket_of(name->device));
	} else if (!strcmp(key, "node")) {
		append(name, "%d", max(name->device->node, 0));
	} else if (strstarts(key, "property:")) {
		if (fwnode_property_read_u32(name->probe->fwnode, argument + 1, &value))
			return -ENOENT;
		append(name, "%u", value);
	} else if (!strcmp(key, "uid") || !strcmp(key, "parent_uid") ||
		   (strstarts(key, "uid:") && !kstrtou32(argument + 1, 10, &value) && value < 16)) {
		if (!IS_ENABLED(CONFIG_ACPI) || !mpmu_acpi_uid(dev, *key == 'p', &number))
			return -ENOENT;
		append(name, "%llu", *argument ? number >> 4 * value & 0xf : number);
	} else {
		return mpmu_refuse(dev, "table refused: name has an unknown part {%s}", key);
	}
	return 0;
}

/* Append a part of a template that has no brackets. It is cut up in the process. */
static int expand_part(struct expansion *name, char *part)
{
	int ret = 0;

	while (part && !ret) {
		char *keys;

		append(name, "%s", strsep(&part, "{"));
		keys = strsep(&part, "}");
		for (ret = keys ? -ENOENT : 0; keys && ret == -ENOENT;) {
			name->missing = strsep(&keys, "|");
			ret = expand_key(name, name->missing);
		}
	}
	return ret;
}

static int expand(struct expansion *name, char *template)
{
	struct device *dev = name->probe->dev;
	int ret = 0;

	while (template && !ret) {
		size_t before;

		ret = expand_part(name, strsep(&template, "["));
		if (ret == -ENOENT && strstarts(name->missing, "property:"))
			return mpmu_refuse(dev, "property %s is missing",
					   name->missing + strlen("property:"));
		if (ret == -ENOENT)
			return mpmu_refuse(dev, "there is no numeric _UID for {%s}", name->missing);

		before = name->length;
		ret = ret ?: expand_part(name, strsep(&template, "]"));
		if (ret == -ENOENT) {
			name->length = before;
			name->text[before] = '\0';
			ret = 0;
		}
	}
	return ret;
}

static struct mpmu_name_prefix *get_prefix(const char *text, size_t length)
{
	u32 hash = full_name_hash(NULL, text, length);
	struct mpmu_name_prefix *prefix;

	hash_for_each_possible(prefixes, prefix, node, hash)
		if (!strcmp(prefix->text, text))
			return prefix;
	prefix = kmalloc(struct_size(prefix, text, length + 1), GFP_KERNEL);
	if (prefix) {
		ida_init(&prefix->numbers);
		memcpy(prefix->text, text, length + 1);
		hash_add(prefixes, &prefix->node, hash);
	}
	return prefix;
}

static char *print_name(const char *prefix, int number)
{
	const char *index = strstr(prefix, INDEX);

	if (!index)
		return kasprintf(GFP_KERNEL, number ? "%s_%d" : "%s", prefix, number);
	return kasprintf(GFP_KERNEL, "%.*s%d%s", (int)(index - prefix), prefix, number,
			 index + strlen(INDEX));
}

/*
 * Another driver's PMU may have the name, which perf would find out with a warning.
 * It does not export its bus, so look below /sys/bus, whose directories are trees.
 */
static bool is_taken(const char *name)
{
	struct kernfs_node *node = bus_get_kset(&platform_bus_type)->kobj.parent->sd;
	const char *path[3] = { "event_source", "devices", name };

	kernfs_get(node);
	for (unsigned int i = 0; node && i < ARRAY_SIZE(path); i++) {
		struct kernfs_node *parent = node;

		node = kernfs_find_and_get(parent, path[i]);
		kernfs_put(parent);
	}
	kernfs_put(node);
	return node;
}

/* Name the PMU with the lowest free number. Even if this fails, call mpmu_name_drop(). */
int mpmu_name_take(struct mpmu_device *device, const struct mpmu_probe *probe,
		   const struct mpmu_firmware *firmware)
{
	struct expansion name = { .device = device, .probe = probe, .firmware = firmware };
	char *template = kstrdup(probe->desc->name, GFP_KERNEL);
	int ret = template ? expand(&name, template) : -ENOMEM;

	kfree(template);
	if (ret)
		return ret;
	if (name.length > NAME_MAX)
		return mpmu_refuse(probe->dev, "name %.32s... is too long for a file", name.text);
	device->prefix = get_prefix(name.text, name.length);
	if (!device->prefix)
		return -ENOMEM;
	for (int lowest = 0; ; lowest = device->number + 1) {
		device->number = ida_alloc_min(&device->prefix->numbers, lowest, GFP_KERNEL);
		device->name = device->number < 0 ? NULL : print_name(name.text, device->number);
		if (!device->name || !is_taken(device->name))
			return device->name ? 0 : -ENOMEM;
		kfree(device->name);
		ida_free(&device->prefix->numbers, device->number);
	}
}

void mpmu_name_drop(struct mpmu_device *device)
{
	struct mpmu_name_prefix *prefix = device->prefix;

	kfree(device->name);
	if (prefix && device->number >= 0)
		ida_free(&prefix->numbers, device->number);
	if (prefix && ida_is_empty(&prefix->numbers)) {
		hash_del(&prefix->node);
		kfree(prefix);
	}
}
