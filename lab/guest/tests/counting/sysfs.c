// SPDX-License-Identifier: GPL-2.0-only
/* The files of a PMU's sysfs directory. */
#include <dirent.h>
#include <fnmatch.h>
#include <string.h>

#include "counting.h"

static bool is_in(const struct line *file, const char *directory)
{
	return !strncmp(file->key, directory, strlen(directory));
}

/* An event's terms are compared by what they select, as 0x1 and 0x01 are one code. */
static bool matches(const struct device *dev, const struct line *file, const char *content)
{
	struct config got, want;

	if (!is_in(file, "events/") || strchr(file->key, '.'))
		return !fnmatch(file->value, content, 0);
	got = device_encode(dev, content);
	want = device_encode(dev, file->value);
	return !memcmp(&got, &want, sizeof(got));
}

static void check_file(const struct device *dev, const struct line *file)
{
	const char *content = pmu_file(dev->name, file->key);

	CHECK_MSG(content && matches(dev, file, content), "%s: %s is \"%s\", not \"%s\"",
		  file->place, file->key, content ?: "(missing)", file->value);
}

/* It has the expected files and no others. */
static void check_directory(const struct device *dev, const char *directory)
{
	const struct dirent *entry;
	DIR *entries;

	for_each_line(file, &dev->sysfs)
		if (is_in(file, directory))
			check_file(dev, file);

	entries = opendir(text(PMU_DIRECTORY "/%s/%s", dev->name, directory));
	if (!entries)
		return;
	while ((entry = readdir(entries))) {
		const char *name = text("%s%s", directory, entry->d_name);

		if (entry->d_name[0] != '.' && !line_find(&dev->sysfs, name))
			CHECK_MSG(false, "the family's sysfs file lacks \"%s %s\"", name,
				  pmu_file(dev->name, name));
	}
	closedir(entries);
}

static void formats(struct device *dev)
{
	check_directory(dev, "format/");
}

/* A scale or a unit on an event that Linux's driver has would change what perf prints. */
static void check_no_new_suffix(const struct device *dev, const struct line *file)
{
	const char *dot = strchr(file->key, '.');
	const struct line *event;

	if (!dot || !file->only_ours)
		return;
	event = line_find(&dev->sysfs, text("%.*s", (int)(dot - file->key), file->key));
	CHECK_MSG(event && event->only_ours, "%s: %s is not on a new event", file->place, dot);
}

static void event_names(struct device *dev)
{
	check_directory(dev, "events/");
	for_each_line(file, &dev->sysfs)
		check_no_new_suffix(dev, file);
}

static void other_files(struct device *dev)
{
	REQUIRE_MSG(pmu_type(dev->name) >= 0, "there is no PMU called %s", dev->name);
	for_each_line(file, &dev->sysfs)
		if (!is_in(file, "format/") && !is_in(file, "events/"))
			check_file(dev, file);
}

static void cpumask(struct device *dev)
{
	uint64_t owner = cpus_parse(pmu_file(dev->name, "cpumask"));

	CHECK_EQ(__builtin_popcountll(owner), 1);
	CHECK(owner & cpus_online());
	/* perf would take it for a CPU's PMU. */
	CHECK(!pmu_file(dev->name, "cpus"));
	if (is_ours(dev)) {
		uint64_t near = cpus_parse(pmu_file(dev->name, "associated_cpus"));

		/* An I/O die is near no CPU. */
		CHECK(!near || owner & near);
	}
}

/* The family's own line, if it has one, is for other_files(). */
static void check_default(const struct device *dev, const char *file, const char *content)
{
	if (!line_find(&dev->sysfs, file))
		ktap_check_text(pmu_file(dev->name, file), content, __FILE__, __LINE__, file);
}

static void capabilities(struct device *dev)
{
	const struct model_info *info = &dev->model->info;

	check_default(dev, "caps/counters", text("%u", info->counters));
	check_default(dev, "caps/fixed_counters", text("%u", info->fixed_counters));
	check_default(dev, "caps/width", text("%u", info->width));
	check_default(dev, "caps/slices", text("%u", info->slices));
	check_default(dev, "caps/groups", dev->atomic_groups ? "atomic" : "skewed");
	check_default(dev, "caps/shared_filters", "");
	check_default(dev, "caps/overflow",
		      device_interrupts(dev) ? "irq" : device_polls(dev) ? "poll" : "none");
}

/* Which firmware node and which PMIIDR are right is for the firmware suite to say. */
static void identity(struct device *dev)
{
	const char *device = pmu_file(dev->name, "platform_device");
	const char *path = pmu_file(dev->name, "firmware_path");

	REQUIRE(device && path);
	CHECK_MSG(line_find(&dev->sysfs, "identifier"), "the family's sysfs file lacks identifier");
	check_default(dev, "address", text("%#lx", dev->model->info.base));
	CHECK(file_exists(text("/sys/bus/platform/devices/%s/driver", device)));
	/* In a device tree, in ACPI's namespace, or in a table such as the APMT */
	if (!line_find(&dev->sysfs, "firmware_path"))
		CHECK(*path == '/' || *path == '\\' ||
		      !fnmatch("[A-Z][A-Z][A-Z][A-Z]:*", path, 0));
	CHECK(pmu_file(dev->name, "numa_node"));
	CHECK_STR(pmu_file(dev->name, "status"), "ok");
}

const struct device_case sysfs_cases[] = {
	{ "sysfs.formats", formats, NULL },
	{ "sysfs.events", event_names, NULL },
	{ "sysfs.other_files", other_files, NULL },
	{ "sysfs.cpumask", cpumask, NULL },
	{ "sysfs.capabilities", capabilities, is_ours },
	{ "sysfs.identity", identity, is_ours },
	{ }
};
