// SPDX-License-Identifier: GPL-2.0-only
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "lib/text.h"
#include "lib/util.h"
#include "metric/pattern.h"

#define MAX_LENGTH	256
#define MAX_STEPS	10000
#define WHOLE_TEXT	(PCRE2_ANCHORED | PCRE2_ENDANCHORED)

static pcre2_match_context *context;
static pcre2_match_data *match;

static pcre2_code *compile(const char *pattern, uint32_t options, int *error)
{
	PCRE2_SIZE offset;

	return pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, error, &offset,
			     NULL);
}

/* Returns what pcre2_match() does, and the offsets of the match and of its first group. */
static int run(const pcre2_code *code, const char *text, const PCRE2_SIZE **offsets)
{
	if (!context) {
		context = must(pcre2_match_context_create(NULL));
		pcre2_set_match_limit(context, MAX_STEPS);
		match = must(pcre2_match_data_create(2, NULL));
	}
	*offsets = pcre2_get_ovector_pointer(match);
	return pcre2_match(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, context);
}

const char *pattern_check(const char *pattern)
{
	static struct map accepted;
	PCRE2_UCHAR cause[128];
	pcre2_code *code;
	int error;

	if (map_get(&accepted, pattern))
		return NULL;
	if (strlen(pattern) > MAX_LENGTH)
		return format("longer than %d characters", MAX_LENGTH);
	code = compile(pattern, WHOLE_TEXT, &error);
	if (!code) {
		pcre2_get_error_message(error, cause, sizeof(cause));
		return format("%s", cause);
	}
	pcre2_code_free(code);
	map_set(&accepted, must(strdup(pattern)), &accepted);
	return NULL;
}

static bool match_once(const char *pattern, const char *text)
{
	const PCRE2_SIZE *offsets;
	int result;
	pcre2_code *code = compile(pattern, WHOLE_TEXT, &result);

	if (!code)
		return false;
	result = run(code, text, &offsets);
	pcre2_code_free(code);
	if (result < 0 && result != PCRE2_ERROR_NOMATCH)
		complain("the pattern '%s' takes over %d steps on '%s', and counts as no match",
			 pattern, MAX_STEPS, text);
	return result >= 0;
}

/* Many entries and PMUs ask the same, so the answers are kept. */
bool pattern_matches(const char *pattern, const char *text)
{
	char *question = format("%s\n%s", text, pattern);
	static struct map answers;
	bool *answer = map_get(&answers, question);

	if (answer) {
		free(question);
		return *answer;
	}
	answer = zalloc(sizeof(*answer));
	*answer = match_once(pattern, text);
	map_set(&answers, question, answer);
	return *answer;
}

char *pattern_capture(const char *pattern, const char *text)
{
	static struct map compiled;
	pcre2_code *code = map_get(&compiled, pattern);
	const PCRE2_SIZE *offsets;
	int error;

	if (!code) {
		code = must(compile(pattern, 0, &error));
		map_set(&compiled, pattern, code);
	}
	if (run(code, text, &offsets) < 2)
		return NULL;
	return must(strndup(text + offsets[2], offsets[3] - offsets[2]));
}
