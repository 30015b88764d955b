// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <ftw.h>
#include <string.h>

#include "diagnose/advice.h"
#include "diagnose/klog.h"
#include "diagnose/modules.h"
#include "diagnose/switching.h"
#include "diagnose/unbound.h"
#include "machine/pmu.h"
#include "metric/pattern.h"

#define ACPI_STA_PRESENT_AND_ENABLED 0x3
#define VIRTUAL_MACHINES \
	".*(QEMU|KVM|VMware|Virtual|Xen|Parallels|OpenStack|Compute Engine|Cloud ECS|Hypervisor).*"

/* nftw() passes no context. */
static struct vec found;

static const char *describe(const char *modalias)
{
	const struct known_device *known = known_by_modalias(modalias);

	return known ? known->description : NULL;
}

static void add(const char *device, const char *description, const char *driver,
		const char *advice)
{
	struct unbound *unbound = zalloc(sizeof(*unbound));

	*unbound = (struct unbound){ device, description, driver, advice };
	vec_add(&found, unbound);
}

static bool has_pmu(const struct vec *pmus, const char *device)
{
	const struct pmu *pmu;

	vec_for_each(pmu, pmus)
		if (streq(pmu->platform_device, device) || streq(pmu->device, device))
			break;
	return pmu;
}

static const char *advise_without_driver(const char *device, const struct known_device *known)
{
	struct vec advice = {};
	const char *module;

	vec_for_each(module, &known->modules)
		vec_add(&advice, advise_on_free_device(device, module, known));
	return vec_join(&advice, "\nOr, if it is the latter:\n");
}

/* A PMU of an older kernel does not tell which device it is on. */
static bool driver_has_flaws(const struct vec *pmus, const char *device)
{
	const struct pmu *pmu;

	vec_for_each(pmu, pmus) {
		bool may_be_on_it = streq(pmu->device, device) ||
				    !fnmatch(pmu->driver->devices ?: "", device, 0);

		if (may_be_on_it && pmu->driver->has_flaws)
			return true;
	}
	return false;
}

static const char *need_of_switch(const struct vec *pmus, const char *device)
{
	if (driver_has_flaws(pmus, device))
		return "The switch is advised: see the note on that driver's PMUs.";
	return "This command needs no switch: it measures that driver's PMUs.";
}

static void check_device(const struct vec *pmus, const char *device)
{
	const char *driver = link_name(platform_device_dir(device), "driver"), *advice;
	const struct known_device *known = known_by_name(device);
	bool ours = driver && starts_with(driver, "mmio_pmu");

	if (!known || (ours && has_pmu(pmus, device)))
		return;
	if (ours)
		advice = advise_from_log(format(" %s: ", device));
	else if (driver)
		advice = format("%s%s", advise_on_switching(device, driver, known),
				need_of_switch(pmus, device));
	else
		advice = advise_without_driver(device, known);
	add(device, known->description, driver, advice);
}

static bool has_pmu_of(const struct vec *pmus, const json_t *entry)
{
	const struct pmu *pmu;

	vec_for_each(pmu, pmus)
		if (driver_entry_is_for(entry, pmu))
			break;
	return pmu;
}

static void check_linux_driver(const struct vec *pmus, const char *dir, const json_t *entry)
{
	const char *module = json_text(entry, "module"), *device = basename(dir);
	const char *description = json_text(entry, "description");

	if (!module_is_loaded(module) && !has_pmu_of(pmus, entry))
		add(device, description, NULL, advise_on_module(module));
	/* DesignWare's driver does not bind to the root port that it finds its counters in. */
	else if (!file_exists(dir, "driver") && !file_exists(dir, "secondary_bus_number"))
		add(device, description, NULL,
		    format("%s is loaded but does not have it.\n%s", module,
			   advise_from_log(format(" %s: ", device))));
}

/* The devices that only a driver of Linux's serves. */
static void check_linux_drivers(const struct vec *pmus, const char *bus)
{
	struct vec devices = list_dir(bus);
	const json_t *entry;
	const char *device;
	size_t i;

	vec_for_each(device, &devices) {
		const char *dir = format("%s/%s", bus, device);
		const char *modalias = read_line(dir, "modalias") ?: "";

		json_array_foreach(driver_entries(), i, entry)
			if (has_alias(entry, modalias))
				check_linux_driver(pmus, dir, entry);
	}
}

/* An ACPI table whose devices do not exist until a module has read it. */
static void check_table(const json_t *entry, const struct vec *devices)
{
	const json_t *table = json_object_get(entry, "acpi_table");
	const char *name = json_text(table, "name"), *module = json_text(table, "module"), *device;
	const char *complaint = format("%s: ", module);

	if (!table || !file_exists(sysfs_path("firmware/acpi/tables"), name))
		return;
	vec_for_each(device, devices)
		if (starts_with(device, json_text(table, "devices")))
			break;
	if (!file_exists(sysfs_path("module"), module)) {
		if (!device)
			add(name, "ACPI table of PMUs", NULL, advise_on_module(module));
	} else if (!device || klog_quote(complaint)) {
		add(name, "ACPI table of PMUs", NULL,
		    format("%s made no device of some of its nodes.\n%s", module,
			   advise_from_log(complaint)));
	}
}

/* Linux makes no platform device of what firmware has turned off. */
static void check_acpi_devices(void)
{
	const char *bus = sysfs_path("bus/acpi/devices"), *name;
	struct vec names = list_dir(bus);

	vec_for_each(name, &names) {
		const char *dir = format("%s/%s", bus, name);
		const char *description = describe(format("acpi:%s:", read_line(dir, "hid") ?: ""));
		/* Reading it runs the firmware's code, so it is read only for our devices. */
		long status = description ? read_number(dir, "status", -1) : -1;

		if (~status & ACPI_STA_PRESENT_AND_ENABLED && !file_exists(dir, "physical_node"))
			add(name, description, NULL,
			    format("Firmware says that it is absent or disabled: its _STA is %#lx.",
				   status));
	}
}

static int check_tree_node(const char *dir, const struct stat *unused __attribute__((unused)),
			   int type, struct FTW *place)
{
	const char *status = type == FTW_D ? read_line(dir, "status") : NULL;
	char compatibles[1024] = "";
	FILE *file;

	if (!status || starts_with(status, "ok"))
		return 0;
	file = fopen(format("%s/compatible", dir), "re");
	if (!file)
		return 0;
	compatibles[fread(compatibles, 1, sizeof(compatibles) - 2, file)] = '\0';
	fclose(file);
	for (const char *each = compatibles; *each; each += strlen(each) + 1) {
		const char *description = describe(format("of:NxTxC%s", each));

		if (description) {
			add(format("%s", dir + place->base), description, NULL,
			    format("The device tree gives it the status \"%s\".", status));
			break;
		}
	}
	return 0;
}

struct vec unbound_scan(const struct vec *pmus)
{
	struct vec devices = list_dir(sysfs_path("bus/platform/devices"));
	const json_t *entry;
	const char *device;
	size_t i;

	found = (struct vec){};
	vec_for_each(device, &devices)
		check_device(pmus, device);
	json_array_foreach(known_families(), i, entry)
		check_table(entry, &devices);
	check_linux_drivers(pmus, sysfs_path("bus/platform/devices"));
	check_linux_drivers(pmus, sysfs_path("bus/pci/devices"));
	check_acpi_devices();
	nftw(sysfs_path("firmware/devicetree/base"), check_tree_node, 16, FTW_PHYS);
	return found;
}

/* arm64 has no flag for it, so this goes by what hypervisors call their machines. */
static bool is_virtual_machine(void)
{
	const char *dmi = sysfs_path("class/dmi/id");
	const char *maker = read_line(dmi, "sys_vendor") ?: "";
	const char *product = read_line(dmi, "product_name") ?: "";
	const char *board = read_line(sysfs_path("firmware/devicetree/base"), "compatible") ?: "";

	if (streq(maker, "Amazon EC2"))
		return !strstr(product, "metal");
	return file_exists(sysfs_path("hypervisor"), "type") || streq(board, "linux,dummy-virt") ||
	       pattern_matches(VIRTUAL_MACHINES, format("%s %s", maker, product));
}

const char *why_no_pmus(void)
{
	if (unbound_scan(&(struct vec){}).len)
		return "no PMUs: the drivers have no device; 'mmio-pmu list' says what to do";
	if (!file_exists(sysfs_path("bus"), "."))
		return format("no PMUs: sysfs is not mounted at %s", sysfs_path(""));
	if (is_virtual_machine())
		return "no PMUs: this is a virtual machine, which usually has none; try its host";
	return "no PMUs: no driver has one, and the firmware describes no supported device";
}
