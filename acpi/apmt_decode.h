/* SPDX-License-Identifier: GPL-2.0-only */
/* Decoding the Arm Performance Monitoring Unit Table, which may be wrong in any way. */
#ifndef MMIO_PMU_APMT_DECODE_H
#define MMIO_PMU_APMT_DECODE_H

#include <linux/types.h>

#define MPMU_APMT_FIRST_NODE	36
#define MPMU_APMT_PAGE_SIZE	4096

enum mpmu_apmt_type {
	MPMU_APMT_MEMORY,
	MPMU_APMT_SMMU,
	MPMU_APMT_PCIE,
	MPMU_APMT_ACPI_DEVICE,
	MPMU_APMT_CACHE,
};

struct mpmu_apmt_node {
	size_t length;		/* 0 if the next node cannot be found */
	u32 id;
	enum mpmu_apmt_type type;
	u64 primary;
	u32 secondary;
	char hid[9];		/* of an ACPI device, whose _UID is @secondary */
	char monitored[32];	/* as in Linux 7.3's PMU names, such as "smmu_4" */
	u64 page[2];
	unsigned int nr_pages;
	u32 gsiv;		/* 0 for none */
	bool edge;
	bool atomic64;
	bool container;		/* @affinity is a processor container's UID, not a CPU's */
	u32 affinity;
	u32 implementer;
	char error[64];
};

/* Decode the node at @offset in a table of @size bytes. If it is bad, say why in @node->error. */
bool mpmu_apmt_decode(const void *table, size_t size, size_t offset, struct mpmu_apmt_node *node);

#endif /* MMIO_PMU_APMT_DECODE_H */
