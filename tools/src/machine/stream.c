// SPDX-License-Identifier: GPL-2.0-only
/* The stream ID by which an SMMU knows a PCI function, and the counter groups that see it. */
#include <stdio.h>
#include <stdlib.h>

#include "machine/device.h"
#include "machine/iort.h"

/* An entry of a device tree's iommu-map has four cells. */
enum { MAP_REQUESTER_BASE, MAP_IOMMU, MAP_STREAM_BASE, MAP_LENGTH, MAP_CELLS };
#define CELL_SIZE 4

static uint32_t cell(const struct table *property, size_t index)
{
	return __builtin_bswap32(table_number(property, index * CELL_SIZE, CELL_SIZE));
}

static bool map_requester(const struct pci_function *function, uint32_t *id)
{
	struct table map = table_read(function->host_bridge, "../of_node/iommu-map");
	struct table mask = table_read(function->host_bridge, "../of_node/iommu-map-mask");
	uint32_t requester = function->requester;
	bool found = false;

	if (mask.size == CELL_SIZE)
		requester &= cell(&mask, 0);
	for (size_t at = 0; !found && (at + MAP_CELLS) * CELL_SIZE <= map.size; at += MAP_CELLS) {
		uint32_t base = cell(&map, at + MAP_REQUESTER_BASE);

		found = requester >= base && requester - base < cell(&map, at + MAP_LENGTH);
		*id = cell(&map, at + MAP_STREAM_BASE) + requester - base;
	}
	free((void *)map.bytes);
	free((void *)mask.bytes);
	return found;
}

/* The kernel names an SMMU by its address. */
static bool smmu_address(const char *name, unsigned long long *address)
{
	return name && sscanf(name, "smmu3.%llx", address) == 1;
}

/* A device tree ties no group to its SMMU. SoCs put the groups after the SMMU's own registers. */
static bool follows_smmu(uint64_t group, const struct pci_function *function)
{
	unsigned long long own, other;
	struct vec iommus;
	const char *name;

	if (!smmu_address(link_name(function->dir, "iommu"), &own))
		return false;
	iommus = list_dir(sysfs_path("class/iommu"));
	if (iommus.len == 1)
		return true;
	vec_for_each(name, &iommus)
		if (smmu_address(name, &other) && other > own && other <= group)
			return false;
	return group >= own;
}

bool stream_through(const struct pmu *pmu, const struct pci_function *function, uint32_t *id)
{
	uint64_t address = strtoull(pmu->address, NULL, 16);
	const struct table *iort = iort_table();
	struct iort_stream stream;

	if (!iort->size)
		return map_requester(function, id) && follows_smmu(address, function);
	if (!iort_find_stream(iort, function->segment, function->requester, &stream))
		return false;
	*id = stream.id;
	return iort_group_sees(iort, address, &stream);
}
