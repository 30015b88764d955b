// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/place.h"
#include "machine/ports.h"

/* The start of each device's first range in /proc/iomem, which only root can see. */
static struct {
	bool known;
	struct map starts;
	struct vec texts;	/* the map's keys and values */
} claims;

static void read_claims(void)
{
	char *path = root_path("proc/iomem");
	FILE *iomem = fopen(path, "re");
	char *start, *owner;

	claims.known = true;
	free(path);
	if (!iomem)
		return;
	while (fscanf(iomem, " %m[0-9a-f]-%*x : %m[^\n]", &start, &owner) == 2) {
		vec_add(&claims.texts, start);
		vec_add(&claims.texts, owner);
		if (!map_get(&claims.starts, owner))
			map_set(&claims.starts, owner, start);
	}
	fclose(iomem);
}

/* A driver makes its claim when it binds. */
void forget_claimed_addresses(void)
{
	map_clear(&claims.starts);
	vec_free_items(&claims.texts);
	claims.known = false;
}

unsigned long long claimed_address(const char *device)
{
	if (!claims.known)
		read_claims();
	return strtoull(map_get(&claims.starts, device) ?: "", NULL, 16);
}

static unsigned long long device_address(const struct pmu *pmu)
{
	unsigned long long address;
	char *end;

	/* The address of a PCI function's registers can differ at the next boot. */
	if (!*pmu->device || pci_is_address(pmu->device))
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

static const char *find_firmware_path(const struct pmu *pmu)
{
	const char *path = pmu_attr(pmu, "firmware_path");

	if (*path || !*pmu->device)
		return path;
	return pmu_attr(pmu, "../firmware_node/path");
}

static void find_root_ports(struct pmu *pmu, const struct hints *hints)
{
	unsigned long long port = name_suffix(pmu);

	if (hints->root_ports.len)
		pmu->root_ports = hints->root_ports;
	else if (hints->suffix && streq(hints->suffix, "root_port"))
		vec_add(&pmu->root_ports, pci_address(port >> 16, port & 0xffff));
	else
		ports_find(pmu);
	ports_find_devices(pmu);
}

static bool spans_sockets(const struct cpus *mask)
{
	for (size_t i = 0; i < mask->len; i++)
		if (cpu_socket(mask->at[i]) < 0)
			return false;
	return mask->len && cpus_socket(mask) < 0;
}

static bool devices_have_nodes(const char *names)
{
	char *bus = sysfs_path("bus/platform/devices"), *pattern = format("%s/%s", bus, names);
	glob_t found = {};
	bool have = !glob(pattern, 0, NULL, &found);

	for (size_t i = 0; i < found.gl_pathc; i++)
		have &= read_number(found.gl_pathv[i], "numa_node", -1) >= 0;
	globfree(&found);
	free(pattern);
	free(bus);
	return have;
}

/*
 * ACPI gives a platform device its node too late for it to get a file numa_node. But without
 * nodes, a driver would pick the same CPU for all its devices.
 */
static bool peers_are_in_other_nodes(const struct pmu *pmu)
{
	const char *number = strrchr(pmu->dir, '_');
	char *pattern = format("%.*s_[0-9]*", number ? (int)(number - pmu->dir) : 0, pmu->dir);
	bool differ = false;
	glob_t found = {};

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct cpus mask = cpus_read(found.gl_pathv[i], "cpumask");

		differ |= mask.len && cpus_node(&mask) != cpus_node(&pmu->mask);
		free(mask.at);
	}
	globfree(&found);
	free(pattern);
	return differ;
}

/* A cpumask of one CPU tells nothing by itself: most drivers take whichever is at hand. */
static bool has_near_cpu(const struct pmu *pmu)
{
	const struct driver *driver = pmu->driver;

	/* A driver that has this file, and leaves it empty, has found no near CPU. */
	if (!driver->near_cpu || file_exists(pmu->dir, "associated_cpus"))
		return false;
	if (!streq(driver->near_cpu, "numa_node"))
		return true;
	if (driver->devices && devices_have_nodes(driver->devices))
		return true;
	return peers_are_in_other_nodes(pmu);
}

static void place_by_cpus(const struct pmu *pmu, int *node, int *socket)
{
	struct cpus associated = cpus_read(pmu->dir, "associated_cpus");

	*node = -1;
	*socket = -1;
	if (associated.len) {
		*node = cpus_node(&associated);
		*socket = cpus_socket(&associated);
	} else if (pmu->mask.len > 1) {
		*node = cpus_node(&pmu->mask);
		*socket = cpus_socket(&pmu->mask);
	} else if (has_near_cpu(pmu)) {
		*socket = cpus_socket(&pmu->mask);
		*node = cpus_node(&pmu->mask);
		if (streq(pmu->driver->near_cpu, "socket"))
			*node = socket_node(*socket);
	} else {
		*node = only_node();
		*socket = only_socket();
	}
	free(associated.at);
}

/* The user's word comes first, then firmware's node, then the CPUs. */
void pmu_find_socket(struct pmu *pmu)
{
	int node, socket, near_node, near_socket;
	struct hints hints;

	pmu->spans_sockets = spans_sockets(&pmu->mask);
	if (pmu->spans_sockets) {
		free(pmu->widest_mask.at);
		pmu->widest_mask = cpus_read(pmu->dir, "cpumask");
		pmu->node = -1;
		pmu->socket = -1;
		return;
	}
	labels_lookup(pmu, &hints);
	place_by_cpus(pmu, &near_node, &near_socket);

	node = hints.node;
	if (node < 0)
		node = read_number(pmu->dir, "numa_node", -1);
	if (node < 0 && *pmu->device)
		node = read_number(pmu->dir, "../numa_node", -1);
	if (node < 0)
		node = ports_node(pmu);

	socket = hints.socket;
	if (socket < 0)
		socket = node_socket(hints.node);
	if (socket < 0)
		socket = near_socket;
	if (socket < 0)
		socket = node_socket(node);

	if (node < 0)
		node = hints.socket < 0 ? near_node : socket_node(socket);
	pmu->node = node;
	pmu->socket = socket;
}

void pmu_locate(struct pmu *pmu)
{
	struct hints hints;

	/* An entry can choose its PMU by an address that another entry helps to find. */
	pmu->address = pmu_attr(pmu, "address");
	labels_lookup(pmu, &hints);
	pmu->address = find_address(pmu, hints.suffix ?: "");
	labels_lookup(pmu, &hints);

	pmu->firmware_path = find_firmware_path(pmu);
	pmu->label = hints.label ?: "";
	pmu->peak = hints.peak;
	/* Root ports can be found by the socket, and the socket by the root ports. */
	pmu_find_socket(pmu);
	find_root_ports(pmu, &hints);
	if (pmu->root_ports.len)
		pmu_find_socket(pmu);
}

/* The most lasting thing that is known of the device. Several PMUs of one device share it. */
const char *pmu_place(const struct pmu *pmu)
{
	if (*pmu->address)
		return pmu->address;
	if (*pmu->firmware_path)
		return pmu->firmware_path;
	if (pci_is_address(pmu->device))
		return pmu->device;
	return pmu->name;
}
