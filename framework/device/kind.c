// SPDX-License-Identifier: GPL-2.0-only
/* What identical devices share: their compiled table, and the attributes made from it. */
#include "device.h"

/* Under mpmu_devices_lock */
static LIST_HEAD(kinds);

static bool is_same_kind(const struct mpmu_kind *kind, const struct mpmu_desc *desc,
			 const struct mpmu_probe *probe)
{
	/* A hook that gives no ID may have made any table. */
	if (desc->probe && !memchr_inv(probe->id, 0, sizeof(probe->id)))
		return false;
	return kind->owner == probe->owner && !memcmp(kind->id, probe->id, sizeof(kind->id)) &&
	       !memcmp(&kind->given, desc, sizeof(*desc));
}

/*
 * @probe has been through the hook of @desc, and its storage is taken over if it is
 * needed. Even if this fails, call mpmu_kind_put().
 */
int mpmu_kind_get(struct mpmu_device *device, const struct mpmu_desc *desc,
		  struct mpmu_probe *probe)
{
	struct mpmu_kind *kind;
	int ret = 0;

	list_for_each_entry(kind, &kinds, node)
		if (is_same_kind(kind, desc, probe))
			goto found;

	kind = kvzalloc(sizeof(*kind), GFP_KERNEL);
	if (!kind)
		return -ENOMEM;
	list_add(&kind->node, &kinds);
	memcpy(&kind->given, desc, sizeof(*desc));
	memcpy(kind->id, probe->id, sizeof(kind->id));
	kind->owner = probe->owner;
	swap(kind->storage, probe->storage);
	ret = mpmu_table_init(&kind->table, probe->desc, probe->dev) ?: mpmu_sysfs_init(kind);
found:
	kind->devices++;
	device->kind = kind;
	device->pmu.table = &kind->table;
	device->pmu.pmu.attr_groups = kind->groups;
	/* The faults are in the log, and the driver core adds no line to -ENXIO. */
	return ret == -EINVAL ? -ENXIO : ret;
}

void mpmu_kind_put(struct mpmu_kind *kind)
{
	if (!kind || --kind->devices)
		return;
	list_del(&kind->node);
	mpmu_table_destroy(&kind->table);
	kvfree(kind->files);
	kfree(kind->storage);
	kvfree(kind);
}
