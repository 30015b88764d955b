// SPDX-License-Identifier: GPL-2.0-only
/* One APMT node, from bytes. */
#include <linux/ctype.h>
#include <linux/module.h>

#include "apmt_decode.h"

/* BEGIN not in mainline */
/*
 * A node as firmware gives it; Linux 6.1's headers do not describe the table. Linux has
 * ACPI only on little-endian machines.
 */
struct apmt_raw_node {
	u16 length;
	u8 flags;
	u8 type;
	u32 id;
	u64 inst_primary;
	u32 inst_secondary;
	u64 base_address0;
	u64 base_address1;
	u32 ovflw_irq;
	u32 reserved;
	u32 ovflw_irq_flags;
	u32 proc_affinity;
	u32 impl_id;
} __packed;

#define APMT_FLAG_DUAL_PAGE	0x1
#define APMT_FLAG_CONTAINER	0x2
#define APMT_FLAG_ATOMIC	0x4
#define APMT_IRQ_FLAG_EDGE	0x1
#define APMT_IRQ_FLAG_NOT_WIRED	0x2
/* END not in mainline */

#define HID_LENGTH		8

#define set_error(node, ...)	snprintf((node)->error, sizeof((node)->error), __VA_ARGS__)

/* A _HID becomes part of a file name. It has eight characters, or seven and a zero. */
static bool decode_hid(struct mpmu_apmt_node *node)
{
	for (int i = 0; i < HID_LENGTH; i++) {
		u8 byte = node->primary >> (8 * i);

		if (!byte && i == HID_LENGTH - 1)
			break;
		if (!isascii(byte) || !isalnum(byte)) {
			set_error(node, "_HID %#llx is not letters and digits", node->primary);
			return false;
		}
		node->hid[i] = byte;
	}
	return true;
}

static bool decode_monitored(struct mpmu_apmt_node *node)
{
	size_t size = sizeof(node->monitored);

	switch (node->type) {
	case MPMU_APMT_MEMORY:
		snprintf(node->monitored, size, "mc_%u", node->id);
		return true;
	case MPMU_APMT_SMMU:
		snprintf(node->monitored, size, "smmu_%u", (u32)node->primary);
		return true;
	case MPMU_APMT_PCIE:
		snprintf(node->monitored, size, "pcie_%u", (u32)node->primary);
		return true;
	case MPMU_APMT_ACPI_DEVICE:
		if (!decode_hid(node))
			return false;
		snprintf(node->monitored, size, "acpi_%s_%u", node->hid, node->secondary);
		return true;
	case MPMU_APMT_CACHE:
		snprintf(node->monitored, size, "cache_%u", node->secondary);
		return true;
	default:
		set_error(node, "type %u is unknown", node->type);
		return false;
	}
}

static bool check_page(struct mpmu_apmt_node *node, int nr)
{
	u64 address = node->page[nr];

	if (address && address + MPMU_APMT_PAGE_SIZE > address)
		return true;

	set_error(node, "page %d has the address 0x%llx", nr, address);
	return false;
}

static void copy_fields(struct mpmu_apmt_node *node, const struct apmt_raw_node *raw)
{
	node->length = raw->length;
	node->type = raw->type;
	node->id = raw->id;
	node->primary = raw->inst_primary;
	node->secondary = raw->inst_secondary;
	node->implementer = raw->impl_id;

	node->page[0] = raw->base_address0;
	node->page[1] = raw->base_address1;
	node->two_pages = raw->flags & APMT_FLAG_DUAL_PAGE;
	node->atomic64 = raw->flags & APMT_FLAG_ATOMIC;

	/* Only wired interrupts are defined. With any other kind, the PMU is polled. */
	if (!(raw->ovflw_irq_flags & APMT_IRQ_FLAG_NOT_WIRED))
		node->gsiv = raw->ovflw_irq;
	node->edge = raw->ovflw_irq_flags & APMT_IRQ_FLAG_EDGE;

	node->affinity = raw->proc_affinity;
	node->container = raw->flags & APMT_FLAG_CONTAINER;
}

bool mpmu_apmt_decode(const void *table, size_t size, size_t offset, struct mpmu_apmt_node *node)
{
	size_t room = offset < size ? size - offset : 0;
	const struct apmt_raw_node *raw;

	memset(node, 0, sizeof(*node));
	if (room < sizeof(*raw)) {
		set_error(node, "the table ends after %zu of its %zu bytes", room, sizeof(*raw));
		return false;
	}

	raw = table + offset;
	if (raw->length < sizeof(*raw) || raw->length > room) {
		set_error(node, "length is %u, not %zu to %zu", raw->length, sizeof(*raw), room);
		return false;
	}
	copy_fields(node, raw);

	if (!check_page(node, 0))
		return false;
	if (node->two_pages && !check_page(node, 1))
		return false;
	return decode_monitored(node);
}
EXPORT_SYMBOL_GPL(mpmu_apmt_decode); /* not in mainline */
