// SPDX-License-Identifier: GPL-2.0-only
/* Our files in the format/ and caps/ directories of another driver's PMU */

#include <linux/device.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "table/field.h"
#include "hook.h"

/* The file for @term, or without one for the limit of feature @id. */
struct hook_file {
	struct device_attribute attr;
	struct list_head node;
	const struct mpmu_hook *hook;
	const struct mpmu_field *term;
	enum mpmu_feature_id id;
};

/* Finds those that the driver hides, too. */
struct attribute *mpmu_stock_attribute(const struct pmu *pmu, const char *name)
{
	const struct attribute_group *const *group;
	struct attribute *const *attr;

	for (group = pmu->attr_groups; group && *group; group++)
		for (attr = (*group)->attrs; attr && *attr; attr++)
			if (!strcmp((*attr)->name, name))
				return *attr;
	return NULL;
}

/* Asks the PMU, not the kernel's version, so that a backport is respected. */
unsigned long mpmu_features_missing(const struct pmu *pmu, unsigned long candidates)
{
	unsigned long missing = 0;
	unsigned int id;

	for_each_set_bit(id, &candidates, MPMU_NUM_FEATURES) {
		const char *name = mpmu_features[id]->terms->name;

		if (mpmu_stock_attribute(pmu, name))
			dev_info(pmu->dev, "the kernel has %s; standing aside\n", name);
		else
			missing |= BIT(id);
	}
	return missing;
}

static ssize_t file_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct hook_file *file = container_of(attr, struct hook_file, attr);

	if (file->term)
		return mpmu_field_format(file->term, buf);
	return sysfs_emit(buf, "0x%08x\n", mpmu_hook_limit(file->hook, file->id));
}

static const char *file_group(const struct hook_file *file)
{
	return file->term ? "format" : "caps";
}

/* One by one: when sysfs_merge_group() meets a duplicate, it deletes the original. */
static void add_file(struct mpmu_hook *hook, enum mpmu_feature_id id, const struct mpmu_field *term)
{
	struct device *dev = hook->pmu->dev;
	struct hook_file *file;
	int ret;

	file = kzalloc(sizeof(*file), GFP_KERNEL);
	if (!file)
		return;

	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = term ? term->name : mpmu_features[id]->limit_name;
	file->attr.attr.mode = 0444;
	file->attr.show = file_show;
	file->hook = hook;
	file->term = term;
	file->id = id;

	ret = sysfs_add_file_to_group(&dev->kobj, &file->attr.attr, file_group(file));
	if (ret) {
		dev_warn(dev, "cannot add %s: %pe\n", file->attr.attr.name, ERR_PTR(ret));
		kfree(file);
		return;
	}
	list_add(&file->node, &hook->files);
}

void mpmu_hook_show_terms(struct mpmu_hook *hook)
{
	unsigned long hidden = hook->added & ~hook->shown;
	unsigned int id;

	for_each_set_bit(id, &hidden, MPMU_NUM_FEATURES) {
		if (mpmu_features[id]->limit_name)
			add_file(hook, id, NULL);
		else if (!mpmu_hook_limit(hook, id))
			continue;

		mpmu_for_each_field(term, mpmu_features[id]->terms)
			add_file(hook, id, term);
		hook->shown |= BIT(id);
		dev_info(hook->pmu->dev, "added %s\n", mpmu_features[id]->terms->name);
	}
}

void mpmu_hook_hide_terms(struct mpmu_hook *hook)
{
	struct hook_file *file, *next;

	list_for_each_entry_safe(file, next, &hook->files, node) {
		sysfs_remove_file_from_group(&hook->pmu->dev->kobj, &file->attr.attr,
					     file_group(file));
		kfree(file);
	}
}
