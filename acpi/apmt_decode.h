/* SPDX-License-Identifier: GPL-2.0-only */
/* Decoding the Arm Performance Monitoring Unit Table, which may be wrong in any way. */
#ifndef MMIO_PMU_APMT_DECODE_H
#define MMIO_PMU_APMT_DECODE_H

#include <linux/types.h>

#define MPMU_APMT_PAGE_SIZE	4096
/* What Linux calls a node's platform device. Its platform data is a pointer to the node. */
#define MPMU_APMT_DEVICE	"arm-cs-arch-pmu"

enum mpmu_apmt_type {
	MPMU_APMT_MEMORY,
	MPMU_APMT_SMMU,
	MPMU_APMT_PCIE,
	MPMU_APMT_ACPI_DEVICE,
	MPMU_APMT_CACHE,
};

/* A decoded node */
struct mpmu_apmt_node {
	u16 length;		/* 0 if the next node cannot be found */
	u8 type;
	u32 id;
	u64 primary;		/* these two identify what is monitored, by @type */
	u32 secondary;
	u32 implementer;

	u64 page[2];
	bool two_pages;
	bool atomic64;

	u32 gsiv;		/* 0 for no usable interrupt */
	bool edge;

	u32 affinity;		/* the UID of a CPU, or with @container of a container */
	bool container;

	char hid[9];		/* of an ACPI device, whose _UID is @secondary */
	char monitored[32];	/* as in Linux's PMU names, such as "smmu_4" */
	char error[64];
};

/* Decode the node at @offset in a table of @size bytes. If it is bad, say why in @node->error. */
bool mpmu_apmt_decode(const void *table, size_t size, size_t offset, struct mpmu_apmt_node *node);

#endif /* MMIO_PMU_APMT_DECODE_H */
