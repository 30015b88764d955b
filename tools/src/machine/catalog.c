// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's format/ and events/. A run needs few of the files, so each is read when first named. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "machine/pmu.h"

/* The names of the files in events/, which the instances of a device share. */
struct listing {
	struct vec files;
	struct map names;
};

struct catalog {
	bool has_fields;
	struct vec fields;
	struct map field_names;

	const struct listing *listing;
	struct map event_names;		/* those that were read or defined */
	struct vec defined;		/* by metric files, and not in the listing */
	struct vec events;		/* all, once pmu_events() has been called */
};

struct catalog *catalog_new(void)
{
	return zalloc(sizeof(struct catalog));
}

static bool is_attribute(const char *file)
{
	return ends_with(file, ".scale") || ends_with(file, ".unit") ||
	       ends_with(file, ".per-pkg") || ends_with(file, ".snapshot");
}

static bool same_names(const struct vec *a, const struct vec *b)
{
	if (a->len != b->len)
		return false;
	for (size_t i = 0; i < a->len; i++)
		if (!streq(a->at[i], b->at[i]))
			return false;
	return true;
}

static const struct listing *listing_of(const struct pmu *pmu)
{
	static struct listing *last;
	struct vec files;
	const char *file;
	char *dir;

	if (pmu->catalog->listing)
		return pmu->catalog->listing;
	dir = format("%s/events", pmu->dir);
	files = list_dir(dir);
	free(dir);
	if (last && same_names(&last->files, &files)) {
		vec_free_items(&files);
	} else {
		last = zalloc(sizeof(*last));
		last->files = files;
		vec_for_each(file, &files)
			map_set(&last->names, file, file);
	}
	pmu->catalog->listing = last;
	return last;
}

/* "" if there is no such file. */
static const char *event_file(const struct pmu *pmu, const char *event, const char *suffix)
{
	char *path = format("events/%s%s", event, suffix);
	const char *text = "";

	if (map_get(&listing_of(pmu)->names, basename(path)))
		text = pmu_attr(pmu, path);
	free(path);
	return text;
}

static struct event *read_event(const struct pmu *pmu, const char *name)
{
	struct event *event = zalloc(sizeof(*event));

	event->name = name;
	event->terms = event_file(pmu, name, "");
	/* Without terms it would count the event with the code 0. */
	if (!*event->terms)
		event->fault = format("%s/events/%s is empty, or has gone", pmu->dir, name);
	event->unit = event_file(pmu, name, ".unit");
	event->scale = strtod(event_file(pmu, name, ".scale"), NULL);
	if (!isnormal(event->scale))
		event->scale = 1;
	event->per_package = *event_file(pmu, name, ".per-pkg");
	event->snapshot = *event_file(pmu, name, ".snapshot");
	map_set(&pmu->catalog->event_names, name, event);
	return event;
}

static struct event *find_event(const struct pmu *pmu, const char *name)
{
	const char *file = map_get_any_case(&listing_of(pmu)->names, name);

	if (!file || is_attribute(file))
		return map_get_any_case(&pmu->catalog->event_names, name);
	return map_get(&pmu->catalog->event_names, file) ?: read_event(pmu, file);
}

/* The name may have any case. */
const struct event *pmu_event(const struct pmu *pmu, const char *name)
{
	return find_event(pmu, name);
}

/* In exactly that spelling. */
bool pmu_has_event(const struct pmu *pmu, const char *name)
{
	const struct event *event = find_event(pmu, name);

	return event && streq(event->name, name);
}

/* It reads every file. */
const struct vec *pmu_events(const struct pmu *pmu)
{
	struct catalog *catalog = pmu->catalog;
	const struct event *event;
	const char *file;

	if (catalog->events.len)
		return &catalog->events;
	vec_for_each(file, &listing_of(pmu)->files)
		if (!is_attribute(file))
			vec_add(&catalog->events, find_event(pmu, file));
	vec_for_each(event, &catalog->defined)
		vec_add(&catalog->events, event);
	return &catalog->events;
}

/* As in perf, it replaces an event of the same name, and keeps what it does not state itself. */
void pmu_define_event(struct pmu *pmu, const struct event *event)
{
	struct event *own = find_event(pmu, event->name);
	struct catalog *catalog = pmu->catalog;

	/* Only the driver's own events tell which fields select. */
	pmu_fields(pmu);
	if (!own) {
		own = zalloc(sizeof(*own));
		*own = *event;
		map_set(&catalog->event_names, own->name, own);
		vec_add(&catalog->defined, own);
		if (catalog->events.len)
			vec_add(&catalog->events, own);
	}
	own->terms = event->terms;
	own->fault = event->fault;
	own->per_package |= event->per_package;
	if (*event->unit || event->scale != 1) {
		own->unit = event->unit;
		own->scale = event->scale;
	}
}

/* "config1:0-7,12" */
static bool parse_format(const char *text, struct field *field)
{
	unsigned long word;
	char *end;

	if (!starts_with(text, "config"))
		return false;
	word = strtoul(text + strlen("config"), &end, 10);
	if (*end != ':' || word >= CONFIG_WORDS)
		return false;
	field->word = word;
	do {
		unsigned long low = strtoul(end + 1, &end, 10);
		unsigned long high = *end == '-' ? strtoul(end + 1, &end, 10) : low;

		if (low > high || high > 63)
			return false;
		field->mask |= (UINT64_MAX >> (63 - high)) & (UINT64_MAX << low);
	} while (*end == ',');
	return !*end;
}

static void read_fields(const struct pmu *pmu)
{
	struct vec shared = split(pmu_attr(pmu, "caps/shared_filters"), " ");
	char *dir = format("%s/format", pmu->dir);
	struct vec names = list_dir(dir);
	const char *name;

	vec_for_each(name, &names) {
		struct field *field = zalloc(sizeof(*field));

		field->name = name;
		field->shared = vec_has_string(&shared, name) ||
				vec_has_string(&pmu->driver->shared_filters, name);
		field->selects = streq(name, "event");
		field->is_mask = vec_has_string(&pmu->driver->masks, name);
		if (!parse_format(read_line(dir, name) ?: "", field)) {
			complain("%s/%s is not a perf format, so that term is unknown", dir, name);
			continue;
		}
		vec_add(&pmu->catalog->fields, field);
		map_set(&pmu->catalog->field_names, name, field);
	}
	vec_free_items(&shared);
	free(names.at);
	free(dir);
}

/* Some drivers have no field "event". Theirs are those that their named events set. */
static void find_selectors(const struct pmu *pmu)
{
	const struct map *fields = &pmu->catalog->field_names;
	const struct event *event;

	if (map_get(fields, "event"))
		return;
	vec_for_each(event, pmu_events(pmu)) {
		struct vec terms = split(event->terms, ", ");
		char *value;

		vec_for_each(value, &terms) {
			struct field *field = map_get(fields, strsep(&value, "="));

			if (field && !(value && streq(value, "?")))
				field->selects = true;
		}
		vec_free_items(&terms);
	}
}

const struct vec *pmu_fields(const struct pmu *pmu)
{
	if (!pmu->catalog->has_fields) {
		pmu->catalog->has_fields = true;
		read_fields(pmu);
		find_selectors(pmu);
	}
	return &pmu->catalog->fields;
}

const struct field *pmu_field(const struct pmu *pmu, const char *name)
{
	pmu_fields(pmu);
	return map_get(&pmu->catalog->field_names, name);
}
