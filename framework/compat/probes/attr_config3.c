// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.3 added a fourth config word. */

#include <linux/perf_event.h>

static_assert(sizeof_field(struct perf_event_attr, config3));
