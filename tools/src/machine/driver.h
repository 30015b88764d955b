/* SPDX-License-Identifier: GPL-2.0-only */
/* What sysfs does not tell of a PMU's driver and device. It comes from drivers.json. */
#ifndef DRIVER_H
#define DRIVER_H

#include <jansson.h>

#include "lib/util.h"

struct pmu;

/* Texts are NULL where the file says nothing. */
struct driver {
	/*
	 * The one CPU of its cpumask is in the device's "node" or "socket"; or in its node if
	 * firmware gives it a "numa_node".
	 */
	const char *near_cpu;
	/* A glob for the names of its platform devices, for kernels that do not link to them. */
	const char *devices;

	/* Names of terms: */
	struct vec masks;		/* with a bit for each port, rank or the like */
	struct vec full_by_default;	/* masks that select nothing if they are left empty */
	struct vec shared_filters;	/* with one value for the whole device */

	/* Names of events: */
	struct vec canaries;		/* the first that the PMU has shows resets; see canary.h */
	struct vec filtered_events;	/* any other event that starts later undoes their filter */

	/* A gain of more bits is a fall that the driver took for a wrap. 0 if it never does. */
	unsigned int count_bits;

	bool may_lack_cpumask;	/* in old kernels; it then takes events from any CPU */
	bool filters_clash;	/* it runs events together that differ in a shared filter */
	bool groups_clash;	/* a group that starts or stops spoils the counts of the others */
	bool open_resets;	/* each open resets the counters of all users */
	bool turns_lose_counts;	/* a count is wrong whenever its events took turns */
	bool few_counters;	/* even a single metric may have to take turns */
	const char *no_total;	/* why the counts of several such PMUs must not be added */
	bool has_flaws;		/* some of the caveats are of Linux's driver alone */
	struct vec caveats;	/* sentences for "list" */

	/* How to select one PCI device: */
	const char *ports;		/* which scheme of ports.c numbers its root ports */
	const char *port_term;		/* takes a mask of those */
	const char *requester_term;	/* takes a requester ID */
	const char *stream_term;	/* takes an SMMU's stream ID */
	const char *enable_term;	/* turns either of the last two on */
};

const struct driver *driver_of(const struct pmu *pmu);

/* The whole file, which also lists the modules of Linux's that have no counterpart here. */
const json_t *driver_entries(void);
bool driver_entry_is_for(const json_t *entry, const struct pmu *pmu);

#endif
