// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/place.h"

/* The start of the device's first range in /proc/iomem, which only root can see. */
static unsigned long long claimed_address(const char *device)
{
	FILE *iomem = fopen(root_path("proc/iomem"), "re");
	unsigned long long start, found = 0;
	char owner[128];

	if (!iomem)
		return 0;
	while (!found && fscanf(iomem, "%llx-%*x : %127[^\n]", &start, owner) == 2)
		if (streq(owner, device))
			found = start;
	fclose(iomem);
	return found;
}

static unsigned long long device_address(const struct pmu *pmu)
{
	unsigned long long address;
	char *end;

	if (!*pmu->device)
		return 0;
	/* A device from a device tree is named ADDRESS.NODE. */
	address = strtoull(pmu->device, &end, 16);
	return *end == '.' ? address : claimed_address(pmu->device);
}

static unsigned long long name_suffix(const struct pmu *pmu)
{
	return strtoull((strrchr(pmu->name, '_') ?: "_") + 1, NULL, 16);
}

static const char *find_address(const struct pmu *pmu, const char *suffix)
{
	unsigned long long address;

	if (*pmu->address)
		return pmu->address;
	if (streq(suffix, "address"))
		address = name_suffix(pmu);
	else if (streq(suffix, "page"))
		address = name_suffix(pmu) << 12;
	else
		address = device_address(pmu);
	return address ? format("%#llx", address) : "";
}

static void find_root_ports(struct pmu *pmu, const struct hints *hints)
{
	unsigned long long port = name_suffix(pmu);

	if (hints->root_ports.len)
		pmu->root_ports = hints->root_ports;
	else if (hints->suffix && streq(hints->suffix, "root_port"))
		vec_add(&pmu->root_ports, format("%04llx:%02llx:%02llx.%llx", port >> 16,
						 port >> 8 & 0xff, port >> 3 & 0x1f, port & 7));
	else
		pci_find_root_ports(pmu);
	pci_find_devices(pmu);
}

static bool spans_sockets(const struct cpus *mask)
{
	for (size_t i = 0; i < mask->len; i++)
		if (cpu_socket(mask->at[i]) < 0)
			return false;
	return mask->len && cpus_socket(mask) < 0;
}

/* A cpumask of one CPU tells nothing: most drivers take whichever is at hand. */
static void find_node_and_socket(struct pmu *pmu, const struct hints *hints)
{
	struct cpus near = cpus_read(pmu->dir, "associated_cpus");
	int node = hints->node, socket = hints->socket;

	if (!near.len)
		near = pmu->mask.len > 1 ? pmu->mask : cpus_read(cpu_dir(), "present");
	if (node < 0)
		node = read_number(pmu->dir, "numa_node", -1);
	if (node < 0)
		node = read_number(pmu->dir, "device/numa_node", -1);
	if (node < 0)
		node = pci_node(pmu);
	if (socket < 0 && hints->node >= 0)
		socket = node_socket(node);
	if (socket < 0)
		socket = cpus_socket(&near);
	if (socket < 0)
		socket = node_socket(node);
	if (node < 0)
		node = hints->socket < 0 ? cpus_node(&near) : socket_node(socket);

	pmu->spans_sockets = spans_sockets(&pmu->mask);
	pmu->node = pmu->spans_sockets ? -1 : node;
	pmu->socket = pmu->spans_sockets ? -1 : socket;
}

void pmu_locate(struct pmu *pmu)
{
	struct hints hints;

	/* An entry can choose its PMU by an address that another entry helps to find. */
	pmu->address = pmu_attr(pmu, "address");
	labels_lookup(pmu, &hints);
	pmu->address = find_address(pmu, hints.suffix ?: "");
	labels_lookup(pmu, &hints);

	pmu->label = hints.label ?: "";
	find_root_ports(pmu, &hints);
	find_node_and_socket(pmu, &hints);
}
