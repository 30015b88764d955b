// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/text.h"
#include "machine/pmu.h"

const char *pmu_bus(void)
{
	static const char *bus;

	if (!bus)
		bus = sysfs_path("bus/event_source/devices");
	return bus;
}

const char *pmu_attr(const struct pmu *pmu, const char *name)
{
	return read_line(pmu->dir, name) ?: "";
}

/* The number in a file of caps/, or 0. */
long pmu_cap(const struct pmu *pmu, const char *name)
{
	char *path = format("caps/%s", name);
	long number = read_number(pmu->dir, path, 0);

	free(path);
	return number;
}

const struct field *pmu_field(const struct pmu *pmu, const char *name)
{
	return map_get(&pmu->field_names, name);
}

const struct event *pmu_event(const struct pmu *pmu, const char *name)
{
	return map_get_any_case(&pmu->event_names, name);
}

/* As in perf, it replaces an event of the same name, and keeps what it does not state itself. */
void pmu_define_event(struct pmu *pmu, const struct event *event)
{
	struct event *own = map_get_any_case(&pmu->event_names, event->name);

	if (!own) {
		own = zalloc(sizeof(*own));
		*own = *event;
		vec_add(&pmu->events, own);
		map_set(&pmu->event_names, own->name, own);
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

static void read_fields(struct pmu *pmu)
{
	struct vec shared = split(pmu_attr(pmu, "caps/shared_filters"), " ");
	char *dir = format("%s/format", pmu->dir);
	struct vec names = list_dir(dir);
	const char *name;

	vec_for_each(name, &names) {
		struct field *field = zalloc(sizeof(*field));

		field->name = name;
		field->shared = vec_has_string(&shared, name);
		field->selects = streq(name, "event");
		if (!parse_format(read_line(dir, name) ?: "", field)) {
			complain("%s/%s is not a perf format, so that term is unknown", dir, name);
			continue;
		}
		vec_add(&pmu->fields, field);
		map_set(&pmu->field_names, name, field);
	}
}

static const char *event_attr(const char *dir, const char *event, const char *suffix)
{
	char *name = format("%s.%s", event, suffix);
	const char *text = read_line(dir, name) ?: "";

	free(name);
	return text;
}

static void read_events(struct pmu *pmu)
{
	char *dir = format("%s/events", pmu->dir);
	struct vec names = list_dir(dir);
	const char *name;

	vec_for_each(name, &names) {
		struct event *event;

		if (ends_with(name, ".scale") || ends_with(name, ".unit") ||
		    ends_with(name, ".per-pkg") || ends_with(name, ".snapshot"))
			continue;
		event = zalloc(sizeof(*event));
		event->name = name;
		event->terms = read_line(dir, name) ?: "";
		event->unit = event_attr(dir, name, "unit");
		event->scale = strtod(event_attr(dir, name, "scale"), NULL);
		if (!isnormal(event->scale))
			event->scale = 1;
		event->per_package = *event_attr(dir, name, "per-pkg");
		event->snapshot = *event_attr(dir, name, "snapshot");
		vec_add(&pmu->events, event);
		map_set(&pmu->event_names, name, event);
	}
}

/* Some drivers have no field "event". Theirs are those that their named events set. */
static void find_selectors(struct pmu *pmu)
{
	const struct event *event;

	if (pmu_field(pmu, "event"))
		return;
	vec_for_each(event, &pmu->events) {
		struct vec terms = split(event->terms, ", ");
		char *value;

		vec_for_each(value, &terms) {
			struct field *field = map_get(&pmu->field_names, strsep(&value, "="));

			if (field && !(value && streq(value, "?")))
				field->selects = true;
		}
		vec_free_items(&terms);
	}
}

/* A driver can get the file's name wrong, with a prefix of its own. */
static char *read_identifier(const char *dir)
{
	char *identifier = read_line(dir, "identifier");
	struct vec names = identifier ? (struct vec){} : list_dir(dir);
	const char *name;

	vec_for_each(name, &names)
		if (!identifier && ends_with(name, "_identifier"))
			identifier = read_line(dir, name);
	vec_free_items(&names);
	return identifier ?: must(strdup(""));
}

/* perf's rule is a cpumask. But a CPU's profiler has one too, and only takes samples. */
static bool counts_for_system(const char *dir)
{
	return file_exists(dir, "cpumask") && !file_exists(dir, "cpus") &&
	       !file_exists(dir, "caps/min_interval");
}

/* NULL if it is the PMU of a CPU or of software. Its place is left for pmu_locate(). */
struct pmu *pmu_read(const char *name)
{
	char *dir = format("%s/%s", pmu_bus(), name);
	struct pmu *pmu;

	if (!counts_for_system(dir)) {
		free(dir);
		return NULL;
	}
	pmu = zalloc(sizeof(*pmu));
	pmu->name = must(strdup(name));
	pmu->dir = dir;
	pmu->alias = pmu_attr(pmu, "alias");
	pmu->identifier = read_identifier(dir);
	pmu->platform_device = pmu_attr(pmu, "platform_device");
	if (*pmu->platform_device)
		pmu->driver_link = sysfs_path(format("bus/platform/devices/%s/driver",
						     pmu->platform_device));
	pmu->device = link_name(dir, "device") ?: "";
	pmu->binding = pmu_binding(pmu);
	pmu->mask = cpus_read(dir, "cpumask");
	read_fields(pmu);
	read_events(pmu);
	find_selectors(pmu);
	return pmu;
}

/* Older kernels keep a removed device's PMU while it has open events, so the link counts too. */
struct pmu_binding pmu_binding(const struct pmu *pmu)
{
	struct stat dir, link = {};

	if (stat(pmu->dir, &dir) || (pmu->driver_link && lstat(pmu->driver_link, &link)))
		return (struct pmu_binding){ .type = -1 };
	return (struct pmu_binding){ read_number(pmu->dir, "type", -1), dir.st_ino, link.st_ino };
}

bool pmu_bindings_equal(struct pmu_binding a, struct pmu_binding b)
{
	return a.type == b.type && a.dir_inode == b.dir_inode && a.link_inode == b.link_inode;
}

/* Consumes @text. */
static bool differs(char *text, const char *old)
{
	bool different = !streq(text ?: "", old);

	free(text);
	return different;
}

/* Whether another device, or another driver, has the PMU's name now. */
bool pmu_was_replaced(struct pmu *pmu)
{
	struct pmu_binding binding = pmu_binding(pmu);

	if (binding.type >= 0 && pmu_bindings_equal(binding, pmu->binding))
		return false;
	if (!counts_for_system(pmu->dir))
		return false;
	pmu->binding = binding;
	return differs(read_line(pmu->dir, "platform_device"), pmu->platform_device) ||
	       differs(read_identifier(pmu->dir), pmu->identifier) ||
	       differs(link_name(pmu->dir, "device"), pmu->device);
}
