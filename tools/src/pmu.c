// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pmu.h"

#define HEX_DIGITS "0123456789abcdef"

const char *pmu_attr(const struct pmu *pmu, const char *name)
{
	return read_line(pmu->dir, name) ?: "";
}

const char *pmu_cap(const struct pmu *pmu, const char *name)
{
	return pmu_attr(pmu, format("caps/%s", name));
}

/* "config1:0-7,12" */
static bool parse_format(const char *text, struct field *field)
{
	char *end;

	if (!starts_with(text, "config"))
		return false;
	field->word = strtoul(text + strlen("config"), &end, 10);
	if (*end != ':' || field->word >= CONFIG_WORDS)
		return false;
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
	struct vec shared = split(pmu_cap(pmu, "shared_filters"), " ");
	char *dir = format("%s/format", pmu->dir);
	struct vec names = list_dir(dir);
	const char *name;

	vec_for_each(name, &names) {
		struct field *field = zalloc(sizeof(*field));

		field->name = name;
		field->shared = vec_has_string(&shared, name);
		if (!parse_format(read_line(dir, name) ?: "", field))
			errx(EXIT_FAILURE, "%s/%s is not a perf format", dir, name);
		vec_add(&pmu->fields, field);
	}
}

static void read_events(struct pmu *pmu)
{
	char *dir = format("%s/events", pmu->dir);
	struct vec names = list_dir(dir);
	const char *name;

	vec_for_each(name, &names) {
		struct event *event;

		if (strchr(name, '.'))
			continue;
		event = zalloc(sizeof(*event));
		event->name = name;
		event->terms = read_line(dir, name) ?: "";
		event->unit = read_line(dir, format("%s.unit", name)) ?: "";
		event->scale = strtod(read_line(dir, format("%s.scale", name)) ?: "1", NULL);
		vec_add(&pmu->events, event);
	}
}

struct vec pmu_scan(void)
{
	char *bus = sysfs_path("bus/event_source/devices");
	struct vec names = list_dir(bus), pmus = {};
	const char *name;

	vec_for_each(name, &names) {
		char *dir = format("%s/%s", bus, name);
		struct pmu *pmu;

		/* No other driver has this file. */
		if (!read_line(dir, "platform_device"))
			continue;
		pmu = zalloc(sizeof(*pmu));
		pmu->name = name;
		pmu->dir = dir;
		pmu->dir_fd = open(dir, O_PATH | O_CLOEXEC);
		if (pmu->dir_fd < 0)
			err(EXIT_FAILURE, "%s", dir);
		pmu->identifier = pmu_attr(pmu, "identifier");
		read_fields(pmu);
		read_events(pmu);
		vec_add(&pmus, pmu);
	}
	return pmus;
}

/* Asks the directory that was scanned: a successor may have taken the name. */
bool pmu_is_present(const struct pmu *pmu)
{
	return !faccessat(pmu->dir_fd, "type", F_OK, 0);
}

const struct field *pmu_field(const struct pmu *pmu, const char *name)
{
	const struct field *field;

	vec_for_each(field, &pmu->fields)
		if (streq(field->name, name))
			break;
	return field;
}

const struct event *pmu_event(const struct pmu *pmu, const char *name)
{
	const struct event *event;

	vec_for_each(event, &pmu->events)
		if (streq(event->name, name))
			break;
	return event;
}

/*
 * As in perf: a glob, or the name without its instance number. Commas stand
 * for numbers in the middle, so "pcie_,rc_" matches pcie_0_rc_1.
 */
bool pmu_name_matches(const struct pmu *pmu, const char *pattern)
{
	const char *rest = pmu->name;

	if (strpbrk(pattern, "*?["))
		return !fnmatch(pattern, rest, 0);
	if (streq(pattern, rest))
		return true;
	while (*pattern) {
		size_t len = strcspn(pattern, ",");

		if (!len || strncmp(rest, pattern, len))
			return false;
		rest += len;
		/* pmu_1 is not short for pmu_10. */
		if (*rest == '_')
			rest++;
		else if (pattern[len - 1] != '_')
			return false;
		rest += strspn(rest, HEX_DIGITS);
		pattern += len;
		if (*pattern) {
			pattern++;
			rest += *rest == '_';
		}
	}
	return !*rest;
}

/* Adds the PMU's name, and the name that stands for all of its instances. */
void pmu_add_names(const struct pmu *pmu, struct vec *names)
{
	const char *suffix = strrchr(pmu->name, '_');
	char *stem;

	vec_add(names, pmu->name);
	if (!suffix || suffix[1 + strspn(suffix + 1, HEX_DIGITS)])
		return;
	stem = must(strndup(pmu->name, suffix - pmu->name));
	if (!vec_has_string(names, stem))
		vec_add(names, stem);
}
