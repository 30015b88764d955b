// SPDX-License-Identifier: GPL-2.0-only
/*
 * From metrics to counters. A rate becomes the volume that it adds up to. Any
 * other metric cannot be added up, so its events are exported in its place.
 */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/text.h"
#include "machine/inventory.h"
#include "serve/export.h"
#include "serve/labels.h"

/* Shorter numbers in a PMU's name may be ordinals that happen to occur in its address. */
#define LEAST_ADDRESS_DIGITS 4

static const struct family events = {
	"mmio_pmu_events_total", "Events, scaled up for any time without a counter.",
	FAMILY_COUNTER,
}, event_bytes = {
	"mmio_pmu_event_bytes_total", "Events that stand for bytes, in bytes.", FAMILY_COUNTER,
}, event_level = {
	"mmio_pmu_event_level", "Events that are a level rather than a count.", FAMILY_GAUGE,
}, measured = {
	"mmio_pmu_measured_seconds_total",
	"Time for which a metric had counters; its rate is the share of time measured.",
	FAMILY_COUNTER,
}, assumption = {
	"mmio_pmu_assumption_info", "What the formula of a metric takes for granted.", FAMILY_GAUGE,
}, up = {
	"mmio_pmu_up", "1 if the PMU can be read, 0 if it has gone or its CPUs are offline.",
	FAMILY_PRESENCE,
}, device = {
	"mmio_pmu_device_info", "What and where a PMU is, and its name in this boot.", FAMILY_GAUGE,
}, build = {
	"mmio_pmu_build_info", "The version of the exporter.", FAMILY_GAUGE,
}, last_read = {
	"mmio_pmu_last_read_timestamp_seconds", "When the counters were read.", FAMILY_GAUGE,
};

struct base_unit {
	const char *suffix;	/* of a family's name; NULL if the unit is unknown */
	double factor;
	bool is_rate;
};

static bool strip_end(char *text, const char *end)
{
	size_t len = strlen(text), cut = strlen(end);

	if (len < cut || strcasecmp(text + len - cut, end))
		return false;
	text[len - cut] = '\0';
	return true;
}

/* Knows "B/s", "MiB", "GHz", "M/sec" and their like. */
static struct base_unit base_unit_of(const char *unit)
{
	static const char prefixes[] = "KMGT";
	struct base_unit base = { .suffix = "" };
	const char *prefix;
	char rest[32];

	snprintf(rest, sizeof(rest), "%s", unit + strspn(unit, " "));
	base.is_rate = strip_end(rest, "/s") || strip_end(rest, "/sec");
	if (strip_end(rest, "bytes") || (strchr(rest, 'B') && strip_end(rest, "B")))
		base.suffix = "_bytes";
	else if (!base.is_rate && strip_end(rest, "Hz"))
		base = (struct base_unit){ .suffix = "_cycles", .is_rate = true };
	base.factor = strip_end(rest, "i") ? 1024 : 1000;
	prefix = *rest && !rest[1] ? strchr(prefixes, *rest == 'k' ? 'K' : *rest) : NULL;
	base.factor = pow(base.factor, prefix ? prefix - prefixes + 1 : 0);
	if (*rest && !prefix)
		base.suffix = NULL;
	return base;
}

/* memory_read_bandwidth gives mmio_pmu_memory_read_bytes_total. */
static char *family_name(const char *metric, const char *suffix)
{
	char *stem = must(strdup(metric)), *name;

	for (char *at = stem; *at; at++)
		*at = isalnum((unsigned char)*at) ? tolower(*at) : '_';
	if (!strip_end(stem, "_bandwidth") && strip_end(stem, "_rate") && !*suffix)
		suffix = "s";
	strip_end(stem, suffix);
	name = format("mmio_pmu_%s%s_total", stem, suffix);
	free(stem);
	return name;
}

static size_t stem_length(const char *name)
{
	const char *number = strrchr(name, '_');

	return number && !number[1 + strspn(number + 1, "0123456789")] ? (size_t)(number - name) :
									 strlen(name);
}

/* The session remembers a PMU that has gone, perhaps to return under another number. */
static bool is_present(const struct pmu *pmu)
{
	return file_exists(pmu->dir, "type");
}

static bool has_twin(const struct pmu *pmu, const struct vec *pmus)
{
	size_t len = stem_length(pmu->name);
	const struct pmu *other;

	vec_for_each(other, pmus)
		if (other != pmu && streq(other->address, pmu->address) &&
		    stem_length(other->name) == len && !strncmp(other->name, pmu->name, len) &&
		    is_present(other))
			return true;
	return false;
}

/* Many drivers number their PMUs in the order of probing, so the address stands in for that. */
static char *stable_name(const struct pmu *pmu, const struct vec *pmus)
{
	const char *end = strrchr(pmu->name, '_');

	if (*pmu->label)
		return format("%s", pmu->label);
	if (!starts_with(pmu->address, "0x") || has_twin(pmu, pmus) ||
	    (end && strlen(end + 1) >= LEAST_ADDRESS_DIGITS && strstr(pmu->address, end + 1)))
		return format("%s", pmu->name);
	return format("%.*s@%s", (int)stem_length(pmu->name), pmu->name, pmu->address + 2);
}

struct place {
	struct samples *samples;
	const struct series *series;
	const struct row *row;
	const char *pmu;	/* its stable name */
};

static FILE *begin_labels(const struct place *place, char **labels, size_t *size)
{
	FILE *out = must(open_memstream(labels, size));

	print_label(out, "", "pmu", place->pmu);
	print_id_label(out, "node", place->row->node);
	print_id_label(out, "socket", place->row->socket);
	return out;
}

/* With one more label, unless @text is empty. */
static bool put_counter(const struct place *place, const struct family *family, const char *name,
			const char *text, double value)
{
	char *labels;
	size_t size;
	FILE *out = begin_labels(place, &labels, &size);
	bool is_first;

	print_id_label(out, "slice", place->row->slice);
	print_label(out, ",", "filter", place->series->filter);
	print_label(out, ",", name, text);
	fclose(out);
	is_first = isnan(value) || samples_put(place->samples, family, labels, value);
	free(labels);
	return is_first;
}

static void export_volume(const struct place *place, struct base_unit base)
{
	const struct result *result = &place->row->result;
	const char *metric = place->series->metric->name;
	char *name = family_name(metric, base.suffix);
	struct family family = { name, "The metric, summed over time.", FAMILY_COUNTER };
	static bool warned;

	if (!put_counter(place, &family, "", "", result->value * result->seconds * base.factor) &&
	    !warned) {
		complain("%s of %s is left out: another metric or PMU is exported under its name",
			 metric, place->row->pmu->name);
		warned = true;
	}
	free(name);
}

static bool is_level(const struct place *place)
{
	const struct counter *counter = *vec_begin(&place->row->counters);

	return counter && counter->snapshot;
}

static void export_counters(const struct place *place)
{
	const struct metric *metric = place->series->metric;
	const struct result *result = &place->row->result;
	struct base_unit base = base_unit_of(metric->unit);
	const struct counter *counter;

	if (base.suffix && base.is_rate)
		export_volume(place, base);
	else if (!metric->file && base.suffix && streq(base.suffix, "_bytes") && !is_level(place))
		put_counter(place, &event_bytes, "event", metric->name,
			    result->value * base.factor);
	else
		vec_for_each(counter, &place->row->counters)
			put_counter(place, counter->snapshot ? &event_level : &events,
				    "event", counter->name, counter->count);
	if (result->seconds > 0)
		put_counter(place, &measured, "metric", metric->name,
			    result->share * result->seconds);
}

static void export_device(const struct place *place)
{
	const struct pmu *pmu = place->row->pmu;
	char *labels;
	size_t size;
	FILE *out = begin_labels(place, &labels, &size);

	fflush(out);
	if (samples_put(place->samples, &up, labels, place->row->result.seconds > 0)) {
		print_label(out, ",", "name", pmu->name);
		print_label(out, ",", "identifier", pmu->identifier);
		print_device_labels(out, pmu);
		fflush(out);
		samples_put(place->samples, &device, labels, 1);
	}
	fclose(out);
	free(labels);
}

/* Slices take the place of their PMU, so that sum() counts each event once. */
static void export_row(struct place place, const struct vec *pmus)
{
	const struct vec *slices = &place.row->slices;
	char *pmu = stable_name(place.row->pmu, pmus);

	place.pmu = pmu;
	export_device(&place);
	if (!slices->len)
		export_counters(&place);
	vec_for_each(place.row, slices)
		export_counters(&place);
	free(pmu);
}

static void export_assumption(struct samples *samples, const struct series *series)
{
	char *labels;
	size_t size;
	FILE *out = must(open_memstream(&labels, &size));

	print_label(out, "", "metric", series->metric->name);
	print_label(out, ",", "assumption", series->assumption);
	fclose(out);
	if (*series->assumption)
		samples_put(samples, &assumption, labels, 1);
	free(labels);
}

void export_interval(struct samples *samples, const struct session *session)
{
	struct place place = { .samples = samples };
	struct timespec now;

	samples->round++;
	vec_for_each(place.series, &session->plan) {
		export_assumption(samples, place.series);
		vec_for_each(place.row, &place.series->rows)
			if (place.row->result.seconds > 0 || is_present(place.row->pmu))
				export_row(place, inventory_pmus());
	}
	clock_gettime(CLOCK_REALTIME, &now);
	samples_put(samples, &last_read, "", now.tv_sec + now.tv_nsec / 1e9);
	samples_put(samples, &build, "version=\"" VERSION "\"", 1);
}
