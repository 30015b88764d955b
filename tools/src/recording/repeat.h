/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A line of JSON nearly always repeats the one before, but for its numbers and its date. Putting
 * those into the tree of the earlier line is several times as fast as parsing it.
 */
#ifndef RECORDING_REPEAT_H
#define RECORDING_REPEAT_H

#include <jansson.h>
#include <stdbool.h>

/* All zeroes has no line. */
struct repeat {
	json_t *report;
	char date[40];		/* of the latest line; that in the tree stays the first */
	char *line;
	size_t len;
	struct hole *holes;
	size_t count;
};

/* @line ends with its newline, and is all that @report was parsed from, with integers as reals. */
void repeat_remember(struct repeat *repeat, json_t *report, const char *line, size_t len);
void repeat_forget(struct repeat *repeat);

/* Makes the tree that of @line. If that differs in more, returns false and spoils the tree. */
bool repeat_apply(struct repeat *repeat, const char *line, size_t len);

#endif
