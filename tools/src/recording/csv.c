// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/csv.h"

#define MAX_HEADER_BYTES 1024

/* A spreadsheet may have quoted the names, or the user have moved the columns. */
bool csv_take_header(struct csv *csv, const char *line)
{
	static const char * const needed[] = { "time", "metric", "pmu", "value", "seconds" };
	char text[MAX_HEADER_BYTES];
	struct vec columns;
	size_t len;

	if (!strchr(line, ',') || strchr(line, '{') || !strcasestr(line, "seconds"))
		return false;
	for (len = 0; line[len] && len < sizeof(text) - 1; len++)
		text[len] = tolower((unsigned char)line[len]);
	text[len] = '\0';
	columns = split(text, "\xef\xbb\xbf,\" \r\n");
	for (size_t i = 0; i < ARRAY_LEN(needed); i++) {
		if (!vec_has_string(&columns, needed[i])) {
			vec_free_items(&columns);
			return false;
		}
	}
	csv->columns = columns;
	return true;
}

bool csv_is_unfinished(const struct csv *csv, const char *text)
{
	const char *time = text + (*text == '"');
	bool quoted = false;
	char *end;

	/* A command's own output may be mixed in, with any quotes. */
	strtod(time, &end);
	if (!csv->columns.len || end == time || end[*end == '"'] != ',')
		return false;
	for (; *text; text++)
		quoted ^= *text == '"';
	return quoted;
}

/* Copies a cell without its quotes, and returns what follows it. */
static const char *read_cell(const char *text, char *cell)
{
	bool quoted = false;

	for (; *text && (quoted || !strchr(",\r\n", *text)); text++) {
		if (*text != '"')
			*cell++ = *text;
		else if (quoted && text[1] == '"')
			*cell++ = *text++;
		else
			quoted = !quoted;
	}
	*cell = '\0';
	return text;
}

/* NULL if the cell is not what its column holds. */
static json_t *cell_value(const char *column, const char *cell)
{
	static const char * const numeric[] = {
		"time", "value", "measured", "seconds", "socket", "node", "slice",
	};
	char *end;
	double number = strtod(cell, &end);

	for (size_t i = 0; *cell && i < ARRAY_LEN(numeric); i++)
		if (streq(column, numeric[i]))
			return *end ? NULL : json_real(number);
	return *cell ? json_string(cell) : json_null();
}

static json_t *parse_record(const struct csv *csv, const char *text)
{
	char *cell = must(malloc(strlen(text) + 1));
	json_t *record = json_object();
	const char *column;

	vec_for_each(column, &csv->columns) {
		if (json_object_size(record) && *text++ != ',')
			break;
		text = read_cell(text + strspn(text, " "), cell);
		if (json_object_set_new(record, column, cell_value(column, cell)))
			break;
	}
	free(cell);
	if (!column && !text[strspn(text, ",\r\n")] && !isnan(json_number(record, "time")))
		return record;
	json_decref(record);
	return NULL;
}

static bool same(const json_t *a, const json_t *b, const char *key)
{
	return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static void begin_metric(struct csv *csv, const json_t *record)
{
	csv->metric = json_pack("{ss,ss,ss,ss,s[],s[]}", "name", json_text(record, "metric"),
				"filter", json_text(record, "filter"),
				"unit", json_text(record, "unit"),
				"assumption", json_text(record, "assumption"), "pmus", "sockets");
	json_array_append_new(json_object_get(csv->report, "metrics"), csv->metric);
}

static void add_row(struct csv *csv, json_t *record)
{
	json_t *pmus = json_object_get(csv->metric, "pmus");
	json_t *last = json_array_get(pmus, json_array_size(pmus) - 1);
	const char *name = json_text(record, "pmu");

	json_object_set_new(record, "name", json_string(name));
	if (streq(name, "total")) {
		json_object_set(csv->metric, "total", record);
		/* A PMU has its own, and the total those of all. */
		json_object_set(csv->metric, "assumption", json_object_get(record, "assumption"));
		csv->metric = NULL;
	} else if (starts_with(name, "socket")) {
		json_array_append(json_object_get(csv->metric, "sockets"), record);
	} else if (last && json_is_number(json_object_get(record, "slice"))) {
		json_array_append(json_object_get(last, "slices"), record);
	} else {
		json_object_set_new(record, "slices", json_array());
		json_array_append(pmus, record);
	}
}

bool csv_take_record(struct csv *csv, const char *text, json_t **finished)
{
	json_t *record = parse_record(csv, text);

	if (!record)
		return false;
	if (!csv->report || !same(record, csv->report, "time")) {
		*finished = csv->report;
		csv->report = json_pack("{sO,s[]}", "time", json_object_get(record, "time"),
					"metrics");
		csv->metric = NULL;
	}
	if (!csv->metric || !streq(json_text(csv->metric, "name"), json_text(record, "metric")))
		begin_metric(csv, record);
	add_row(csv, record);
	json_decref(record);
	return true;
}
