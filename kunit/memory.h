/* SPDX-License-Identifier: GPL-2.0-only */
/* Registers that are plain memory, and a record of the writes to them. */
#ifndef MMIO_PMU_KUNIT_MEMORY_H
#define MMIO_PMU_KUNIT_MEMORY_H

#include "fixture.h"

struct memory {
	u8 *pages;
	char writes[512];	/* "offset=value " in hex, with "page:" before any but page 0 */
	void (*after_write)(u32 offset);
};

extern struct memory memory;

/* Check the writes made since the last check. */
#define EXPECT_WRITES(want)							\
	do {									\
		KUNIT_EXPECT_STREQ(fixture->test, strim(memory.writes), want);	\
		memory_forget_writes();						\
	} while (0)

void memory_describe(const struct mpmu_desc *desc);
void memory_forget_writes(void);
void *memory_at(unsigned int page, u32 offset);
u32 memory_get(unsigned int page, u32 offset);
void memory_set(unsigned int page, u32 offset, u32 value);

#endif /* MMIO_PMU_KUNIT_MEMORY_H */
