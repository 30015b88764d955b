// SPDX-License-Identifier: GPL-2.0-only
/* The forms of requests: perf's lists, braces and name=, and ranges such as "rank=0-3". */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "measure/plan.h"

#define MAX_STEPS 1024

/* Up to a comma or a brace that is neither between two slashes nor in quotes. */
static size_t request_length(const char *request)
{
	bool in_terms = false, in_quotes = false;
	const char *at;

	for (at = request; *at; at++) {
		if (*at == '\'')
			in_quotes = !in_quotes;
		else if (*at == '/' && !in_quotes)
			in_terms = !in_terms;
		else if (strchr(",{}", *at) && !in_terms && !in_quotes)
			break;
	}
	while (at > request && isspace((unsigned char)at[-1]))
		at--;
	return at - request;
}

void split_requests(const char *list, struct vec *requests)
{
	bool in_braces = false, has_name = false;
	size_t len;

	for (const char *at = list; *(at += strspn(at, ", \t\n")); at += len) {
		len = strchr("{}", *at) ? 1 : request_length(at);
		if (*at == (in_braces ? '{' : '}'))
			fail("-e %s: the braces do not match", list);
		if (*at == '}' && at[1] == ':')
			fail("-e %s: a group takes no modifiers here", list);
		if (strchr("{}", *at))
			in_braces = !in_braces;
		else
			has_name = true;
		vec_add(requests, must(strndup(at, len)));
	}
	if (in_braces)
		fail("-e %s: the braces do not match", list);
	if (!has_name)
		fail("-e needs a name");
}

/* Cuts a name= out of the terms. Returns its value, to be freed, or NULL. */
char *take_name_term(char *request)
{
	char *term = strchr(request, '/'), *value, *end, *name;

	while (term && !starts_with(term + 1 + strspn(term + 1, " "), "name="))
		term = strchr(term + 1, ',');
	if (!term++)
		return NULL;
	value = strchr(term, '=') + 1;
	if (*value == '\'') {
		end = strchr(++value, '\'');
		if (!end)
			fail("%s: the name lacks its closing quote", request);
		name = must(strndup(value, end++ - value));
	} else {
		end = value + strcspn(value, ",/");
		name = must(strndup(value, end - value));
	}
	if (!*name)
		fail("%s: name= needs a name", request);
	memmove(term, end, strlen(end) + 1);
	return name;
}

static bool is_hex(const char *text)
{
	return !strncasecmp(text, "0x", 2);
}

static unsigned long long number(const char *text, char **end)
{
	return strtoull(text, end, is_hex(text) ? 16 : 10);
}

/* Notes the term that ends before @equals. */
static void note_swept(const char *request, const char *equals, struct vec *swept)
{
	const char *start = equals;
	char *name;

	while (start > request && !strchr("/, ", start[-1]))
		start--;
	name = must(strndup(start, equals - start));
	if (vec_has_string(swept, name))
		free(name);
	else
		vec_add(swept, name);
}

/* Replaces the first range from @from on by each of its values, and goes on to the next. */
static void expand(const char *typed, const char *request, size_t from, struct vec *steps,
		   struct vec *swept)
{
	for (const char *at = request + from; (at = strchr(at, '=')); ) {
		char *end;
		unsigned long long low = number(++at, &end), high;

		if (!isdigit((unsigned char)*at) || *end != '-' || !isdigit((unsigned char)end[1]))
			continue;
		high = number(end + 1, &end);
		if (high < low)
			fail("%s: a range goes from low to high, as in 0-3", typed);
		note_swept(request, at - 1, swept);
		do {
			char *step = format(is_hex(at) ? "%.*s0x%llx%s" : "%.*s%llu%s",
					    (int)(at - request), request, low, end);

			expand(typed, step, strlen(step) - strlen(end), steps, swept);
			free(step);
		} while (low++ < high);
		return;
	}
	if (steps->len == MAX_STEPS)
		fail("%s: a sweep may have at most %d steps", typed, MAX_STEPS);
	vec_add(steps, must(strdup(request)));
}

/* A request without a range is its only step. Adds the names of the ranges to @swept. */
struct vec sweep_expand(const char *request, struct vec *swept)
{
	struct vec steps = {};

	expand(request, request, strcspn(request, "/"), &steps, swept);
	return steps;
}

/* A step of a mask is the number of a bit. */
static char *as_mask(const struct field *field, const char *step, char **fault)
{
	unsigned long long bit = number(step, NULL);
	unsigned int bits = __builtin_popcountll(field->mask);

	if (!*fault && (is_hex(step) || bit >= bits))
		*fault = format("%s is a mask, and is swept by the numbers of its bits: %s=0-%u",
				field->name, field->name, bits - 1);
	return format("%s=%#llx", field->name, 1ull << bit % 64);
}

/* The filter as it is for this PMU, to be freed. Sets @fault if it has no such bit. */
char *sweep_masks(const struct pmu *pmu, const char *filter, const struct vec *swept, char **fault)
{
	struct vec terms;
	char *text;

	if (!swept->len)
		return must(strdup(filter));
	terms = split(filter, ",");
	for (size_t i = 0; i < terms.len; i++) {
		char *term = terms.at[i], *name = must(strndup(term, strcspn(term, "=")));
		const struct field *field = pmu_field(pmu, name);

		if (field && field->is_mask && vec_has_string(swept, name) && strchr(term, '=')) {
			terms.at[i] = as_mask(field, strchr(term, '=') + 1, fault);
			free(term);
		}
		free(name);
	}
	text = vec_join(&terms, ",");
	vec_free_items(&terms);
	return text;
}
