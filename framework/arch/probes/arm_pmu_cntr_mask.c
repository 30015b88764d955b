// SPDX-License-Identifier: GPL-2.0-only
/* With this mask, in Linux 6.12, an event's index became the number of its counter. */

#include <linux/perf/arm_pmu.h>

static_assert(sizeof_field(struct arm_pmu, cntr_mask));
