// SPDX-License-Identifier: GPL-2.0-only
/*
 * ACPI's APMT can tie a PMU to a root complex of the IORT, which gives its PCI segment.
 * Only root can read the tables.
 */
#include <stdio.h>
#include <stdlib.h>

#include "machine/place.h"

#define MAX_TABLE_SIZE		(1 << 20)

#define APMT_FIRST_NODE		36
#define APMT_NODE_LENGTH	0
#define APMT_NODE_TYPE		3
#define APMT_NODE_INSTANCE	8
#define APMT_NODE_BASE		20
#define APMT_TYPE_PCIE_ROOT	2

#define IORT_FIRST_NODE_OFFSET	40
#define IORT_NODE_TYPE		0
#define IORT_NODE_LENGTH	1
#define IORT_NODE_IDENTIFIER	4
#define IORT_NODE_SEGMENT	28
#define IORT_TYPE_ROOT_COMPLEX	2

struct table {
	unsigned char *bytes;
	size_t size;
};

static void read_table(struct table *table, const char *path)
{
	FILE *file = fopen(sysfs_path(path), "re");

	table->bytes = must(malloc(MAX_TABLE_SIZE));
	if (!file)
		return;
	table->size = fread(table->bytes, 1, MAX_TABLE_SIZE, file);
	fclose(file);
}

/* Little-endian. Beyond the table's end it is 0, and a length of 0 ends a walk. */
static uint64_t number_at(const struct table *table, size_t offset, size_t size)
{
	uint64_t number = 0;

	if (offset + size > table->size)
		return 0;
	while (size--)
		number = number << 8 | table->bytes[offset + size];
	return number;
}

static bool has_segment(const struct table *iort, uint64_t identifier, unsigned int segment)
{
	size_t node = number_at(iort, IORT_FIRST_NODE_OFFSET, 4), length;

	for (; (length = number_at(iort, node + IORT_NODE_LENGTH, 2)); node += length)
		if (number_at(iort, node + IORT_NODE_TYPE, 1) == IORT_TYPE_ROOT_COMPLEX &&
		    number_at(iort, node + IORT_NODE_IDENTIFIER, 4) == identifier)
			return number_at(iort, node + IORT_NODE_SEGMENT, 4) == segment;
	return false;
}

/* A PMU that watches several root complexes has a node for each, all at one address. */
bool apmt_covers_segment(const struct pmu *pmu, unsigned int segment)
{
	uint64_t address = strtoull(pmu->address, NULL, 16);
	size_t node = APMT_FIRST_NODE, length;
	static struct table apmt, iort;

	if (!apmt.bytes) {
		read_table(&apmt, "firmware/acpi/tables/APMT");
		read_table(&iort, "firmware/acpi/tables/IORT");
	}
	for (; (length = number_at(&apmt, node + APMT_NODE_LENGTH, 2)); node += length)
		if (number_at(&apmt, node + APMT_NODE_TYPE, 1) == APMT_TYPE_PCIE_ROOT &&
		    number_at(&apmt, node + APMT_NODE_BASE, 8) == address &&
		    has_segment(&iort, number_at(&apmt, node + APMT_NODE_INSTANCE, 8), segment))
			return true;
	return false;
}
