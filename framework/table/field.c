// SPDX-License-Identifier: GPL-2.0-only
/* Reading, encoding and printing config fields. */
#include <linux/bitmap.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include "field.h"

/* The bits @mask of @from, moved together at bit 0 */
u64 mpmu_gather(u64 from, u64 mask)
{
	u64 value = 0;

	for (u64 bit = 1; mask; bit <<= 1, mask &= mask - 1)
		if (from & mask & -mask)
			value |= bit;
	return value;
}

/* The low bits of @value, spread over @mask */
u64 mpmu_scatter(u64 value, u64 mask)
{
	u64 to = 0;

	for (; value && mask; value >>= 1, mask &= mask - 1)
		if (value & 1)
			to |= mask & -mask;
	return to;
}
EXPORT_SYMBOL_GPL(mpmu_scatter);

bool mpmu_fits(u64 value, u64 mask)
{
	return fls64(value) <= hweight64(mask);
}

const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name)
{
	mpmu_for_each_field(field, fields)
		if (field->name && !strcmp(field->name, name))
			return field;
	return NULL;
}
EXPORT_SYMBOL_GPL(mpmu_field_find);

u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config)
{
	return mpmu_gather(config[field->word], field->bits);
}

/* OR the field's value into @reg; -EINVAL if its register bits cannot hold it. */
int mpmu_field_encode(const struct mpmu_field *field, const u64 *config, u64 *reg)
{
	u64 value = mpmu_field_get(field, config), mask = mpmu_reg_mask(&field->to);

	value = value ? field->if_set ?: value : field->if_zero;
	if (mask && !mpmu_fits(value, mask))
		return -EINVAL;
	*reg |= mpmu_scatter(value, mask);
	return 0;
}

/* @buf is the page that sysfs gave to a show method. */
ssize_t mpmu_field_format(const struct mpmu_field *field, char *buf)
{
	static const char * const words[MPMU_CONFIG_WORDS] = { "config", "config1", "config2" };
	DECLARE_BITMAP(bits, 64);

	bitmap_from_u64(bits, field->bits);
	return sysfs_emit(buf, "%s:%*pbl\n", words[field->word], 64, bits);
}
