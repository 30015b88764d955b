/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the records of "stat --csv" into the reports of "stat --json". */
#ifndef CSV_H
#define CSV_H

#include "lib/json.h"
#include "lib/util.h"

struct csv {
	struct vec columns;	/* the header's names; empty until it is seen */
	json_t *report;		/* so far; whoever takes it sets this to NULL */
	json_t *metric;		/* the last of it, until its total is seen */
};

/* Returns false if @line is not the header. */
bool csv_take_header(struct csv *csv, const char *line);

/* Whether @text ends inside a quoted cell, which then goes on in the next line. */
bool csv_is_unfinished(const struct csv *csv, const char *text);

/* Returns false if @text is no record. Sets *@finished to the report before, if it begins one. */
bool csv_take_record(struct csv *csv, const char *text, json_t **finished);

#endif
