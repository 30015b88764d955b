// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's directory in sysfs, generated from its table. */
#include "device.h"

/* A file that shows a @row of the table */
struct mpmu_row_file {
	struct device_attribute attr;
	const void *row;
	char name[MPMU_LONGEST_TERM + sizeof(".scale")];
};

/* identifier, slice, slice_en, and the NULLs around the lists */
#define MOST_OTHERS	8

#define row_of(file)	container_of(file, struct mpmu_row_file, attr)->row
#define device_of(dev)	to_mpmu_device(to_mpmu(dev_get_drvdata(dev)))

#define SHOW(name, ...)									\
	static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *buf) \
	{										\
		struct mpmu *pmu __maybe_unused = to_mpmu(dev_get_drvdata(dev));	\
											\
		return sysfs_emit(buf, __VA_ARGS__);					\
	}

SHOW(cpumask, READ_ONCE(pmu->halted) & MPMU_UNPOWERED ? "\n" : "%d\n", READ_ONCE(pmu->cpu))
SHOW(associated_cpus, "%*pbl\n", cpumask_pr_args(device_of(dev)->probe.is_near ?
						 &device_of(dev)->near : &device_of(dev)->affinity))
SHOW(address, "%#llx\n", (u64)device_of(dev)->address)
SHOW(numa_node, "%d\n", device_of(dev)->node)
SHOW(firmware_path, "%s\n", device_of(dev)->firmware_path)
SHOW(platform_device, "%s\n", device_of(dev)->device_name)
SHOW(counters, "%u\n", pmu->table->nr_programmed)
SHOW(fixed_counters, "%u\n", pmu->table->nr_counters - pmu->table->nr_programmed)
SHOW(width, "%u\n", pmu->table->width)
SHOW(slices, "%u\n", pmu->nr_slices)
SHOW(groups, "%s\n", pmu->table->has_global_gate ? "atomic" : "skewed")
SHOW(overflow, "%s\n", READ_ONCE(pmu->polls) ? "poll" : pmu->interrupts ? "irq" : "none")
SHOW(text, "%s\n", (const char *)row_of(attr))

static ssize_t shared_filters_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	int length = 0;

	mpmu_for_each_field(field, device_of(dev)->pmu.table->desc.fields)
		if (field->name && mpmu_reg_mask(&field->to) && !mpmu_is_array(&field->to))
			length += sysfs_emit_at(buf, length, length ? " %s" : "%s", field->name);
	return length + sysfs_emit_at(buf, length, "\n");
}

static const struct device_attribute pmu_files[] = {
	__ATTR_RO(cpumask), __ATTR_RO(associated_cpus), __ATTR_RO(address), __ATTR_RO(numa_node),
	__ATTR_RO(firmware_path), __ATTR_RO(platform_device),
};

static const struct device_attribute caps_files[] = {
	__ATTR_RO(counters), __ATTR_RO(fixed_counters), __ATTR_RO(width), __ATTR_RO(slices),
	__ATTR_RO(groups), __ATTR_RO(overflow), __ATTR_RO(shared_filters),
};

static ssize_t format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct mpmu_field *field = row_of(attr);
	unsigned long bits[] = { BITMAP_FROM_U64(field->bits) };

	return sysfs_emit(buf, "config%.*s:%*pbl\n", !!field->word, "012" + field->word, 64, bits);
}

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct mpmu_field *bank = device_of(dev)->pmu.table->bank;
	const struct mpmu_event *event = row_of(attr);

	if (!bank)
		return sysfs_emit(buf, "event=0x%02llx\n", event->code);
	return sysfs_emit(buf, "event=0x%02llx,%s=0x%x\n", event->code, bank->name, event->bank);
}

/* A file with no @name or no @row is left out. */
static void add_file(struct mpmu_kind *kind, const char *name, const char *suffix, const void *row,
		     typeof(text_show) *show)
{
	struct mpmu_row_file *file = &kind->files[kind->nr_listed];

	if (!name || !row)
		return;
	*file = (struct mpmu_row_file){ { { file->name, 0444 }, .show = show }, row };
	snprintf(file->name, sizeof(file->name), "%s%s", name, suffix);
	sysfs_attr_init(&file->attr.attr);
	kind->lists[kind->nr_listed++] = &file->attr.attr;
}

/* The files that are added next go into it. A NULL is left to end the list before. */
static void add_group(struct mpmu_kind *kind, unsigned int nr, const char *name)
{
	kind->made[nr] = (struct attribute_group){ name, .attrs = &kind->lists[++kind->nr_listed] };
	kind->groups[nr] = &kind->made[nr];
}

int mpmu_sysfs_init(struct mpmu_kind *kind)
{
	const struct mpmu_table *table = &kind->table;
	size_t room = ARRAY_SIZE(pmu_files) + ARRAY_SIZE(caps_files) + MOST_OTHERS;
	const struct mpmu_event *event;

	mpmu_for_each_field(field, table->desc.fields)
		room++;
	for (unsigned int i = 0; (event = mpmu_nth_event(table, i)); i++)
		room += 1 + !!event->unit + !!event->scale;
	kind->files = kvcalloc(room, sizeof(*kind->files) + sizeof(*kind->lists), GFP_KERNEL);
	if (!kind->files)
		return -ENOMEM;
	kind->lists = (struct attribute **)&kind->files[room];

	add_group(kind, 0, NULL);
	mpmu_for_each_in(file, pmu_files, ARRAY_SIZE(pmu_files))
		add_file(kind, file->attr.name, "", file, file->show);
	if (*table->desc.identifier)
		add_file(kind, "identifier", "", table->desc.identifier, text_show);
	add_group(kind, 1, "format");
	mpmu_for_each_field(field, table->desc.fields)
		add_file(kind, field->name, "", field, format_show);
	mpmu_for_each_field(field, table->slice)
		add_file(kind, field->name, "", field, format_show);
	add_group(kind, 2, "events");
	for (unsigned int i = 0; (event = mpmu_nth_event(table, i)); i++) {
		add_file(kind, event->name, "", event, event_show);
		add_file(kind, event->name, ".unit", event->unit, text_show);
		add_file(kind, event->name, ".scale", event->scale, text_show);
	}
	add_group(kind, 3, "caps");
	mpmu_for_each_in(file, caps_files, ARRAY_SIZE(caps_files))
		add_file(kind, file->attr.name, "", file, file->show);
	return 0;
}
