// SPDX-License-Identifier: GPL-2.0-only
/* Our files in the format/ and caps/ directories of another driver's PMU */

#include <linux/device.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "hook.h"

/* One file. Its show method knows which of @term and @id it needs. */
struct hook_file {
	struct device_attribute attr;
	const char *group;
	const struct mpmu_field *term;
	enum mpmu_feature_id id;
	const struct mpmu_hook *hook;
	struct list_head node;
};

#define to_hook_file(a)	container_of(a, struct hook_file, attr)
#define HOOK_FILE(directory, file_name, method, ...) \
	(&(struct hook_file){ .attr = { .attr = { .name = (file_name), .mode = 0444 }, \
					.show = (method) }, .group = (directory), __VA_ARGS__ })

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

static ssize_t term_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct mpmu_field *term = to_hook_file(attr)->term;
	DECLARE_BITMAP(bits, 64);

	bitmap_from_u64(bits, term->bits);
	return sysfs_emit(buf, "config%u:%*pbl\n", term->word, 64, bits);
}

static ssize_t limit_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct hook_file *file = to_hook_file(attr);

	return sysfs_emit(buf, "0x%08x\n", mpmu_hook_limit(file->hook, file->id));
}

/* Our terms look like the kernel's own, so this names the features that are ours. */
static ssize_t features_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	unsigned long shown = READ_ONCE(to_hook_file(attr)->hook->shown);
	unsigned int id;
	int len = 0;

	for_each_set_bit(id, &shown, MPMU_NUM_FEATURES)
		len += sysfs_emit_at(buf, len, len ? " %s" : "%s", mpmu_features[id]->terms->name);
	return len + sysfs_emit_at(buf, len, "\n");
}

/* One by one: when sysfs_merge_group() meets a duplicate, it deletes the original. */
static void add_file(struct mpmu_hook *hook, const struct hook_file *model)
{
	struct hook_file *file = kmemdup(model, sizeof(*model), GFP_KERNEL);
	struct device *dev = hook->pmu->dev;
	int ret;

	if (!file)
		return;

	sysfs_attr_init(&file->attr.attr);
	file->hook = hook;

	ret = sysfs_add_file_to_group(&dev->kobj, &file->attr.attr, file->group);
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
		const struct mpmu_feature *feature = mpmu_features[id];

		if (feature->limit_name)
			add_file(hook, HOOK_FILE("caps", feature->limit_name, limit_show,
						 .id = id));
		else if (!mpmu_hook_limit(hook, id))
			continue;

		for (const struct mpmu_field *term = feature->terms; term->name; term++)
			add_file(hook, HOOK_FILE("format", term->name, term_show, .term = term));
		if (!hook->shown)
			add_file(hook, HOOK_FILE("caps", KBUILD_MODNAME, features_show));
		WRITE_ONCE(hook->shown, hook->shown | BIT(id));
		dev_info(hook->pmu->dev, "added %s\n", feature->terms->name);
	}
}

void mpmu_hook_hide_terms(struct mpmu_hook *hook)
{
	struct hook_file *file, *next;

	list_for_each_entry_safe(file, next, &hook->files, node) {
		sysfs_remove_file_from_group(&hook->pmu->dev->kobj, &file->attr.attr, file->group);
		kfree(file);
	}
}
