// SPDX-License-Identifier: GPL-2.0-only
/* perf's event terms, such as "act_sent,bank=5", turned into config words. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "pmu/pmu.h"

bool field_is_filter(const struct field *field)
{
	return !streq(field->name, "event");
}

uint64_t field_max(const struct field *field)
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

static char *set_field(const struct pmu *pmu, const struct field *field, const char *text,
		       struct encoding *encoding)
{
	uint64_t value, bits = 0;
	char *end;

	/* As in perf, a leading zero does not mean octal. */
	errno = 0;
	value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (!isdigit((unsigned char)*text) || *end)
		return format("%s needs a decimal or 0x number, not '%s'", field->name, text);
	if (errno || value > field_max(field))
		return format("%s=%s is too large: %s takes at most %" PRIu64 " (%#" PRIx64 ")",
			      field->name, text, pmu->name, field_max(field), field_max(field));

	for (uint64_t rest = field->mask; rest; rest &= rest - 1, value >>= 1)
		if (value & 1)
			bits |= rest & -rest;
	if ((encoding->config[field->word] ^ bits) & encoding->given[field->word] & field->mask)
		return format("%s=%s conflicts with %s=%" PRIu64 " in the same event",
			      field->name, text, field->name, field_value(field, encoding));
	encoding->config[field->word] |= bits;
	encoding->given[field->word] |= field->mask;
	return NULL;
}

static char *unknown_term(const struct pmu *pmu, const char *name, bool has_value)
{
	const struct field *field;
	const struct event *event;
	struct vec names = {};

	vec_for_each(field, &pmu->fields)
		if (field_is_filter(field))
			vec_add(&names, field->name);
	if (has_value)
		return format("%s has no filter '%s'%s", pmu->name, name,
			      names.len ? suggest(name, &names) : ", nor any other");
	vec_for_each(event, &pmu->events)
		vec_add(&names, event->name);
	return format("%s has no event '%s'%s", pmu->name, name, suggest(name, &names));
}

/* Adds @terms to @encoding. Returns NULL, or a sentence that says what is wrong. */
char *encode_terms(const struct pmu *pmu, const char *terms, struct encoding *encoding)
{
	struct vec words = split(terms, ", ");
	char *value;

	vec_for_each(value, &words) {
		const char *name = strsep(&value, "=");
		const struct field *field = pmu_field(pmu, name);
		const struct event *event = value ? NULL : pmu_event(pmu, name);
		char *fault;

		if (event)
			fault = encode_terms(pmu, event->terms, encoding);
		else if (field)
			fault = set_field(pmu, field, value ?: "1", encoding);
		else
			fault = unknown_term(pmu, name, value);
		if (fault)
			return fault;
	}
	return NULL;
}
