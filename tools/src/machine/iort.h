/* SPDX-License-Identifier: GPL-2.0-only */
/* ACPI's IORT, which ties PCI root complexes to SMMUs and to their counter groups. */
#ifndef IORT_H
#define IORT_H

#include <stdbool.h>

#include "machine/table.h"

/* The way of a PCI function's requests. Nodes are known by their offsets. */
struct iort_stream {
	size_t root_complex, smmu;
	uint32_t id;
};

/* The machine's. */
const struct table *iort_table(void);

/* Of the root complex with that identifier, or -1. */
long iort_segment(const struct table *iort, uint64_t identifier);
/* False if the function is behind no SMMUv3. */
bool iort_find_stream(const struct table *iort, unsigned int segment, unsigned int requester,
		      struct iort_stream *stream);
/* Whether the counter group at @address lies on the stream's way. */
bool iort_group_sees(const struct table *iort, uint64_t address, const struct iort_stream *stream);

#endif
