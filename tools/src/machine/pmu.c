// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine/pmu.h"

#define STATUS_DOWN "down: "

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

/* Why the device does not count at present, or NULL. Only mmio-pmu's drivers tell. */
const char *pmu_down_reason(const struct pmu *pmu)
{
	char *status = read_line(pmu->dir, "status"), *known;
	static struct map statuses;

	if (!status || !starts_with(status, STATUS_DOWN)) {
		free(status);
		return NULL;
	}
	/* Callers ask at each interval, so each text is kept only once. */
	known = map_get(&statuses, status);
	if (known) {
		free(status);
		return known + strlen(STATUS_DOWN);
	}
	map_set(&statuses, status, status);
	return status + strlen(STATUS_DOWN);
}

/* A driver can get the file's name wrong, with a prefix of its own. */
static const char *read_identifier(const char *dir)
{
	char *identifier = read_line(dir, "identifier");
	struct vec names;
	const char *name;

	if (identifier)
		return identifier;
	names = list_dir(dir);
	vec_for_each(name, &names)
		if (!identifier && ends_with(name, "_identifier"))
			identifier = read_line(dir, name);
	vec_free_items(&names);
	return identifier ?: "";
}

/* The bus links to devices/PARENTS.../NAME. Older drivers give their PMUs no parent. */
static const char *parent_name(const char *dir)
{
	char target[PATH_MAX] = "";
	const char *parent;

	if (readlink(dir, target, sizeof(target) - 1) < 0 || !strchr(target, '/'))
		return "";
	*strrchr(target, '/') = '\0';
	parent = basename(target);
	return streq(parent, "devices") ? "" : must(strdup(parent));
}

/* perf's rule is a cpumask. But a CPU's profiler has one too, and only takes samples. */
static bool counts_for_system(const char *dir, const char *name)
{
	const struct pmu named = { .name = name, .alias = "", .identifier = "",
				   .platform_device = "" };

	if (!file_exists(dir, "cpumask"))
		return file_exists(dir, "format") && driver_of(&named)->may_lack_cpumask;
	return !file_exists(dir, "cpus") && !file_exists(dir, "caps/min_interval");
}

struct cpus pmu_read_mask(const struct pmu *pmu)
{
	struct cpus online;

	if (!pmu->driver->may_lack_cpumask || file_exists(pmu->dir, "cpumask"))
		return cpus_read(pmu->dir, "cpumask");
	online = cpus_read(cpu_dir(), "online");
	if (online.len)
		online.len = 1;
	return online;
}

/* NULL if it is the PMU of a CPU or of software. Its place is left for pmu_locate(). */
struct pmu *pmu_read(const char *name)
{
	char *dir = format("%s/%s", pmu_bus(), name);
	struct pmu *pmu;

	if (!counts_for_system(dir, name)) {
		free(dir);
		return NULL;
	}
	pmu = zalloc(sizeof(*pmu));
	pmu->name = must(strdup(name));
	pmu->dir = dir;
	pmu->alias = pmu_attr(pmu, "alias");
	pmu->identifier = read_identifier(dir);
	pmu->platform_device = pmu_attr(pmu, "platform_device");
	pmu->device = parent_name(dir);
	pmu->type = read_number(dir, "type", -1);
	pmu->catalog = catalog_new();
	pmu->driver = driver_of(pmu);
	pmu->mask = pmu_read_mask(pmu);
	return pmu;
}
