/* SPDX-License-Identifier: GPL-2.0-only */
/* The reports in a file of "stat --json" or "stat --csv", one at a time. */
#ifndef SOURCE_H
#define SOURCE_H

#include "recording/csv.h"

struct source {
	const char *name;
	unsigned long line_number;
	struct vec notes;	/* on what was left out; complete at the end */
	/* Private: */
	FILE *file;
	char *line;
	struct csv csv;
	const char *why_no_reports;
	unsigned long reports, other_lines, first_other_line;
};

/* "-" is standard input. */
void source_open(struct source *source, const char *path);

/* Returns NULL at the end, or exits there with the cause if there was no report at all. */
json_t *source_next(struct source *source);

#endif
