// SPDX-License-Identifier: GPL-2.0-only
/* Newer kernels keep a context's time and its offset from the clock in a structure. */

#include <linux/perf_event.h>

static inline u64 probe(struct perf_event_context *context)
{
	return context->time.time + context->time.offset;
}
