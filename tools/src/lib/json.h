/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tool adds to Jansson. */
#ifndef JSON_H
#define JSON_H

#include <jansson.h>
#include <stdio.h>

#include "lib/util.h"

json_t *json_read_list(const char *path, char **fault);
const json_t *json_read_data(const char *name);
const char *json_text(const json_t *object, const char *key);
double json_number(const json_t *object, const char *key);
char *json_trimmed(const json_t *string);
json_t *json_text_or_null(const char *text);
json_t *json_index_or_null(long index);
json_t *json_texts(const struct vec *texts);
void json_print_line(json_t *value, FILE *out);

#endif
