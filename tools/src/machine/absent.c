// SPDX-License-Identifier: GPL-2.0-only
/* The platform devices that are of a PMU's kind, but have no driver. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "machine/inventory.h"
#include "machine/place.h"

struct kind {
	const char *glob;	/* for the devices' names */
	const char *modalias;	/* or "" for any */
	struct vec absent;
};

static struct vec kinds;
static struct map kind_of_pmu;

/* Lists that were handed out stay valid. */
void forget_absent_peers(void)
{
	free(kinds.at);
	kinds = (struct vec){};
	map_clear(&kind_of_pmu);
}

static const char *platform_bus(void)
{
	static const char *bus;

	if (!bus)
		bus = sysfs_path("bus/platform/devices");
	return bus;
}

/* ACPI's devices are named ID:NUMBER, a device tree's ADDRESS.NODE, and others NAME.NUMBER. */
static char *glob_for(const char *device)
{
	char *end;

	if (strchr(device, ':'))
		return format("%.*s:*", (int)(strrchr(device, ':') - device), device);
	strtoull(device, &end, 16);
	if (*end == '.')
		return format("*%s", end);
	return format("%.*s*", (int)strcspn(device, "."), device);
}

/* An APMT can describe one PMU several times, and only the first gets a driver. */
static bool repeats_pmu(const char *device)
{
	unsigned long long address = claimed_address(device);
	const struct pmu *pmu;

	vec_for_each(pmu, inventory_pmus())
		if (address && !pmu->gone && address == strtoull(pmu->address, NULL, 16))
			return true;
	return false;
}

static void add_if_absent(struct kind *kind, const char *name)
{
	char *dir = format("%s/%s", platform_bus(), name), *modalias = NULL;
	struct absent_device *device;

	if (!file_exists(dir, "driver") && !repeats_pmu(name))
		modalias = read_line(dir, "modalias");
	if (modalias && (!*kind->modalias || streq(modalias, kind->modalias))) {
		device = zalloc(sizeof(*device));
		device->name = must(strdup(name));
		device->node = read_number(dir, "numa_node", -1);
		device->socket = device->node < 0 ? only_socket() : node_socket(device->node);
		vec_add(&kind->absent, device);
	}
	free(modalias);
	free(dir);
}

static struct kind *find_kind(const char *glob, const char *modalias)
{
	struct kind *kind;
	struct vec names;
	const char *name;

	vec_for_each(kind, &kinds)
		if (streq(kind->glob, glob) && streq(kind->modalias, modalias))
			return kind;
	kind = zalloc(sizeof(*kind));
	kind->glob = must(strdup(glob));
	kind->modalias = must(strdup(modalias));
	vec_add(&kinds, kind);

	names = list_dir(platform_bus());
	vec_for_each(name, &names)
		if (!fnmatch(glob, name, 0))
			add_if_absent(kind, name);
	vec_free_items(&names);
	return kind;
}

/* Devices that share an ID, as CoreSight's do, may differ in kind, but only a driver can tell. */
static struct kind *read_kind(const struct pmu *pmu)
{
	const char *device = *pmu->platform_device ? pmu->platform_device : pmu->device;
	char *dir = format("%s/%s", platform_bus(), device);
	char *modalias = *device ? read_line(dir, "modalias") : NULL;
	char *glob = glob_for(device);
	struct kind *kind;

	if (modalias)
		kind = find_kind(glob, modalias);
	else
		kind = find_kind(pmu->driver->devices ?: "", "");
	free(glob);
	free(modalias);
	free(dir);
	return kind;
}

const struct vec *pmu_absent_peers(const struct pmu *pmu)
{
	struct kind *kind = map_get(&kind_of_pmu, pmu->id);

	if (!kind) {
		kind = read_kind(pmu);
		map_set(&kind_of_pmu, pmu->id, kind);
	}
	return &kind->absent;
}
