// SPDX-License-Identifier: GPL-2.0-only
/* Reading, encoding and printing one config field. */
#include <linux/bitops.h>
#include <linux/sysfs.h>

#include "field.h"

u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config)
{
	return (config[field->word] & field->bits) >> __ffs64(field->bits);
}
EXPORT_SYMBOL_GPL(mpmu_field_get);

/* OR the field's value into @reg; -EINVAL if its register bits cannot hold it. */
int mpmu_field_encode(const struct mpmu_field *field, const u64 *config, u64 *reg)
{
	u64 value = mpmu_field_get(field, config) ?: field->if_zero;
	u64 mask = mpmu_reg_mask(&field->to);

	if (!mask)
		return 0;
	if (value & ~(mask >> __ffs64(mask)))
		return -EINVAL;

	*reg |= value << __ffs64(mask);
	return 0;
}
EXPORT_SYMBOL_GPL(mpmu_field_encode);

/* @buf is the page that sysfs gave to a show method. */
ssize_t mpmu_field_format(const struct mpmu_field *field, char *buf)
{
	static const char * const words[MPMU_CONFIG_WORDS] = { "config", "config1", "config2" };
	DECLARE_BITMAP(bits, 64);

	bitmap_from_u64(bits, field->bits);
	return sysfs_emit(buf, "%s:%*pbl\n", words[field->word], 64, bits);
}
EXPORT_SYMBOL_GPL(mpmu_field_format);
