// SPDX-License-Identifier: GPL-2.0-only
/* While this member lasted, index 0 was the cycle counter and 1 the first event counter. */

#include <linux/perf/arm_pmu.h>

static_assert(sizeof_field(struct arm_pmu, num_events));
