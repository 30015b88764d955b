/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines that a series has in a table, and what goes below it. */
#ifndef ENTRIES_H
#define ENTRIES_H

#include <stdio.h>

#include "cmd/commands.h"

struct entry {
	char *name;		/* printable */
	const struct row *row;	/* NULL for a sum of rows */
	int socket, node;	/* -1 if unknown */
	const struct result *result;
};

/* Its PMUs and their slices, or its sockets and nodes if the options say so; not the total. */
struct vec entries_of(const struct series *series, const struct options *options);
void entries_free(struct vec *entries);

/* The first series with that label, or NULL. */
const struct series *plan_find(const struct vec *plan, const char *label);

/* Printable, and to be freed. */
char *row_name(const struct row *row);

const char *marks_of(const char *assumption, const struct result *result);
int percent_measured(double share);
void print_footnotes(FILE *out, const struct vec *plan);

#endif
