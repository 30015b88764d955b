/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Some of Linux's drivers zero all counters when another user comes, and one also stops them when
 * a user leaves. The counts need not show that, but a clock does. Where a PMU has none, its
 * busiest event stands in. drivers.json names them as "canaries".
 */
#ifndef CANARY_H
#define CANARY_H

#include "measure/source.h"

/* NULL if the PMU needs none, or has none. */
struct canary *canary_open(const struct source *source);
void canary_start(struct canary *canary);

/* Whether the clock was zeroed since it was started, or the driver has stopped it. */
bool canary_has_died(struct canary *canary);
void canary_close(struct canary *canary);

#endif
