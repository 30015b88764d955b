/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways to show one interval. */
#ifndef REPORT_H
#define REPORT_H

#include <stdio.h>
#include <time.h>

#include "cmd/commands.h"

struct report {
	const struct options *options;
	const struct vec *plan;
	double time;		/* the interval's end, in seconds since counting began */
	struct timespec date;	/* the same by the wall clock */
};

/* What a layout remembers between reports. */
struct screen {
	int rows;		/* 0 unless it is a terminal */
	int columns;		/* 0 unless it tells them */
	int lines;		/* that it has drawn, or printed since the headings */
	char *headings;
};

/* Prints nothing and returns false if it needs more than @columns; 0 is no limit. */
bool report_table(FILE *out, const struct report *report, int columns);
void report_narrow_table(FILE *out, const struct report *report, int columns);
void report_live(FILE *out, const struct report *report, struct screen *screen);
void report_line(FILE *out, const struct report *report, struct screen *screen);
void report_json(FILE *out, const struct report *report);
void report_csv(FILE *out, const struct report *report, bool with_header);
void report_prometheus(FILE *out, const struct report *report);

#endif
