/* SPDX-License-Identifier: GPL-2.0-only */
/* What "top" shows. It is a copy, with all text printable, so the session may change under it. */
#ifndef TOP_MODEL_H
#define TOP_MODEL_H

#include <time.h>

#include "measure/session.h"

#define HISTORY_LEN	256
#define PANEL_PARTS	2

/* A channel, a port or a slice. */
struct item {
	char *name;
	int socket;
	double parts[PANEL_PARTS];	/* such as reads and writes */
	double share;
	double history[HISTORY_LEN];	/* of the parts' sum, the latest first; NAN if missing */
	char *details;			/* lines of text */
	bool present;
};

struct panel {
	const char *title;
	const char *unit;
	const char *series[PANEL_PARTS];	/* their labels; the second may be NULL */
	const char *legend[PANEL_PARTS];
	bool assumes;
	struct vec items;
	/* The user's place in it: */
	size_t cursor, scroll;
};

/* One series, by socket and then in all. */
struct column {
	const char *series;
	const char *heading;
	char *unit;		/* NULL while no PMU has it */
	bool assumes;
	struct result *results;
};

struct model {
	struct vec columns;
	int *sockets;		/* -1 stands for PMUs whose socket is unknown */
	size_t socket_count;
	struct vec panels;
	size_t pmu_count;
	char *assumptions;	/* lines of text */
	time_t date;
};

/* Without requests in @options, it asks for the common names. */
struct session *model_open(struct model *model, struct session_options *options);
void model_update(struct model *model, const struct session *session);

#endif
