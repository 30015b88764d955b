// SPDX-License-Identifier: GPL-2.0-only
/* Since Linux 6.2 all PMUs share a CPU's context, and each has a part of it. */

#include <linux/perf_event.h>

static_assert(sizeof_field(struct pmu, cpu_pmu_context));
