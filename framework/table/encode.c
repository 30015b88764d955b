// SPDX-License-Identifier: GPL-2.0-only
/* From an event's config words to register values. */
#include "table.h"

static const char *apply_fields(struct mpmu_setting *setting, const struct mpmu_layout *layout,
				const struct mpmu_field *fields, const u64 *config, u64 code)
{
	mpmu_for_each_field(field, fields) {
		int word = mpmu_layout_word(layout, &field->to);
		bool given = mpmu_field_get(field, config);

		if (field->last_event && (code < field->first_event || code > field->last_event)) {
			if (given)
				return "a filter does not apply to this event";
			continue;
		}
		if (given && field->needs &&
		    !mpmu_field_get(mpmu_field_find(fields, field->needs), config))
			return "a filter is given without the term that turns it on";
		if (word < 0)
			continue;
		if (mpmu_field_encode(field, config, &setting->value[word]))
			return "a value is too wide for its register";
		setting->words |= BIT(word);
	}
	return NULL;
}

static bool has_other_bits(const u64 *config, const u64 *allowed)
{
	for (int i = 0; i < MPMU_CONFIG_WORDS; i++)
		if (config[i] & ~allowed[i])
			return true;
	return false;
}

static const char *apply_fixed(struct mpmu_setting *setting, const struct mpmu_layout *layout,
			       const struct mpmu_fixed *fixed, const u64 *config)
{
	u64 obeyed[MPMU_CONFIG_WORDS] = { };

	obeyed[layout->event->word] |= layout->event->bits;
	if (layout->bank)
		obeyed[layout->bank->word] |= layout->bank->bits;
	mpmu_for_each_field(field, fixed->fields)
		obeyed[field->word] |= field->bits;
	if (has_other_bits(config, obeyed))
		return "a fixed counter does not obey this filter";

	setting->fixed = fixed - layout->desc->fixed;
	return apply_fields(setting, layout, fixed->fields, config, fixed->event.code);
}

/* The table's hook may rewrite @config. @leader is the group leader's, or NULL. */
const char *mpmu_setting_init(struct mpmu_setting *setting, const struct mpmu_layout *layout,
			      u64 *config, const u64 *leader)
{
	u64 bank = layout->bank ? mpmu_field_get(layout->bank, config) : 0;
	u64 code = mpmu_field_get(layout->event, config);
	const struct mpmu_desc *desc = layout->desc;
	const char *why;

	*setting = (struct mpmu_setting){ .fixed = -1 };
	if (has_other_bits(config, layout->named))
		return "a config bit is outside every format field";

	mpmu_for_each_fixed(fixed, desc)
		if (fixed->event.code == code && fixed->event.bank == bank)
			return apply_fixed(setting, layout, fixed, config);

	if (bank >= MPMU_MAX_BANKS || !layout->pool[bank])
		return "no counter has this event code";
	why = desc->encode ? desc->encode(desc, config, leader) : NULL;
	if (why)
		return why;

	/* All of them, so that nothing of the counter's previous user is left. */
	setting->words = layout->per_counter;
	setting->bank = bank;
	return apply_fields(setting, layout, desc->fields, config, code);
}
