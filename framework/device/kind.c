// SPDX-License-Identifier: GPL-2.0-only
/* What identical devices share: their compiled table, and the attributes made from it. */
#include "device.h"

/* Under mpmu_devices_lock */
static LIST_HEAD(kinds);

static struct mpmu_kind *find_kind(const struct mpmu_desc *desc, const struct mpmu_probe *probe)
{
	struct mpmu_kind *kind;

	/* A hook that gives no ID may have made any table. */
	list_for_each_entry(kind, &kinds, node)
		if ((!desc->probe || memchr_inv(probe->id, 0, sizeof(probe->id))) &&
		    !memcmp(kind->probe.id, probe->id, sizeof(probe->id)) &&
		    kind->probe.owner == probe->owner && !memcmp(&kind->given, desc, sizeof(*desc)))
			return kind;
	return NULL;
}

/*
 * The device has been through the hook of @desc, whose storage is taken over if it is
 * needed. Even if this fails, call mpmu_kind_put().
 */
int mpmu_kind_get(struct mpmu_device *device, const struct mpmu_desc *desc)
{
	struct mpmu_probe *probe = &device->probe;
	struct mpmu_kind *kind = find_kind(desc, probe) ?: kvzalloc(sizeof(*kind), GFP_KERNEL);

	if (!kind)
		return -ENOMEM;
	device->kind = kind;
	device->pmu.table = &kind->table;
	if (kind->devices++)
		return 0;
	list_add(&kind->node, &kinds);
	memcpy(&kind->given, desc, sizeof(*desc));
	kind->probe = *probe;
	probe->storage = NULL;
	return mpmu_table_init(&kind->table, probe->desc, probe->dev) ?: mpmu_sysfs_init(kind);
}

void mpmu_kind_put(struct mpmu_kind *kind)
{
	if (!kind || --kind->devices)
		return;
	list_del(&kind->node);
	mpmu_table_destroy(&kind->table);
	kvfree(kind->files);
	kfree(kind->probe.storage);
	kvfree(kind);
}
