/* SPDX-License-Identifier: GPL-2.0-only */
/* Metrics and events, read from files in perf's JSON format. */
#ifndef METRIC_H
#define METRIC_H

#include "machine/pmu.h"
#include "metric/expr.h"

/* Where a file was found, which says what a mistake in it costs. */
enum origin {
	ORIGIN_INSTALLED,	/* the entry, and a warning */
	ORIGIN_FOLDER,		/* of --metrics: the command, if it cannot be read */
	ORIGIN_FILE,		/* of --metrics: the command, also if a PMU cannot measure it */
};

struct metric_file {
	const char *path;
	enum origin origin;
	unsigned int rank;	/* a higher one replaces what a lower one defines */
	/* Until it is read, which is when a PMU needs it: all the Units that it has. */
	struct vec unread_units;
	struct vec metrics;
	struct vec events;	/* struct file_event */
	struct vec cpu_events;	/* the names of those that are for CPUs */
};

/* The PMUs that an entry is for. A metric with neither key is for those that have its events. */
struct target {
	const char *unit;	/* "Unit", or NULL */
	const char *compat;	/* or NULL */
	bool by_events;		/* "MatchByEvents" */
};

struct file_event {
	struct event event;
	struct target target;
	const struct metric_file *file;
};

struct metric {
	const char *name;
	const struct metric_file *file;	/* NULL for a plain event */
	struct target target;
	const char *description;
	/* Parts of the description, by their first words, or "": */
	const char *assumption;	/* "Assumes": a factor has no source */
	const char *omission;	/* "Leaves out": it lacks a kind of traffic */
	const char *withheld;	/* "No value": why the formula may give NAN */
	const char *formula;
	struct expr *expr;
	double scale;
	const char *unit;
	struct vec groups;
	bool ungrouped;		/* its events are not to be counted as a group */
	bool common;		/* it has a "Distance" */
	unsigned int distance;
	struct vec overridable;	/* terms of the formula that give way to a filter */
	const char *fault;	/* why it cannot be used, or NULL */
};

/* metric-file.c */
void metric_file_read(struct metric_file *file);
void metric_file_defer(struct metric_file *file);
void metric_file_report(const struct metric_file *file, const char *fault);

/* library.c */
void metrics_load(const struct vec *extra_paths);
void metrics_load_for(const struct pmu *pmu);
const struct vec *metric_files(void);
const struct metric *metric_named(const char *name);
bool metric_group_exists(const char *name);
bool is_cpu_event(const char *name);

/* mapfile.c */
bool folder_is_for_other_cpu(const char *path);

/* attach.c */
bool target_matches(const struct target *target, const struct pmu *pmu);
void metrics_attach(struct pmu *pmu);
const struct metric *pmu_metric(const struct pmu *pmu, const char *name);

#endif
