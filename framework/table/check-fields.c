// SPDX-License-Identifier: GPL-2.0-only
/* Checking a list of config fields: each row, and each pair of rows. */
#include "check.h"

/* True if @a is never in use together with @b. This is not symmetric. */
static bool excludes(const struct mpmu_field *a, const struct mpmu_field *b)
{
	if (a->excludes && b->name && !strcmp(a->excludes, b->name))
		return true;
	return a->last_event && b->last_event && a->last_event < b->first_event;
}

static bool may_share_register_bits(const struct mpmu_field *a, const struct mpmu_field *b)
{
	if (a->to.invert != b->to.invert)
		return false;
	return (a->if_set && b->if_set) || excludes(a, b) || excludes(b, a);
}

static void check_pair(struct mpmu_check *check, const struct mpmu_field *field,
		       const struct mpmu_field *other, unsigned int other_nr)
{
	u64 config_bits = field->bits & other->bits;
	u64 register_bits = mpmu_reg_mask(&field->to) & mpmu_reg_mask(&other->to);

	if (field->name && other->name) {
		if (!strcasecmp(field->name, other->name))
			mpmu_fault(check, "is named twice");
		if (field->word == other->word && config_bits)
			mpmu_fault(check, "overlaps '%s' in config bits %#llx", other->name,
				   config_bits);
	}
	if (field->picks_bank && other->picks_bank)
		mpmu_fault(check, "has picks_bank, as has row %u", other_nr);
	if (field->picks_event && other->picks_event)
		mpmu_fault(check, "has picks_event, as has row %u", other_nr);

	if (register_bits && mpmu_same_reg(&field->to, &other->to) &&
	    !may_share_register_bits(field, other))
		mpmu_fault(check, "overlaps row %u in register bits %#llx", other_nr,
			   register_bits);
}

/* @term is the value of the member called @member. Return false if it names nothing. */
static bool check_reference(struct mpmu_check *check, const char *member, const char *term)
{
	if (!term || mpmu_field_find(check->table->desc.fields, term))
		return true;

	mpmu_fault(check, "has %s '%s', which is no term", member, term);
	return false;
}

static void check_input(struct mpmu_check *check, const struct mpmu_field *field)
{
	if (field->name) {
		mpmu_check_name(check, field->name);
		if (!field->bits)
			mpmu_fault(check, "has a name, but no bits");
	} else if (field->picks_bank || field->picks_event) {
		mpmu_fault(check, "picks the bank or the event, but has no name");
	}
	if (field->from && (field->name || field->bits))
		mpmu_fault(check, "has from, and a name or bits of its own");

	if (!mpmu_check_limit(check, "word", field->word, MPMU_CONFIG_WORDS - 1))
		check->fatal = true;
	if (!check_reference(check, "from", field->from))
		check->fatal = true;
	check_reference(check, "needs", field->needs);
	check_reference(check, "excludes", field->excludes);

	mpmu_check_limit(check, "first_event", field->first_event, field->last_event);
	if (field->max)
		mpmu_check_limit(check, "min", field->min, field->max);
}

static void check_output(struct mpmu_check *check, const struct mpmu_fixed *fixed,
			 const struct mpmu_field *field)
{
	static const struct mpmu_reg no_register;
	const struct mpmu_reg *to = &field->to;
	u64 room = mpmu_mask_max(mpmu_reg_mask(to));

	mpmu_check_limit(check, "if_zero", field->if_zero, room);
	mpmu_check_limit(check, "if_set", field->if_set, room);

	if (!to->size && !mpmu_same_reg(to, &no_register)) {
		mpmu_fault(check, "goes to %#x, which has no size", to->offset);
		check->fatal = true;
	}
	if (mpmu_is_array(to) && (fixed || !check->table->nr_programmed))
		mpmu_fault(check, "goes to an array at %#x, which only banks have", to->offset);
}

/* Check the list of a @fixed counter, or with NULL the table's own. */
void mpmu_check_fields(struct mpmu_check *check, const struct mpmu_fixed *fixed)
{
	const struct mpmu_field *fields = fixed ? fixed->fields : check->table->desc.fields;

	for (const struct mpmu_field *field = fields; mpmu_is_field(field); field++) {
		mpmu_about_field(check, fixed, field);
		if (fixed && field->name)
			mpmu_fault(check, "has a name");
		check_input(check, field);
		check_output(check, fixed, field);

		for (unsigned int nr = 0; &fields[nr] != field; nr++)
			check_pair(check, field, &fields[nr], nr);
	}
}
