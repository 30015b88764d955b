// SPDX-License-Identifier: GPL-2.0-only
/* From an event's config words to register values. */
#include "table.h"

static bool is_for_event(const struct mpmu_field *field, u64 code)
{
	return !field->last_event || (code >= field->first_event && code <= field->last_event);
}

/* True if one of the rows that are for some events only takes @input for this event. */
static bool is_taken_for_event(const struct mpmu_table *table, const struct mpmu_field *fields,
			       const struct mpmu_field *input, u64 code)
{
	for (const struct mpmu_field *field = fields; mpmu_is_field(field); field++) {
		const struct mpmu_field *other = mpmu_field_input(table, field);

		if (field->last_event && is_for_event(field, code) &&
		    other->word == input->word && other->bits & input->bits)
			return true;
	}
	return false;
}

static bool is_given(const struct mpmu_table *table, const char *term, const u64 *config)
{
	return mpmu_field_get(mpmu_field_find(table->desc.fields, term), config);
}

/* The user has given @value, which is not zero, to a row that is for the event. */
static const char *check_value(const struct mpmu_table *table, const struct mpmu_field *field,
			       u64 value, const u64 *config)
{
	if (field->refused)
		return field->refused;
	if (value < field->min || (field->max && value > field->max))
		return "a value is outside the range that the device knows";
	if (field->needs && !is_given(table, field->needs, config))
		return "a filter is given without the term that turns it on";
	if (field->excludes && is_given(table, field->excludes, config))
		return "two terms exclude each other";
	return NULL;
}

static const char *drive_bits(const struct mpmu_table *table, const struct mpmu_field *field,
			      u64 value, struct mpmu_settings *settings)
{
	u64 mask = mpmu_reg_mask(&field->to);
	int target;

	if (!mask)
		return NULL;
	if (value > mpmu_mask_max(mask))
		return "a value is too wide for its register";

	target = mpmu_find_target(table, &field->to);
	settings->targets[target].mask |= mask;
	settings->targets[target].value |= mpmu_scatter(value, mask);
	return NULL;
}

static const char *apply_field(const struct mpmu_table *table, const struct mpmu_field *fields,
			       const struct mpmu_field *field, struct mpmu_encoding *encoding)
{
	const struct mpmu_field *input = mpmu_field_input(table, field);
	u64 code = mpmu_field_get(table->event_field, encoding->config);
	u64 value = mpmu_field_get(input, encoding->config);
	const char *why;

	if (!is_for_event(field, code)) {
		if (value && !is_taken_for_event(table, fields, input, code))
			return "a filter does not apply to this event";
		/* A counter's own bits are all written, so that none stay from its last event. */
		if (mpmu_is_array(&field->to))
			return drive_bits(table, field, 0, &encoding->settings);
		return NULL;
	}

	if (!value)
		return drive_bits(table, field, field->if_zero, &encoding->settings);

	why = check_value(table, field, value, encoding->config);
	if (why)
		return why;
	if (field->if_set)
		value = field->if_set;
	return drive_bits(table, field, value, &encoding->settings);
}

static const char *apply_fields(const struct mpmu_table *table, const struct mpmu_field *fields,
				struct mpmu_encoding *encoding)
{
	struct mpmu_settings *settings = &encoding->settings;

	for (const struct mpmu_field *field = fields; mpmu_is_field(field); field++) {
		const char *why = apply_field(table, fields, field, encoding);

		if (why) {
			encoding->culprit = field;
			return why;
		}
	}

	/* Last, because several rows may have set the same bits. */
	for (unsigned int i = 0; i < table->nr_targets; i++)
		settings->targets[i].value ^= table->targets[i].inverted &
					      settings->targets[i].mask;
	return NULL;
}

/* True if @config is the named event, with or without further terms. */
static bool is_named_event(const struct mpmu_named_event *named, const u64 *config)
{
	for (unsigned int word = 0; word < MPMU_CONFIG_WORDS; word++) {
		if ((config[word] & named->given[word]) != named->config[word])
			return false;
	}
	return true;
}

/* Return the index in &mpmu_desc.fixed of the counter for @config, or -1. */
static int find_fixed(const struct mpmu_table *table, const u64 *config)
{
	for (unsigned int i = 0; i < table->nr_fixed; i++) {
		if (is_named_event(&table->events[i], config))
			return i;
	}
	return -1;
}

/* True if @config has a filter that fixed counter @nr does not obey. */
static bool has_other_filter(const struct mpmu_table *table, unsigned int nr, const u64 *config)
{
	const struct mpmu_field *field;
	u64 other[MPMU_CONFIG_WORDS];

	for (unsigned int word = 0; word < MPMU_CONFIG_WORDS; word++)
		other[word] = config[word] & ~table->events[nr].given[word];
	for (field = table->desc.fixed[nr].fields; mpmu_is_field(field); field++)
		mpmu_field_set(mpmu_field_input(table, field), other, 0);
	return memchr_inv(other, 0, sizeof(other));
}

static const char *encode_fixed(const struct mpmu_table *table, unsigned int nr,
				struct mpmu_encoding *encoding)
{
	const struct mpmu_fixed *fixed = &table->desc.fixed[nr];

	if (!fixed->any_filter && has_other_filter(table, nr, encoding->config))
		return "a fixed counter does not obey this filter";

	if (!encoding->multiplier)
		encoding->multiplier = fixed->counter.multiplier ?: 1;
	encoding->settings.fixed = table->nr_programmed + nr;
	return apply_fields(table, fixed->fields, encoding);
}

static const char *encode_programmed(const struct mpmu_table *table,
				     struct mpmu_encoding *encoding)
{
	u64 bank = mpmu_field_get(table->bank_field, encoding->config);
	u64 code = mpmu_field_get(table->event_field, encoding->config);
	const struct mpmu_pool *pool = mpmu_find_pool(table, bank, code);

	if (!pool)
		return "no counter has this event code";

	if (!encoding->multiplier)
		encoding->multiplier = table->desc.counter.multiplier ?: 1;
	encoding->settings.pool = pool;
	encoding->settings.region = pool->region;
	return apply_fields(table, table->desc.fields, encoding);
}

/* What the table says of a named event also holds when its config is given by number. */
static void apply_named_events(const struct mpmu_table *table, struct mpmu_encoding *encoding)
{
	encoding->multiplier = 0;
	encoding->one_slice = false;

	for (unsigned int i = 0; i < table->nr_events; i++) {
		const struct mpmu_event *event = table->events[i].event;

		if (!is_named_event(&table->events[i], encoding->config))
			continue;
		if (event->multiplier)
			encoding->multiplier = event->multiplier;
		if (event->one_slice)
			encoding->one_slice = true;
	}
}

/* Complete @encoding from its config words. Return NULL, or why the event is refused. */
const char *mpmu_encode(const struct mpmu_table *table, struct mpmu_encoding *encoding)
{
	const struct mpmu_desc *desc = &table->desc;
	u64 *config = encoding->config;
	int fixed;

	/* Settings are compared with memcmp(). */
	memset(&encoding->settings, 0, sizeof(encoding->settings));
	encoding->culprit = NULL;

	for (unsigned int word = 0; word < MPMU_CONFIG_WORDS; word++) {
		if (config[word] & ~table->term_bits[word])
			return "a config bit is outside every format field";
	}
	apply_named_events(table, encoding);

	if (desc->encode && find_fixed(table, config) < 0) {
		const char *why = desc->encode(desc, config, encoding->leader);

		if (why)
			return why;
	}

	fixed = find_fixed(table, config);
	if (fixed >= 0)
		return encode_fixed(table, fixed, encoding);
	return encode_programmed(table, encoding);
}

/* True if two events can run together: no device-wide bit that both drive differs. */
bool mpmu_settings_agree(const struct mpmu_table *table, const struct mpmu_settings *a,
			 const struct mpmu_settings *b)
{
	for (unsigned int i = 0; i < table->nr_targets; i++) {
		const struct mpmu_reg *reg = table->targets[i].reg;
		u64 both = a->targets[i].mask & b->targets[i].mask;

		if (!((a->targets[i].value ^ b->targets[i].value) & both) || mpmu_is_array(reg))
			continue;
		/* Unless it is in a common region, each bank's region has its own copy. */
		if (reg->page || a->region == b->region)
			return false;
	}
	return true;
}
