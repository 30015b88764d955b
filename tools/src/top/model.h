/* SPDX-License-Identifier: GPL-2.0-only */
/* What "top" shows. It is a copy, so the session's plan may change under it. */
#ifndef TOP_MODEL_H
#define TOP_MODEL_H

#include "measure/session.h"

#define HISTORY_LEN	256
#define PANEL_PARTS	2

enum grouping { BY_SOCKET, BY_NODE, GROUPINGS };

/* What a line is about: a PMU, a slice, a PCI device, or the sum of a socket or a node. */
struct subject {
	const char *name;
	const struct pmu *pmu;	/* NULL for a sum */
	const char *devices;	/* the names of the PCI devices that it sees, or "" */
	const char *scope;	/* of a device that is not measured alone, or "" */
	int places[GROUPINGS];	/* -1 if unknown */
	struct vec items;
};

/* One series at one subject. */
struct item {
	struct subject *subject;
	const char *label, *unit;
	bool is_percent;
	const char *name;	/* in its panel */
	int part;		/* which of the panel's series it is of */
	struct result result;
	double history[HISTORY_LEN];	/* the latest first; NAN if missing */
	unsigned long round;	/* in which it was last measured */
};

struct panel {
	const char *title;
	const char *series[PANEL_PARTS];	/* labels; a subject has a line for each */
	const char *split;	/* NULL, or the series that is the first part of a line's bar */
	const char *legend[PANEL_PARTS];
	bool of_sums;
	struct vec items;
	/* The user's place in it: */
	size_t cursor, scroll;
};

/* Of the table of sums. */
struct column {
	const char *series;
	const char *heading;
};

struct model {
	bool common;		/* it shows the common names, and not the user's */
	enum grouping grouping;
	struct vec columns, panels;
	struct vec sums[GROUPINGS];	/* struct subject, by rising id */
	struct subject total;
	struct map subjects;
	size_t pmu_count;
	char *notes;		/* lines of text: what the formulas assume and leave out */
	unsigned long round, plan;
};

/* Adds the common names to @options if that asks for nothing. */
void model_init(struct model *model, struct session_options *options);
void model_update(struct model *model, const struct session *session);
void model_group(struct model *model, enum grouping grouping);

/* NULL unless the latest interval has measured that series there. */
struct item *model_item(const struct model *model, const struct subject *subject,
			const char *label);

/* For people, to be freed: a socket is "0", or "1 (2364)" with firmware's ID. */
char *place_text(enum grouping grouping, int id);
const char *grouping_name(enum grouping grouping);
const char *grouping_heading(enum grouping grouping);

#endif
