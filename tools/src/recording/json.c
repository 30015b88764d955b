// SPDX-License-Identifier: GPL-2.0-only
/* Parses a line of "stat --json". */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "recording/reader.h"

/* A line of real rows takes eight times its length; one of "[],[]" would take forty. */
#define MAX_PARSED_BYTES (256 << 20)

/* Jansson's allocator takes no context. */
static struct reader *parsing;
static size_t parsed_bytes;

static void *allocate(size_t size)
{
	parsed_bytes += size + 8;
	if (parsed_bytes > MAX_PARSED_BYTES)
		lines_refuse(&parsing->lines, "the line takes more than %d MiB to parse",
			     MAX_PARSED_BYTES >> 20);
	return obstack_alloc(&parsing->scratch, size);
}

static void leave_allocated(void *memory __attribute__((unused)))
{
}

/* The result lasts until the next call. Sets *@used also at an error. */
static json_t *parse(struct reader *reader, const char *text, size_t len, size_t *used)
{
	json_error_t error;
	json_t *value;

	repeat_forget(&reader->repeat);
	if (reader->json_mark)
		obstack_free(&reader->scratch, reader->json_mark);
	reader->json_mark = obstack_alloc(&reader->scratch, 0);
	parsing = reader;
	parsed_bytes = 0;
	json_set_alloc_funcs(allocate, leave_allocated);
	value = json_loadb(text, len, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &error);
	json_set_alloc_funcs(malloc, free);
	*used = error.position;
	return value;
}

static int index_in(const json_t *object, const char *key)
{
	double number = json_number(object, key);

	return number >= 0 && number <= INT_MAX ? number : -1;
}

static const char *text_or_null(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static struct record *add_record(struct reader *reader, enum scope scope, const json_t *row)
{
	struct record *record = entry_new_record(reader, scope);
	struct result *result = &record->result;

	result->value = json_number(row, "value");
	result->seconds = json_number(row, "seconds");
	result->share = json_number(row, "measured");
	result->impossible = json_is_true(json_object_get(row, "impossible"));
	result->reason = reason_of_keyword(json_text(row, "reason"));
	result->detail = text_or_null(row, "detail");
	result->lacks = text_or_null(row, "lacks");
	result->omission = text_or_null(row, "partial");
	result->peak.bytes_per_second = json_number(row, "peak");
	result->peak.upper_bound = json_is_true(json_object_get(row, "peak_is_bound"));
	record->subject.socket = index_in(row, "socket");
	record->subject.node = index_in(row, "node");
	record->json = row;
	return record;
}

static void add_pmu(struct reader *reader, const json_t *metric, const json_t *row)
{
	const json_t *device = json_object_get(row, "device"), *slice;
	struct record *record = add_record(reader, SCOPE_PMU, row), whole;
	size_t i;

	record->subject.pmu = json_text(row, "name");
	record->subject.label = json_text(row, "label");
	record->subject.id = json_text(row, "id");
	record->subject.address = json_text(row, "address");
	record->subject.device = json_text(device, "name");
	record->subject.device_scope = json_text(device, "scope");
	record->identifier = json_text(row, "identifier");
	record->formula = json_object_get(row, "formula") ? row : metric;
	record->assumption = json_text(json_object_get(row, "assumption") ? row : metric,
				       "assumption");

	whole = *record;
	json_array_foreach(json_object_get(row, "slices"), i, slice) {
		record = add_record(reader, SCOPE_SLICE, slice);
		record->subject = whole.subject;
		record->subject.scope = SCOPE_SLICE;
		record->subject.slice = index_in(slice, "slice");
		record->identifier = whole.identifier;
		record->formula = whole.formula;
		record->assumption = whole.assumption;
	}
}

static void add_sum(struct reader *reader, enum scope scope, const json_t *metric,
		    const json_t *sum)
{
	if (json_is_object(sum))
		add_record(reader, scope, sum)->assumption = json_text(metric, "assumption");
}

static void add_metric(struct reader *reader, const json_t *metric)
{
	struct recorded_entry *entry = &reader->entry;
	const json_t *row;
	size_t i;

	entry->name = json_text(metric, "name");
	entry->filter = json_text(metric, "filter");
	entry->unit = json_text(metric, "unit");
	entry->kind = json_text(metric, "kind");
	json_array_foreach(json_object_get(metric, "pmus"), i, row)
		add_pmu(reader, metric, row);
	json_array_foreach(json_object_get(metric, "sockets"), i, row)
		add_sum(reader, SCOPE_SOCKET, metric, row);
	json_array_foreach(json_object_get(metric, "nodes"), i, row)
		add_sum(reader, SCOPE_NODE, metric, row);
	add_sum(reader, SCOPE_TOTAL, metric, json_object_get(metric, "total"));
	entry_add(reader);
}

static const char *describe_machine(struct reader *reader, const json_t *machine)
{
	static const char * const keys[] = { "hostname", "model", "architecture", "kernel" };
	struct vec parts = {};

	for (size_t i = 0; i < ARRAY_LEN(keys); i++)
		if (*json_text(machine, keys[i]))
			vec_add(&parts, reader_keep(reader, json_text(machine, keys[i])));
	return vec_join(&parts, ", ");
}

/* Format 2 has the program's arguments too, which may hold a password. */
static void describe_run(struct reader *reader, const json_t *report)
{
	const json_t *program = json_array_get(json_object_get(report, "command"), 0), *id;
	struct recording *recording = reader->recording;
	size_t i;

	recording->date = reader_keep(reader, json_text(report, "date"));
	recording->machine = describe_machine(reader, json_object_get(report, "machine"));
	recording->program = reader_keep(reader, json_string_value(program) ?: "");
	json_array_foreach(json_object_get(report, "socket_ids"), i, id) {
		reader_charge(reader, 64);
		vec_add(&reader->socket_ids, format("%.0f", json_number_value(id)));
	}
}

static void take_date(struct reader *reader, const char *text)
{
	struct tm date = {};
	const char *fraction = strptime(text, "%Y-%m-%dT%H:%M:%S", &date);

	if (fraction)
		clock_set_date(&reader->clock,
			       timegm(&date) + strtod(fraction, NULL) - reader->entry.time);
}

static bool add_report(struct reader *reader, const json_t *report, const char *date)
{
	const json_t *metrics = json_object_get(report, "metrics"), *metric;
	double time = json_number(report, "time");
	size_t i;

	if (!json_is_array(metrics) || isnan(time) || time < 0 || time > MAX_SECONDS)
		return false;
	if (!reader->recording->metrics.len && json_array_size(metrics))
		describe_run(reader, report);
	reader->entry.time = time;
	take_date(reader, date);
	json_array_foreach(metrics, i, metric)
		add_metric(reader, metric);
	return true;
}

static const char *find_report(const char *text, const char *end)
{
	return memmem(text, end - text, "{\"time\"", strlen("{\"time\""));
}

/* A command's half line, or a report that was cut short, may come before a report. */
void json_read_line(struct reader *reader)
{
	struct lines *lines = &reader->lines;
	const char *end = lines->text + lines->len;
	struct repeat *repeat = &reader->repeat;
	const char *text, *damage = NULL;

	if (repeat_apply(repeat, lines->text, lines->len) &&
	    add_report(reader, repeat->report, repeat->date))
		return;

	text = find_report(lines->text, end) ?: memchr(lines->text, '{', lines->len);
	while (text) {
		size_t used;
		json_t *report = parse(reader, text, end - text, &used);

		if (!add_report(reader, report, json_text(report, "date"))) {
			damage = "is not a whole report on one line";
			if (report)
				damage = "lacks the number 'time' or the list 'metrics'";
			/* The parser may have run into the beginning of the next report. */
			used = used > strlen("{\"time\"") + 1 ? used - strlen("{\"time\"") : 1;
		} else if (text == lines->text && used + 1 == lines->len && end[-1] == '\n') {
			repeat_remember(repeat, report, text, lines->len);
		}
		text = find_report(text + used, end);
	}
	if (damage)
		lines_skip(lines, "%s", damage);
}
