/* SPDX-License-Identifier: GPL-2.0-only */
/* What perf's formulas may ask about the machine. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>

/* A literal such as "num_packages", in any case. NAN if there is none, or the machine lacks it. */
double machine_constant(const char *name);

/* user_time or system_time: the seconds that all CPUs spent so, in the latest interval. */
bool machine_has_time(const char *name);
double machine_time(const char *name);
void machine_end_interval(void);

#endif
