/* SPDX-License-Identifier: GPL-2.0-only */
/* Decoding the Arm Performance Monitoring Unit Table, which may be wrong in any way. */
#ifndef MMIO_PMU_APMT_DECODE_H
#define MMIO_PMU_APMT_DECODE_H

#include <linux/types.h>

#define MPMU_APMT_PAGE_SIZE	4096
/* What Linux calls a node's platform device. Its data is a pointer to the node. */
#define MPMU_APMT_DEVICE	"arm-cs-arch-pmu"

enum { MPMU_APMT_MEMORY, MPMU_APMT_SMMU, MPMU_APMT_PCIE, MPMU_APMT_ACPI_DEVICE, MPMU_APMT_CACHE };

struct mpmu_apmt_node {
	/* As in the table. Linux has ACPI only on little-endian machines. */
	u16 length;		/* 0 if the next node cannot be found */
	/* With @container, @affinity is a processor container's UID, not a CPU's. */
	u8 two_pages:1, container:1, atomic64:1;
	u8 type;
	u32 id;
	u64 primary;
	u32 secondary;
	u64 page[2];
	u32 gsiv, reserved;	/* 0 for none */
	u32 edge:1, msi:1, unused:30;
	u32 affinity, implementer;

	char hid[9];		/* of an ACPI device, whose _UID is @secondary */
	char monitored[32];	/* as in Linux 7.3's PMU names, such as "smmu_4" */
	char error[64];
} __packed;

/* Decode the node at @offset in a table of @size bytes. If it is bad, say why in @node->error. */
bool mpmu_apmt_decode(const void *table, size_t size, size_t offset, struct mpmu_apmt_node *node);

#endif /* MMIO_PMU_APMT_DECODE_H */
