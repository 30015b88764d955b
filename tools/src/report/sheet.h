/* SPDX-License-Identifier: GPL-2.0-only */
/* What the text and the page both say: tables of values with their marks, and notes. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include <stdio.h>

#include "render/marks.h"
#include "report/comparison.h"

#define SHEET_COLUMNS 8

struct cell {
	const char *text;
	struct marks marks;
};

enum line_kind {
	LINE_PLAIN,
	LINE_SUM,
	LINE_TITLE,	/* of a metric; it has only its first cell */
};

struct line {
	enum line_kind kind;
	struct cell cells[SHEET_COLUMNS];
	size_t len;
	const char *note;	/* or NULL */
	bool note_is_long;	/* too long for its line on a terminal */
};

struct sheet {
	struct line headings;
	struct vec lines;
	struct legend legend;
};

struct fact {
	const char *name, *text;
};

struct note {
	const char *mark, *cause;
	const char *row;	/* NULL if it is about the whole metric */
	bool other_rows;
};

/* sheet.c */
struct line *sheet_add_line(struct sheet *sheet, enum line_kind kind, const char *name);
void line_add_text(struct line *line, const char *text);
void line_add_result(struct line *line, const struct result *result, const char *unit,
		     bool show_scaled);
const char *value_text(double value, const char *unit);
const char *change_text(const struct result *before, const struct result *after, const char *unit);
const char *measured_text(size_t runs, const struct paired_row *row);
struct result mean_of(const struct track *track);
struct result extreme_of(const struct track *track, double value);

/* summary.c */
struct vec run_facts(const struct recording *run);
struct sheet summary_sheet(const struct comparison *comparison);
struct vec summary_topics(const struct comparison *comparison);
bool has_common_traffic(const struct comparison *comparison);
void summary_add_mean(struct sheet *sheet, size_t runs, const struct paired_metric *metric);

/* details.c */
struct sheet details_sheet(size_t runs, const struct vec *metrics, bool narrow);
struct vec details_notes(const struct paired_metric *metric);
const char *first_gap(const struct vec *metrics);
char *note_text(const struct note *note, const char *metric);

/* text.c and html.c. @named has the metrics that the command line names, or is NULL. */
void print_text(FILE *out, const struct comparison *comparison, const struct vec *named);
void print_page(FILE *out, const struct comparison *comparison, const struct vec *named);

#endif
