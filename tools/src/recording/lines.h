/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of a recording, compressed or not, and what was wrong with them. */
#ifndef RECORDING_LINES_H
#define RECORDING_LINES_H

#include <zlib.h>

#include "lib/util.h"

struct lines {
	const char *name;
	unsigned long number;
	char *text;		/* the current line, with its newline if it has one */
	size_t len;
	/* Those that were left out: */
	unsigned long skipped, first_skipped;
	const char *first_cause;
	unsigned long cut;	/* the last line, if it is one of them */

	gzFile file;
	char *buffer;
	size_t size, filled;
};

/* "-" is standard input. */
void lines_open(struct lines *lines, const char *path);
bool lines_next(struct lines *lines);

/* Leaves the current line out. The cause follows "line 7 ". */
void lines_skip(struct lines *lines, const char *fmt, ...) __attribute__((format(printf, 2, 3)));

/* Exits, naming the file and the current line. */
void lines_refuse(const struct lines *lines, const char *fmt, ...)
	__attribute__((format(printf, 2, 3), noreturn));

/* Adds a sentence to @notes for each kind of damage. */
void lines_close(struct lines *lines, struct vec *notes);

#endif
