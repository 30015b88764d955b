// SPDX-License-Identifier: GPL-2.0-only
/*
 * The IDs come from devices.json, not from the modules' aliases: the advice
 * matters most where the modules were never built.
 */
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "lib/json.h"
#include "list/unbound.h"

#define PLATFORM_DEVICES "bus/platform/devices"
#define PLATFORM_DRIVERS "bus/platform/drivers"
#define SWITCHING "\"Switching from an in-tree driver\" in the manual."

static bool exists(const char *path)
{
	return !access(sysfs_path(path), F_OK);
}

static bool serves(const json_t *entry, const char *modalias)
{
	const json_t *alias;
	size_t i;

	json_array_foreach(json_object_get(entry, "aliases"), i, alias)
		if (!fnmatch(json_string_value(alias) ?: "", modalias, 0))
			return true;
	return false;
}

static const char *modalias_of(const char *device)
{
	return read_line(sysfs_path(PLATFORM_DEVICES), format("%s/modalias", device)) ?: "";
}

/* The last part of where a sysfs link points, or NULL. */
static const char *link_name(const char *link)
{
	char target[PATH_MAX] = "";

	if (readlink(sysfs_path(link), target, sizeof(target) - 1) < 0)
		return NULL;
	return must(strdup(basename(target)));
}

static const char *advise_loading(const char *module)
{
	return format("Run:\n"
		      "    modprobe %s\n"
		      "If it is not found, 'dkms status' shows what was built for this kernel.\n"
		      "If its key is rejected, see \"Secure Boot\" in the manual.", module);
}

static const char *advise(const char *device, const char *driver, const json_t *entry)
{
	const char *module = json_text(entry, "module");
	const char *rival = link_name(format(PLATFORM_DEVICES "/%s/driver/module", device));
	bool loaded = exists(format(PLATFORM_DRIVERS "/%s", module));
	char *take = loaded ? format("echo %s > /sys/bus/platform/drivers_probe", device) :
			      format("modprobe %s", module);

	/* A module that is built in has no count of its users. */
	if (driver && !(rival && exists(format("module/%s/refcnt", rival))))
		return "That driver is built into the kernel. To disable it, see\n" SWITCHING;
	if (driver && json_is_true(json_object_get(entry, "switch_needs_reboot")))
		return format("To switch, blacklist %s and reboot; see\n" SWITCHING, rival);
	if (driver)
		return format("To switch until the next boot, run:\n"
			      "    modprobe -r %s\n"
			      "    %s\n"
			      "If it is in use, or to switch for good, see\n" SWITCHING,
			      rival, take);
	if (loaded)
		return format("%s is loaded but does not have it; dmesg gives any reason.\n"
			      "To try again, run:\n"
			      "    %s", module, take);
	return advise_loading(module);
}

static void add(struct vec *found, const char *device, const char *description,
		const char *driver, const char *advice)
{
	struct unbound *unbound = zalloc(sizeof(*unbound));

	*unbound = (struct unbound){ device, description, driver, advice };
	vec_add(found, unbound);
}

static void check_device(struct vec *found, const json_t *known, const char *device)
{
	const char *driver = link_name(format(PLATFORM_DEVICES "/%s/driver", device));
	const char *modalias = modalias_of(device);
	struct vec descriptions = {}, advice = {};
	const json_t *entry;
	size_t i;

	if (driver && starts_with(driver, "mmio_pmu"))
		return;
	/* Two kinds of device can share an ID. */
	json_array_foreach(known, i, entry) {
		if (serves(entry, modalias)) {
			vec_add(&descriptions, json_text(entry, "description"));
			vec_add(&advice, advise(device, driver, entry));
		}
	}
	if (advice.len)
		add(found, device, vec_join(&descriptions, " or "), driver,
		    vec_join(&advice, "\nOr, if it is the latter:\n"));
}

/* An ACPI table whose devices do not exist until a module has read it. */
static void check_table(struct vec *found, const json_t *entry, const struct vec *devices)
{
	const json_t *table = json_object_get(entry, "acpi_table");
	const char *name = json_text(table, "name"), *device;

	if (!table || !exists(format("firmware/acpi/tables/%s", name)))
		return;
	vec_for_each(device, devices)
		if (starts_with(device, json_text(table, "devices")))
			return;
	add(found, name, "ACPI table of PMUs", NULL, advise_loading(json_text(table, "module")));
}

struct vec unbound_scan(void)
{
	const json_t *known = json_read_list(format("%s/devices.json", data_dir())), *entry;
	struct vec devices = list_dir(sysfs_path(PLATFORM_DEVICES)), found = {};
	const char *device;
	size_t i;

	vec_for_each(device, &devices)
		check_device(&found, known, device);
	json_array_foreach(known, i, entry)
		check_table(&found, entry, &devices);
	return found;
}

const char *why_no_pmus(void)
{
	if (unbound_scan().len)
		return "no PMUs: the drivers have no device; 'mmio-pmu list' says what to do";
	return "no PMUs: the firmware of this machine describes no supported device";
}
