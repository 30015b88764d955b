// SPDX-License-Identifier: GPL-2.0-only
/* From an event's config words to register values. */
#include "table.h"

static bool is_set(const struct mpmu_field *fields, const char *name, const u64 *config)
{
	return mpmu_field_get(mpmu_field_find(fields, name), config);
}

static const char *check_value(const struct mpmu_field *field, const struct mpmu_field *fields,
			       const u64 *config, u64 code)
{
	u64 value = mpmu_field_get(field, config);

	if (!value)
		return NULL;
	if (!mpmu_field_applies(field, code))
		return "a filter does not apply to this event";
	if (value < field->min || (field->max && value > field->max))
		return "a value is outside the range that the device knows";
	if (field->needs && !is_set(fields, field->needs, config))
		return "a filter is given without the term that turns it on";
	if (field->excludes && is_set(fields, field->excludes, config))
		return "two terms exclude each other";
	return NULL;
}

static const char *apply_fields(const struct mpmu_table *table, const struct mpmu_field *fields,
				const u64 *config, unsigned int page, struct mpmu_hw_config *hw)
{
	u64 code = mpmu_field_get(table->event, config);

	mpmu_for_each_field(field, fields) {
		const char *why = check_value(field, fields, config, code);
		int word = mpmu_find_word(table, &field->to, page);
		bool applies = mpmu_field_applies(field, code);

		if (why)
			return why;
		if (word < 0)
			continue;
		if (applies && mpmu_field_encode(field, config, &hw->value[word]))
			return "a value is too wide for its register";
		/* A counter's own words are all written, so nothing of its last user is left. */
		if (applies || mpmu_is_array(&field->to))
			hw->words |= BIT(word);
	}
	for (unsigned int word = 0; word < table->nr_words; word++)
		if (hw->words & BIT(word))
			hw->value[word] ^= table->words[word].inverted;
	hw->shared = hw->words & ~table->per_counter;
	return NULL;
}

static bool has_other_bits(const u64 *config, const u64 *allowed)
{
	for (int i = 0; i < MPMU_CONFIG_WORDS; i++)
		if (config[i] & ~allowed[i])
			return true;
	return false;
}

static const char *apply_fixed(const struct mpmu_table *table, const struct mpmu_fixed *fixed,
			       const u64 *config, struct mpmu_hw_config *hw)
{
	u64 obeyed[MPMU_CONFIG_WORDS] = { };

	obeyed[table->event->word] |= table->event->bits;
	if (table->bank)
		obeyed[table->bank->word] |= table->bank->bits;
	mpmu_for_each_field(field, fixed->fields)
		obeyed[field->word] |= field->bits;
	if (!fixed->any_filter && has_other_bits(config, obeyed))
		return "a fixed counter does not obey this filter";

	hw->fixed = table->nr_programmed + (fixed - table->desc.fixed);
	return apply_fields(table, fixed->fields, config, 0, hw);
}

static u64 bank_of(const struct mpmu_table *table, const u64 *config)
{
	return table->bank ? mpmu_field_get(table->bank, config) : 0;
}

static const struct mpmu_fixed *find_fixed(const struct mpmu_table *table, const u64 *config)
{
	u64 code = mpmu_field_get(table->event, config), bank = bank_of(table, config);

	mpmu_for_each_fixed(fixed, &table->desc)
		if (fixed->event.code == code && fixed->event.bank == bank)
			return fixed;
	return NULL;
}

static const char *apply_programmed(const struct mpmu_table *table, const u64 *config,
				    struct mpmu_hw_config *hw)
{
	u64 code = mpmu_field_get(table->event, config), bank = bank_of(table, config);

	if (bank >= MPMU_MAX_BANKS || !table->pools[bank].size)
		return "no counter has this event code";
	hw->pool = bank;
	mpmu_for_each_constraint(each, &table->desc)
		if (each->bank == bank && code >= each->first_event && code <= each->last_event)
			hw->pool = MPMU_MAX_BANKS + (each - table->desc.constraints);
	hw->pools = table->pools[hw->pool].within;
	return apply_fields(table, table->desc.fields, config, table->pools[bank].page, hw);
}

/* The table's hook may rewrite @config. @leader is the group leader's, or NULL. */
const char *mpmu_encode(const struct mpmu_table *table, u64 *config, const u64 *leader,
			struct mpmu_hw_config *hw)
{
	const struct mpmu_desc *desc = &table->desc;
	const struct mpmu_fixed *fixed;

	memset(hw, 0, sizeof(*hw));
	if (has_other_bits(config, table->named))
		return "a config bit is outside every format field";
	if (desc->encode && !find_fixed(table, config)) {
		const char *why = desc->encode(desc, config, leader);

		if (why)
			return why;
	}
	fixed = find_fixed(table, config);
	return fixed ? apply_fixed(table, fixed, config, hw) : apply_programmed(table, config, hw);
}
EXPORT_SYMBOL_GPL(mpmu_encode);

/* Take the slice terms out of @config. *@slice is -1 for the sum over all slices. */
const char *mpmu_take_slice(const struct mpmu_table *table, u64 *config, int *slice)
{
	const struct mpmu_field *number = &table->slice[0], *enable = &table->slice[1];
	bool enabled = mpmu_field_get(enable, config);

	if (!enabled && mpmu_field_get(number, config))
		return "slice is given without slice_en";
	*slice = enabled ? mpmu_field_get(number, config) : -1;
	config[number->word] &= ~(number->bits | enable->bits);
	return NULL;
}
