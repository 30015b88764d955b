/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is measured. A series is one metric or event with one set of filters.
 * It has a row for each PMU, and a row has a counter for each event.
 */
#ifndef MEASURE_H
#define MEASURE_H

#include "machine/device.h"
#include "metric/metric.h"
#include "metric/tally.h"

/* One perf event of a counter. */
struct part {
	const struct encoding *encoding;	/* the source's */
	bool alone;		/* it must not be in a group with others */
	const struct open_event *event;	/* NULL while it is not counted */
};

struct counter {
	const char *name;	/* as the formula spells it */
	const char *terms;
	bool is_clock;		/* which filters do not concern */
	bool snapshot;		/* a level, not a running total */
	bool of_ports;		/* a sum over ports, or one of them: each part is placed singly */
	struct vec parts;	/* whose counts add up to it; nearly always one */
	/* Of the latest interval: */
	struct reading raw;
	double count;		/* scaled up to the whole of it; NAN if it never ran */
};

/* A PMU that spans sockets, as those of x86 do, has a row for each. */
struct row {
	const struct pmu *pmu;
	char *name;		/* for people: the PMU's label or name, or the device's */
	int node, socket;	/* -1 if unknown */
	int slice;		/* -1 for the whole PMU */
	struct vec slices;	/* with per_slice, a row for each slice of this one */
	const struct device *device;	/* NULL unless the row is that of a PCI device */
	const struct device_view *view;
	const struct metric *metric;	/* a common name has a formula for each kind of PMU */
	struct vec counters;
	struct tally tally;	/* of the latest interval; .reason says if the PMU did not count */
	struct bounds bounds;
	struct result result;
	void *user;		/* the command's own */

	const struct series *series;
	const struct formula *formula;
	struct source *source;
	enum reason refusal;	/* why its events are not open */
};

/* Some rows of a series, such as those of one socket. */
struct subtotal {
	int id;			/* of the socket or node; -1 if that is unknown */
	struct vec rows, tallies;
	struct bounds bounds;
	struct result result;
};

struct series {
	const char *name;	/* the metric's or the event's, unless name= gives another */
	const char *filter;
	const char *label;	/* name/filter/ */
	const char *unit_text;
	struct unit unit;
	enum value_kind kind;
	bool is_utilization;	/* its rows are those of a bandwidth, as shares of the peak */
	const struct metric *metric;	/* that of the first row */
	const char *assumption;	/* those of all its rows, or "" */
	struct vec rows;
	struct vec absent;	/* struct absent_device: those that should have a row */
	struct vec sockets, nodes;	/* struct subtotal, by rising id */
	struct subtotal all;
	struct result total;	/* that of @all */

	bool swept;		/* its filter is one step of a range, as in rank=0-3 */
	bool of_whole_kinds;	/* it is not for single PMUs or devices */
	unsigned int braces;	/* series with the same number above 0 are to be one perf group */
	struct series *namesake;	/* while planning: an earlier one with the same label */
};

/* The first series with that label, or NULL. */
const struct series *plan_find(const struct vec *plan, const char *label);

/* Whether it is only the length of each interval, for which nothing is counted. */
bool series_is_duration(const struct series *series);

/* That of @row, or without one that of a sum of rows. */
const char *assumption_of(const struct series *series, const struct row *row);

/* After the sources have been read, for an interval of @seconds. */
void series_update(struct series *series, double seconds);

/* Over any of the series' rows, or of their slices. */
struct result series_result(const struct series *series, const struct vec *rows);

#endif
