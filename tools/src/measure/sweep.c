// SPDX-License-Identifier: GPL-2.0-only
/* Requests that stand for several: "a,b" after -e, and a range such as "rank=0-3". */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "measure/plan.h"

#define MAX_STEPS 1024

/* Commas between two slashes separate terms, not requests. */
void split_requests(const char *list, struct vec *requests)
{
	size_t before = requests->len;
	const char *start = list;
	bool in_terms = false;

	for (const char *at = list; ; at++) {
		in_terms ^= *at == '/';
		if (*at && (*at != ',' || in_terms))
			continue;
		start += strspn(start, " ");
		if (at > start)
			vec_add(requests, must(strndup(start, at - start)));
		if (!*at)
			break;
		start = at + 1;
	}
	if (requests->len == before)
		fail("-e needs a name");
}

static unsigned long long number(const char *text, char **end)
{
	return strtoull(text, end, strncasecmp(text, "0x", 2) ? 10 : 16);
}

/* Replaces the first range from @from on by each of its values, and goes on to the next. */
static void expand(const char *typed, const char *request, size_t from, struct vec *steps)
{
	for (const char *at = request + from; (at = strchr(at, '=')); ) {
		char *end;
		unsigned long long low = number(++at, &end), high;

		if (!isdigit((unsigned char)*at) || *end != '-' || !isdigit((unsigned char)end[1]))
			continue;
		high = number(end + 1, &end);
		if (high < low)
			fail("%s: a range goes from low to high, as in 0-3", typed);
		do {
			bool hex = !strncasecmp(at, "0x", 2);
			char *step = format(hex ? "%.*s0x%llx%s" : "%.*s%llu%s",
					    (int)(at - request), request, low, end);

			expand(typed, step, strlen(step) - strlen(end), steps);
			free(step);
		} while (low++ < high);
		return;
	}
	if (steps->len == MAX_STEPS)
		fail("%s: a sweep may have at most %d steps", typed, MAX_STEPS);
	vec_add(steps, format("%s", request));
}

/* A request without a range is its only step. */
struct vec sweep_expand(const char *request)
{
	struct vec steps = {};

	expand(request, request, strcspn(request, "/"), &steps);
	return steps;
}
