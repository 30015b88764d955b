/* SPDX-License-Identifier: GPL-2.0-only */
/* For a folder's cases.c, which tests what only that family does. */
#ifndef LAB_FAMILIES_H
#define LAB_FAMILIES_H

#include "device.h"

/* Run @table on each device whose model is of this @kind, a shell pattern. */
#define FAMILY_CASES(kind, table)					\
	[[gnu::constructor]] static void register_##table(void)		\
	{								\
		family_register(kind, table);				\
	}
void family_register(const char *kind, const struct device_case *table);

/* Conditions for struct device_case. */
bool is_first(const struct device *dev);	/* of its kind on the board */
bool is_ours(const struct device *dev);		/* not under Linux's own driver */
bool is_our_first(const struct device *dev);

bool is_variant(const struct device *dev, const char *variant);

/* An open event, and what it should have counted so far. */
struct tally {
	const struct device *dev;
	struct event event;
	int fd;
	uint64_t expected;
};

struct tally tally_open(const struct device *dev, struct event event, int group);
void tally_inject(struct tally *tally, uint64_t count);
void tally_check(const struct tally *tallies, unsigned int count);
/*
 * Inject @eighths eighths of the counters' range into each event, at just under
 * the device's top rate and without reading. The devices must have one owner.
 */
void tally_run_unread(struct tally *tallies, unsigned int count, unsigned int eighths);
/* Three wraps, with traffic before each access: it shows a count that is read and rewritten. */
void wraps_under_traffic(struct device *dev);

#endif
