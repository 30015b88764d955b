/* SPDX-License-Identifier: GPL-2.0-only */
/* What is kept of a file that "stat --json" wrote. Its size does not depend on the run's length. */
#ifndef RECORDING_H
#define RECORDING_H

#include "lib/json.h"
#include "lib/util.h"
#include "report/distribution.h"
#include "report/timeline.h"

enum scope {
	SCOPE_PMU,
	SCOPE_SLICE,
	SCOPE_SOCKET,
	SCOPE_TOTAL,
};

/* One metric's values for one PMU, slice or socket, or the machine. */
struct track {
	enum scope scope;
	const char *name;
	double counted_seconds;
	struct distribution distribution;
	struct timeline *timeline;	/* or NULL */
};

struct recorded_metric {
	const char *label;	/* name/filter/ */
	const char *unit;
	struct vec assumptions;
	struct vec tracks[SCOPE_TOTAL + 1];
	void *track_index;	/* a tsearch() tree */
	uint64_t last_report;
	struct recorded_metric *namesake;	/* the same name with another formula */
};

struct recording {
	const char *path;
	json_t *first_report;	/* which describes the run */
	uint64_t reports;
	double seconds;
	bool corrected;		/* some values are not those in the file */
	struct vec metrics;
	struct vec notes;	/* what was wrong with the file, or changed in reading it */
};

struct recording *recording_read(const char *path, const struct vec *corrections, bool timelines);

#endif
