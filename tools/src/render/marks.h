/* SPDX-License-Identifier: GPL-2.0-only */
/* The standing of a value, as people read it. */
#ifndef MARKS_H
#define MARKS_H

#include "metric/result.h"

struct marks {
	char text[8];
};

/* "*" assumed, "+" partial, "!" impossible; and with @show_scaled, "~" for a scaled value. */
struct marks result_marks(const struct result *result, bool show_scaled);

/* Why it is missing or impossible, with the row that is the cause. NULL if neither; free it. */
char *result_explain(const struct result *result);

/* What a partial value leaves out. NULL if nothing; free it. */
char *result_lack(const struct result *result);

/* Gathers the standing of the values on a screen, for one line below them. Starts as zeroes. */
struct legend {
	bool assumed, scaled;
	struct result partial, impossible, missing;	/* the first of each */
};

void legend_add(struct legend *legend, const struct result *result);

/* Printable, and within @width. NULL if there is nothing to say; free it. */
char *legend_line(const struct legend *legend, int width);

#endif
