/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tool adds to Jansson. */
#ifndef JSON_H
#define JSON_H

#include <jansson.h>
#include <stdio.h>

json_t *json_read_list(const char *path);
const char *json_text(const json_t *object, const char *key);
json_t *json_text_or_null(const char *text);
void json_print_line(json_t *value, FILE *out);

#endif
