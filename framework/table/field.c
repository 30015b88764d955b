// SPDX-License-Identifier: GPL-2.0-only
/* Finding a table's terms and events, and moving values in and out of their bits. */
#include "table.h"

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

const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name)
{
	mpmu_for_each_field(field, fields)
		if (name && field->name && !strcmp(field->name, name))
			return field;
	return NULL;
}
EXPORT_SYMBOL_GPL(mpmu_field_find);

/* A field that the table lacks is zero. */
u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config)
{
	return field ? mpmu_gather(config[field->word], field->bits) : 0;
}

/* The named events, those of fixed counters first. Count up from 0 until NULL. */
const struct mpmu_event *mpmu_nth_event(const struct mpmu_table *table, unsigned int nth)
{
	mpmu_for_each_fixed(fixed, &table->desc)
		if (!nth--)
			return &fixed->event;
	return table->desc.events && table->desc.events[nth].name ? &table->desc.events[nth] : NULL;
}
EXPORT_SYMBOL_GPL(mpmu_nth_event);
