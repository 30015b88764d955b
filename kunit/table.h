/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MMIO_PMU_KUNIT_TABLE_H
#define MMIO_PMU_KUNIT_TABLE_H

#include "fixture.h"

#define TABLE_MOST_VARIANTS	32
#define TABLE_ALIAS(list, target) \
	extern const struct mpmu_cspmu_variant list[TABLE_MOST_VARIANTS] __alias(target)

/* What one file of vendors/ holds: a driver or CoreSight variants. The other is empty. */
struct table_file {
	const struct mpmu_driver *driver;
	const struct mpmu_cspmu_variant *variants;
};

extern const struct table_file table_file_arm__cspmu;

void table_events_count(struct kunit *test);
void table_filters_reach_registers(struct kunit *test);
void table_wraps_are_caught(struct kunit *test);

#endif /* MMIO_PMU_KUNIT_TABLE_H */
