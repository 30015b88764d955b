// SPDX-License-Identifier: GPL-2.0-only
/* From an event's config words to register values. */
#include "table.h"

static const char *apply_fields(const struct mpmu_table *table, const struct mpmu_field *fields,
				const u64 *config, u8 page, struct mpmu_hw_config *hw)
{
	u64 code = mpmu_field_get(table->event, config);

	mpmu_for_each_field(field, fields) {
		u64 value = mpmu_field_get(field, config), mask = mpmu_reg_mask(&field->to);
		unsigned int word = mpmu_find_word(table, &field->to, page);
		bool applies = code >= field->first_event && code <= (field->last_event ?: U64_MAX);

		if (value && !applies)
			return "a filter does not apply to this event";
		if (value && (value < field->min || value > (field->max ?: U64_MAX)))
			return "a value is outside the range that the device knows";
		if (value && field->needs &&
		    !mpmu_field_get(mpmu_field_find(fields, field->needs), config))
			return "a filter is given without the term that turns it on";
		if (value && mpmu_field_get(mpmu_field_find(fields, field->excludes), config))
			return "two terms exclude each other";
		/* A counter's own words are all written, so nothing of its last user is left. */
		if (!mask || !(applies || mpmu_is_array(&field->to)))
			continue;

		value = value ? field->if_set ?: value : applies ? field->if_zero : 0;
		if (value > mpmu_most_for(mask))
			return "a value is too wide for its register";
		hw->value[word] |= mpmu_scatter(value, mask);
		hw->words |= BIT(word);
		hw->shared |= !mpmu_is_array(&field->to) << word;
	}
	for (unsigned int word = 0; word < table->nr_words; word++)
		if (hw->words & BIT(word))
			hw->value[word] ^= table->words[word].inverted;
	return NULL;
}

/* Whether @config has a filter that @fixed does not obey */
static bool has_other_filter(const struct mpmu_table *table, const struct mpmu_fixed *fixed,
			     const u64 *config)
{
	u64 other[] = { config[0], config[1], config[2] };

	mpmu_for_each_field(field, table->desc.fields)
		if (field == table->event || field == table->bank)
			other[field->word] &= ~field->bits;
	mpmu_for_each_field(field, fixed->fields)
		other[field->word] &= ~field->bits;
	return memchr_inv(other, 0, sizeof(other));
}

static const struct mpmu_fixed *find_fixed(const struct mpmu_table *table, const u64 *config)
{
	mpmu_for_each_fixed(fixed, &table->desc)
		if (fixed->event.code == mpmu_field_get(table->event, config) &&
		    fixed->event.bank == mpmu_field_get(table->bank, config))
			return fixed;
	return NULL;
}

static const struct mpmu_pool *find_pool(const struct mpmu_table *table, const u64 *config)
{
	u64 code = mpmu_field_get(table->event, config), bank = mpmu_field_get(table->bank, config);

	mpmu_for_each_constraint(each, &table->desc)
		if (each->bank == bank && code >= each->first_event && code <= each->last_event)
			return &table->pools[MPMU_MAX_BANKS + each - table->desc.constraints];
	return bank < MPMU_MAX_BANKS && table->pools[bank].size ? &table->pools[bank] : NULL;
}

/* The table's hook may rewrite @config. @leader is the group leader's, or NULL. */
const char *mpmu_encode(const struct mpmu_table *table, u64 *config, const u64 *leader,
			struct mpmu_hw_config *hw)
{
	const struct mpmu_desc *desc = &table->desc;
	const struct mpmu_fixed *fixed;
	const struct mpmu_pool *pool;
	const char *why = NULL;

	memset(hw, 0, sizeof(*hw));
	for (int i = 0; i < MPMU_CONFIG_WORDS; i++)
		if (config[i] & ~table->named[i])
			return "a config bit is outside every format field";
	if (desc->encode && !find_fixed(table, config))
		why = desc->encode(desc, config, leader);
	if (why)
		return why;

	fixed = find_fixed(table, config);
	if (fixed && !fixed->any_filter && has_other_filter(table, fixed, config))
		return "a fixed counter does not obey this filter";
	if (fixed) {
		hw->fixed = table->nr_programmed + (fixed - desc->fixed);
		return apply_fields(table, fixed->fields, config, 0, hw);
	}
	pool = find_pool(table, config);
	if (!pool)
		return "no counter has this event code";
	hw->pools = pool->within;
	return apply_fields(table, desc->fields, config, pool->page, hw);
}
EXPORT_SYMBOL_GPL(mpmu_encode);
