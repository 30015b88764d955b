// SPDX-License-Identifier: GPL-2.0-only
/* The files of a PMU's sysfs directory. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "counting.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_-"

/* Call @check for each file in a directory of the PMU. */
static void check_each(const struct device *dev, const char *directory,
		       void (*check)(const struct device *dev, const char *name))
{
	DIR *entries = opendir(text(PMU_DIRECTORY "/%s/%s", dev->name, directory));
	const struct dirent *entry;

	if (!entries)
		return;
	while ((entry = readdir(entries)))
		if (entry->d_name[0] != '.')
			check(dev, entry->d_name);
	closedir(entries);
}

static void check_format_is_known(const struct device *dev, const char *name)
{
	const struct format *format = dev->formats;

	while (format->name && strcmp(format->name, name))
		format++;
	CHECK_MSG(format->name, "format/%s is not the device's", name);
}

static void formats(struct device *dev)
{
	for (const struct format *format = dev->formats; format->name; format++)
		CHECK_STR(pmu_file(dev->name, text("format/%s", format->name)), format->bits);
	check_each(dev, "format", check_format_is_known);
}

static bool selects(const struct device *dev, const char *name, const struct alias *alias)
{
	struct config config = device_encode(dev, pmu_file(dev->name, text("events/%s", name)));

	return !memcmp(&config, &alias->event.config, sizeof(config));
}

/* An event named for bytes is its twin that is named for 32-bit words, times four. */
static void check_bytes(const struct device *dev, const char *name)
{
	const char *bytes = strstr(name, "_bytes_");

	if (!bytes)
		return;
	CHECK_STR(pmu_file(dev->name, text("events/%s.scale", name)), "4");
	CHECK_STR(pmu_file(dev->name, text("events/%s", name)),
		  pmu_file(dev->name, text("events/%.*s_dwords_%s", (int)(bytes - name), name,
					   bytes + strlen("_bytes_"))) ?: "no twin");
}

/* Beside the documented names there may be scaled ones, for the same events. */
static void check_event_is_known(const struct device *dev, const char *name)
{
	const char *rest = name + strspn(name, NAME_CHARACTERS);
	bool scaled = pmu_file(dev->name, text("events/%s.scale", name));
	bool known = false;

	if (!strcmp(rest, ".scale") || !strcmp(rest, ".unit"))
		return;
	CHECK_MSG(!*rest, "events/%s is badly named", name);
	CHECK_EQ(!!pmu_file(dev->name, text("events/%s.unit", name)), scaled);
	if (scaled)
		check_bytes(dev, name);

	for (const struct alias *alias = dev->aliases; alias < dev->aliases + dev->alias_count;
	     alias++) {
		bool documented = !strcmp(alias->name, name);

		CHECK_MSG(!(documented && scaled), "events/%s has gained a scale", name);
		if (documented || scaled)
			known |= selects(dev, name, alias);
	}
	CHECK_MSG(known, "events/%s is not the device's, or has another code", name);
}

static void event_names(struct device *dev)
{
	for (unsigned int i = 0; i < dev->alias_count; i++)
		CHECK_MSG(pmu_file(dev->name, text("events/%s", dev->aliases[i].name)),
			  "there is no events/%s", dev->aliases[i].name);
	check_each(dev, "events", check_event_is_known);
}

static void cpumask(struct device *dev)
{
	uint64_t owner = cpus_parse(pmu_file(dev->name, "cpumask"));

	CHECK_EQ(__builtin_popcountll(owner), 1);
	CHECK(owner & cpus_online());
	/* perf would take it for a CPU's PMU. */
	CHECK(!pmu_file(dev->name, "cpus"));
	if (is_ours(dev))
		CHECK(owner & cpus_parse(pmu_file(dev->name, "associated_cpus")));
}

static void capabilities(struct device *dev)
{
	const struct model_info *info = &dev->model->info;

	CHECK_STR(pmu_file(dev->name, "caps/counters"), text("%u", info->counters));
	CHECK_STR(pmu_file(dev->name, "caps/fixed_counters"), text("%u", info->fixed_counters));
	CHECK_STR(pmu_file(dev->name, "caps/width"), text("%u", info->width));
	CHECK_STR(pmu_file(dev->name, "caps/slices"), text("%u", info->slices));
	CHECK_STR(pmu_file(dev->name, "caps/groups"), dev->atomic_groups ? "atomic" : "skewed");
	CHECK_STR(pmu_file(dev->name, "caps/shared_filters"), dev->shared_filters);
	CHECK_STR(pmu_file(dev->name, "caps/overflow"),
		  device_interrupts(dev) ? "irq" : device_polls(dev) ? "poll" : "none");
}

/* Which firmware node and which PMIIDR are right is for the firmware suite to say. */
static void identity(struct device *dev)
{
	const char *identifier = pmu_file(dev->name, "identifier");
	const char *device = pmu_file(dev->name, "platform_device");
	const char *path = pmu_file(dev->name, "firmware_path");

	REQUIRE(identifier && device && path);
	if (dev->identifier)
		CHECK_STR(identifier, dev->identifier);
	else
		CHECK(strtoul(identifier, NULL, 16));
	CHECK_STR(pmu_file(dev->name, "address"), text("%#lx", dev->model->info.base));
	CHECK(file_exists(text("/sys/bus/platform/devices/%s/driver", device)));
	CHECK(*path == '/' || *path == '\\' || !strncmp(path, "APMT:", 5));
	CHECK(pmu_file(dev->name, "numa_node"));
}

const struct device_case sysfs_cases[] = {
	{ "sysfs.formats", formats, NULL },
	{ "sysfs.events", event_names, NULL },
	{ "sysfs.cpumask", cpumask, NULL },
	{ "sysfs.capabilities", capabilities, is_ours },
	{ "sysfs.identity", identity, is_ours },
	{ }
};
