/* SPDX-License-Identifier: GPL-2.0-only */
/* A perf group, opened on each CPU of its source. The first event leads. */
#ifndef GROUP_H
#define GROUP_H

#include "machine/pmu.h"

struct open_event {
	struct encoding encoding;
	struct group *group;
	/* Of the latest interval: */
	uint64_t gain;
	bool fell;
	struct {
		int fd;
		uint64_t count;
	} on_cpu[];
};

struct group {
	const struct source *source;
	struct vec events;
	bool pinned;		/* only for a trial */
	bool exclusive;		/* it takes turns with all others, also other users' */
	bool started;
	bool used;		/* by the plan */
	bool alone;		/* its one event is to stay so */
	bool joined;		/* it has the events of more than one row */
	/* Of the latest interval: */
	uint64_t enabled, running;
	bool stopped;		/* it cannot be read, or perf has taken it off a CPU for good */
	struct {
		uint64_t enabled, running;
	} on_cpu[];
};

struct group *group_new(const struct source *source);
void group_free(struct group *group);
struct open_event *group_find(const struct group *group, const struct encoding *encoding);

/* Returns NULL and sets errno if the kernel refuses, or should have. */
struct open_event *group_add(struct group *group, const struct encoding *encoding);
void group_drop_last(struct group *group);

/* Some drivers open a group that is too large for them, which then never gets its turn. */
bool group_can_run(struct group *group);
void group_switch(struct group *group, bool on);

/* Ends the interval of each event and begins the next. As in perf, the CPUs' counts are summed. */
void group_read(struct group *group);

/* Whether its time has stood still since it was read. The interval goes on. */
bool group_stands_still(const struct group *group);

#endif
