/* SPDX-License-Identifier: GPL-2.0-only */
/* The PMUs that count for the whole system, whatever their driver, as sysfs describes them. */
#ifndef PMU_H
#define PMU_H

#include <stdint.h>

#include "lib/map.h"
#include "lib/util.h"
#include "machine/driver.h"
#include "machine/topology.h"

#define CONFIG_WORDS 5

/* An entry of format/. */
struct field {
	const char *name;
	unsigned int word;	/* 0 for config, 1 for config1... */
	uint64_t mask;
	bool shared;		/* one value for the whole PMU */
	bool selects;		/* it says what to count; any other field is a filter */
	bool is_mask;		/* its value has a bit for each port, rank or the like */
};

/* An entry of events/, or of a metric file. */
struct event {
	const char *name;
	const char *terms;
	const char *unit;
	double scale;
	bool per_package;	/* every CPU of a die reads the same count */
	bool snapshot;		/* a level, not a running total */
	const char *fault;	/* why it cannot be used, or NULL */
};

struct pmu {
	/*
	 * Where the device is: its address, else its firmware path, else its name. It is unique,
	 * and survives a reboot and a rebind. Names and labels are only for display.
	 */
	const char *id;
	const char *name;
	const char *alias;		/* a second name, or "" */
	const char *dir;
	const char *identifier;		/* or "" */
	const char *platform_device;	/* "" unless the driver is one of mmio-pmu's */
	const char *device;		/* its parent's name, or "" */
	const struct driver *driver;

	/* Kept current by inventory_refresh(): */
	long type;			/* for perf_event_attr */
	struct cpus mask;		/* its cpumask */
	bool gone;
	unsigned int generation;	/* it rises when open events have to be opened anew */

	const char *address;		/* "0x...", or "" if unknown */
	const char *firmware_path;	/* or "" */
	const char *label;		/* the user's, or "" */
	double peak;			/* the user's, in B/s, or 0 */
	int node, socket;		/* -1 if unknown, or if it spans several */
	bool spans_sockets;		/* the mask has CPUs in each, with counters of their own */
	struct cpus widest_mask;	/* if so, with those of sockets that went offline */
	struct vec root_ports;		/* of a PCIe PMU, as "0000:00:01.0" */
	struct vec pci_devices;		/* below those */

	struct catalog *catalog;	/* private to catalog.c */

	/* Filled by metrics_attach(): */
	struct vec metrics;
	struct vec left_out;		/* metrics for its kind whose events it lacks */
	const char *handicap;		/* why it lacks events that it could have, or NULL */
	struct map metric_names;
	int memory_distance;		/* the Distance of its memory_bandwidth, or -1 */
	struct map formulas, operands;
};

/* The config words of a perf_event_attr, and which bits a term has given. */
struct encoding {
	uint64_t config[CONFIG_WORDS];
	uint64_t given[CONFIG_WORDS];
	bool per_package, snapshot;
};

/* pmu.c */
const char *pmu_bus(void);
struct pmu *pmu_read(const char *name);
struct cpus pmu_read_mask(const struct pmu *pmu);
const char *pmu_attr(const struct pmu *pmu, const char *name);
long pmu_cap(const struct pmu *pmu, const char *name);
const char *pmu_down_reason(const struct pmu *pmu);

/* catalog.c */
struct catalog *catalog_new(void);
const struct field *pmu_field(const struct pmu *pmu, const char *name);
const struct vec *pmu_fields(const struct pmu *pmu);
const struct event *pmu_event(const struct pmu *pmu, const char *name);
bool pmu_has_event(const struct pmu *pmu, const char *name);
const struct vec *pmu_events(const struct pmu *pmu);
void pmu_define_event(struct pmu *pmu, const struct event *event);

/* names.c */
bool pmu_name_matches(const struct pmu *pmu, const char *pattern);
void pmu_add_names(const struct pmu *pmu, struct vec *names);

/* terms.c */
bool term_selects(const struct pmu *pmu, const char *term);
uint64_t field_value(const struct field *field, const struct encoding *encoding);
char *encode_terms(const struct pmu *pmu, const char *terms, struct encoding *encoding);
char *check_terms(const struct pmu *pmu, const char *terms);

#endif
