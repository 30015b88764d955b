/* SPDX-License-Identifier: GPL-2.0-only */
/* Refusing a wrong table. Every fault is logged, with the member and its value. */
#ifndef MMIO_PMU_CHECK_H
#define MMIO_PMU_CHECK_H

#include "table.h"

struct mpmu_check {
	struct mpmu_table *table;
	struct device *dev;	/* NULL unless a probe hook completed the table */
	unsigned int faults;
};

/* The value is @holds. The message is evaluated only if that is false. */
#define mpmu_require(check, holds, ...)	((holds) ? true : mpmu_fault(check, __VA_ARGS__))

__printf(2, 3) bool mpmu_fault(struct mpmu_check *check, const char *format, ...);

/* These two return false if the checks that follow cannot rely on the lists. */
bool mpmu_check_banks(struct mpmu_check *check);
bool mpmu_check_fields(struct mpmu_check *check);
void mpmu_check_members(struct mpmu_check *check);
void mpmu_check_events(struct mpmu_check *check, bool can_encode);
int mpmu_check_registers(struct mpmu_check *check);

#endif /* MMIO_PMU_CHECK_H */
