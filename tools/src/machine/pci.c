// SPDX-License-Identifier: GPL-2.0-only
/* The root ports whose traffic a PMU sees, and the devices below them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/place.h"

#define PCI_CLASS_BRIDGE 0x0604

struct function {
	const char *name;
	const char *dir;	/* under /sys/devices, which shows the hierarchy */
	bool is_bridge;
	/* Of a root port; NULL for any other: */
	const char *host_bridge;
};

static struct function *read_function(const char *bus, const char *name)
{
	struct function *function = zalloc(sizeof(*function));
	char *parent;

	function->name = name;
	function->dir = realpath(format("%s/%s", bus, name), NULL) ?: "/";
	function->is_bridge = read_number(function->dir, "class", 0) >> 8 == PCI_CLASS_BRIDGE;
	parent = must(strdup(function->dir));
	*strrchr(parent, '/') = '\0';
	if (function->is_bridge && starts_with(basename(parent), "pci"))
		function->host_bridge = parent;
	return function;
}

static const struct vec *all_functions(void)
{
	static struct vec functions;
	static const char *bus;
	struct vec names;
	const char *name;

	if (bus)
		return &functions;
	bus = sysfs_path("bus/pci/devices");
	names = list_dir(bus);
	vec_for_each(name, &names)
		vec_add(&functions, read_function(bus, name));
	return &functions;
}

/* Whether @path is @top, or below it in a hierarchy with that separator. */
static bool is_within(const char *path, const char *top, char separator)
{
	return top && *top && starts_with(path, top) &&
	       (!path[strlen(top)] || path[strlen(top)] == separator);
}

static bool is_within_firmware_node(const char *path, const char *dir)
{
	char *acpi = read_line(dir, "firmware_node/path");
	bool within = is_within(path, acpi, '.');

	free(acpi);
	return within;
}

/* With a device tree, the host bridge is a child of its controller's device. */
static bool is_within_controller(const char *device, const char *host_bridge)
{
	char *controller = must(strndup(host_bridge, basename(host_bridge) - host_bridge - 1));
	bool within = is_within(device, controller, '/') && file_exists(controller, "of_node");

	free(controller);
	return within;
}

/* Firmware can describe a PMU as part of a root port or of a host bridge, or say so in the APMT. */
void pci_find_root_ports(struct pmu *pmu)
{
	const char *device = realpath(format("%s/device", pmu->dir), NULL) ?: "";
	const char *path = read_line(pmu->dir, "firmware_path") ?:
			   pmu_attr(pmu, "device/firmware_node/path");
	const struct function *port;
	struct vec siblings = {};

	vec_for_each(port, all_functions()) {
		if (!port->host_bridge)
			continue;
		if (is_within(device, port->dir, '/') || is_within_firmware_node(path, port->dir))
			vec_add(&pmu->root_ports, port->name);
		else if (is_within_controller(device, port->host_bridge) ||
			 is_within_firmware_node(path, port->host_bridge) ||
			 (starts_with(path, "APMT:") &&
			  apmt_covers_segment(pmu, strtoul(port->name, NULL, 16))))
			vec_add(&siblings, port->name);
	}
	if (!pmu->root_ports.len)
		pmu->root_ports = siblings;
}

void pci_find_devices(struct pmu *pmu)
{
	const struct function *port, *device;

	if (!pmu->root_ports.len)
		return;
	vec_for_each(port, all_functions()) {
		if (!vec_has_string(&pmu->root_ports, port->name))
			continue;
		vec_for_each(device, all_functions())
			if (!device->is_bridge && is_within(device->dir, port->dir, '/'))
				vec_add(&pmu->pci_devices, device->name);
	}
}

/* The NUMA node of the PMU's first root port, or -1. */
int pci_node(const struct pmu *pmu)
{
	const struct function *port;

	if (!pmu->root_ports.len)
		return -1;
	vec_for_each(port, all_functions())
		if (streq(port->name, pmu->root_ports.at[0]))
			return read_number(port->dir, "numa_node", -1);
	return -1;
}
