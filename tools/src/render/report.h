/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways in which "stat" shows one interval. */
#ifndef REPORT_H
#define REPORT_H

#include <stdio.h>
#include <time.h>

#include "measure/session.h"
#include "render/template.h"

struct report {
	const struct session *session;
	bool per_socket, per_node;
	bool of_defaults;	/* the user has named nothing */
	const char *program;	/* of the command that runs, or NULL */
	double time;		/* the interval's end, in seconds since counting began */
	struct timespec date;	/* the same by the wall clock */
};

/* What a layout remembers between reports. */
struct screen {
	int rows;		/* 0 unless it is a terminal */
	int columns;		/* 0 unless it tells them */
	int lines;		/* that it has printed since the headings */
	char *headings;
};

/* For people. The first two print nothing and return false if the plan has nothing for them. */
bool report_sockets(FILE *out, const struct report *report, int columns);
bool report_devices(FILE *out, const struct report *report, int columns);
void report_table(FILE *out, const struct report *report, int columns);
void report_line(FILE *out, const struct report *report, struct screen *screen);

/* For programs. A template lasts as long as the plan and @report, and needs one interval read. */
void report_json(struct template *template, const struct report *report);
void report_csv(struct template *template, const struct report *report);
void report_csv_header(struct obstack *out);

#endif
