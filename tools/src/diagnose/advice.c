// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "diagnose/advice.h"
#include "diagnose/klog.h"
#include "diagnose/modules.h"
#include "diagnose/switching.h"

#define SIGNED_ONLY "This kernel loads only signed modules; see \"Secure Boot\" in the manual."

static bool starts_with_word(const struct vec *words, const char *word)
{
	return streq(words->at[0], word);
}

const char *advise_from_log(const char *text)
{
	if (!klog_is_readable())
		return "The kernel's log has the reason; as root, this command shows it.\n";
	if (!klog_quote(text))
		return "The kernel's log gives no reason.\n";
	return format("The kernel's log says:\n%s", klog_quote(text));
}

/* For a module that is not loaded. */
const char *advise_on_module(const char *module)
{
	const char *blacklist = module_blacklist(module), *in_log = format("%s: ", module);

	if (module_is_missing(module) && !starts_with(module, "mmio_pmu"))
		return format("Linux %s is built without its driver, %s.\n"
			      "Use a kernel that has it.", kernel_release(), module);
	if (module_is_missing(module))
		return format("%s is not installed for Linux %s.\n"
			      "Install mmio-pmu-dkms and this kernel's headers.\n"
			      "'dkms status' shows what was built.", module, kernel_release());
	if (read_number(root_path("proc/sys/kernel"), "modules_disabled", 0))
		return format("%s is not loaded.\n"
			      "kernel.modules_disabled forbids that until the next boot.", module);
	if (blacklist)
		return format("%s is blacklisted in %s.\nTake it out there, and reboot or run:\n"
			      "    modprobe %s", module, blacklist, module);
	return format("%s is not loaded. Run:\n    modprobe %s\n%s%s", module, module,
		      klog_quote(in_log) ? advise_from_log(in_log) : "",
		      modules_need_signatures() ? SIGNED_ONLY : "");
}

static char *probe_command(const char *device)
{
	return format("echo %s > /sys/bus/platform/drivers_probe", device);
}

/* The core logs a driver that matches the device, even if that driver's probe failed. */
static const char *rival_of(const char *device)
{
	const char *words = format(" %s: left to the driver ", device), *line, *rival = NULL;
	const struct vec *lines = klog_lines() ?: &(struct vec){};

	vec_for_each(line, lines)
		if (strstr(line, words))
			rival = strstr(line, words) + strlen(words);
	return rival && file_exists(sysfs_path("bus/platform/drivers"), rival) ? rival : NULL;
}

const char *advise_on_free_device(const char *device, const char *module,
				  const struct known_device *known)
{
	const char *override = read_line(platform_device_dir(device), "driver_override") ?: "";
	struct vec deferred = find_line(sysfs_path("kernel/debug/devices_deferred"),
					starts_with_word, device);
	const char *rival = rival_of(device), *request = advise_on_request(device, known), *cause;

	if (*override && !streq(override, "(null)") && !streq(override, module))
		return format("Its driver_override keeps it for %s. To undo that, run:\n"
			      "    echo > /sys/bus/platform/devices/%s/driver_override\n    %s",
			      override, device, probe_command(device));
	if (!module_is_loaded(module))
		return advise_on_module(module);
	if (rival)
		return format("It is left to the driver %s, which has not taken it.\n%s", rival,
			      advise_on_switching(device, rival, known));
	if (request)
		return request;
	if (deferred.len || read_number(platform_device_dir(device), "waiting_for_supplier", 0))
		return format("%s is loaded, but the device waits for another.\n    %s",
			      module, vec_join(&deferred, " "));
	if (read_number(sysfs_path("bus/platform"), "drivers_autoprobe", 1))
		cause = advise_from_log(format(" %s: ", device));
	else
		cause = "/sys/bus/platform/drivers_autoprobe is 0.\n";
	return format("%s is loaded but does not have it.\n%sTo try again, run:\n    %s",
		      module, cause, probe_command(device));
}
