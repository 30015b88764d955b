// SPDX-License-Identifier: GPL-2.0-only
/* ACPI's APMT can tie a PMU to a root complex of the IORT, which gives its PCI segment. */
#include <stdlib.h>

#include "machine/iort.h"
#include "machine/place.h"

#define FIRST_NODE	36
#define NODE_LENGTH	0
#define NODE_TYPE	3
#define NODE_INSTANCE	8
#define NODE_BASE	20
#define TYPE_PCIE_ROOT	2

/* A PMU that watches several root complexes has a node for each, all at one address. */
bool apmt_covers_segment(const struct pmu *pmu, unsigned int segment)
{
	uint64_t address = strtoull(pmu->address, NULL, 16);
	size_t node = FIRST_NODE, length;
	static struct table apmt;
	static bool known;

	if (!known)
		apmt = table_of_acpi("APMT");
	known = true;
	for (; (length = table_number(&apmt, node + NODE_LENGTH, 2)); node += length) {
		uint64_t instance = table_number(&apmt, node + NODE_INSTANCE, 8);

		if (table_number(&apmt, node + NODE_TYPE, 1) == TYPE_PCIE_ROOT &&
		    table_number(&apmt, node + NODE_BASE, 8) == address &&
		    iort_segment(iort_table(), instance) == (long)segment)
			return true;
	}
	return false;
}
