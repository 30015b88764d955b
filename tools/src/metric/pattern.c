// SPDX-License-Identifier: GPL-2.0-only
/*
 * regcomp() takes exponential time or memory over repeats of repeats, and over chains of parts
 * that can match nothing. No identifier needs those, so they are refused beforehand.
 */
#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "lib/util.h"
#include "metric/pattern.h"

#define MAX_LENGTH	256
#define MAX_OPTIONAL	12	/* repeats and empty alternatives */
#define MAX_WRITTEN_OUT	512

struct group {
	size_t size;		/* with counted repeats written out */
	bool has_optional;
};

static const char *skip_class(const char *at)
{
	at += 1 + (at[1] == '^');
	for (at += *at == ']'; *at && *at != ']'; at++) {
		const char *end = *at == '[' && at[1] && strchr(":.=", at[1]) ?
				  strstr(at + 2, (char []){ at[1], ']', '\0' }) : NULL;

		if (end)
			at = end + 1;
	}
	return *at ? at : at - 1;
}

/* The larger number of "{2,8}". Moves @at to its end. */
static size_t read_count(const char **at)
{
	size_t count = 1;

	while ((*at)[1] && **at != '}') {
		size_t number = strtoul(*at, NULL, 10);

		if (isdigit((unsigned char)**at) && number > count)
			count = number;
		++*at;
	}
	return count < MAX_WRITTEN_OUT ? count : MAX_WRITTEN_OUT;
}

static const char *check_cost(const char *pattern)
{
	struct group groups[MAX_LENGTH + 1] = {}, *group = groups, last = {};
	unsigned int optional = 0;
	bool empty = true;	/* so far, the current alternative */

	for (const char *at = pattern; *at; at++) {
		bool ends = *at == '|' || (*at == ')' && group > groups);
		char token = *at;

		if (strchr("*+?{", token)) {
			size_t more = token == '{' ? last.size * (read_count(&at) - 1) : 0;

			if (token != '?' && last.has_optional)
				return "a repeat may not hold a repeat or an empty alternative";
			group->size += more;
			last = (struct group){ last.size + more, true };
			optional++;
		} else if (ends) {
			optional += empty;
			group->has_optional |= empty;
			last = token == ')' ? *group-- : (struct group){};
			group->size += last.size;
		} else if (token == '(') {
			last = (struct group){};
			*++group = last;
		} else if (token == '^' || token == '$') {
			if (group > groups || (token == '^' ? !empty : at[1] && at[1] != '|'))
				return "^ and $ may stand only at its ends, where they are implied";
			last = (struct group){ .has_optional = true };
		} else {
			if (token == '\\' && at[1] && strchr("123456789bB<>`'", *++at))
				return "it may have no back reference or word boundary";
			if (token == '[')
				at = skip_class(at);
			last = (struct group){ .size = 1 };
			group->size++;
		}
		group->has_optional |= last.has_optional;
		empty = token == '(' || token == '|';
		if (group->size > MAX_WRITTEN_OUT)
			return format("its repeats come to over %d characters", MAX_WRITTEN_OUT);
	}
	return optional > MAX_OPTIONAL ? format("it has over %d repeats", MAX_OPTIONAL) : NULL;
}

const char *pattern_check(const char *pattern)
{
	static struct map accepted;
	const char *fault;
	char cause[128];
	regex_t regex;
	int error;

	if (map_get(&accepted, pattern))
		return NULL;
	if (strlen(pattern) > MAX_LENGTH)
		return format("longer than %d characters", MAX_LENGTH);
	fault = check_cost(pattern);
	if (fault)
		return fault;
	error = regcomp(&regex, pattern, REG_EXTENDED);
	if (error) {
		regerror(error, &regex, cause, sizeof(cause));
		return format("%s", cause);
	}
	regfree(&regex);
	map_set(&accepted, must(strdup(pattern)), &accepted);
	return NULL;
}

/* A compiled pattern is large, and many entries and PMUs ask the same. So only answers are kept. */
bool pattern_matches(const char *pattern, const char *text)
{
	char *question = format("%s\n%s", text, pattern);
	static struct map answers;
	bool *answer = map_get(&answers, question);
	regmatch_t match;
	regex_t regex;

	if (answer) {
		free(question);
		return *answer;
	}
	answer = zalloc(sizeof(*answer));
	map_set(&answers, question, answer);
	if (!regcomp(&regex, pattern, REG_EXTENDED)) {
		*answer = !regexec(&regex, text, 1, &match, 0) &&
			  !match.rm_so && !text[match.rm_eo];
		regfree(&regex);
	}
	return *answer;
}
