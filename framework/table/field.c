// SPDX-License-Identifier: GPL-2.0-only
/* Checking, reading, encoding and printing config fields. */
#include <linux/bitops.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include "field.h"

const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name)
{
	mpmu_for_each_field(field, fields)
		if (field->name && !strcmp(field->name, name))
			return field;
	return NULL;
}

static bool is_one_run(u64 mask)
{
	return !(mask & (mask + (mask & -mask)));
}

static const char *check_field(const struct mpmu_field *field, const struct mpmu_field *fields)
{
	static const u64 unset[MPMU_CONFIG_WORDS];
	u64 reg = 0;

	if (field->word >= MPMU_CONFIG_WORDS)
		return "is in no config word";
	if (!is_one_run(field->bits) || !is_one_run(field->to.mask))
		return "has bits that are not adjacent";
	if (mpmu_field_encode(field, unset, &reg))
		return "has a default too wide for its register";
	if (field->needs && !mpmu_field_find(fields, field->needs))
		return "needs a field that does not exist";
	if (field->first_event > field->last_event)
		return "applies to no event";

	for (const struct mpmu_field *other = fields; other < field; other++) {
		if (field->name && other->name && !strcmp(field->name, other->name))
			return "is named twice";
		if (field->name && other->name && field->word == other->word &&
		    field->bits & other->bits)
			return "overlaps another field";
		if (mpmu_same_reg(&field->to, &other->to) &&
		    mpmu_reg_mask(&field->to) & mpmu_reg_mask(&other->to))
			return "overlaps another field in its register";
	}
	return NULL;
}

/* Return NULL, or what is wrong with the row *@bad. */
const char *mpmu_fields_check(const struct mpmu_field *fields, const struct mpmu_field **bad)
{
	mpmu_for_each_field(field, fields) {
		const char *why = check_field(field, fields);

		if (why) {
			*bad = field;
			return why;
		}
	}
	return NULL;
}
EXPORT_SYMBOL_GPL(mpmu_fields_check);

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
