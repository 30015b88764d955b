/* SPDX-License-Identifier: GPL-2.0-only */
/* What the layouts for people share. */
#ifndef RENDER_TEXT_H
#define RENDER_TEXT_H

#include "render/marks.h"
#include "render/report.h"

#define USUAL_COLUMNS 80

/* The one line of footnotes, if there are any, and the time, followed by @remark. */
void print_footer(FILE *out, const struct report *report, const struct legend *legend, int columns,
		  const char *remark);

/* Rounded down, so that 100% means all of the time. */
int percent_measured(double share);

#endif
