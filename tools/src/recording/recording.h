/* SPDX-License-Identifier: GPL-2.0-only */
/* What is kept of a file that "stat --json" or "stat --csv" wrote. */
#ifndef RECORDING_H
#define RECORDING_H

#include "metric/tally.h"
#include "recording/clock.h"
#include "recording/distribution.h"
#include "recording/timeline.h"

enum scope {
	SCOPE_PMU,
	SCOPE_SLICE,
	SCOPE_SOCKET,
	SCOPE_NODE,
	SCOPE_TOTAL,
	SCOPES
};

/* Whom a row is about. A text that does not apply or is not known is "", and such a number -1. */
struct row_subject {
	enum scope scope;
	const char *pmu, *label;
	const char *id;		/* the address, or else the firmware's path or the name */
	const char *address;
	const char *device;	/* the name of a PCI device behind the PMU */
	const char *device_scope;	/* if more than that device is counted */
	int socket, node, slice;
};

/* One metric over the run, for a PMU, a slice or a sum. Counts are turned into rates. */
struct track {
	struct row_subject subject;
	const char *name;		/* for people */
	struct result mean;		/* over the whole run */
	double presence;		/* the share of the run that has lines for it */
	struct spread spread;		/* of the intervals */
	double highest_utilization;	/* of an interval, in percent; NAN without a peak */
	struct result missing, impossible;	/* the first such interval; .reason tells if any */
	struct timeline timeline;

	/* While the file is read: */
	struct recorded_metric *metric;
	struct coverage coverage;
	struct distribution distribution;
	unsigned long intervals;
	unsigned long added_up;		/* intervals in which it is the sum of its rows */
	double seconds, measured_seconds;
	double weighted_sum, weight;	/* of the values */
	double peak_sum, peak_seconds;
	struct row_counts *counts;	/* or NULL */
	bool counts_differ;		/* they do not give the recorded values */
};

struct recorded_metric {
	const char *name;
	const char *label;	/* name/filter/ */
	const char *unit;	/* of the tracks' values */
	enum value_kind kind;
	bool is_utilization;
	struct vec assumptions;
	struct vec tracks[SCOPES];

	/* While the file is read: */
	bool kind_is_known;
	struct vec recipes;
	struct recorded_metric *namesake;	/* the same label, on another kind of PMU */
};

/* A text is "" if the file does not have it. */
struct recording {
	const char *path;
	const char *date, *machine, *program;
	double start, seconds;	/* in the time of the timelines */
	unsigned long reports;
	bool corrected;		/* some values are not those in the file */
	struct vec metrics;
	struct vec notes;	/* what was wrong with the file */
};

/*
 * Metrics among @corrections replace the recorded formulas of their names. Exits with the cause
 * if the file cannot be read rightly, and warns of lines that it leaves out.
 */
struct recording *recording_read(const char *path, const struct vec *corrections, bool timelines);

/* The row that stands for the whole metric: its total, or its only PMU. Else NULL. */
const struct track *metric_overall(const struct recorded_metric *metric);

#endif
