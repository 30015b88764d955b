// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a bug report says of the machine. Only named files are read, so that no
 * host name or serial number gets in.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "check/check.h"
#include "diagnose/klog.h"

/* An object of those of the files that exist. "*" is every file of @dir. */
static json_t *text_files(const char *dir, const char *names)
{
	struct vec wanted = streq(names, "*") ? list_dir(dir) : split(names, " ");
	json_t *files = json_object();
	const char *name, *text;

	vec_for_each(name, &wanted) {
		text = read_line(dir, name);
		if (text)
			json_object_set_new(files, name, json_text_or_null(text));
	}
	return files;
}

/* In the form that "xxd -r -p" reads */
static json_t *hex_file(const char *dir, const char *name)
{
	FILE *file = fopen(format("%s/%s", dir, name), "re"), *out;
	size_t size;
	char *hex;
	int byte;

	if (!file)
		return json_null();
	out = must(open_memstream(&hex, &size));
	while ((byte = getc(file)) != EOF)
		fprintf(out, "%02x", byte);
	fclose(out);
	fclose(file);
	return json_string(hex);
}

static json_t *device_tree_node(const char *dir)
{
	struct vec names = list_dir(dir);
	json_t *properties = json_object();
	const char *name;

	vec_for_each(name, &names)
		if (!strstr(name, "serial") && !strstr(name, "mac-address"))
			json_object_set_new(properties, name, hex_file(dir, name));
	return properties;
}

/* As /proc/iomem has them under the device's name, or failing that its address alone */
struct vec firmware_ranges(const struct pmu *pmu)
{
	FILE *file = fopen(root_path("proc/iomem"), "re");
	const char *end = format(" : %s\n", pmu->platform_device);
	struct vec ranges = {};
	char line[256];

	while (file && fgets(line, sizeof(line), file)) {
		char *range;

		if (!ends_with(line, end))
			continue;
		range = must(strdup(strtok(line, " ")));
		if (!vec_has_string(&ranges, range))
			vec_add(&ranges, range);
	}
	if (file)
		fclose(file);

	if (!ranges.len && *pmu->address)
		vec_add(&ranges, pmu->address);
	return ranges;
}

static json_t *describe_pmu(const struct pmu *pmu)
{
	json_t *entry = text_files(pmu->dir,
				   "identifier address numa_node cpumask associated_cpus firmware_path platform_device");
	const char *device = sysfs_path(format("bus/platform/devices/%s", pmu->platform_device));
	struct vec ranges = firmware_ranges(pmu);

	json_object_set_new(entry, "caps", text_files(format("%s/caps", pmu->dir), "*"));
	if (!*pmu->platform_device)
		return entry;
	json_object_update_new(entry, text_files(device, "modalias"));
	json_object_set_new(entry, "ranges", json_texts(&ranges));
	json_object_set_new(entry, "acpi",
			    text_files(format("%s/firmware_node", device), "hid uid path status"));
	json_object_set_new(entry, "device_tree", device_tree_node(format("%s/of_node", device)));
	return entry;
}

static json_t *describe_modules(void)
{
	struct vec names = list_dir(sysfs_path("module"));
	json_t *modules = json_object();
	const char *name;

	vec_for_each(name, &names) {
		const char *dir = sysfs_path(format("module/%s", name));
		json_t *module;

		if (!starts_with(name, "mmio_pmu"))
			continue;
		module = text_files(dir, "version srcversion");
		json_object_set_new(module, "parameters",
				    text_files(format("%s/parameters", dir), "*"));
		json_object_set_new(modules, name, module);
	}
	return modules;
}

/* By its start: the kernel's command line may name the driver too, and the host. */
static bool is_our_line(const struct check *check, const char *line)
{
	const struct checked_pmu *checked;

	vec_for_each(checked, &check->pmus)
		if (starts_with(line, checked->pmu->name) &&
		    line[strlen(checked->pmu->name)] == ':')
			return true;
	return starts_with(line, "mmio_pmu");
}

static json_t *our_log_lines(const struct check *check)
{
	const struct vec *lines = klog_lines();
	json_t *ours = json_array();
	const char *line;

	if (!lines)
		return json_null();
	vec_for_each(line, lines)
		if (is_our_line(check, line))
			json_array_append_new(ours, json_text_or_null(line));
	return ours;
}

json_t *describe_machine(const struct check *check)
{
	const struct checked_pmu *checked;
	json_t *pmus = json_object();
	struct utsname kernel;

	uname(&kernel);
	vec_for_each(checked, &check->pmus)
		json_object_set_new(pmus, checked->pmu->name, describe_pmu(checked->pmu));
	return json_pack("{sssssssososososososo}", "mmio_pmu", VERSION,
			 "kernel", kernel.release, "architecture", kernel.machine,
			 "modules", describe_modules(),
			 "cpu", text_files(cpu_dir(), "online cpu0/regs/identification/midr_el1"),
			 "dmi", text_files(sysfs_path("class/dmi/id"),
					   "sys_vendor product_name bios_version bios_date"),
			 "device_tree", text_files(sysfs_path("firmware/devicetree/base"),
						   "model compatible"),
			 "apmt", hex_file(sysfs_path("firmware/acpi/tables"), "APMT"),
			 "pmus", pmus, "log", our_log_lines(check));
}
