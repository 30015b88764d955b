/* SPDX-License-Identifier: GPL-2.0-only */
/* Why the kernel refuses an event, which perf_event_open() cannot say. */
#ifndef REFUSAL_H
#define REFUSAL_H

#include "measure/plan.h"

/* After source_fit() has failed for @parts of the row. It may end the command. */
void explain_refusal(const struct row *row, const struct vec *parts, int error,
		     enum strictness strictness);

#endif
