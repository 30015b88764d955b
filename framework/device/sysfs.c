// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's directory in sysfs. Documentation/sysfs.rst describes the files. */
#include "device.h"

static struct mpmu *pmu_of(struct device *dev)
{
	return to_mpmu(dev_get_drvdata(dev));
}

static struct mpmu_device *device_of(struct device *dev)
{
	return to_mpmu_device(pmu_of(dev));
}

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct mpmu *pmu = pmu_of(dev);

	if (READ_ONCE(pmu->down) & MPMU_UNPOWERED)
		return sysfs_emit(buf, "\n");
	return sysfs_emit(buf, "%d\n", READ_ONCE(pmu->cpu));
}
static DEVICE_ATTR_RO(cpumask);

static ssize_t associated_cpus_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct mpmu_device *device = device_of(dev);
	const struct cpumask *cpus = device->probe.is_near ? &device->near : &device->affinity;

	return sysfs_emit(buf, "%*pbl\n", cpumask_pr_args(cpus));
}
static DEVICE_ATTR_RO(associated_cpus);

static ssize_t address_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%#llx\n", (u64)device_of(dev)->address);
}
static DEVICE_ATTR_RO(address);

static ssize_t numa_node_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", device_of(dev)->node);
}
static DEVICE_ATTR_RO(numa_node);

static ssize_t firmware_path_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", device_of(dev)->firmware_path);
}
static DEVICE_ATTR_RO(firmware_path);

static ssize_t platform_device_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", device_of(dev)->device_name);
}
static DEVICE_ATTR_RO(platform_device);

static ssize_t status_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const char *why = mpmu_why_down(pmu_of(dev));

	if (why)
		return sysfs_emit(buf, "down: %s\n", why);
	return sysfs_emit(buf, "ok\n");
}
static DEVICE_ATTR_RO(status);

static ssize_t identifier_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", pmu_of(dev)->table->desc.identifier);
}
static DEVICE_ATTR_RO(identifier);

static struct attribute *pmu_attrs[] = {
	&dev_attr_cpumask.attr,
	&dev_attr_associated_cpus.attr,
	&dev_attr_address.attr,
	&dev_attr_numa_node.attr,
	&dev_attr_firmware_path.attr,
	&dev_attr_platform_device.attr,
	&dev_attr_status.attr,
	&dev_attr_identifier.attr,
	NULL
};

static umode_t pmu_attr_is_visible(struct kobject *kobj, struct attribute *attr, int unused)
{
	const struct mpmu_desc *desc = &pmu_of(kobj_to_dev(kobj))->table->desc;

	if (attr == &dev_attr_identifier.attr && !desc->identifier[0])
		return 0;
	return attr->mode;
}

static const struct attribute_group pmu_group = {
	.attrs = pmu_attrs,
	.is_visible = pmu_attr_is_visible,
};

static ssize_t counters_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", pmu_of(dev)->table->nr_programmed);
}
static DEVICE_ATTR_RO(counters);

static ssize_t fixed_counters_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", pmu_of(dev)->table->nr_fixed);
}
static DEVICE_ATTR_RO(fixed_counters);

static ssize_t width_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", pmu_of(dev)->table->width);
}
static DEVICE_ATTR_RO(width);

static ssize_t slices_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", pmu_of(dev)->regions[0].nr_copies);
}
static DEVICE_ATTR_RO(slices);

static ssize_t groups_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", pmu_of(dev)->table->has_global_gate ? "atomic" : "skewed");
}
static DEVICE_ATTR_RO(groups);

static ssize_t overflow_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct mpmu *pmu = pmu_of(dev);

	if (pmu->table->width == 64)
		return sysfs_emit(buf, "none\n");
	if (!mpmu_is_polled(pmu))
		return sysfs_emit(buf, "irq\n");
	if (mpmu_poll_period(pmu))
		return sysfs_emit(buf, "poll\n");
	return sysfs_emit(buf, "stuck\n");
}
static DEVICE_ATTR_RO(overflow);

/* True if a row sends @term to a device-wide register. */
static bool is_shared_filter(const struct mpmu_table *table, const struct mpmu_field *term)
{
	for (const struct mpmu_field *field = table->desc.fields; mpmu_is_field(field); field++) {
		if (mpmu_field_input(table, field) == term && mpmu_reg_mask(&field->to) &&
		    !mpmu_is_array(&field->to))
			return true;
	}
	return false;
}

static ssize_t shared_filters_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct mpmu_table *table = pmu_of(dev)->table;
	const char *separator = "";
	int length = 0;

	for (const struct mpmu_field *field = table->desc.fields; mpmu_is_field(field); field++) {
		if (field->name && is_shared_filter(table, field)) {
			length += sysfs_emit_at(buf, length, "%s%s", separator, field->name);
			separator = " ";
		}
	}
	return length + sysfs_emit_at(buf, length, "\n");
}
static DEVICE_ATTR_RO(shared_filters);

static struct attribute *caps_attrs[] = {
	&dev_attr_counters.attr,
	&dev_attr_fixed_counters.attr,
	&dev_attr_width.attr,
	&dev_attr_slices.attr,
	&dev_attr_groups.attr,
	&dev_attr_overflow.attr,
	&dev_attr_shared_filters.attr,
	NULL
};

static const struct attribute_group caps_group = {
	.name = "caps",
	.attrs = caps_attrs,
};

/* The files in format/ and events/ each show a row of the table. */
static const void *row_of(struct device_attribute *attr)
{
	return container_of(attr, struct dev_ext_attribute, attr)->var;
}

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char *const words[] = { "config", "config1", "config2", "config3" };
	const struct mpmu_field *field = row_of(attr);
	unsigned long bits[] = { BITMAP_FROM_U64(field->bits) };

	return sysfs_emit(buf, "%s:%*pbl\n", words[field->word], 64, bits);
}

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct mpmu_table *table = pmu_of(dev)->table;
	const struct mpmu_event *event = row_of(attr);
	int length;

	length = sysfs_emit(buf, "%s=0x%02llx", table->event_field->name, event->code);
	if (table->bank_field)
		length += sysfs_emit_at(buf, length, ",%s=0x%x", table->bank_field->name,
					event->bank);
	if (event->terms)
		length += sysfs_emit_at(buf, length, ",%s", event->terms);
	return length + sysfs_emit_at(buf, length, "\n");
}

static ssize_t text_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const char *text = row_of(attr);

	return sysfs_emit(buf, "%s\n", text);
}

static int init_list(struct mpmu_attr_list *list, const char *name, unsigned int room)
{
	list->group.name = name;
	list->group.attrs = kvcalloc(room + 1, sizeof(*list->group.attrs), GFP_KERNEL);
	list->files = kvcalloc(room, sizeof(*list->files), GFP_KERNEL);
	if (!list->group.attrs || !list->files)
		return -ENOMEM;
	return 0;
}

static int add_file(struct mpmu_attr_list *list, const char *name, const char *suffix,
		    ssize_t (*show)(struct device *, struct device_attribute *, char *),
		    const void *row)
{
	struct dev_ext_attribute *file = &list->files[list->count];
	struct attribute *attr = &file->attr.attr;

	attr->name = kasprintf(GFP_KERNEL, "%s%s", name, suffix);
	if (!attr->name)
		return -ENOMEM;
	attr->mode = 0444;
	sysfs_attr_init(attr);
	file->attr.show = show;
	file->var = (void *)row;

	list->group.attrs[list->count++] = attr;
	return 0;
}

static void free_list(struct mpmu_attr_list *list)
{
	for (unsigned int i = 0; i < list->count; i++)
		kfree(list->files[i].attr.attr.name);
	kvfree(list->files);
	kvfree(list->group.attrs);
}

static int add_format(struct mpmu_attr_list *list, const struct mpmu_field *field)
{
	/* A term in a config word that this kernel lacks cannot be given. */
	if (!field->name || field->word >= MPMU_ATTR_WORDS)
		return 0;
	return add_file(list, field->name, "", format_show, field);
}

static int list_formats(struct mpmu_attr_list *list, const struct mpmu_table *table)
{
	const struct mpmu_field *fields = table->desc.fields;
	unsigned int nr_fields = 0;
	int ret;

	while (mpmu_is_field(&fields[nr_fields]))
		nr_fields++;

	/* The core may add two terms of its own. */
	ret = init_list(list, "format", nr_fields + 2);
	for (unsigned int i = 0; !ret && i < nr_fields; i++)
		ret = add_format(list, &fields[i]);
	if (!ret)
		ret = add_format(list, &table->slice_field);
	if (!ret)
		ret = add_format(list, &table->slice_enable_field);
	return ret;
}

static int add_event(struct mpmu_attr_list *list, const struct mpmu_event *event)
{
	int ret = add_file(list, event->name, "", event_show, event);

	if (!ret && event->unit)
		ret = add_file(list, event->name, ".unit", text_show, event->unit);
	if (!ret && event->scale)
		ret = add_file(list, event->name, ".scale", text_show, event->scale);
	return ret;
}

static int list_events(struct mpmu_attr_list *list, const struct mpmu_table *table)
{
	unsigned int nr_files = table->nr_events;
	int ret;

	for (unsigned int i = 0; i < table->nr_events; i++) {
		if (table->events[i].event->unit)
			nr_files++;
		if (table->events[i].event->scale)
			nr_files++;
	}

	ret = init_list(list, "events", nr_files);
	for (unsigned int i = 0; !ret && i < table->nr_events; i++)
		ret = add_event(list, table->events[i].event);
	return ret;
}

/* Fill @device->attr_groups. Call mpmu_sysfs_free() even if this fails. */
int mpmu_sysfs_init(struct mpmu_device *device)
{
	int ret;

	device->attr_groups[0] = &pmu_group;
	device->attr_groups[1] = &caps_group;
	device->attr_groups[2] = &device->formats.group;
	device->attr_groups[3] = &device->events.group;

	ret = list_formats(&device->formats, device->table);
	if (ret)
		return ret;
	return list_events(&device->events, device->table);
}

void mpmu_sysfs_free(struct mpmu_device *device)
{
	free_list(&device->formats);
	free_list(&device->events);
}
