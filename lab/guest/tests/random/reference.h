/* SPDX-License-Identifier: GPL-2.0-only */
/* What each open event must read, worked out from the traffic alone. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include "random.h"

#define MAX_SLOTS 96
#define SOFTWARE (-1)

/* An event that is open, if fd is not 0. */
struct slot {
	int fd;
	int choice;		/* or SOFTWARE */
	struct slot *leader;	/* itself, if it leads */
	bool pinned, enabled;
	bool failed;		/* pinned, and found no counter; it counts as disabled */
	bool moves_again;	/* after a migration, a new member moves a software leader */
	bool upset;		/* the device was troubled since the last reading */
	struct reading last;
	/* The least and the most that it can have counted since the last reading */
	uint64_t sure, possible;
};

struct reference {
	struct choices choices;
	struct slot slots[MAX_SLOTS];
	/*
	 * Every enabled event is on the hardware. Once that is no longer so,
	 * room alone does not restore it: perf has to schedule them again.
	 */
	bool all_running;
	/* The device may be dead or reset. Counts may be lost then, with their running time. */
	bool troubled;
	uint64_t exact_checks, bounded_checks;
};

/* The first open slot from @slot on, or NULL. */
struct slot *next_open(struct reference *ref, struct slot *slot);

#define for_each_slot(s, ref) \
	for (struct slot *s = next_open(ref, (ref)->slots); s; s = next_open(ref, s + 1))

/* Whether @leader's group, disabled members included, has room for @choice. */
bool reference_group_fits(struct reference *ref, const struct slot *leader, int choice);
/* Call when an event was enabled; @rescheduled if perf has then tried every event anew. */
void reference_enabled(struct reference *ref, bool rescheduled);
/* Traffic of @choice; with @miss, what only the same event without its filter counts. */
void reference_traffic(struct reference *ref, const struct choice *choice, bool miss,
		       const struct model_traffic *traffic);
/* Call before a death or a reset, which takes with it what has not been read. */
void reference_trouble(struct reference *ref);
bool reference_any_on(struct reference *ref);
void reference_reset(struct slot *slot);
/* Read the event and check it. */
void reference_check(struct reference *ref, struct slot *slot);
void reference_check_all(struct reference *ref);

#endif
