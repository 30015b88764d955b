// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's directory in sysfs, generated from its table. */
#include <linux/sysfs.h>

#include "internal.h"

/* A file in format/ or events/ */
struct row_file {
	struct device_attribute attr;
	const void *row;
};

struct mpmu_sysfs {
	struct attribute_group format, events;
	const struct attribute_group *groups[5];
	struct attribute **lists;	/* of both groups, each ending with NULL */
	unsigned int nr_listed;
	unsigned int nr_files;
	struct row_file files[];
};

static struct mpmu *pmu_of(struct device *dev)
{
	return to_mpmu(dev_get_drvdata(dev));
}

#define PMU_FILE(name, ...)							\
	static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *buf) \
	{									\
		const struct mpmu *pmu = pmu_of(dev);				\
										\
		return sysfs_emit(buf, __VA_ARGS__);				\
	}									\
	static DEVICE_ATTR_RO(name)

static const struct cpumask *owner_mask(const struct mpmu *pmu)
{
	if (READ_ONCE(pmu->halted) & MPMU_UNPOWERED)
		return cpu_none_mask;
	return cpumask_of(READ_ONCE(pmu->cpu));
}

static const char *overflow_method(const struct mpmu *pmu)
{
	if (READ_ONCE(pmu->polls))
		return "poll";
	return pmu->interrupts ? "irq" : "none";
}

PMU_FILE(cpumask, "%*pbl\n", cpumask_pr_args(owner_mask(pmu)));
PMU_FILE(associated_cpus, "%*pbl\n", cpumask_pr_args(&pmu->firmware.cpus));
PMU_FILE(identifier, "%s\n", pmu->desc.identifier);
PMU_FILE(address, "%#llx\n", (u64)pmu->address);
PMU_FILE(numa_node, "%d\n", pmu->firmware.node);
PMU_FILE(firmware_path, "%s\n", pmu->firmware.path);
PMU_FILE(platform_device, "%s\n", pmu->device_name);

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

static const struct attribute_group pmu_group = { .attrs = pmu_attrs };

PMU_FILE(counters, "%u\n", pmu->layout.nr_programmed);
PMU_FILE(fixed_counters, "%u\n", pmu->layout.nr_fixed);
PMU_FILE(width, "%u\n", pmu->layout.width);
PMU_FILE(slices, "%u\n", pmu->nr_slices);
PMU_FILE(groups, "%s\n", pmu->desc.global.size ? "atomic" : "skewed");
PMU_FILE(overflow, "%s\n", overflow_method(pmu));

static ssize_t shared_filters_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	int length = 0;

	mpmu_for_each_field(field, pmu_of(dev)->desc.fields)
		if (field->name && mpmu_reg_mask(&field->to) && !field->to.stride)
			length += sysfs_emit_at(buf, length, "%s%s", length ? " " : "", field->name);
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
	return container_of(attr, struct row_file, attr)->row;
}

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return mpmu_field_format(row_of(attr), buf);
}

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct mpmu_field *bank = pmu_of(dev)->layout.bank;
	const struct mpmu_event *event = row_of(attr);

	if (bank)
		return sysfs_emit(buf, "event=0x%02llx,%s=0x%x\n", event->code, bank->name,
				  event->bank);
	return sysfs_emit(buf, "event=0x%02llx\n", event->code);
}

static ssize_t text_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", (const char *)row_of(attr));
}

/* Add the file @name, or @name.@suffix. A file with no @row is left out. */
static int add_file(struct mpmu_sysfs *sysfs, const char *name, const char *suffix,
		    const void *row, typeof(text_show) *show)
{
	struct row_file *file = &sysfs->files[sysfs->nr_files];

	if (!name || !row)
		return 0;
	if (suffix)
		name = kasprintf(GFP_KERNEL, "%s.%s", name, suffix);
	if (!name)
		return -ENOMEM;

	*file = (struct row_file){ { .attr = { .name = name, .mode = 0444 }, .show = show }, row };
	sysfs_attr_init(&file->attr.attr);
	sysfs->lists[sysfs->nr_listed++] = &file->attr.attr;
	sysfs->nr_files++;
	return 0;
}

static unsigned int count_files(const struct mpmu *pmu)
{
	const struct mpmu_event *event;
	unsigned int count = 0;

	mpmu_for_each_field(field, pmu->desc.fields)
		count++;
	for (unsigned int i = 0; (event = mpmu_layout_event(&pmu->layout, i)); i++)
		count += 1 + !!event->unit + !!event->scale;
	return count;
}

/* Whether or not this fails, mpmu_sysfs_free() undoes it. */
int mpmu_sysfs_init(struct mpmu *pmu)
{
	unsigned int count = count_files(pmu);
	const struct mpmu_event *event;
	struct mpmu_sysfs *sysfs;

	sysfs = kzalloc(struct_size(sysfs, files, count), GFP_KERNEL);
	if (!sysfs)
		return -ENOMEM;
	pmu->sysfs = sysfs;
	sysfs->lists = kcalloc(count + 2, sizeof(*sysfs->lists), GFP_KERNEL);
	if (!sysfs->lists)
		return -ENOMEM;

	sysfs->format = (struct attribute_group){ .name = "format", .attrs = sysfs->lists };
	mpmu_for_each_field(field, pmu->desc.fields)
		add_file(sysfs, field->name, NULL, field, format_show);

	sysfs->events.name = "events";
	sysfs->events.attrs = &sysfs->lists[++sysfs->nr_listed];
	for (unsigned int i = 0; (event = mpmu_layout_event(&pmu->layout, i)); i++) {
		add_file(sysfs, event->name, NULL, event, event_show);
		if (add_file(sysfs, event->name, "unit", event->unit, text_show) ||
		    add_file(sysfs, event->name, "scale", event->scale, text_show))
			return -ENOMEM;
	}

	sysfs->groups[0] = &pmu_group;
	sysfs->groups[1] = &caps_group;
	sysfs->groups[2] = &sysfs->format;
	sysfs->groups[3] = &sysfs->events;
	pmu->pmu.attr_groups = sysfs->groups;
	return 0;
}

void mpmu_sysfs_free(struct mpmu *pmu)
{
	struct mpmu_sysfs *sysfs = pmu->sysfs;

	if (!sysfs)
		return;
	for (unsigned int i = 0; i < sysfs->nr_files; i++)
		if (sysfs->files[i].attr.show == text_show)
			kfree(sysfs->files[i].attr.attr.name);
	kfree(sysfs->lists);
	kfree(sysfs);
}
