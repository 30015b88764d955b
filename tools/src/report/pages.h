/* SPDX-License-Identifier: GPL-2.0-only */
/* The two forms of a report. @runs has one recording, or two to compare. */
#ifndef PAGES_H
#define PAGES_H

#include <stdio.h>

#include "recording/recording.h"

void print_text_page(FILE *out, const struct vec *runs);
void print_html_page(FILE *out, const struct vec *runs);

void print_escaped(FILE *out, const char *text);
void print_line_chart(FILE *out, const struct vec *tracks, const char *unit, double seconds);
void print_heat_map(FILE *out, const struct vec *tracks, const char *unit, double seconds);

#endif
