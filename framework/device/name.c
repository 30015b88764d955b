// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's name, from the template in its table. */
#include <linux/seq_buf.h>

#include "device.h"

/*
 * By the hash of a name: the number below which all are taken. It keeps the probe of
 * many equal devices linear, and is emptied whenever a name becomes free.
 */
DEFINE_XARRAY(mpmu_next_numbers);

/* Append the text for {@key}. False if the device has none. */
static bool expand_key(struct mpmu_device *device, struct seq_buf *name, const char *key)
{
	u64 uid, address = device->address;
	bool has_uid = IS_ENABLED(CONFIG_ACPI) &&
		       mpmu_acpi_uid(ACPI_COMPANION(device->probe.dev), *key == 'p', &uid);
	u32 value;

	if (!strcmp(key, "index"))
		seq_buf_printf(name, "{index}");
	else if (!strcmp(key, "address") || !strcmp(key, "page"))
		seq_buf_printf(name, "%llx", *key == 'p' ? address / SZ_4K : address);
	else if (!strcmp(key, "monitored"))
		seq_buf_printf(name, "%s", device->monitored);
	else if (!strcmp(key, "socket"))
		seq_buf_printf(name, "%u", mpmu_socket_of(cpumask_first(&device->affinity)));
	else if (!strcmp(key, "node"))
		seq_buf_printf(name, "%d", max(device->node, 0));
	else if (strstarts(key, "property:") &&
		 !fwnode_property_read_u32(device->probe.fwnode, strchr(key, ':') + 1, &value))
		seq_buf_printf(name, "%u", value);
	else if (has_uid && (!strcmp(key, "uid") || !strcmp(key, "parent_uid")))
		seq_buf_printf(name, "%llu", uid);
	else if (has_uid && strstarts(key, "uid:") && !kstrtou32(key + 4, 10, &value) && value < 16)
		seq_buf_printf(name, "%llu", uid >> 4 * value & 0xf);
	else
		return false;
	return true;
}

/* Append a text without brackets, which is cut up. Return a key that the device lacks, or NULL. */
static const char *expand_part(struct mpmu_device *device, struct seq_buf *name, char *part)
{
	while (part) {
		seq_buf_printf(name, "%s", strsep(&part, "{"));
		for (char *keys = strsep(&part, "}"), *key; (key = strsep(&keys, "|"));) {
			if (expand_key(device, name, key))
				break;
			if (!keys)
				return key;
		}
	}
	return NULL;
}

/*
 * Another driver's PMU may have the name, which perf would find out with a warning.
 * It does not export its bus, so look below /sys/bus, whose directories are trees.
 */
static bool is_taken(const char *name)
{
	struct kernfs_node *bus = bus_get_kset(&platform_bus_type)->kobj.parent->sd;
	struct kernfs_node *perf = kernfs_find_and_get(bus, "event_source");
	struct kernfs_node *all = perf ? kernfs_find_and_get(perf, "devices") : NULL;
	struct kernfs_node *found = all ? kernfs_find_and_get(all, name) : NULL;

	kernfs_put(found);
	kernfs_put(all);
	kernfs_put(perf);
	return found;
}

/* Give @name the lowest free number. */
static char *number_name(char *name)
{
	u32 hash = full_name_hash(NULL, name, strlen(name));
	int number = xa_to_value(xa_load(&mpmu_next_numbers, hash));
	char *index = strstr(name, "{index}"), *whole = NULL;

	do {
		kfree(whole);
		whole = index ? kasprintf(GFP_KERNEL, "%.*s%d%s", (int)(index - name), name, number,
					  index + strlen("{index}")) :
				kasprintf(GFP_KERNEL, number ? "%s_%d" : "%s", name, number);
	} while (whole && is_taken(whole) && ++number);
	if (number)
		xa_store(&mpmu_next_numbers, hash, xa_mk_value(number), GFP_KERNEL);
	return whole;
}

int mpmu_choose_name(struct mpmu_device *device)
{
	char text[NAME_MAX + 2], template[NAME_MAX + 1], *rest = template;
	bool fits = strscpy(template, device->probe.desc->name, sizeof(template)) > 0;
	struct seq_buf name = { .buffer = text, .size = sizeof(text) };

	while (rest) {
		const char *missing = expand_part(device, &name, strsep(&rest, "["));
		size_t before = name.len;

		if (missing)
			return mpmu_refuse(device->probe.dev, "its name needs {%s}, %s", missing,
					   strstr(missing, "uid") ? "but it has no numeric _UID" :
								    "which is missing or unknown");
		if (expand_part(device, &name, strsep(&rest, "]")))
			name.len = before;
	}
	if (!fits || name.len > NAME_MAX)
		return mpmu_refuse(device->probe.dev, "name %.32s... is too long", text);
	text[name.len] = '\0';
	device->name = number_name(text);
	return device->name ? 0 : -ENOMEM;
}
