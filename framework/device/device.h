/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From firmware's description to a registered PMU, and back. Each file calls only
 * those that are declared above its own part of this header.
 */
#ifndef MMIO_PMU_DEVICE_H
#define MMIO_PMU_DEVICE_H

#include "firmware.h"
#include "perf/perf.h"

/* What identical devices share */
struct mpmu_kind {
	struct mpmu_table table;
	const struct attribute_group *groups[5];
	struct attribute_group format, events;
	struct mpmu_row_file *files;	/* of those two groups, and then the lists of them */

	struct mpmu_desc given;		/* as it was before its probe hook */
	u64 id[3];
	struct module *owner;
	void *storage;

	/* Under mpmu_devices_lock */
	struct list_head node;
	unsigned int devices;
};

/* Not devm memory: open events can outlive their device. */
struct mpmu_device {
	struct mpmu pmu;

	/* Set at probe */
	char *name;
	char *device_name;
	char *firmware_path;
	phys_addr_t address;
	struct cpumask *affinity;	/* its power domain; NULL if it always has power */
	struct cpumask *near;		/* the CPUs that passed @is_near, if there is one */
	bool (*is_near)(u64 location);
	u64 location;
	int node;
	int number;			/* among the PMUs with its @prefix */
	struct mpmu_name_prefix *prefix;
	struct mpmu_kind *kind;
	bool has_parent;

	/* Under mpmu_devices_lock and the CPU hotplug lock */
	struct mpmu_irq_group *irq_group;
	struct list_head irq_group_node;

	/* Under mpmu_open_lock */
	struct mpmu_child *child;	/* if a parent registered it, until it is removed */
	struct list_head reap_node;
	bool was_opened;
	bool parked;			/* the device is gone, but perf still uses its PMU */
	bool pins_module;
};

/* The PMUs that share an interrupt, and therefore a CPU; or one PMU that has none */
struct mpmu_irq_group {
	struct list_head node;
	struct list_head devices;
	int cpu;
	int irq;
	unsigned int spurious;
	int unmasked;
	bool stuck;
};

#define mpmu_for_each_member(device, group) \
	list_for_each_entry(device, &(group)->devices, irq_group_node)

static inline struct mpmu_device *to_mpmu_device(struct mpmu *pmu)
{
	return container_of(pmu, struct mpmu_device, pmu);
}

static inline const struct cpumask *mpmu_affinity(const struct mpmu_device *device)
{
	return device->affinity ?: cpu_possible_mask;
}

static inline int mpmu_set_in_use(struct mpmu_child *child, bool in_use)
{
	return child && child->set_in_use ? child->set_in_use(child, in_use) : 0;
}

/* sysfs.c */
int mpmu_sysfs_init(struct mpmu_kind *kind);

/* kind.c, under mpmu_devices_lock */
int mpmu_kind_get(struct mpmu_device *device, const struct mpmu_desc *desc,
		  struct mpmu_probe *probe);
void mpmu_kind_put(struct mpmu_kind *kind);

/* firmware.c */
const char *mpmu_spelling(struct device *dev, const char *name);
int mpmu_firmware_read(struct mpmu_firmware *firmware, struct mpmu_probe *probe);
int mpmu_read_property(struct device *dev, const char *name, u32 *value);

/* match.c */
const struct mpmu_desc *mpmu_match(struct platform_device *pdev);

/* map.c */
int mpmu_map(struct mpmu_device *device, struct platform_device *pdev,
	     const struct mpmu_probe *probe, unsigned int page);

/* name.c, under mpmu_devices_lock */
int mpmu_name_take(struct mpmu_device *device, const struct mpmu_probe *probe,
		   const struct mpmu_firmware *firmware);
void mpmu_name_drop(struct mpmu_device *device);

/* retry.c */
int mpmu_retry_later(struct device *dev, const char *why);
void mpmu_retry_soon(void);
void mpmu_retry_exit(void);

/* irq.c */
void mpmu_irq_request(struct mpmu_irq_group *group, int irq);
void mpmu_irq_unmask(struct mpmu_device *device);

/* cpu.c; the first three under mpmu_devices_lock and the CPU hotplug lock */
int mpmu_find_near_cpus(struct mpmu_device *device, const struct mpmu_probe *probe);
int mpmu_irq_group_join(struct mpmu_device *device, int irq);
void mpmu_irq_group_leave(struct mpmu_device *device);
int mpmu_cpu_comes(unsigned int cpu);
int mpmu_cpu_goes(unsigned int cpu);

/* remove.c */
extern struct mutex mpmu_devices_lock;
bool mpmu_is_parked(phys_addr_t address);
void mpmu_take_down(struct mpmu_device *device);
void mpmu_device_free(struct mpmu_device *device);
void mpmu_remove(void *device);
void mpmu_watch_leftovers(struct mpmu_device *device, const struct perf_event *closing);
void mpmu_reap_now(void);

/* probe.c */
extern bool mpmu_cautious;
int mpmu_probe(struct platform_device *pdev, const struct mpmu_desc *desc,
	       struct mpmu_child *child);

/* driver.c, for framework/selftest/ */
struct mpmu *mpmu_borrow(struct device *dev);
void mpmu_give_back(struct mpmu *pmu);

#endif /* MMIO_PMU_DEVICE_H */
