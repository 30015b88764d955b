// SPDX-License-Identifier: GPL-2.0-only
#include "memory.h"

struct memory memory;

/* A second page that is not a bank's is the first one again, as in the fixture. */
void *memory_at(unsigned int page, u32 offset)
{
	return memory.pages + (fixture->desc.two_pages ? 0 : page) * fixture->desc.window + offset;
}

u32 memory_get(unsigned int page, u32 offset)
{
	return *(u32 *)memory_at(page, offset);
}

void memory_set(unsigned int page, u32 offset, u32 value)
{
	*(u32 *)memory_at(page, offset) = value;
}

void memory_forget_writes(void)
{
	memory.writes[0] = '\0';
}

static bool access(unsigned int page, u32 offset, unsigned int size, u64 *value, bool write)
{
	size_t length = strlen(memory.writes);

	if (offset + size > fixture->desc.window || offset % size ||
	    (size == 8 && fixture->desc.only_32bit))
		return false;
	if (!write) {
		memcpy(value, memory_at(page, offset), size);
		return true;
	}
	memcpy(memory_at(page, offset), value, size);
	if (page)
		length += scnprintf(memory.writes + length, sizeof(memory.writes) - length, "%u:",
				    page);
	scnprintf(memory.writes + length, sizeof(memory.writes) - length, "%x=%llx ", offset,
		  *value);
	if (memory.after_write)
		memory.after_write(offset);
	return true;
}

void memory_describe(const struct mpmu_desc *desc)
{
	fixture->desc = *desc;
	fixture->access = access;
	memory = (struct memory){
		kunit_kzalloc(fixture->test, FIXTURE_SLICES * desc->window, GFP_KERNEL),
	};
	KUNIT_ASSERT_NOT_NULL(fixture->test, memory.pages);
}
