// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"

/* Windows editors start a UTF-8 file with one. */
static void skip_byte_order_mark(FILE *file, const char *path)
{
	int first = getc(file);

	if (first == 0xff || first == 0xfe)
		errx(EXIT_FAILURE, "%s: the file is in UTF-16; save it as UTF-8", path);
	if (first != 0xef || getc(file) != 0xbb || getc(file) != 0xbf)
		ungetc(first, file);
}

/* Exits with the file's name and the cause unless it holds a JSON array. */
json_t *json_read_list(const char *path)
{
	FILE *file = fopen(path, "re");
	json_error_t error;
	json_t *list;

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	skip_byte_order_mark(file, path);
	list = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
	fclose(file);
	if (!list && json_error_code(&error) == json_error_invalid_utf8)
		errx(EXIT_FAILURE, "%s:%d: the file is not in UTF-8; save it so", path, error.line);
	if (!list)
		errx(EXIT_FAILURE, "%s:%d:%d: not valid JSON: %s",
		     path, error.line, error.column, error.text);
	if (!json_is_array(list))
		errx(EXIT_FAILURE, "%s: expected a list, [ {...}, {...} ]", path);
	return list;
}

/* The string under @key, or "" if there is none. */
const char *json_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

json_t *json_text_or_null(const char *text)
{
	return (text && *text ? json_string(text) : NULL) ?: json_null();
}

/* Consumes @value. */
void json_print_line(json_t *value, FILE *out)
{
	json_dumpf(value, out, JSON_REAL_PRECISION(15));
	fputc('\n', out);
	json_decref(value);
}
