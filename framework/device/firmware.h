/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MMIO_PMU_FIRMWARE_H
#define MMIO_PMU_FIRMWARE_H

#include <linux/cpumask.h>

#include "mmio_pmu.h"

/* What firmware says of a device, beside what goes into &struct mpmu_probe. For probe only. */
struct mpmu_firmware {
	char *path;
	struct fwnode_handle *properties;
	char monitored[32];
	struct cpumask *cpus;	/* the device may have no power without them */
	int node;
};

#endif /* MMIO_PMU_FIRMWARE_H */
