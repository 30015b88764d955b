// SPDX-License-Identifier: GPL-2.0-only
/* One APMT node, from bytes. Linux 6.1's headers do not describe the table. */
#include <linux/ctype.h>
#include <linux/module.h>

#include "apmt_decode.h"

#define NODE_SIZE	offsetof(struct mpmu_apmt_node, hid)
#define fail(node, ...)	(snprintf((node)->error, sizeof((node)->error), __VA_ARGS__), false)

static bool decode_type(struct mpmu_apmt_node *node)
{
	static const char *const names[] = { "mc", "smmu", "pcie", "acpi", "cache" };
	u32 number = node->type >= MPMU_APMT_ACPI_DEVICE ? node->secondary :
		     node->type == MPMU_APMT_MEMORY ? node->id : node->primary;

	if (node->type >= ARRAY_SIZE(names))
		return fail(node, "type %u is unknown", node->type);

	/* A _HID becomes part of a file name. It has eight characters, or seven and a zero. */
	for (int i = 0; node->type == MPMU_APMT_ACPI_DEVICE && i < 8; i++) {
		u8 byte = node->primary >> 8 * i;

		if (!(isascii(byte) && isalnum(byte)) && (byte || i < 7))
			return fail(node, "_HID %#llx is not letters and digits", node->primary);
		node->hid[i] = byte;
	}
	return snprintf(node->monitored, sizeof(node->monitored), "%s_%s%s%u", names[node->type],
			node->hid, *node->hid ? "_" : "", number);
}

bool mpmu_apmt_decode(const void *table, size_t size, size_t offset, struct mpmu_apmt_node *node)
{
	size_t room = offset < size ? size - offset : 0, length;

	memset(node, 0, sizeof(*node));
	if (room < NODE_SIZE)
		return fail(node, "the table ends after %zu of its %zu bytes", room, NODE_SIZE);
	memcpy(node, table + offset, NODE_SIZE);
	length = node->length;
	node->length = length < NODE_SIZE || length > room ? 0 : length;
	if (!node->length)
		return fail(node, "length is %zu, not %zu to %zu", length, NODE_SIZE, room);

	/* Only wired interrupts are defined; with any other kind, the PMU is polled. */
	node->gsiv = node->msi ? 0 : node->gsiv;
	for (int i = 0; i <= node->two_pages; i++)
		if (!node->page[i] || node->page[i] + MPMU_APMT_PAGE_SIZE < node->page[i])
			return fail(node, "page %d has the address 0x%llx", i, node->page[i]);
	return decode_type(node);
}
EXPORT_SYMBOL_GPL(mpmu_apmt_decode);
