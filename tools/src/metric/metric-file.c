// SPDX-License-Identifier: GPL-2.0-only
/* Reads and checks one metric file. */
#include <ctype.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "metric/metric.h"

struct entry {
	json_t *object;
	const char *where;	/* the start of every complaint */
};

static void check_keys(const struct entry *entry)
{
	static const char * const known[] = {
		"MetricName", "MetricExpr", "MetricGroup", "BriefDescription", "ScaleUnit",
		"Unit", "Compat",
		/* These mean something to perf alone. */
		"PublicDescription", "MetricThreshold", "MetricConstraint", "MetricgroupNoGroup",
		"DefaultMetricgroupName", "DefaultShowEvents", "AggregationMode", NULL
	};
	const struct vec keys = { (void **)known, ARRAY_LEN(known) - 1 };
	const char *key;
	json_t *value;

	json_object_foreach(entry->object, key, value) {
		if (!vec_has_string(&keys, key))
			errx(EXIT_FAILURE, "%s: unknown key '%s'%s",
			     entry->where, key, suggest(key, &keys));
		if (!json_is_string(value) && !json_is_null(value))
			errx(EXIT_FAILURE, "%s: %s must be a string, in quotes", entry->where, key);
	}
}

/* Without the blanks around it. NULL if the key is absent, null or empty. */
static const char *optional(const struct entry *entry, const char *key)
{
	const char *text = json_text(entry->object, key);
	size_t len;

	while (isspace((unsigned char)*text))
		text++;
	for (len = strlen(text); len && isspace((unsigned char)text[len - 1]); len--)
		;
	return len ? must(strndup(text, len)) : NULL;
}

static const char *required(const struct entry *entry, const char *key)
{
	const char *text = optional(entry, key);

	if (!text)
		errx(EXIT_FAILURE, "%s: %s is missing", entry->where, key);
	return text;
}

static void read_scale_unit(const struct entry *entry, struct metric *metric)
{
	const char *text = optional(entry, "ScaleUnit") ?: "1";
	char *unit;

	metric->scale = strtod(text, &unit);
	metric->unit = unit + strspn(unit, " ");
	/* "0,5" and "1 000" must not pass as 0 and 1. */
	if (!isnormal(metric->scale) || (*metric->unit && strchr(",.0123456789", *metric->unit)))
		errx(EXIT_FAILURE, "%s: ScaleUnit '%s' is not a factor and a unit, such as 0.5B/s",
		     entry->where, text);
}

static void read_pmu_match(const struct entry *entry, struct metric *metric)
{
	const char *compat = optional(entry, "Compat");
	char cause[128];
	int error;

	metric->pmu_name = optional(entry, "Unit");
	if (!compat && !metric->pmu_name)
		errx(EXIT_FAILURE, "%s: needs Unit (a PMU's name) or Compat (its identifier)",
		     entry->where);
	if (!compat)
		return;
	metric->compat = zalloc(sizeof(*metric->compat));
	error = regcomp(metric->compat, compat, REG_EXTENDED);
	if (error) {
		regerror(error, metric->compat, cause, sizeof(cause));
		errx(EXIT_FAILURE, "%s: Compat: %s", entry->where, cause);
	}
}

static struct metric *read_metric(const struct entry *entry)
{
	struct metric *metric = zalloc(sizeof(*metric));
	char *fault;

	check_keys(entry);
	metric->name = required(entry, "MetricName");
	if (strchr(metric->name, '/'))
		errx(EXIT_FAILURE, "%s: MetricName may not hold '/', which starts the filters",
		     entry->where);
	metric->formula = required(entry, "MetricExpr");
	metric->expr = expr_parse(metric->formula, &fault);
	if (!metric->expr)
		errx(EXIT_FAILURE, "%s: MetricExpr: %s", entry->where, fault);
	metric->description = optional(entry, "BriefDescription") ?: "";
	metric->assumption = strcasestr(metric->description, "Assumes") ?: "";
	metric->groups = split(optional(entry, "MetricGroup") ?: "", ";, ");
	read_scale_unit(entry, metric);
	read_pmu_match(entry, metric);
	return metric;
}

/* Exits with the file's name and the cause if anything in it is wrong. */
struct vec metric_read_file(const char *path)
{
	json_t *list = json_read_list(path);
	struct vec metrics = {};
	struct entry entry;
	size_t index;

	json_array_foreach(list, index, entry.object) {
		struct metric *metric;
		const char *name;

		if (!json_is_object(entry.object))
			errx(EXIT_FAILURE, "%s: entry %zu is not an object", path, index + 1);
		/* perf keeps events in the same files. */
		if (json_object_get(entry.object, "EventName"))
			continue;
		name = optional(&entry, "MetricName");
		entry.where = name ? format("%s: metric '%s'", path, name) :
				     format("%s: entry %zu", path, index + 1);
		metric = read_metric(&entry);
		metric->file = path;
		vec_add(&metrics, metric);
	}
	return metrics;
}
