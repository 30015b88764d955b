// SPDX-License-Identifier: GPL-2.0-only
/* Every member that pmuv3.c uses, with the type that it assumes. */

#include <linux/perf/arm_pmu.h>

static struct arm_pmu *armpmu;

static_assert(__same_type(armpmu->pmu, struct pmu));
static_assert(__same_type(armpmu->enable, void (*)(struct perf_event *event)));
static_assert(__same_type(armpmu->get_event_idx,
			  int (*)(struct pmu_hw_events *hw_events, struct perf_event *event)));
static_assert(__same_type(&armpmu->attr_groups[0], armpmu->pmu.attr_groups));
static_assert(__same_type(armpmu->supported_cpus, struct cpumask));
static_assert(__same_type(*armpmu->hw_events, struct pmu_hw_events));
static_assert(__same_type(armpmu->hw_events->used_mask[0], unsigned long));
