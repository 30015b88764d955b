/* SPDX-License-Identifier: GPL-2.0-only */
/* Refusing a wrong table. Every fault is logged, with the member and its value. */
#ifndef MMIO_PMU_CHECK_H
#define MMIO_PMU_CHECK_H

#include "table.h"

struct mpmu_check {
	struct mpmu_table *table;
	struct device *dev;	/* NULL unless a probe hook completed the table */
	char member[sizeof_field(struct mpmu_hw_reg, member)];
	struct xarray faulty;	/* the registers whose other copies would repeat a fault */
	unsigned int faults;
	bool fatal;		/* the lists cannot be followed */
	bool out_of_memory;
};

/* Name the member that the messages after this are about. */
#define about(...)		snprintf(check->member, sizeof(check->member), __VA_ARGS__)
/* The value is @holds. The message is evaluated only if that is false. */
#define require(holds, ...)	((holds) ? true : mpmu_fault(check, __VA_ARGS__))

#define at_most(what, value, limit) ({ u64 is = (value), most = (limit); \
	require(is <= most, "has %s %#llx, above %#llx", what, is, most); })

/* check.c */
__printf(2, 3) bool mpmu_fault(struct mpmu_check *check, const char *format, ...);
void mpmu_check_members(struct mpmu_check *check, const struct mpmu_desc *desc);
void mpmu_check_events(struct mpmu_check *check, const struct mpmu_table *table);

/* claims.c */
struct mpmu_place mpmu_check_reg(struct mpmu_check *check, const struct mpmu_reg *reg,
				 const struct mpmu_wiring *wiring, enum mpmu_role role);
struct mpmu_bits mpmu_claim(struct mpmu_check *check, const struct mpmu_reg *reg,
			    const struct mpmu_wiring *wiring, enum mpmu_role role, const void *by);

#endif /* MMIO_PMU_CHECK_H */
