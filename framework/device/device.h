/* SPDX-License-Identifier: GPL-2.0-only */
/* From firmware's description to a registered PMU, and back. */
#ifndef MMIO_PMU_DEVICE_H
#define MMIO_PMU_DEVICE_H

#include "perf/perf.h"

/* sysfs.c */
int mpmu_sysfs_init(struct mpmu *pmu);

/* firmware.c, map.c and name.c */
const struct mpmu_desc *mpmu_firmware_match(struct platform_device *pdev);
int mpmu_firmware_read(struct mpmu_firmware *firmware, struct device *dev);
int mpmu_read_property(struct device *dev, const char *name, u32 *value);
int mpmu_map(struct mpmu *pmu, struct platform_device *pdev);
int mpmu_name_take(struct mpmu *pmu, struct device *dev);
void mpmu_name_drop(struct mpmu *pmu);

/* irq.c and cpu.c, under mpmu_devices_lock and the CPU hotplug lock */
void mpmu_irq_request(struct mpmu_irq_group *group, int irq);
int mpmu_irq_group_join(struct mpmu *pmu, int irq);
void mpmu_irq_group_leave(struct mpmu *pmu);
int mpmu_cpu_comes(unsigned int cpu);
int mpmu_cpu_goes(unsigned int cpu);

/* probe.c and driver.c */
extern bool mpmu_cautious;
int mpmu_probe(struct platform_device *pdev);
void mpmu_reap_now(void);
int mpmu_retry_later(struct device *dev, const char *why);
void mpmu_retry_soon(void);

#endif /* MMIO_PMU_DEVICE_H */
