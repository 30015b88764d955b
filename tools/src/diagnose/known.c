// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "diagnose/known.h"

const json_t *known_families(void)
{
	static const json_t *families;

	if (!families)
		families = json_read_data("devices.json");
	return families;
}

bool has_alias(const json_t *entry, const char *modalias)
{
	const json_t *alias;
	size_t i;

	json_array_foreach(json_object_get(entry, "aliases"), i, alias)
		if (!fnmatch(json_string_value(alias) ?: "", modalias, 0))
			return true;
	return false;
}

/* A part of a family that has no aliases of its own is for all of the family's. */
static bool applies(const json_t *entry, const char *modalias)
{
	return !json_object_get(entry, "aliases") || has_alias(entry, modalias);
}

static void add_family(struct known_device *known, const json_t *family, const char *modalias)
{
	const char *description = json_text(family, "description");
	const json_t *part;
	size_t i;

	known->description = known->description ?
			     format("%s or %s", known->description, description) : description;
	vec_add(&known->modules, json_text(family, "module"));
	known->switch_needs_reboot |= json_is_true(json_object_get(family, "switch_needs_reboot"));
	json_array_foreach(json_object_get(family, "on_request"), i, part)
		if (applies(part, modalias))
			known->on_request = json_text(part, "reason");
	json_array_foreach(json_object_get(family, "linux_drivers"), i, part) {
		struct linux_driver *driver;

		if (!applies(part, modalias))
			continue;
		driver = zalloc(sizeof(*driver));
		driver->module = json_text(part, "module");
		driver->initcall = json_text(part, "initcall");
		vec_add(&known->linux_drivers, driver);
	}
}

const struct known_device *known_by_modalias(const char *modalias)
{
	struct known_device *known = NULL;
	const json_t *family;
	size_t i;

	json_array_foreach(known_families(), i, family) {
		if (!applies(family, modalias))
			continue;
		known = known ?: zalloc(sizeof(*known));
		add_family(known, family, modalias);
	}
	return known;
}

char *platform_device_dir(const char *device)
{
	return sysfs_path(format("bus/platform/devices/%s", device));
}

const struct known_device *known_by_name(const char *platform_device)
{
	return known_by_modalias(read_line(platform_device_dir(platform_device), "modalias") ?: "");
}
