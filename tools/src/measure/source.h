/* SPDX-License-Identifier: GPL-2.0-only */
/* The perf events that are open on one PMU, or on one socket's part of it. Rows share them. */
#ifndef SOURCE_H
#define SOURCE_H

#include "machine/topology.h"
#include "measure/measure.h"

struct open_event {
	struct encoding encoding;
	struct group *group;
	int *fds;		/* one for each of the source's CPUs */
	uint64_t count, last_count;
	struct reading latest;	/* of the latest interval */
};

struct source {
	const struct pmu *pmu;
	int socket;		/* of a PMU that spans several */
	unsigned int generation;	/* that the events were opened under */
	struct cpus cpus;
	struct vec groups;
	bool absent;		/* so it was found in this round of opening events */
	bool broken;		/* its events will not count again */
};

struct source *source_of(const struct pmu *pmu, int socket);
int source_connect(struct row *row, const struct counter **refused);
bool row_is_one_group(const struct row *row);
void sources_start(void);
void sources_read(void);
void sources_close_broken(void);
void sources_mark_unused(void);
void sources_close_unused(void);

/* group.c */
struct group {
	const struct source *source;
	struct vec events;
	uint64_t enabled, running;
	bool started, used;
};

struct open_event *group_find(const struct group *group, const struct encoding *encoding);
struct open_event *group_add(struct group *group, const struct encoding *encoding);
void group_drop_last(struct group *group);
bool group_can_run(struct group *group);
bool group_start(struct group *group);
bool group_read(struct group *group);

#endif
