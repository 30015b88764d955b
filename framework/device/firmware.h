/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MMIO_PMU_FIRMWARE_H
#define MMIO_PMU_FIRMWARE_H

#include <linux/cpumask.h>

#include "mmio_pmu.h"

/* What firmware says of a device, beside what goes into &struct mpmu_probe. For probe only. */
struct mpmu_firmware {
	char *path;
	char monitored[32];
	struct cpumask *cpus;	/* the device may have no power without them */
	int node;

	/* If @cpus is empty */
	char why_no_cpus[80];
	unsigned int nr_described;	/* the CPUs that firmware has, in this boot or not */
	bool names_described;		/* the affinity names one of those */
};

#endif /* MMIO_PMU_FIRMWARE_H */
