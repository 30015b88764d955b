/* SPDX-License-Identifier: GPL-2.0-only */
/* A measurement: opened once, read at intervals, and kept up with the machine's PMUs. */
#ifndef SESSION_H
#define SESSION_H

#include "measure/measure.h"

/* The names that mean the same on every machine. The metric files define them. */
#define MEMORY_READ_BANDWIDTH	"memory_read_bandwidth"		/* B/s */
#define MEMORY_WRITE_BANDWIDTH	"memory_write_bandwidth"	/* B/s */
#define MEMORY_BANDWIDTH	"memory_bandwidth"		/* B/s, the sum of those */
#define REMOTE_BANDWIDTH	"remote_bandwidth"		/* B/s, of other sockets' memory */
#define LLC_HIT_RATIO		"llc_hit_ratio"			/* % */
#define LLC_HIT_RATE		"llc_hit_rate"			/* /s */
#define LLC_LOOKUP_RATE		"llc_lookup_rate"		/* /s */
#define PCIE_INBOUND_BANDWIDTH	"pcie_inbound_bandwidth"	/* B/s, device to host */
#define PCIE_OUTBOUND_BANDWIDTH	"pcie_outbound_bandwidth"	/* B/s, host to device */

/* Shares of the peak, in percent. No file has them. */
#define MEMORY_UTILIZATION		"memory_utilization"
#define PCIE_INBOUND_UTILIZATION	"pcie_inbound_utilization"
#define PCIE_OUTBOUND_UTILIZATION	"pcie_outbound_utilization"

/* The group of every metric. */
#define ALL_METRICS "all"

struct session_options {
	/* NAME or NAME/TERMS/. None means every metric, or for devices their traffic. */
	struct vec requests;
	struct vec metric_paths;
	struct vec label_paths;
	struct vec devices;		/* as --device names them */
	bool per_slice, per_device;
	/* Where counters are few, the slices are the memory channels, whatever @per_slice says. */
	bool overview;
	bool own_metrics;		/* no request means the metrics of @metric_paths */
	bool if_present;		/* a name that no PMU has yet is no error */
};

struct session {
	struct session_options options;
	struct vec plan;		/* struct series */
	unsigned long plans;		/* that have been made */
	unsigned long intervals;	/* that have been read */
	double seconds;			/* the length of the latest */

	double read_at, refreshed_at;
	bool stale;			/* the machine has changed since the plan was made */
	bool waiting;			/* some row has no events yet */
};

/* Starts the first interval. Exits with the cause if it cannot; no later call exits. */
struct session *session_open(const struct session_options *options);

/* Measures something else from now on. What cannot be done is left out. All rows are void. */
void session_replan(struct session *session, const struct session_options *options);

/* Discards what has been counted, and starts the first interval again. */
void session_restart(struct session *session);

/* Ends the interval, sets every result of the plan, and starts the next. */
void session_read(struct session *session);

/*
 * Takes up the PMUs that came, returned or were bound again; call it right after each read has
 * been used. Returns true if series or rows came or went: pointers to them are then void.
 */
bool session_rescan(struct session *session);

#endif
