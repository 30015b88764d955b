// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/place.h"
#include "machine/ports.h"
#include "machine/table.h"

#define PCI_EXTENDED_START	0x100
#define PCI_MAX_CAPABILITIES	480
#define PCI_CAPABILITY_DVSEC	0x23
#define DVSEC_VENDOR		4
#define DVSEC_ID		8

#define NVIDIA_VENDOR		0x10de
#define NVIDIA_PORT_DVSEC	4
#define NVIDIA_DVSEC_SIZE	0x11
#define NVIDIA_DVSEC_PORT	0x0e
#define NVIDIA_DVSEC_COMPLEX	0x0f
#define NVIDIA_DVSEC_SOCKET	0x10

/* How a family tells which root ports are a PMU's, and their bits in its filter. */
struct scheme {
	const char *name;
	bool (*has_port)(const struct pmu *pmu, const struct pci_function *port);
	int (*bit)(const struct pci_function *port);
};

/* The PMU is a PCI function itself, in the segment of its ports. */
static bool hisilicon_has_port(const struct pmu *pmu, const struct pci_function *port)
{
	const struct pci_function *own = pci_function_named(pmu->device);
	long requester = port->requester;

	return own && own->segment == port->segment &&
	       requester >= read_number(pmu->dir, "bdf_min", 0) &&
	       requester <= read_number(pmu->dir, "bdf_max", -1);
}

/* A core has eight device numbers. */
static int hisilicon_bit(const struct pci_function *port)
{
	return 2 * (port->requester >> 3 & 7);
}

/* A socket has one PMU for all its ports. */
static bool grace_has_port(const struct pmu *pmu, const struct pci_function *port)
{
	int socket = node_socket(read_number(port->dir, "numa_node", -1));

	if (socket < 0)
		socket = only_socket();
	return socket >= 0 && socket == pmu->socket;
}

/* Assumed: each port has a segment, whose last hex digit is the port's number in its socket. */
static int grace_bit(const struct pci_function *port)
{
	return port->segment & 0xf;
}

static struct table find_nvidia_dvsec(const struct table *config)
{
	size_t at = PCI_EXTENDED_START;

	for (int i = 0; at && i < PCI_MAX_CAPABILITIES; i++) {
		if (table_number(config, at, 2) == PCI_CAPABILITY_DVSEC &&
		    table_number(config, at + DVSEC_VENDOR, 2) == NVIDIA_VENDOR &&
		    table_number(config, at + DVSEC_ID, 2) == NVIDIA_PORT_DVSEC)
			return table_part(config, at, NVIDIA_DVSEC_SIZE);
		at = table_number(config, at, 4) >> 20;
	}
	return (struct table){};
}

/* A Tegra410 port tells its place in its configuration space, to root. Empty if it does not. */
static const struct table *tegra410_dvsec(const struct pci_function *port)
{
	static struct map known;
	struct table *dvsec = map_get(&known, port->name);
	struct table config;

	if (dvsec)
		return dvsec;
	config = table_read(port->dir, "config");
	dvsec = zalloc(sizeof(*dvsec));
	*dvsec = find_nvidia_dvsec(&config);
	map_set(&known, port->name, dvsec);
	return dvsec;
}

static bool tegra410_has_port(const struct pmu *pmu, const struct pci_function *port)
{
	const struct table *dvsec = tegra410_dvsec(port);
	char ending[32];

	if (!dvsec->size)
		return false;
	snprintf(ending, sizeof(ending), "_%u_rc_%u", dvsec->bytes[NVIDIA_DVSEC_SOCKET],
		 dvsec->bytes[NVIDIA_DVSEC_COMPLEX]);
	return ends_with(pmu->name, ending);
}

static int tegra410_bit(const struct pci_function *port)
{
	const struct table *dvsec = tegra410_dvsec(port);

	return dvsec->size ? dvsec->bytes[NVIDIA_DVSEC_PORT] : -1;
}

static const struct scheme *scheme_of(const struct pmu *pmu)
{
	static const struct scheme schemes[] = {
		{ "grace", grace_has_port, grace_bit },
		{ "hisilicon", hisilicon_has_port, hisilicon_bit },
		{ "tegra410", tegra410_has_port, tegra410_bit },
	};

	for (size_t i = 0; pmu->driver->ports && i < ARRAY_LEN(schemes); i++)
		if (streq(pmu->driver->ports, schemes[i].name))
			return &schemes[i];
	return NULL;
}

int port_bit(const struct pmu *pmu, const struct pci_function *port)
{
	const struct field *field = pmu_field(pmu, pmu->driver->port_term ?: "");
	const struct scheme *scheme = scheme_of(pmu);
	int bit;

	if (!field || !scheme)
		return -1;
	bit = scheme->bit(port);
	return bit < __builtin_popcountll(field->mask) ? bit : -1;
}

/* What firmware says of a root port, which every PMU is compared with. */
struct described_port {
	const struct pci_function *function;
	const char *acpi_path, *bridge_acpi_path;	/* or NULL */
	const char *controller;		/* with a device tree, the host bridge's parent; or NULL */
};

static const struct vec *described_ports(void)
{
	const struct pci_function *function;
	static struct vec ports;
	static bool known;

	if (known)
		return &ports;
	known = true;
	vec_for_each(function, pci_functions()) {
		const char *bridge = function->host_bridge;
		struct described_port *port;

		if (function->root_port != function || !starts_with(basename(bridge), "pci"))
			continue;
		port = zalloc(sizeof(*port));
		port->function = function;
		port->acpi_path = read_line(function->dir, "firmware_node/path");
		port->bridge_acpi_path = read_line(bridge, "firmware_node/path");
		if (file_exists(bridge, "../of_node"))
			port->controller = must(strndup(bridge, basename(bridge) - bridge - 1));
		vec_add(&ports, port);
	}
	return &ports;
}

static bool shares_host_bridge(const struct pmu *pmu, const char *device,
			       const struct described_port *port)
{
	if (starts_with(pmu->firmware_path, "APMT:"))
		return apmt_covers_segment(pmu, port->function->segment);
	return is_within(device, port->controller, '/') ||
	       is_within(pmu->firmware_path, port->bridge_acpi_path, '.');
}

/* Firmware can describe a PMU as part of a root port or of a host bridge, or say so in the APMT. */
static void find_by_firmware(struct pmu *pmu)
{
	char *link = format("%s/..", pmu->dir);
	const char *device = *pmu->device ? realpath(link, NULL) : NULL;
	const struct described_port *port;
	struct vec siblings = {};

	free(link);
	if (!device)
		device = "";
	vec_for_each(port, described_ports()) {
		if (is_within(device, port->function->dir, '/') ||
		    is_within(pmu->firmware_path, port->acpi_path, '.'))
			vec_add(&pmu->root_ports, port->function->name);
		else if (shares_host_bridge(pmu, device, port))
			vec_add(&siblings, port->function->name);
	}
	if (!pmu->root_ports.len)
		pmu->root_ports = siblings;
}

void ports_find(struct pmu *pmu)
{
	const struct scheme *scheme = scheme_of(pmu);
	const struct described_port *port;

	vec_for_each(port, described_ports())
		if (scheme && scheme->has_port(pmu, port->function))
			vec_add(&pmu->root_ports, port->function->name);
	if (!pmu->root_ports.len && described_ports()->len)
		find_by_firmware(pmu);
}

void ports_find_devices(struct pmu *pmu)
{
	const struct pci_function *device;

	if (!pmu->root_ports.len)
		return;
	vec_for_each(device, pci_functions())
		if (!device->is_bridge && device->root_port &&
		    vec_has_string(&pmu->root_ports, device->root_port->name))
			vec_add(&pmu->pci_devices, device->name);
}

int ports_node(const struct pmu *pmu)
{
	const struct pci_function *port;

	if (!pmu->root_ports.len)
		return -1;
	port = pci_function_named(pmu->root_ports.at[0]);
	return port ? read_number(port->dir, "numa_node", -1) : -1;
}
