/* SPDX-License-Identifier: GPL-2.0-only */
/* What both the text and the HTML report say. All text is safe for a terminal. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include "recording/recording.h"

#define SUMMARY_COLUMNS 7

enum line_kind {
	LINE_HEADINGS,
	LINE_METRIC,	/* has only its first cell */
	LINE_PMU,
	LINE_TOTAL,
};

struct table_line {
	enum line_kind kind;
	const char *cells[SUMMARY_COLUMNS];
};

struct fact {
	const char *name;
	const char *text;
};

/* @runs has one recording, or two to compare. */
struct vec summary_table(const struct vec *runs);
struct vec summary_assumptions(const struct vec *runs);
struct vec summary_facts(const struct recording *run);

#endif
