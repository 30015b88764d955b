/* SPDX-License-Identifier: GPL-2.0-only */
/* Refusing a wrong table. Each fault is logged once, with the member and its value. */
#ifndef MMIO_PMU_CHECK_H
#define MMIO_PMU_CHECK_H

#include <linux/xarray.h>

#include "table.h"

#define MPMU_MEMBER_NAME_SIZE	96

/* The state of one table's compilation */
struct mpmu_check {
	struct mpmu_table *table;
	const char *source;			/* what each message begins with */
	char member[MPMU_MEMBER_NAME_SIZE];	/* what the next message is about */
	struct list_head claims;
	struct xarray reported;			/* members at fault, by address */
	unsigned int faults;
	bool fatal;				/* compiling would follow a bad index or name */
	bool out_of_memory;
};

/* fault.c */
__printf(2, 3) void mpmu_about(struct mpmu_check *check, const char *format, ...);
void mpmu_about_field(struct mpmu_check *check, const struct mpmu_fixed *fixed,
		      const struct mpmu_field *field);
__printf(2, 3) void mpmu_fault(struct mpmu_check *check, const char *format, ...);
bool mpmu_check_limit(struct mpmu_check *check, const char *what, u64 value, u64 limit);
void mpmu_check_name(struct mpmu_check *check, const char *name);
bool mpmu_was_reported(struct mpmu_check *check, const void *member);
void mpmu_mark_reported(struct mpmu_check *check, const void *member);

/* check.c */
void mpmu_check_members(struct mpmu_check *check);

/* check-fields.c */
void mpmu_check_fields(struct mpmu_check *check, const struct mpmu_fixed *fixed);

/* claim.c */
struct mpmu_loc mpmu_check_reg(struct mpmu_check *check, const struct mpmu_reg *reg,
			       const struct mpmu_layout *layout, enum mpmu_reg_type type);
struct mpmu_hw_reg *mpmu_claim(struct mpmu_check *check, const struct mpmu_reg *reg,
			       const struct mpmu_loc *loc, enum mpmu_reg_type type,
			       const void *overlap_key);
void mpmu_free_claims(struct mpmu_check *check);

/* names.c */
void mpmu_compile_events(struct mpmu_check *check);

#endif /* MMIO_PMU_CHECK_H */
