/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Linux's driver of Alibaba's DRW zeroes and unselects all counters whenever anybody opens an
 * event, and stops them all whenever one ends. Its counts do not show that, but its clock does.
 */
#ifndef CANARY_H
#define CANARY_H

#include "measure/source.h"

/* NULL if the PMU has no clock. */
struct canary *canary_open(const struct source *source);
void canary_start(struct canary *canary);

/* Whether the clock was zeroed since it was started, or stands still now. */
bool canary_has_died(struct canary *canary);
void canary_close(struct canary *canary);

#endif
