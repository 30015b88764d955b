// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "diagnose/modules.h"
#include "diagnose/switching.h"

#define BLACKLIST_FILE "/etc/modprobe.d/in-tree-pmu.conf"
#define TO_COMMAND_LINE "add this to the kernel's command line"

/* An ACPI device's name is its ID, a colon and a number. */
static char *id_of(const char *device)
{
	return format("%.*s", (int)strcspn(device, ":"), device);
}

/* The devices that are bound only on request: those that have a driver, and the others' IDs. */
static void find_requestable(struct vec *bound, struct vec *unbound_ids)
{
	struct vec devices = list_dir(sysfs_path("bus/platform/devices"));
	const char *device;

	vec_for_each(device, &devices) {
		const struct known_device *known = known_by_name(device);

		if (!known || !known->on_request)
			continue;
		if (link_name(platform_device_dir(device), "driver"))
			vec_add(bound, device);
		else
			vec_add(unbound_ids, id_of(device));
	}
}

/*
 * Only the last such parameter counts, so it also names each device that has a driver now, and
 * has thus proved harmless. An ID stands for its devices if all of them have.
 */
static char *bind_parameter(const char *device)
{
	static struct vec proved;
	static bool searched;
	char *names;

	if (!searched) {
		struct vec bound = {}, unbound_ids = {};
		const char *each;

		find_requestable(&bound, &unbound_ids);
		vec_for_each(each, &bound) {
			if (vec_has_string(&unbound_ids, id_of(each)))
				vec_add(&proved, each);
			else if (!vec_has_string(&proved, id_of(each)))
				vec_add(&proved, id_of(each));
		}
		searched = true;
	}
	names = vec_join(&proved, ",");
	if (link_name(platform_device_dir(device), "driver"))
		return format("mmio_pmu.bind=%s", names);
	return format("mmio_pmu.bind=%s%s%s", names, *names ? "," : "", device);
}

const char *advise_on_request(const char *device, const struct known_device *known)
{
	const char *bind = read_line(sysfs_path("module/mmio_pmu/parameters"), "bind");
	struct vec requested = split(bind ?: "", ",");

	if (!known->on_request || vec_has_string(&requested, device) ||
	    vec_has_string(&requested, id_of(device)))
		return NULL;
	return format("It is bound only on request, as\n%s.\n"
		      "If this one is safe, " TO_COMMAND_LINE " and reboot:\n    %s\n"
		      "Several devices go in that one list.", known->on_request,
		      bind_parameter(device));
}

/* A module does not unload before its users. Ours is loaded anew, to probe all that is freed. */
static char *until_next_boot(const char *rival, const char *ours)
{
	struct vec unload = list_dir(sysfs_path(format("module/%s/holders", rival)));

	vec_add(&unload, rival);
	if (module_is_loaded(ours))
		vec_add(&unload, ours);
	/* The package's install rule would load the other driver again. */
	return format("To switch until the next boot, run:\n    modprobe -r %s\n"
		      "    modprobe %s --ignore-install\n", vec_join(&unload, " "), ours);
}

/* @rival is the module of the driver that is in the way, or NULL if that is built in. */
static char *from_next_boot(const char *device, const char *rival, const struct known_device *known)
{
	struct vec modules = {}, initcalls = {}, parameters = {};
	const struct linux_driver *driver;
	const char *module;
	char *text = "";

	if (rival)
		vec_add(&modules, rival);
	vec_for_each(driver, &known->linux_drivers) {
		if (vec_has_string(&modules, driver->module))
			continue;
		if (module_is_loadable(driver->module))
			vec_add(&modules, driver->module);
		else if (!rival || module_is_built_in(driver->module))
			vec_add(&initcalls, driver->initcall);
	}
	if (initcalls.len)
		vec_add(&parameters, format("initcall_blacklist=%s", vec_join(&initcalls, ",")));
	if (known->on_request && link_name(platform_device_dir(device), "driver"))
		vec_add(&parameters, bind_parameter(device));

	vec_for_each(module, &modules)
		text = format("%s    echo blacklist %s >> " BLACKLIST_FILE "\n", text, module);
	if (modules.len)
		text = format("blacklist %s and reboot:\n%s%s\n%s", vec_join(&modules, ", "), text,
			      "If the initramfs has that, rebuild it first.",
			      parameters.len ? "Also " : "");
	if (parameters.len)
		text = format("%s" TO_COMMAND_LINE "%s:\n    %s\n", text,
			      modules.len ? "" : " and reboot", vec_join(&parameters, " "));
	return *text ? text : "disable it in the kernel's configuration.\n";
}

/* Without our module, the switch would leave the device with no driver at all. */
static char *obstacles(const struct vec *modules)
{
	const char *module;
	char *text = "";

	vec_for_each(module, modules) {
		if (module_is_missing(module))
			text = format("%s%s is not installed: first install mmio-pmu-dkms.\n", text,
				      module);
		else if (module_blacklist(module))
			text = format("%s%s is blacklisted: first take it out of %s.\n", text,
				      module, module_blacklist(module));
	}
	return text;
}

const char *advise_on_switching(const char *device, const char *driver,
				const struct known_device *known)
{
	const char *rival = link_name(sysfs_path(format("bus/platform/drivers/%s", driver)),
				      "module");
	const char *lead = "To switch, ";

	if (!rival || !module_is_loadable(rival)) {
		rival = NULL;
		lead = "That driver is built into the kernel.\nTo switch, ";
	} else if (!known->switch_needs_reboot && !known->on_request) {
		lead = format("%sIf it is in use, or to switch for good, ",
			      until_next_boot(rival, known->modules.at[0]));
	}
	return format("%s%s%s", obstacles(&known->modules), lead,
		      from_next_boot(device, rival, known));
}
