/* SPDX-License-Identifier: GPL-2.0-only */
/* One field row gives a term's sysfs format, its limit and its encoding. */
#ifndef MMIO_PMU_FIELD_H
#define MMIO_PMU_FIELD_H

#include "mmio_pmu.h"

static inline u64 mpmu_reg_mask(const struct mpmu_reg *reg)
{
	if (reg->mask || !reg->size)
		return reg->mask;
	return reg->size == 8 ? U64_MAX : U32_MAX;
}

static inline bool mpmu_same_reg(const struct mpmu_reg *a, const struct mpmu_reg *b)
{
	return a->offset == b->offset && a->stride == b->stride && a->size == b->size &&
	       a->page == b->page;
}

#define mpmu_for_each_field(field, list) \
	for (const struct mpmu_field *field = (list); field && field->bits; field++)

const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name);
const char *mpmu_fields_check(const struct mpmu_field *fields, const struct mpmu_field **bad);

/* @config is config, config1 and config2, in that order. */
u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config);
int mpmu_field_encode(const struct mpmu_field *field, const u64 *config, u64 *reg);
ssize_t mpmu_field_format(const struct mpmu_field *field, char *buf);

#endif /* MMIO_PMU_FIELD_H */
