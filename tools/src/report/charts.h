/* SPDX-License-Identifier: GPL-2.0-only */
/* Line charts and heat maps, in SVG. Two runs share their scales of time and of value. */
#ifndef REPORT_CHARTS_H
#define REPORT_CHARTS_H

#include <stdio.h>

#include "report/comparison.h"

void print_escaped(FILE *out, const char *text);

/* A line for each run, or for each socket of one run. Nothing if the metric has no total. */
void print_line_chart(FILE *out, const struct comparison *comparison,
		      const struct paired_metric *metric, int width, int height);

/* @rows has struct paired_row. Two runs are side by side. */
void print_heat_map(FILE *out, const struct comparison *comparison, const struct vec *rows,
		    const char *unit, int width);

/* Whether the rows of each run have the same values at the same times, to the eye. */
bool rows_are_alike(const struct comparison *comparison, const struct vec *rows);

#endif
