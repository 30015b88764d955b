/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways to show one interval. @time is its end, in seconds since counting began. */
#ifndef REPORT_H
#define REPORT_H

#include <stdio.h>

#include "measure/measure.h"

void report_table(FILE *out, const struct vec *plan, double time);
void report_table_in_place(FILE *terminal, const struct vec *plan, double time);
void report_json(FILE *out, const struct vec *plan, double time);
void report_csv(FILE *out, const struct vec *plan, double time);

void prometheus_check(const char *path);
void prometheus_replace(const char *path, const struct vec *plan);

#endif
