// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/text.h"

/* Ten times the largest file of perf's. */
#define MAX_FILE_MIB	8
#define MAX_FILE_SIZE	(MAX_FILE_MIB << 20)

struct input {
	FILE *file;
	size_t size;	/* that has been read */
};

static size_t read_some(void *buffer, size_t size, void *context)
{
	struct input *input = context;

	size = fread(buffer, 1, size, input->file);
	input->size += size;
	return input->size > MAX_FILE_SIZE ? 0 : size;
}

static char *describe_error(const char *path, const struct input *input, const json_error_t *error)
{
	if (ferror(input->file))
		return format("%s: %s", path, strerror(errno));
	if (input->size > MAX_FILE_SIZE)
		return format("%s: the file is larger than %d MiB", path, MAX_FILE_MIB);
	if (json_error_code(error) == json_error_invalid_utf8)
		return format("%s:%d: the file is not in UTF-8; save it so", path, error->line);
	return format("%s:%d:%d: not valid JSON: %s", path, error->line, error->column,
		      error->text);
}

static json_t *read_file(const char *path, char **fault)
{
	struct input input = { .file = fopen(path, "re") };
	json_error_t error;
	json_t *value;

	/* The format takes the byte order mark with which Windows editors start a file. */
	if (!input.file || (fscanf(input.file, "\xef\xbb\xbf") == EOF && ferror(input.file))) {
		*fault = format("%s: %s", path, strerror(errno));
		return NULL;
	}
	value = json_load_callback(read_some, &input, JSON_REJECT_DUPLICATES, &error);
	if (!value || input.size > MAX_FILE_SIZE) {
		*fault = describe_error(path, &input, &error);
		json_decref(value);
		value = NULL;
	}
	fclose(input.file);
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

/* A list that is installed with the command. Without it the command goes on, and knows less. */
const json_t *json_read_data(const char *name)
{
	char *fault;
	const json_t *list = json_read_list(format("%s/%s", data_dir(), name), &fault);

	if (list)
		return list;
	complain("%s", fault);
	return json_array();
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
