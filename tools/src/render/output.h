/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the reports of "stat" go. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "render/report.h"

enum output_format { FORMAT_TEXT, FORMAT_LINE, FORMAT_CSV, FORMAT_JSON };

/*
 * To @path, compressed if it ends in ".gz"; or with NULL, to @fd. Exits if it cannot be written.
 * What the file holds is kept until the first report.
 */
struct output *output_open(const char *path, int fd, enum output_format format);

int output_fd(const struct output *output);

/* @report must be the same struct each time. */
void output_report(struct output *output, const struct report *report);

/* Returns false if a report was lost. */
bool output_close(struct output *output);

#endif
