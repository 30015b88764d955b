/* SPDX-License-Identifier: GPL-2.0-only */
/* Works a recorded metric out again from its raw counts, by the formulas of a metric file. */
#ifndef CORRECT_H
#define CORRECT_H

#include "lib/json.h"
#include "lib/util.h"

/* Adds the file's metrics to @corrections. */
void corrections_read(struct vec *corrections, const char *path);

/*
 * Rewrites the values of @entry, an element of a report's "metrics", if a correction is named
 * like it or like a metric in its formula. Returns whether it did. Exits if counts are lacking.
 */
bool correct_metric(const struct vec *corrections, json_t *entry, const char *run);

#endif
