// SPDX-License-Identifier: GPL-2.0-only
/* Reads and checks one metric file. The keys mean what they do to perf's jevents.py. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/text.h"
#include "metric/metric.h"
#include "metric/pattern.h"

#define MAX_NAME_LENGTH		256
#define MAX_TEXT_LENGTH		16384

#define ASSUMES			"Assumes"
#define LEAVES_OUT		"Leaves out"
#define NO_VALUE		"No value"

/* The first that an event has gives its code. */
static const struct term_key {
	const char *key, *term;
} code_keys[] = {
	{ "ConfigCode", "config" },
	{ "EventidCode", "eventid" },
	{ "EventCode", "event" },
}, field_keys[] = {
	{ "AnyThread", "any" },
	{ "CounterMask", "cmask" },
	{ "EdgeDetect", "edge" },
	{ "EnAllCores", "enallcores" },
	{ "EnAllSlices", "enallslices" },
	{ "FCMask", "fc_mask" },
	{ "Invert", "inv" },
	{ "NodeType", "type" },
	{ "PortMask", "ch_mask" },
	{ "RdWrMask", "rdwrmask" },
	{ "SliceId", "sliceid" },
	{ "ThreadMask", "threadmask" },
	{ "UMask", "umask" },
};

static const char * const other_keys[] = {
	"MetricName", "MetricExpr", "MetricGroup", "MetricConstraint", "BriefDescription",
	"ScaleUnit", "Unit", "Compat", "EventName", "ExtSel", "Filter", "PerPkg",
	/* Our own, which perf passes over. */
	"Distance", "MatchByEvents", "OverridableTerms",
};

/* The Units that are not their PMU's name. */
static const struct {
	const char *unit, *pmu;
} unit_names[] = {
	{ "CBO", "cbox" },
	{ "DFPMC", "amd_df" },
	{ "L3PMC", "amd_l3" },
	{ "QPI LL", "qpi" },
	{ "SBO", "sbox" },
	{ "UMCPMC", "amd_umc" },
	{ "UPI LL", "upi" },
	{ "iMPH-U", "arb" },
};

static char *text_of(const json_t *entry, const char *key)
{
	return json_trimmed(json_object_get(entry, key));
}

static bool flag_of(const json_t *entry, const char *key)
{
	const char *text = json_text(entry, key);

	return text[strspn(text, "0 ")];
}

static const struct vec *known_keys(void)
{
	static struct vec keys;

	if (keys.len)
		return &keys;
	for (size_t i = 0; i < ARRAY_LEN(other_keys); i++)
		vec_add(&keys, other_keys[i]);
	for (size_t i = 0; i < ARRAY_LEN(code_keys); i++)
		vec_add(&keys, code_keys[i].key);
	for (size_t i = 0; i < ARRAY_LEN(field_keys); i++)
		vec_add(&keys, field_keys[i].key);
	return &keys;
}

/* perf has many more keys, and takes any. Only one that looks like a slip is refused. */
static char *check_keys(json_t *entry)
{
	static struct map harmless;
	const char *key;
	json_t *value;

	json_object_foreach(entry, key, value) {
		if (map_get(&harmless, key))
			continue;
		if (!vec_has_string(known_keys(), key)) {
			const char *hint = suggest(key, known_keys());

			if (*hint)
				return format("unknown key '%s'%s", key, hint);
			map_set(&harmless, must(strdup(key)), &harmless);
		} else if (!json_is_string(value) && !json_is_null(value)) {
			return format("%s must be a string, in quotes", key);
		} else if (json_string_length(value) > MAX_TEXT_LENGTH &&
			   !streq(key, "MetricExpr")) {
			return format("%s is longer than %d characters", key, MAX_TEXT_LENGTH);
		}
	}
	return NULL;
}

static char *read_name(const json_t *entry, const char *key, const char **name)
{
	*name = text_of(entry, key);
	if (!*name)
		return format("%s is missing", key);
	if (strchr(*name, '/'))
		return format("%s may not hold '/', which starts the filters", key);
	return NULL;
}

static char *read_scale_unit(const json_t *entry, double *scale, const char **unit)
{
	const char *text = text_of(entry, "ScaleUnit") ?: "1";
	char *end;

	*scale = strtod(text, &end);
	*unit = end + strspn(end, " ");
	/* "0,5" and "1 000" must not pass as 0 and 1. */
	if (!isnormal(*scale) || (**unit && strchr(",.0123456789", **unit)))
		return format("ScaleUnit '%s' is not a factor and a unit, such as 0.5B/s", text);
	return NULL;
}

static const char *pmu_of_unit(const char *unit)
{
	for (size_t i = 0; unit && i < ARRAY_LEN(unit_names); i++)
		if (streq(unit, unit_names[i].unit))
			return unit_names[i].pmu;
	return unit;
}

static char *read_target(const json_t *entry, struct target *target)
{
	const char *fault;

	target->unit = pmu_of_unit(text_of(entry, "Unit"));
	if (target->unit && strlen(target->unit) > MAX_NAME_LENGTH)
		return format("Unit is longer than %d characters", MAX_NAME_LENGTH);
	target->by_events = flag_of(entry, "MatchByEvents");
	target->compat = text_of(entry, "Compat");
	fault = target->compat ? pattern_check(target->compat) : NULL;
	return fault ? format("Compat: %s", fault) : NULL;
}

static char *read_distance(const json_t *entry, struct metric *metric)
{
	const char *text = text_of(entry, "Distance");

	if (!text)
		return NULL;
	if (strlen(text) > 2 || text[strspn(text, "0123456789")])
		return format("Distance '%s' is not a number from 0 to 99", text);
	metric->common = true;
	metric->distance = strtoul(text, NULL, 10);
	return NULL;
}

static char *read_formula(const json_t *entry, struct metric *metric)
{
	char *fault;

	metric->formula = text_of(entry, "MetricExpr");
	if (!metric->formula)
		return "MetricExpr is missing";
	metric->expr = expr_parse(metric->formula, &fault);
	return metric->expr ? NULL : format("MetricExpr: %s", fault);
}

/* From @start up to the next part of the description that has a meaning of its own. */
static const char *part_from(const char *start)
{
	const char *ends[3];
	size_t len;

	if (!start)
		return "";
	ends[0] = strcasestr(start, ASSUMES);
	ends[1] = strstr(start, LEAVES_OUT);
	ends[2] = strstr(start, NO_VALUE);
	len = strlen(start);
	for (size_t i = 0; i < ARRAY_LEN(ends); i++)
		if (ends[i] && ends[i] != start && ends[i] < start + len)
			len = ends[i] - start;
	while (start[len - 1] == ' ')
		len--;
	return must(strndup(start, len));
}

static char *read_metric(struct metric_file *file, const json_t *entry)
{
	struct metric *metric = zalloc(sizeof(*metric));
	char *fault = read_name(entry, "MetricName", &metric->name) ?:
		      read_formula(entry, metric) ?:
		      read_scale_unit(entry, &metric->scale, &metric->unit) ?:
		      read_target(entry, &metric->target) ?:
		      read_distance(entry, metric);

	if (fault)
		return fault;
	metric->file = file;
	metric->description = text_of(entry, "BriefDescription") ?: "";
	metric->assumption = part_from(strcasestr(metric->description, ASSUMES));
	metric->omission = part_from(strstr(metric->description, LEAVES_OUT));
	metric->withheld = part_from(strstr(metric->description, NO_VALUE));
	metric->groups = split(json_text(entry, "MetricGroup"), ";, \t\r\n");
	metric->overridable = split(json_text(entry, "OverridableTerms"), ", ");
	metric->ungrouped = streq(text_of(entry, "MetricConstraint") ?: "", "NO_GROUP_EVENTS");
	vec_add(&file->metrics, metric);
	return NULL;
}

/* Of several numbers with commas, the first. 0 if the key is absent. */
static char *read_code(const json_t *entry, const char *key, unsigned long long *code)
{
	const char *text = json_text(entry, key), *digits = text + strspn(text, " ");
	char *end;

	*code = strtoull(digits, &end, strncasecmp(digits, "0x", 2) ? 10 : 16);
	end += strspn(end, " ");
	if (*digits == '-' || (*end && *end != ','))
		return format("%s '%s' is not a decimal or 0x number", key, text);
	return NULL;
}

static char *write_terms(const json_t *entry, FILE *out)
{
	const struct term_key *code = code_keys;
	unsigned long long value, extension = 0;
	char *fault;

	while (code + 1 < code_keys + ARRAY_LEN(code_keys) && !*json_text(entry, code->key))
		code++;
	fault = read_code(entry, code->key, &value) ?: read_code(entry, "ExtSel", &extension);
	fprintf(out, "%s=0x%llx", code->term, value | extension << 8);
	for (size_t i = 0; !fault && i < ARRAY_LEN(field_keys); i++) {
		fault = read_code(entry, field_keys[i].key, &value);
		if (value)
			fprintf(out, ",%s=0x%llx", field_keys[i].term, value);
	}
	if (*json_text(entry, "Filter"))
		fprintf(out, ",%s", json_text(entry, "Filter"));
	return fault;
}

static char *read_event(struct metric_file *file, const json_t *entry)
{
	struct file_event *defined = zalloc(sizeof(*defined));
	struct event *event = &defined->event;
	char *terms, *fault;
	size_t size;
	FILE *out = must(open_memstream(&terms, &size));

	fault = read_name(entry, "EventName", &event->name) ?:
		write_terms(entry, out) ?:
		read_scale_unit(entry, &event->scale, &event->unit) ?:
		read_target(entry, &defined->target);
	fclose(out);
	if (fault)
		return fault;
	event->terms = must(terms);
	event->per_package = flag_of(entry, "PerPkg");
	defined->file = file;
	vec_add(&file->events, defined);
	return NULL;
}

static bool has(const json_t *entry, const char *key)
{
	return json_object_get(entry, key);
}

static char *read_entry(struct metric_file *file, json_t *entry)
{
	bool is_metric = has(entry, "MetricName") || has(entry, "MetricExpr");
	bool has_target = *json_text(entry, "Unit") || *json_text(entry, "Compat");
	bool is_event = has(entry, "EventName");
	char *fault;

	/* A CPU's events, what it takes over from its architecture, and its number of counters. */
	if (is_event && !is_metric && !has_target) {
		vec_add(&file->cpu_events, text_of(entry, "EventName") ?: "");
		return NULL;
	}
	if (has(entry, "ArchStdEvent"))
		vec_add(&file->cpu_events, text_of(entry, "ArchStdEvent") ?: "");
	if (has(entry, "ArchStdEvent") || has(entry, "CountersNumGeneric"))
		return NULL;
	fault = check_keys(entry);
	if (!fault && is_event && has_target)
		fault = read_event(file, entry);
	if (!fault && (is_metric || !is_event))
		fault = read_metric(file, entry);
	return fault;
}

/* Ends the command, unless the file is an installed one. */
void metric_file_report(const struct metric_file *file, const char *fault)
{
	if (file->origin != ORIGIN_INSTALLED)
		fail("%s", fault);
	complain("%s; it is left out", fault);
}

static char *where(const struct metric_file *file, const json_t *entry, size_t index)
{
	if (text_of(entry, "MetricName"))
		return format("%s: metric '%.*s'", file->path, MAX_NAME_LENGTH,
			      text_of(entry, "MetricName"));
	if (text_of(entry, "EventName"))
		return format("%s: event '%.*s'", file->path, MAX_NAME_LENGTH,
			      text_of(entry, "EventName"));
	return format("%s: entry %zu", file->path, index + 1);
}

void metric_file_read(struct metric_file *file)
{
	char *fault;
	json_t *list = json_read_list(file->path, &fault), *entry;
	size_t index;

	vec_free_items(&file->unread_units);
	if (!list)
		metric_file_report(file, fault);
	json_array_foreach(list, index, entry) {
		fault = json_is_object(entry) ? read_entry(file, entry) : NULL;
		if (fault)
			fault = format("%s: %s", where(file, entry, index), fault);
		else if (!json_is_object(entry))
			fault = format("%s is not an object", where(file, entry, index));
		if (fault)
			metric_file_report(file, fault);
	}
	json_decref(list);
}

/*
 * Parsing all of the package's files would be most of the command's start. They have a line for
 * each key, so their Units are quickly found. A file that has an entry without one is read now.
 */
void metric_file_defer(struct metric_file *file)
{
	FILE *in = fopen(file->path, "re");
	char *line = NULL, unit[MAX_NAME_LENGTH];
	size_t size, entries = 0, units = 0;

	while (in && getline(&line, &size, in) > 0) {
		const char *key = strstr(line, "\"Unit\"");

		for (const char *brace = line; (brace = strchr(brace, '{')); brace++)
			entries++;
		if (!key || sscanf(key, "\"Unit\": \"%255[^\"]", unit) != 1)
			continue;
		units++;
		if (!vec_has_string(&file->unread_units, pmu_of_unit(unit)))
			vec_add(&file->unread_units, must(strdup(pmu_of_unit(unit))));
	}
	if (in)
		fclose(in);
	free(line);
	if (!units || units != entries)
		metric_file_read(file);
}
