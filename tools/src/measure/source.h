/* SPDX-License-Identifier: GPL-2.0-only */
/* The perf events that are open on one PMU, or on one socket's part of it. Rows share them. */
#ifndef SOURCE_H
#define SOURCE_H

#include "measure/group.h"
#include "measure/measure.h"

struct source {
	const struct pmu *pmu;
	int socket;		/* of a PMU that spans several */
	struct vec groups;
	struct map encodings;	/* by their terms */
	struct canary *canary;	/* or NULL */

	/* What the events were opened under: */
	long type;
	unsigned long generation;
	struct cpus cpus;
	bool *leads_package;	/* by CPU: it is the first of its socket and die */

	enum reason reason;	/* why it has not counted, or cannot be opened */
	const char *detail;
	bool scaled;		/* some group did not run for all of the latest interval */
	bool broken;		/* its events must be opened anew */
};

/* source.c */
struct source *source_of(const struct pmu *pmu, int socket);

/* Many rows count the same event, and share this. Returns NULL and sets @fault for bad terms. */
const struct encoding *source_encoding(struct source *source, const char *terms, char **fault);

/* Before a group is opened. False, with a reason, if none can be. */
bool source_get_ready(struct source *source);

/* The kernel has said ENODEV. */
void source_note_absence(struct source *source);

void sources_start(void);

/* About @seconds after the last time. Returns true if the machine should be looked at. */
bool sources_read(double seconds);

/* After that look: sets each reason. Returns the interval's length by the kernel's clock. */
double sources_judge(double seconds);

bool sources_any_broken(void);
void sources_close_broken(void);
void sources_mark_unused(void);
void sources_close_unused(void);

/* fit.c */

/*
 * Gets each of the parts an event, as one group if that can run. Returns 0, or -errno; the first
 * part without an event is then the one that was refused.
 */
int source_fit(struct source *source, const struct vec *parts);

#endif
