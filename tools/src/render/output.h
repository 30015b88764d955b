/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the reports of "stat" go. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "cmd/commands.h"

/* Exits if a file cannot be written. */
struct output *output_open(const struct options *options);

/* Shows the session's latest interval, which ended @time seconds after counting began. */
void output_report(struct output *output, const struct session *session, double time);

/* Returns false if a report was lost. */
bool output_close(struct output *output);

#endif
