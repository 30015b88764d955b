/* SPDX-License-Identifier: GPL-2.0-only */
/* What the unit of a metric or an event means. */
#ifndef UNIT_H
#define UNIT_H

#include <stdbool.h>

enum unit_kind {
	UNIT_OTHER,	/* such as ns or B/cycle */
	UNIT_EVENTS,	/* no unit, or only a prefix */
	UNIT_BYTES,
	UNIT_CYCLES,	/* Hz */
	UNIT_PERCENT,
};

struct unit {
	enum unit_kind kind;
	bool is_rate;	/* it is per second */
	bool is_none;	/* the text is empty */
	double factor;	/* to events, bytes or cycles: 1024 for KiB/s */
};

/* Knows "B/s", "MiB", "GHz", "M/sec" and their like. */
struct unit unit_parse(const char *text);

#endif
