/* SPDX-License-Identifier: GPL-2.0-only */
/* One field row gives a term's sysfs format, its limit and its encoding. */
#ifndef MMIO_PMU_FIELD_H
#define MMIO_PMU_FIELD_H

#include "mmio_pmu.h"

static inline bool mpmu_is_array(const struct mpmu_reg *reg)
{
	return reg->stride || reg->lane;
}

/* In an array of lanes, the bits of counter 0 */
static inline u64 mpmu_reg_mask(const struct mpmu_reg *reg)
{
	if (reg->mask || !reg->size)
		return reg->mask;
	return GENMASK_ULL(min(reg->lane ?: 8 * reg->size, 64) - 1, 0);
}

static inline bool mpmu_same_reg(const struct mpmu_reg *a, const struct mpmu_reg *b)
{
	return a->offset == b->offset && a->stride == b->stride && a->size == b->size &&
	       a->page == b->page && a->lane == b->lane && a->lanes == b->lanes;
}

static inline bool mpmu_field_applies(const struct mpmu_field *field, u64 code)
{
	return !field->last_event || (code >= field->first_event && code <= field->last_event);
}

#define mpmu_for_each_field(field, list) \
	for (const struct mpmu_field *field = (list); field && field->bits; field++)

u64 mpmu_gather(u64 from, u64 mask);
u64 mpmu_scatter(u64 value, u64 mask);
bool mpmu_fits(u64 value, u64 mask);

const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name);

/* @config is config, config1 and config2, in that order. */
u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config);
int mpmu_field_encode(const struct mpmu_field *field, const u64 *config, u64 *reg);
ssize_t mpmu_field_format(const struct mpmu_field *field, char *buf);

#endif /* MMIO_PMU_FIELD_H */
