// SPDX-License-Identifier: GPL-2.0-only
/* perf's event terms, such as "act_sent,bank=5", turned into config words. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "machine/pmu.h"

/* Each suggestion reads all of a PMU's names, and a file can have thousands of mistakes. */
#define MAX_NAMES_SEARCHED 200000

struct encoder {
	const struct pmu *pmu;
	struct encoding *encoding;
	const struct event *inside;	/* the event whose terms are being read, or NULL */
	const struct event *named;
	bool has_word[CONFIG_WORDS];	/* by a term such as config1= */
};

/* Every PMU takes these, whatever its format/ says. */
static const struct field whole_words[CONFIG_WORDS] = {
	{ .name = "config", .word = 0, .mask = UINT64_MAX, .selects = true },
	{ .name = "config1", .word = 1, .mask = UINT64_MAX },
	{ .name = "config2", .word = 2, .mask = UINT64_MAX },
	{ .name = "config3", .word = 3, .mask = UINT64_MAX },
	{ .name = "config4", .word = 4, .mask = UINT64_MAX },
};

static const struct field *find_field(const struct pmu *pmu, const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(whole_words); i++)
		if (streq(name, whole_words[i].name))
			return &whole_words[i];
	return pmu_field(pmu, name);
}

/* Whether a term such as "event=1" says what to count, rather than filters it. */
bool term_selects(const struct pmu *pmu, const char *term)
{
	char *name = must(strndup(term, strcspn(term, "=")));
	const struct field *field = find_field(pmu, name);

	free(name);
	return field && field->selects && strchr(term, '=');
}

static uint64_t field_max(const struct field *field)
{
	return UINT64_MAX >> (64 - __builtin_popcountll(field->mask));
}

uint64_t field_value(const struct field *field, const struct encoding *encoding)
{
	uint64_t value = 0, place = 1;

	for (uint64_t rest = field->mask; rest; rest &= rest - 1, place <<= 1)
		if (encoding->config[field->word] & rest & -rest)
			value |= place;
	return value;
}

static char *set_field(struct encoder *e, const struct field *field, const char *text)
{
	struct encoding *encoding = e->encoding;
	uint64_t value, bits = 0, given = field->mask;
	char *end;

	/* As in perf, a leading zero does not mean octal. */
	errno = 0;
	value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (!isdigit((unsigned char)*text) || *end)
		return format("%s needs a decimal or 0x number, not '%s'", field->name, text);
	if (errno || value > field_max(field))
		return format("%s=%s is too large: %s takes at most %" PRIu64 " (%#" PRIx64 ")",
			      field->name, text, e->pmu->name, field_max(field), field_max(field));

	for (uint64_t rest = field->mask; rest; rest &= rest - 1, value >>= 1)
		if (value & 1)
			bits |= rest & -rest;
	/* The zeroes of a whole word leave room for the fields inside it. */
	if (field == &whole_words[field->word]) {
		if (e->has_word[field->word] && bits != encoding->config[field->word])
			return format("%s is given twice in the same event", field->name);
		e->has_word[field->word] = true;
		given = bits;
	}
	if ((encoding->config[field->word] ^ bits) & encoding->given[field->word] & given)
		return format("%s=%s conflicts with %s=%" PRIu64 " in the same event",
			      field->name, text, field->name, field_value(field, encoding));
	encoding->config[field->word] |= bits;
	encoding->given[field->word] |= given;
	return NULL;
}

static char *unknown_term(const struct pmu *pmu, const char *name, bool has_value)
{
	static size_t searched;
	const struct field *field;
	const struct event *event;
	struct vec names = {};
	char *fault;

	vec_for_each(field, pmu_fields(pmu))
		if (!field->selects)
			vec_add(&names, field->name);
	if (!has_value && searched < MAX_NAMES_SEARCHED)
		vec_for_each(event, pmu_events(pmu))
			vec_add(&names, event->name);
	searched += names.len;
	fault = format("%s has no %s '%s'%s", pmu->name, has_value ? "filter" : "event", name,
		       has_value && !names.len ? ", nor any other" : suggest(name, &names));
	free(names.at);
	return fault;
}

static char *encode_list(struct encoder *e, const char *terms);

static char *encode_event(struct encoder *e, const struct event *event)
{
	char *fault;

	if (event->fault)
		return format("%s", event->fault);
	e->encoding->per_package |= event->per_package;
	e->encoding->snapshot |= event->snapshot;
	e->named = event;
	e->inside = event;
	fault = encode_list(e, event->terms);
	e->inside = NULL;
	return fault;
}

static char *encode_term(struct encoder *e, const char *name, const char *value)
{
	const struct event *event = value || e->inside ? NULL : pmu_event(e->pmu, name);
	const struct field *field = find_field(e->pmu, name);

	if (event)
		return encode_event(e, event);
	/* A parameter, which missing_parameter() looks after. */
	if (field && e->inside && value && streq(value, "?"))
		return NULL;
	if (field)
		return set_field(e, field, value ?: "1");
	/* Files give events a period, for sampling. */
	if (streq(name, "period"))
		return NULL;
	return unknown_term(e->pmu, name, value);
}

static char *encode_list(struct encoder *e, const char *terms)
{
	struct vec words = split(terms, ", ");
	char *value, *fault = NULL;

	vec_for_each(value, &words) {
		const char *name = strsep(&value, "=");

		fault = encode_term(e, name, value);
		if (fault)
			break;
	}
	vec_free_items(&words);
	return fault;
}

/* An event's "lane=?" asks the user for a lane. */
static char *missing_parameter(const struct encoder *e)
{
	struct vec words = split(e->named ? e->named->terms : "", ", ");
	char *value, *fault = NULL;

	vec_for_each(value, &words) {
		const struct field *field = find_field(e->pmu, strsep(&value, "="));

		if (fault || !field || !value || !streq(value, "?") ||
		    (e->encoding->given[field->word] & field->mask))
			continue;
		fault = format("%s needs a value for '%s', as in %s/%s=0/",
			       e->named->name, field->name, e->named->name, field->name);
	}
	vec_free_items(&words);
	return fault;
}

/* Where a driver takes an empty mask for "none", it is given a full one. */
static void fill_empty_masks(const struct pmu *pmu, struct encoding *encoding)
{
	const struct driver *driver = pmu->driver;
	const struct field *requester = pmu_field(pmu, driver->requester_term ?: "");
	const char *name;

	/* A mask of ports would win over the requester. */
	if (requester && field_value(requester, encoding))
		return;
	vec_for_each(name, &driver->full_by_default) {
		const struct field *field = pmu_field(pmu, name);

		if (!field || field_value(field, encoding))
			continue;
		encoding->config[field->word] |= field->mask;
		encoding->given[field->word] |= field->mask;
	}
}

/* Sets @encoding from @terms. Returns NULL, or a sentence that says what is wrong. */
char *encode_terms(const struct pmu *pmu, const char *terms, struct encoding *encoding)
{
	struct encoder encoder = { .pmu = pmu, .encoding = encoding };
	char *fault;

	*encoding = (struct encoding){};
	fault = encode_list(&encoder, terms) ?: missing_parameter(&encoder);
	fill_empty_masks(pmu, encoding);
	return fault;
}

/* Likewise for a formula's terms, whose parameters a filter may yet give. */
char *check_terms(const struct pmu *pmu, const char *terms)
{
	struct encoding unused = {};

	return encode_list(&(struct encoder){ .pmu = pmu, .encoding = &unused }, terms);
}
