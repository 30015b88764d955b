// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's name, from the template in its table. &mpmu_desc.name has the syntax. */
#include <linux/idr.h>
#include <linux/seq_buf.h>

#include "device.h"

#define INDEX_KEY	"{index}"

/* A name with everything filled in but its number, and the numbers that it has been given */
struct mpmu_name_stem {
	struct list_head node;
	struct ida numbers;
	char text[];
};

/* Under mpmu_devices_lock */
static LIST_HEAD(stems);

/* Return what follows @prefix in @key, or NULL if @key does not begin with it. */
static const char *argument_of(const char *key, const char *prefix)
{
	size_t length = str_has_prefix(key, prefix);

	return length ? key + length : NULL;
}

/* This function and the next two append the text for {@key}, or return false. */
static bool expand_uid(struct mpmu_device *device, struct seq_buf *name, const char *key)
{
	struct acpi_device *adev = ACPI_COMPANION(device->probe.dev);
	const char *nibble_text = argument_of(key, "uid:");
	unsigned int nibble;
	u64 uid;

	if (!IS_ENABLED(CONFIG_ACPI))
		return false;

	if (!strcmp(key, "parent_uid")) {
		if (!mpmu_acpi_parent_uid(adev, &uid))
			return false;
	} else if (!mpmu_acpi_uid(adev, &uid)) {
		return false;
	} else if (nibble_text) {
		if (kstrtouint(nibble_text, 10, &nibble) || nibble >= 16)
			return false;
		uid = (uid >> (4 * nibble)) & 0xf;
	} else if (strcmp(key, "uid")) {
		return false;
	}

	seq_buf_printf(name, "%llu", uid);
	return true;
}

static bool expand_property(struct mpmu_device *device, struct seq_buf *name, const char *key)
{
	const char *number_property = argument_of(key, "property:");
	const char *string_property = argument_of(key, "string:");
	struct fwnode_handle *fwnode = device->probe.fwnode;
	const char *string;
	u32 number;

	if (number_property && !fwnode_property_read_u32(fwnode, number_property, &number)) {
		seq_buf_printf(name, "%u", number);
		return true;
	}

	/* The name has to be a file's, and one that perf can parse. */
	if (string_property && !fwnode_property_read_string(fwnode, string_property, &string) &&
	    mpmu_is_plain_name(string)) {
		seq_buf_printf(name, "%s", string);
		return true;
	}
	return false;
}

static bool expand_key(struct mpmu_device *device, struct seq_buf *name, const char *key)
{
	u64 address = device->address;

	if (!strcmp(key, "index"))
		seq_buf_printf(name, INDEX_KEY);
	else if (!strcmp(key, "address"))
		seq_buf_printf(name, "%llx", address);
	else if (!strcmp(key, "page"))
		seq_buf_printf(name, "%llx", address / SZ_4K);
	else if (!strcmp(key, "monitored"))
		seq_buf_printf(name, "%s", device->monitored);
	else if (!strcmp(key, "socket"))
		seq_buf_printf(name, "%u", mpmu_socket_of(cpumask_first(&device->affinity)));
	else if (!strcmp(key, "node"))
		seq_buf_printf(name, "%d", max(device->node, 0));
	else
		return expand_property(device, name, key) || expand_uid(device, name, key);
	return true;
}

/* Append the first of @keys, as in "A|B", that the device has. Return NULL, or the last key. */
static const char *expand_alternatives(struct mpmu_device *device, struct seq_buf *name, char *keys)
{
	const char *key = NULL;

	while (keys) {
		key = strsep(&keys, "|");
		if (expand_key(device, name, key))
			return NULL;
	}
	return key;
}

/* Append @text, which has no brackets and is cut up. Return NULL, or a key that is missing. */
static const char *expand_text(struct mpmu_device *device, struct seq_buf *name, char *text)
{
	while (text) {
		const char *missing;

		seq_buf_printf(name, "%s", strsep(&text, "{"));
		missing = expand_alternatives(device, name, strsep(&text, "}"));
		if (missing)
			return missing;
	}
	return NULL;
}

/* Fill in the whole @template, which is cut up, except for its number. */
static int expand_template(struct mpmu_device *device, struct seq_buf *name, char *template)
{
	struct device *dev = device->probe.dev;

	while (template) {
		const char *missing = expand_text(device, name, strsep(&template, "["));
		size_t before_brackets = name->len;

		if (missing && strstr(missing, "uid"))
			return mpmu_refuse(dev, "its name needs {%s}, but it has no numeric _UID",
					   missing);
		if (missing)
			return mpmu_refuse(dev, "its name needs {%s}, which is missing or unknown",
					   missing);

		if (expand_text(device, name, strsep(&template, "]")))
			name->len = before_brackets;
	}
	return 0;
}

static struct mpmu_name_stem *get_stem(const char *text)
{
	size_t size = strlen(text) + 1;
	struct mpmu_name_stem *stem;

	list_for_each_entry(stem, &stems, node) {
		if (!strcmp(stem->text, text))
			return stem;
	}

	stem = kmalloc(struct_size(stem, text, size), GFP_KERNEL);
	if (!stem)
		return NULL;
	ida_init(&stem->numbers);
	memcpy(stem->text, text, size);
	list_add(&stem->node, &stems);
	return stem;
}

static char *format_name(const char *stem, int number)
{
	const char *index = strstr(stem, INDEX_KEY);

	if (index)
		return kasprintf(GFP_KERNEL, "%.*s%d%s", (int)(index - stem), stem, number,
				 index + strlen(INDEX_KEY));
	if (number)
		return kasprintf(GFP_KERNEL, "%s_%d", stem, number);
	return kstrdup(stem, GFP_KERNEL);
}

/*
 * Another driver's PMU may have the name, and perf_pmu_register() would then warn. perf
 * does not export its bus, so look for /sys/bus/event_source/devices/@name.
 */
static bool is_taken(const char *name)
{
	const char *const path[] = { "event_source", "devices", name };
	struct kernfs_node *node = bus_get_kset(&platform_bus_type)->kobj.parent->sd;

	kernfs_get(node);
	for (unsigned int i = 0; i < ARRAY_SIZE(path); i++) {
		struct kernfs_node *child = kernfs_find_and_get(node, path[i]);

		kernfs_put(node);
		if (!child)
			return false;
		node = child;
	}
	kernfs_put(node);
	return true;
}

static int take_lowest_number(struct mpmu_device *device)
{
	struct mpmu_name_stem *stem = device->stem;
	int number = -1;

	for (;;) {
		number = ida_alloc_min(&stem->numbers, number + 1, GFP_KERNEL);
		if (number < 0)
			return number;

		device->name = format_name(stem->text, number);
		if (device->name && !is_taken(device->name)) {
			device->number = number;
			return 0;
		}

		ida_free(&stem->numbers, number);
		if (!device->name)
			return -ENOMEM;
		kfree(device->name);
		device->name = NULL;
	}
}

/* Set @device->name. Call mpmu_name_put() even if this fails. */
int mpmu_name_get(struct mpmu_device *device)
{
	char template[NAME_MAX + 1], text[NAME_MAX + 2];
	struct seq_buf name = { .buffer = text, .size = sizeof(text) };
	bool truncated = strscpy(template, device->probe.desc->name, sizeof(template)) < 0;
	int ret;

	ret = expand_template(device, &name, template);
	if (ret)
		return ret;
	if (truncated || name.len > NAME_MAX)
		return mpmu_refuse(device->probe.dev, "name %.32s... is too long", text);
	text[name.len] = '\0';

	device->stem = get_stem(text);
	if (!device->stem)
		return -ENOMEM;
	return take_lowest_number(device);
}

void mpmu_name_put(struct mpmu_device *device)
{
	struct mpmu_name_stem *stem = device->stem;

	if (!stem)
		return;

	if (device->name)
		ida_free(&stem->numbers, device->number);
	kfree(device->name);

	if (ida_is_empty(&stem->numbers)) {
		list_del(&stem->node);
		ida_destroy(&stem->numbers);
		kfree(stem);
	}
}
