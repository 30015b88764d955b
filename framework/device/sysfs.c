// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's directory in sysfs, generated from its table. */
#include <linux/sysfs.h>

#include "device.h"

/* A file in format/ or events/ */
struct mpmu_row_file {
	struct device_attribute attr;
	const void *row;
	char name[MPMU_LONGEST_TERM + sizeof(".scale")];
};

/* Where the next file and the next entry of a list go */
struct cursor {
	struct mpmu_row_file *file;
	struct attribute **listed;
};

static struct mpmu *pmu_of(struct device *dev)
{
	return to_mpmu(dev_get_drvdata(dev));
}

static const struct mpmu_device *device_of(const struct mpmu *pmu)
{
	return container_of(pmu, const struct mpmu_device, pmu);
}

#define PMU_FILE(name, ...)							\
	static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *buf) \
	{									\
		const struct mpmu *pmu = pmu_of(dev);				\
										\
		return sysfs_emit(buf, __VA_ARGS__);				\
	}									\
	static DEVICE_ATTR_RO(name)

PMU_FILE(cpumask, READ_ONCE(pmu->halted) & MPMU_UNPOWERED ? "\n" : "%d\n", READ_ONCE(pmu->cpu));
PMU_FILE(associated_cpus, "%*pbl\n",
	 cpumask_pr_args(device_of(pmu)->near ?: mpmu_affinity(device_of(pmu))));
PMU_FILE(identifier, "%s\n", pmu->table->desc.identifier);
PMU_FILE(address, "%#llx\n", (u64)device_of(pmu)->address);
PMU_FILE(numa_node, "%d\n", device_of(pmu)->node);
PMU_FILE(firmware_path, "%s\n", device_of(pmu)->firmware_path);
PMU_FILE(platform_device, "%s\n", device_of(pmu)->device_name);

static struct attribute *pmu_attrs[] = {
	&dev_attr_cpumask.attr,
	&dev_attr_associated_cpus.attr,
	&dev_attr_identifier.attr,
	&dev_attr_address.attr,
	&dev_attr_numa_node.attr,
	&dev_attr_firmware_path.attr,
	&dev_attr_platform_device.attr,
	NULL
};

static umode_t pmu_is_visible(struct kobject *kobj, struct attribute *attr, int unused)
{
	const char *identifier = pmu_of(kobj_to_dev(kobj))->table->desc.identifier;

	return attr == &dev_attr_identifier.attr && !*identifier ? 0 : attr->mode;
}

static const struct attribute_group pmu_group = {
	.attrs = pmu_attrs,
	.is_visible = pmu_is_visible,
};

PMU_FILE(counters, "%u\n", pmu->table->nr_programmed);
PMU_FILE(fixed_counters, "%u\n", pmu->table->nr_counters - pmu->table->nr_programmed);
PMU_FILE(width, "%u\n", pmu->table->width);
PMU_FILE(slices, "%u\n", pmu->nr_slices);
PMU_FILE(groups, "%s\n", pmu->table->has_global_gate ? "atomic" : "skewed");
PMU_FILE(overflow, "%s\n", READ_ONCE(pmu->polls) ? "poll" : pmu->interrupts ? "irq" : "none");

static ssize_t shared_filters_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	int length = 0;

	mpmu_for_each_field(field, pmu_of(dev)->table->desc.fields)
		if (field->name && mpmu_reg_mask(&field->to) && !mpmu_is_array(&field->to))
			length += sysfs_emit_at(buf, length, length ? " %s" : "%s", field->name);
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

static const struct attribute_group caps_group = { .name = "caps", .attrs = caps_attrs };

static const void *row_of(struct device_attribute *attr)
{
	return container_of(attr, struct mpmu_row_file, attr)->row;
}

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return mpmu_field_format(row_of(attr), buf);
}

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct mpmu_field *bank = pmu_of(dev)->table->bank;
	const struct mpmu_event *event = row_of(attr);

	if (!bank)
		return sysfs_emit(buf, "event=0x%02llx\n", event->code);
	return sysfs_emit(buf, "event=0x%02llx,%s=0x%x\n", event->code, bank->name, event->bank);
}

static ssize_t text_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", (const char *)row_of(attr));
}

/* A file with no @name or no @row is left out. */
static void add_file(struct cursor *at, const char *name, const char *suffix, const void *row,
		     typeof(text_show) *show)
{
	struct mpmu_row_file *file = at->file;

	if (!name || !row)
		return;
	file->attr = (struct device_attribute){
		.attr = { .name = file->name, .mode = 0444 },
		.show = show,
	};
	file->row = row;
	snprintf(file->name, sizeof(file->name), "%s%s", name, suffix);
	sysfs_attr_init(&file->attr.attr);
	*at->listed++ = &at->file++->attr.attr;
}

int mpmu_sysfs_init(struct mpmu_kind *kind)
{
	const struct mpmu_table *table = &kind->table;
	size_t count = ARRAY_SIZE(table->slice);
	const struct mpmu_event *event;
	struct cursor at;

	mpmu_for_each_field(field, table->desc.fields)
		count++;
	for (unsigned int i = 0; (event = mpmu_nth_event(table, i)); i++)
		count += 1 + !!event->unit + !!event->scale;
	kind->files = kvzalloc(count * sizeof(*at.file) + (count + 2) * sizeof(*at.listed),
			       GFP_KERNEL);
	if (!kind->files)
		return -ENOMEM;
	at = (struct cursor){ kind->files, (struct attribute **)&kind->files[count] };

	kind->format = (struct attribute_group){ "format", .attrs = at.listed };
	mpmu_for_each_field(field, table->desc.fields)
		add_file(&at, field->name, "", field, format_show);
	mpmu_for_each_field(field, table->slice)
		add_file(&at, field->name, "", field, format_show);
	/* Step over the NULL that ends the first list. */
	kind->events = (struct attribute_group){ "events", .attrs = ++at.listed };
	for (unsigned int i = 0; (event = mpmu_nth_event(table, i)); i++) {
		add_file(&at, event->name, "", event, event_show);
		add_file(&at, event->name, ".unit", event->unit, text_show);
		add_file(&at, event->name, ".scale", event->scale, text_show);
	}
	kind->groups[0] = &pmu_group;
	kind->groups[1] = &caps_group;
	kind->groups[2] = &kind->format;
	kind->groups[3] = &kind->events;
	return 0;
}
