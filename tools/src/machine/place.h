/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a PMU is: by sysfs and firmware, and by the files called pmus.json. */
#ifndef PLACE_H
#define PLACE_H

#include "machine/pmu.h"

/* What the files say of one PMU. Numbers are -1 and texts are NULL where they say nothing. */
struct hints {
	const char *label;
	int node, socket;
	struct vec root_ports;
	const char *suffix;	/* what the number that ends its name is */
};

/* labels.c */
void labels_load(const struct vec *extra_paths);
void labels_lookup(const struct pmu *pmu, struct hints *hints);
void labels_warn_of_unused(void);

/* pci.c */
void pci_find_root_ports(struct pmu *pmu);
void pci_find_devices(struct pmu *pmu);
int pci_node(const struct pmu *pmu);

/* apmt.c */
bool apmt_covers_segment(const struct pmu *pmu, unsigned int segment);

/* place.c */
void pmu_locate(struct pmu *pmu);

#endif
