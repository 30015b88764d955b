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
	double peak;		/* in B/s, or 0 */
};

/* labels.c */
void labels_load(const struct vec *extra_paths);
void labels_lookup(const struct pmu *pmu, struct hints *hints);
double labels_memory_peak(int socket);
void labels_warn_of_unused(void);

/* apmt.c */
bool apmt_covers_segment(const struct pmu *pmu, unsigned int segment);

/* place.c */
void pmu_locate(struct pmu *pmu);
void pmu_find_socket(struct pmu *pmu);
const char *pmu_place(const struct pmu *pmu);
unsigned long long claimed_address(const char *device);
void forget_claimed_addresses(void);

#endif
