/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MMIO_PMU_PERF_BUGS_H
#define MMIO_PMU_PERF_BUGS_H

#include "compat.h"

unsigned int mpmu_perf_users(struct pmu *pmu);
void mpmu_end_rotation(struct pmu *pmu);
void mpmu_mend_leader(struct perf_event *leader, struct pmu *pmu);
void mpmu_prepare_detach(struct perf_event *event);

#endif /* MMIO_PMU_PERF_BUGS_H */
