// SPDX-License-Identifier: GPL-2.0-only
/* Finding a table's terms, and moving values in and out of their config bits. */
#include <linux/ctype.h>

#include "table.h"

/* Return the bits @mask of @from, packed together at bit 0. */
u64 mpmu_gather(u64 from, u64 mask)
{
	u64 value = 0;

	for (unsigned int bit = 0; mask; bit++) {
		u64 lowest = BIT_ULL(__ffs64(mask));

		if (from & lowest)
			value |= BIT_ULL(bit);
		mask &= ~lowest;
	}
	return value;
}

/* Return the low bits of @value, spread over the bits @mask. */
u64 mpmu_scatter(u64 value, u64 mask)
{
	u64 to = 0;

	for (; value && mask; value >>= 1) {
		u64 lowest = BIT_ULL(__ffs64(mask));

		if (value & 1)
			to |= lowest;
		mask &= ~lowest;
	}
	return to;
}

/* Return the largest value that fits in the bits @mask. */
u64 mpmu_mask_max(u64 mask)
{
	return mpmu_gather(U64_MAX, mask);
}

/* True if perf can parse @name as a term, an event or a part of a PMU's name. */
bool mpmu_is_plain_name(const char *name)
{
	const char *end = name;

	while (isascii(*end) && (isalnum(*end) || *end == '_' || *end == '-'))
		end++;
	return end != name && !*end;
}

/* False for the empty row that ends a list, and for no list at all. */
bool mpmu_is_field(const struct mpmu_field *field)
{
	if (!field)
		return false;
	return field->name || field->bits || field->from || field->to.size || field->to.mask;
}

const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name)
{
	for (const struct mpmu_field *field = fields; mpmu_is_field(field); field++) {
		if (field->name && !strcmp(field->name, name))
			return field;
	}
	return NULL;
}

/* Return the row whose config bits are the input of @field. */
const struct mpmu_field *mpmu_field_input(const struct mpmu_table *table,
					  const struct mpmu_field *field)
{
	if (field->from)
		return mpmu_field_find(table->desc.fields, field->from);
	return field;
}

/* @field may be NULL: a term that the table lacks is zero. */
u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config)
{
	if (!field)
		return 0;
	return mpmu_gather(config[field->word], field->bits);
}

void mpmu_field_set(const struct mpmu_field *field, u64 *config, u64 value)
{
	config[field->word] &= ~field->bits;
	config[field->word] |= mpmu_scatter(value, field->bits);
}
