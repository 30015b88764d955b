// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.5 lets a PMU appear below its device in sysfs. */

#include <linux/perf_event.h>

static_assert(sizeof_field(struct pmu, parent));
