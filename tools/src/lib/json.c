// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"

/* Ten times the largest file of perf's. */
#define MAX_FILE_MIB	8
#define MAX_FILE_SIZE	(MAX_FILE_MIB << 20)

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

static json_t *parse(const char *path, const char *text, size_t size, char **fault)
{
	/* Windows editors start a UTF-8 file with one. */
	size_t mark = starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	json_error_t error;
	json_t *value = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &error);

	if (value)
		return value;
	if (*text == '\xff' || *text == '\xfe')
		*fault = format("%s: the file is in UTF-16; save it as UTF-8", path);
	else if (json_error_code(&error) == json_error_invalid_utf8)
		*fault = format("%s:%d: the file is not in UTF-8; save it so", path, error.line);
	else
		*fault = format("%s:%d:%d: not valid JSON: %s",
				path, error.line, error.column, error.text);
	return NULL;
}

static json_t *read_file(const char *path, char **fault)
{
	FILE *file = fopen(path, "re");
	char *text = must(malloc(MAX_FILE_SIZE + 2));
	size_t size = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
	json_t *value = NULL;

	text[size] = '\0';
	if (!file || ferror(file))
		*fault = format("%s: %s", path, strerror(errno));
	else if (size > MAX_FILE_SIZE)
		*fault = format("%s: the file is larger than %d MiB", path, MAX_FILE_MIB);
	else
		value = parse(path, text, size, fault);
	if (file)
		fclose(file);
	free(text);
	return value;
}

/* Returns NULL and sets @fault, which names the file and the cause, unless it holds an array. */
json_t *json_read_list(const char *path, char **fault)
{
	json_t *list = read_file(path, fault);

	if (!list || json_is_array(list))
		return list;
	json_decref(list);
	*fault = format("%s: expected a list, [ {...}, {...} ]", path);
	return NULL;
}

/* The number under @key, or NAN if there is none. */
double json_number(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The string under @key, or "" if there is none. */
const char *json_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* A copy without the blanks around it. NULL if it is empty, or no string. */
char *json_trimmed(const json_t *string)
{
	const char *text = json_string_value(string) ?: "";
	size_t len;

	while (isspace((unsigned char)*text))
		text++;
	for (len = strlen(text); len && isspace((unsigned char)text[len - 1]); len--)
		;
	return len ? must(strndup(text, len)) : NULL;
}

json_t *json_text_or_null(const char *text)
{
	return (text && *text ? json_string(text) : NULL) ?: json_null();
}

/* Of a node, a socket or the like, which is -1 if unknown. */
json_t *json_index_or_null(long index)
{
	return index < 0 ? json_null() : json_integer(index);
}

json_t *json_texts(const struct vec *texts)
{
	json_t *list = json_array();
	const char *text;

	vec_for_each(text, texts)
		json_array_append_new(list, json_string(text));
	return list;
}

/* Consumes @value. */
void json_print_line(json_t *value, FILE *out)
{
	json_dumpf(value, out, JSON_REAL_PRECISION(15));
	fputc('\n', out);
	json_decref(value);
}
