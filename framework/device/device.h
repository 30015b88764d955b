/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From firmware's description to a registered PMU, and back. Each file calls only
 * those that are declared above its own part of this header.
 */
#ifndef MMIO_PMU_DEVICE_H
#define MMIO_PMU_DEVICE_H

#include <linux/cpu.h>
#include <linux/interrupt.h>

#include "perf/perf.h"

/* What identical devices share */
struct mpmu_kind {
	struct mpmu_table table;
	struct mpmu_desc given;		/* as it was before its probe hook */
	struct mpmu_probe probe;	/* of the first device */

	const struct attribute_group *groups[5];
	struct attribute_group made[4];
	struct mpmu_row_file *files;
	struct attribute **lists;	/* of @files, one after the other */
	unsigned int nr_listed;

	/* Under mpmu_devices_lock */
	struct list_head node;
	unsigned int devices;
};

/* Not devm memory: open events can outlive their device. */
struct mpmu_device {
	struct mpmu pmu;

	/* Set at probe. The pointers in the first three hold only while that lasts. */
	struct platform_device *pdev;
	struct acpi_device *companion;	/* what its APMT node monitors */
	struct mpmu_probe probe;
	struct mpmu_kind *kind;
	char *name, *device_name, *firmware_path, monitored[32];
	phys_addr_t address;
	cpumask_t affinity;		/* without these, it may have no power */
	cpumask_t near;			/* the CPUs that passed @probe.is_near */
	int node;

	/* Under mpmu_devices_lock and the CPU hotplug lock; the interrupt reads them too */
	struct mpmu_irq_group *group;
	struct list_head group_node;

	/* Under mpmu_open_lock */
	struct mpmu_child *child;	/* if a parent registered it, until it is removed */
	struct list_head reap_node;
	struct module *pinned;
	bool was_opened, parked;	/* see remove.c */
};

/* The PMUs that share an interrupt, and therefore a CPU; or one PMU that has none */
struct mpmu_irq_group {
	struct list_head node, devices;
	int cpu, irq, unmasked;
	unsigned int spurious;
	bool stuck;
};

#define to_mpmu_device(base)	container_of(base, struct mpmu_device, pmu)
#define mpmu_member_after(link)	list_entry_rcu((link).next, struct mpmu_device, group_node)
#define mpmu_for_each_member(each, group) \
	for (struct mpmu_device *each = mpmu_member_after((group)->devices); \
	     &each->group_node != &(group)->devices; each = mpmu_member_after(each->group_node))

static inline int mpmu_set_in_use(struct mpmu_child *child, bool in_use)
{
	return child && child->set_in_use ? child->set_in_use(child, in_use) : 0;
}

/* sysfs.c */
int mpmu_sysfs_init(struct mpmu_kind *kind);

/* kind.c, under mpmu_devices_lock */
int mpmu_kind_get(struct mpmu_device *device, const struct mpmu_desc *desc);
void mpmu_kind_put(struct mpmu_kind *kind);

/* topology.c */
int mpmu_check_affinity(struct mpmu_device *device, unsigned int described, bool names_described,
			const char *why);
bool mpmu_is_whole_packages(const struct cpumask *cpus);
unsigned int mpmu_socket_of(int of_cpu);

/* acpi/describe.c, only with CONFIG_ACPI */
int mpmu_acpi_read(struct mpmu_device *device, struct device *dev);
bool mpmu_acpi_uid(struct acpi_device *adev, bool of_parent, u64 *uid);

/* firmware.c */
const char *mpmu_spelling(struct device *dev, const char *name);
int mpmu_read_property(struct device *dev, const char *name, u32 *value);
int mpmu_firmware_read(struct mpmu_device *device, struct device *dev);

/* map.c */
int mpmu_map(struct mpmu_device *device, unsigned int page);

/* name.c, under mpmu_devices_lock */
extern struct xarray mpmu_next_numbers;
int mpmu_choose_name(struct mpmu_device *device);

/* retry.c */
extern struct work_struct mpmu_retry_work;
extern struct xarray mpmu_waiting;
int mpmu_retry_later(struct device *dev, const char *why);

/* irq.c */
void mpmu_irq_request(struct mpmu_irq_group *group, int irq);
void mpmu_irq_unmask(struct mpmu_device *device);

/* cpu.c; the first two under mpmu_devices_lock and the CPU hotplug lock */
int mpmu_irq_group_join(struct mpmu_device *device, int irq);
void mpmu_irq_group_leave(struct mpmu_device *device);
void mpmu_note_if_near(void *device);
int mpmu_cpu_comes(unsigned int cpu);
int mpmu_cpu_goes(unsigned int cpu);

/* remove.c */
extern struct mutex mpmu_devices_lock;
extern struct delayed_work mpmu_reap_work;
bool mpmu_is_parked(phys_addr_t address);
void mpmu_halt_for_good(void *pmu);
void mpmu_device_free(struct mpmu_device *device);
void mpmu_last_close(struct mpmu *pmu, const struct perf_event *closing);
void mpmu_remove(void *device);

/* probe.c */
int mpmu_probe(struct platform_device *pdev, const struct mpmu_desc *desc,
	       struct mpmu_child *child);

/* match.c */
int mpmu_platform_probe(struct platform_device *pdev);

/* driver.c */
void mpmu_shutdown(struct platform_device *pdev);

#endif /* MMIO_PMU_DEVICE_H */
