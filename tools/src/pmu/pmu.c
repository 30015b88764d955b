// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pmu/pmu.h"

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
		char *device = read_line(dir, "platform_device");
		struct pmu *pmu;

		/* No other driver has that file. */
		if (!device)
			continue;
		pmu = zalloc(sizeof(*pmu));
		pmu->name = name;
		pmu->dir = dir;
		pmu->driver_link = sysfs_path(format("bus/platform/devices/%s/driver", device));
		pmu->dir_fd = open(dir, O_PATH | O_CLOEXEC);
		if (pmu->dir_fd < 0)
			err(EXIT_FAILURE, "%s", dir);
		pmu->identifier = pmu_attr(pmu, "identifier");
		pmu->address = pmu_attr(pmu, "address");
		pmu->label = "";
		pmu->node = strtol(read_line(dir, "numa_node") ?: "-1", NULL, 10);
		pmu->socket = -1;
		read_fields(pmu);
		read_events(pmu);
		vec_add(&pmus, pmu);
	}
	return pmus;
}

/*
 * The CPU that takes the PMU's events; -1 if it was removed or its CPUs are offline.
 * Asks the directory that was scanned: a successor may have taken the name.
 */
int pmu_owner(const struct pmu *pmu)
{
	int fd = openat(pmu->dir_fd, "cpumask", O_RDONLY | O_CLOEXEC);
	char text[16] = "";
	bool known;

	if (fd < 0 && errno == EMFILE)
		errx(EXIT_FAILURE, "too many events: name fewer, or raise 'ulimit -Hn'");
	if (fd < 0)
		return -1;
	known = read(fd, text, sizeof(text) - 1) > 0 && isdigit((unsigned char)*text);
	close(fd);
	/* Older kernels keep a removed device's PMU for as long as its events are open. */
	return known && !access(pmu->driver_link, F_OK) ? strtol(text, NULL, 10) : -1;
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
