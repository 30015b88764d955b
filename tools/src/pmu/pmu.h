/* SPDX-License-Identifier: GPL-2.0-only */
/* The driver's PMUs, as sysfs describes them. */
#ifndef PMU_H
#define PMU_H

#include <stdint.h>

#include "lib/util.h"

#define CONFIG_WORDS 4

/* An entry of format/. */
struct field {
	const char *name;
	unsigned int word;	/* 0 for config, 1 for config1... */
	uint64_t mask;
	bool shared;		/* one value for the whole PMU */
};

/* An entry of events/. */
struct event {
	const char *name;
	const char *terms;
	const char *unit;
	double scale;
};

struct pmu {
	const char *name;
	const char *dir;
	const char *identifier;
	const char *address;		/* "0x...", or "" if unknown */
	const char *label;		/* the user's, or "" */
	int node, socket;		/* -1 if unknown, or if it spans several */
	struct vec root_ports;		/* of a PCIe PMU, as "0000:00:01.0" */
	struct vec pci_devices;		/* below those */
	const char *driver_link;	/* of its platform device */
	int dir_fd;
	struct vec fields;
	struct vec events;
	struct vec metrics;
};

/* The config words of a perf_event_attr, and which bits a term has given. */
struct encoding {
	uint64_t config[CONFIG_WORDS];
	uint64_t given[CONFIG_WORDS];
};

struct vec pmu_scan(void);
int pmu_owner(const struct pmu *pmu);
const char *pmu_attr(const struct pmu *pmu, const char *name);
const char *pmu_cap(const struct pmu *pmu, const char *name);
const struct field *pmu_field(const struct pmu *pmu, const char *name);
const struct event *pmu_event(const struct pmu *pmu, const char *name);
bool pmu_name_matches(const struct pmu *pmu, const char *pattern);
void pmu_add_names(const struct pmu *pmu, struct vec *names);

bool field_is_filter(const struct field *field);
uint64_t field_max(const struct field *field);
uint64_t field_value(const struct field *field, const struct encoding *encoding);
char *encode_terms(const struct pmu *pmu, const char *terms, struct encoding *encoding);

#endif
