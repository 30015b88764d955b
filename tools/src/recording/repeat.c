// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "recording/repeat.h"

#define NUMBER_CHARACTERS	"0123456789+-.eE"
#define DATE_CHARACTERS		"0123456789-T:.Z"
/* Of a longer line, the copy and the holes would take too much memory. */
#define MAX_REPEATED_BYTES	(8 << 20)

/* A part of the remembered line that may change. */
struct hole {
	size_t start, end;
	json_t *number;		/* NULL for the date */
};

/* In the order of the text, which Jansson keeps. */
static void list_numbers(json_t *value, struct vec *numbers)
{
	const char *key;
	json_t *member;
	size_t i;

	if (json_is_real(value))
		vec_add(numbers, value);
	json_array_foreach(value, i, member)
		list_numbers(member, numbers);
	json_object_foreach(value, key, member)
		list_numbers(member, numbers);
}

/* @at is after the opening quote. Returns the place of the closing one. */
static size_t end_of_string(const char *line, size_t at)
{
	while (line[at] != '"')
		at += line[at] == '\\' ? 2 : 1;
	return at;
}

/* False if the text has other numbers than the tree, as it does if a key comes twice. */
static bool find_holes(struct repeat *repeat, const struct vec *numbers)
{
	const char *line = repeat->line, *date = json_text(repeat->report, "date");
	size_t found = 0, end;

	for (size_t at = 0; at < repeat->len; at = end) {
		end = at + 1;
		if (line[at] == '"') {
			end = end_of_string(line, at + 1) + 1;
			if (!*date || strncmp(line + at + 1, date, end - at - 2) ||
			    end - at - 2 != strlen(date))
				continue;
			if (repeat->count > found)
				return false;
			repeat->holes[repeat->count++] = (struct hole){ at + 1, end - 1, NULL };
		} else if (line[at] == '-' || isdigit((unsigned char)line[at])) {
			if (found == numbers->len ||
			    json_real_value(numbers->at[found]) != strtod(line + at, NULL))
				return false;
			end = at + strspn(line + at, NUMBER_CHARACTERS);
			repeat->holes[repeat->count++] =
				(struct hole){ at, end, numbers->at[found++] };
		}
	}
	return true;
}

void repeat_remember(struct repeat *repeat, json_t *report, const char *line, size_t len)
{
	struct vec numbers = {};

	if (len > MAX_REPEATED_BYTES)
		return;
	list_numbers(report, &numbers);
	repeat->report = report;
	repeat->line = must(strndup(line, len));
	repeat->len = len;
	repeat->holes = zalloc((numbers.len + 1) * sizeof(*repeat->holes));
	if (!find_holes(repeat, &numbers))
		repeat_forget(repeat);
	free(numbers.at);
}

void repeat_forget(struct repeat *repeat)
{
	free(repeat->line);
	free(repeat->holes);
	*repeat = (struct repeat){};
}

/* Returns what follows the hole's text, or NULL if that does not fit the hole. */
static const char *fill(struct repeat *repeat, const struct hole *hole, const char *text)
{
	size_t len;
	char *end;

	if (!hole->number) {
		len = strspn(text, DATE_CHARACTERS);
		if (len >= sizeof(repeat->date))
			return NULL;
		memcpy(repeat->date, text, len);
		repeat->date[len] = '\0';
		return text + len;
	}
	if (*text != '-' && !isdigit((unsigned char)*text))
		return NULL;
	return json_real_set(hole->number, strtod(text, &end)) || end == text ? NULL : end;
}

bool repeat_apply(struct repeat *repeat, const char *line, size_t len)
{
	const char *end = line + len;
	size_t from = 0;

	/* The newline is what stops strtod(). */
	if (!repeat->report || end[-1] != '\n')
		return false;
	for (size_t i = 0; i < repeat->count; i++) {
		const struct hole *hole = &repeat->holes[i];
		size_t fixed = hole->start - from;

		if (fixed >= (size_t)(end - line) || memcmp(line, repeat->line + from, fixed))
			return false;
		line = fill(repeat, hole, line + fixed);
		if (!line)
			return false;
		from = hole->end;
	}
	len = end - line;
	return len == repeat->len - from && !memcmp(line, repeat->line + from, len);
}
