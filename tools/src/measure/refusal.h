/* SPDX-License-Identifier: GPL-2.0-only */
/* Why mmio-pmu's driver refuses an event, which perf_event_open() cannot say. */
#ifndef REFUSAL_H
#define REFUSAL_H

/* Starts to listen to the driver's tracepoint, for this thread. Returns -1 if it cannot. */
int refusal_listen(void);

/* Stops. Returns the first reason that was given, which the next call overwrites; or NULL. */
const char *refusal_reason(int listener);

#endif
