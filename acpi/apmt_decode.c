// SPDX-License-Identifier: GPL-2.0-only
/* One APMT node, from bytes. Linux 6.1's headers do not describe the table. */
#include <linux/bits.h>
#include <linux/ctype.h>
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "apmt_decode.h"

#define FLAG_TWO_PAGES	BIT(0)
#define FLAG_CONTAINER	BIT(1)
#define FLAG_ATOMIC64	BIT(2)
#define IRQ_FLAG_EDGE	BIT(0)
#define IRQ_FLAG_MSI	BIT(1)

struct raw_node {
	__le16 length;
	u8 flags;
	u8 type;
	__le32 id;
	__le64 primary;
	__le32 secondary;
	__le64 page[2];
	__le32 gsiv;
	__le32 reserved;
	__le32 irq_flags;
	__le32 affinity;
	__le32 implementer;
} __packed;

#define fail(node, ...)	(snprintf((node)->error, sizeof((node)->error), __VA_ARGS__), false)
#define monitors(node, ...) \
	(snprintf((node)->monitored, sizeof((node)->monitored), __VA_ARGS__), true)

/* A _HID becomes part of a file name. It has eight characters, or seven and a zero. */
static bool decode_hid(struct mpmu_apmt_node *node)
{
	for (int i = 0; i < 8; i++) {
		u8 byte = node->primary >> 8 * i;

		if (!(isascii(byte) && isalnum(byte)) && (byte || i < 7))
			return fail(node, "_HID %#llx is not letters and digits", node->primary);
		node->hid[i] = byte;
	}
	return monitors(node, "acpi_%s_%u", node->hid, node->secondary);
}

static bool decode_type(struct mpmu_apmt_node *node, u8 type)
{
	if (type > MPMU_APMT_CACHE)
		return fail(node, "type %u is unknown", type);
	node->type = type;

	switch (node->type) {
	case MPMU_APMT_MEMORY:
		return monitors(node, "mc_%u", node->id);
	case MPMU_APMT_SMMU:
		return monitors(node, "smmu_%u", (u32)node->primary);
	case MPMU_APMT_PCIE:
		return monitors(node, "pcie_%u", (u32)node->primary);
	case MPMU_APMT_CACHE:
		return monitors(node, "cache_%u", node->secondary);
	default:
		return decode_hid(node);
	}
}

bool mpmu_apmt_decode(const void *table, size_t size, size_t offset, struct mpmu_apmt_node *node)
{
	size_t room = offset < size ? size - offset : 0, length;
	struct raw_node raw;
	u32 irq_flags;

	memset(node, 0, sizeof(*node));
	if (room < sizeof(raw))
		return fail(node, "the table ends after %zu of its %zu bytes", room, sizeof(raw));
	memcpy(&raw, (const u8 *)table + offset, sizeof(raw));
	node->id = le32_to_cpu(raw.id);
	length = le16_to_cpu(raw.length);
	if (length < sizeof(raw) || length > room)
		return fail(node, "length is %zu, not %zu to %zu", length, sizeof(raw), room);

	node->length = length;
	node->primary = le64_to_cpu(raw.primary);
	node->secondary = le32_to_cpu(raw.secondary);
	node->atomic64 = raw.flags & FLAG_ATOMIC64;
	node->container = raw.flags & FLAG_CONTAINER;
	node->affinity = le32_to_cpu(raw.affinity);
	node->implementer = le32_to_cpu(raw.implementer);

	/* Only wired interrupts are defined; with any other kind, the PMU is polled. */
	irq_flags = le32_to_cpu(raw.irq_flags);
	node->gsiv = irq_flags & IRQ_FLAG_MSI ? 0 : le32_to_cpu(raw.gsiv);
	node->edge = irq_flags & IRQ_FLAG_EDGE;

	node->nr_pages = raw.flags & FLAG_TWO_PAGES ? 2 : 1;
	for (unsigned int i = 0; i < node->nr_pages; i++) {
		node->page[i] = le64_to_cpu(raw.page[i]);
		if (!node->page[i] || node->page[i] + MPMU_APMT_PAGE_SIZE < node->page[i])
			return fail(node, "page %u has the address 0x%llx", i, node->page[i]);
	}
	return decode_type(node, raw.type);
}
EXPORT_SYMBOL_GPL(mpmu_apmt_decode);
