/* SPDX-License-Identifier: GPL-2.0-only */
/* A measurement: opened once, read at intervals, and kept up with the machine's PMUs. */
#ifndef SESSION_H
#define SESSION_H

#include "measure/measure.h"

/* The names that mean the same on every machine. The metric files define them. */
#define MEMORY_READ_BANDWIDTH	"memory_read_bandwidth"		/* B/s */
#define MEMORY_WRITE_BANDWIDTH	"memory_write_bandwidth"	/* B/s */
#define MEMORY_BANDWIDTH	"memory_bandwidth"		/* B/s, the sum of those */
#define LLC_HIT_RATIO		"llc_hit_ratio"			/* % */
#define LLC_HIT_RATE		"llc_hit_rate"			/* /s */
#define LLC_LOOKUP_RATE		"llc_lookup_rate"		/* /s */
#define PCIE_INBOUND_BANDWIDTH	"pcie_inbound_bandwidth"	/* B/s, device to host */
#define PCIE_OUTBOUND_BANDWIDTH	"pcie_outbound_bandwidth"	/* B/s, host to device */

struct session_options {
	struct vec requests;		/* NAME or NAME/TERMS/; none means every metric */
	struct vec metric_paths;
	struct vec label_paths;
	struct vec devices;		/* as --device names them */
	bool per_slice, per_device;
	bool if_present;		/* a name that no PMU has yet is no error */
};

struct session {
	struct session_options options;
	struct vec pmus;
	struct vec plan;		/* struct series */
	unsigned long intervals;	/* that have been read */
};

/* Reads the files of metrics and labels, and returns the PMUs with their places and metrics. */
struct vec session_find_pmus(const struct session_options *options);

/* Starts the first interval. Exits with the cause if it cannot; no later call exits. */
struct session *session_open(const struct session_options *options);

/* Discards what has been counted, and starts the first interval again. */
void session_restart(struct session *session);

/* Ends the interval, sets every result of the plan, and starts the next. */
void session_read(struct session *session);

/*
 * Takes up the PMUs that came, returned or were bound again; call it right after a read has been
 * used. Returns true if series or rows came or went: pointers to them are then void.
 */
bool session_rescan(struct session *session);

#endif
