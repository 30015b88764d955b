// SPDX-License-Identifier: GPL-2.0-only
/* Turning a table's named events into config words, and checking that each can be counted. */
#include "check.h"

static void about_event(struct mpmu_check *check, unsigned int nr)
{
	const struct mpmu_table *table = check->table;
	unsigned int nr_fixed = table->nr_fixed;
	const char *name = table->events[nr].event->name;

	if (nr < nr_fixed)
		mpmu_about(check, "fixed[%u] '%s'", nr, name);
	else
		mpmu_about(check, "events[%u] '%s'", nr - nr_fixed, name);
}

/* @what is for the message. A table without the @field takes only zero. */
static void give_term(struct mpmu_check *check, struct mpmu_named_event *named, const char *what,
		      const struct mpmu_field *field, u64 value)
{
	if (!field) {
		mpmu_check_limit(check, what, value, 0);
		return;
	}
	mpmu_check_limit(check, what, value, mpmu_mask_max(field->bits));
	mpmu_field_set(field, named->config, value);
	named->given[field->word] |= field->bits;
}

/* @terms is a copy of &mpmu_event.terms, which this cuts up. */
static void parse_terms(struct mpmu_check *check, struct mpmu_named_event *named, char *terms)
{
	char *term;

	while ((term = strsep(&terms, ","))) {
		const char *name = strsep(&term, "=");
		const struct mpmu_field *field = mpmu_field_find(check->table->desc.fields, name);
		u64 value;

		if (!field)
			mpmu_fault(check, "has '%s' in terms, which is no term", name);
		else if (named->given[field->word] & field->bits)
			mpmu_fault(check, "gives '%s' twice", name);
		else if (!term || kstrtou64(term, 0, &value))
			mpmu_fault(check, "gives '%s' no number", name);
		else
			give_term(check, named, name, field, value);
	}
}

static void compile_event(struct mpmu_check *check, struct mpmu_named_event *named)
{
	const struct mpmu_event *event = named->event;
	char *terms;

	mpmu_check_name(check, event->name);
	give_term(check, named, "code", check->table->event_field, event->code);
	give_term(check, named, "bank", check->table->bank_field, event->bank);
	if (!event->terms)
		return;

	terms = kstrdup(event->terms, GFP_KERNEL);
	if (terms)
		parse_terms(check, named, terms);
	else
		check->out_of_memory = true;
	kfree(terms);
}

static void check_duplicates(struct mpmu_check *check, unsigned int nr)
{
	const struct mpmu_named_event *named = &check->table->events[nr];

	for (unsigned int i = 0; i < nr; i++) {
		const struct mpmu_named_event *other = &check->table->events[i];

		/* perf takes event names in any case. */
		if (!strcasecmp(named->event->name, other->event->name))
			mpmu_fault(check, "is named twice");
		if (!named->event->unit && !other->event->unit &&
		    !memcmp(named->config, other->config, sizeof(named->config)))
			mpmu_fault(check, "has the code of '%s'", other->event->name);
	}
}

static void check_encoding(struct mpmu_check *check, const struct mpmu_named_event *named)
{
	const struct mpmu_table *table = check->table;
	struct mpmu_encoding encoding = { };
	const struct mpmu_fixed *fixed = NULL;
	const char *why;

	memcpy(encoding.config, named->config, sizeof(encoding.config));
	why = mpmu_encode(table, &encoding);
	if (!why)
		return;
	if (!encoding.culprit) {
		mpmu_fault(check, "with code %#llx cannot be encoded: %s", named->event->code, why);
		return;
	}

	/* A wrong field may refuse every event, so name the field, once. */
	if (mpmu_was_reported(check, encoding.culprit))
		return;
	mpmu_mark_reported(check, encoding.culprit);
	if (!encoding.settings.pool)
		fixed = table->layouts[encoding.settings.fixed].fixed;
	mpmu_about_field(check, fixed, encoding.culprit);
	mpmu_fault(check, "refuses the event '%s': %s", named->event->name, why);
}

void mpmu_compile_events(struct mpmu_check *check)
{
	struct mpmu_table *table = check->table;
	const struct mpmu_desc *desc = &table->desc;
	unsigned int nr_fixed = table->nr_fixed;
	unsigned int count = nr_fixed;

	for (const struct mpmu_event *event = desc->events; event && event->name; event++)
		count++;
	table->events = kvcalloc(count, sizeof(*table->events), GFP_KERNEL);
	if (!table->events) {
		check->out_of_memory = true;
		return;
	}
	table->nr_events = count;

	for (unsigned int nr = 0; nr < count; nr++) {
		if (nr < nr_fixed)
			table->events[nr].event = &desc->fixed[nr].event;
		else
			table->events[nr].event = &desc->events[nr - nr_fixed];
		about_event(check, nr);
		compile_event(check, &table->events[nr]);
		check_duplicates(check, nr);
	}

	/* mpmu_encode() looks at all named events, so this needs a second pass. */
	for (unsigned int nr = 0; nr < count; nr++) {
		about_event(check, nr);
		check_encoding(check, &table->events[nr]);
	}
}
