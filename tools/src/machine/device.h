/* SPDX-License-Identifier: GPL-2.0-only */
/* From a PCI device, as users name it, to the PMUs and filters that show its traffic. */
#ifndef DEVICE_H
#define DEVICE_H

#include "machine/pci.h"
#include "machine/pmu.h"

struct device_view {
	const struct pmu *pmu;
	const char *filter;	/* terms, or "" */
	const char *scope;	/* "" for the device alone, or "whole port 0000:00:01.0" */
};

struct device {
	const char *name;	/* "eth0" or "nvme0n1", else its address */
	const char *address;
	struct vec views;	/* a PCIe PMU's first, then those of SMMU groups */
	struct peak peak;	/* of the link that the first view shows */
};

/* By a PCI address, a network interface or a disk. Returns NULL and sets @fault if none sees it. */
const struct device *device_find(const char *word, char **fault);

/* All that a PCIe PMU sees, each with that one view. Those that share a view are one entry. */
const struct vec *device_list(void);

/* Of the devices below the PMU's root ports, as "eth0, nvme0n1"; or "". Free it. */
char *pmu_device_names(const struct pmu *pmu);

/* device-names.c */
const struct pci_function *function_for_word(const char *word, char **fault);
char *function_names(const struct vec *functions);

/* stream.c: whether the PMU is a counter group of an SMMU on the function's way to memory. */
bool stream_through(const struct pmu *pmu, const struct pci_function *function, uint32_t *id);

#endif
