// SPDX-License-Identifier: GPL-2.0-only
#include "machine/iort.h"

#define FIRST_NODE_OFFSET	40

#define NODE_TYPE		0
#define NODE_LENGTH		1
#define NODE_IDENTIFIER		4
#define NODE_MAPPING_COUNT	8
#define NODE_MAPPING_OFFSET	12
#define ROOT_COMPLEX_SEGMENT	28
#define GROUP_ADDRESS		16
#define GROUP_WATCHED_NODE	28

#define TYPE_ROOT_COMPLEX	2
#define TYPE_SMMU_V3		4
#define TYPE_GROUP		5

#define MAPPING_SIZE		20
#define MAPPING_INPUT_BASE	0
#define MAPPING_LAST		4	/* the number of IDs, less one */
#define MAPPING_OUTPUT_BASE	8
#define MAPPING_OUTPUT_NODE	12
#define MAPPING_FLAGS		16
#define FLAG_SINGLE		1

const struct table *iort_table(void)
{
	static struct table iort;

	if (!iort.bytes)
		iort = table_of_acpi("IORT");
	return &iort;
}

/* Empty if it is cut short, which ends a walk. */
static struct table node_at(const struct table *iort, size_t offset)
{
	return table_part(iort, offset, table_number(iort, offset + NODE_LENGTH, 2));
}

/* Moves @node on to the next of that type; an empty one starts the walk. */
static bool next_node(const struct table *iort, unsigned int type, struct table *node)
{
	size_t offset = table_number(iort, FIRST_NODE_OFFSET, 4);

	do {
		if (node->size)
			offset = node->bytes + node->size - iort->bytes;
		*node = node_at(iort, offset);
	} while (node->size && table_number(node, NODE_TYPE, 1) != type);
	return node->size;
}

long iort_segment(const struct table *iort, uint64_t identifier)
{
	struct table node = {};

	while (next_node(iort, TYPE_ROOT_COMPLEX, &node))
		if (table_number(&node, NODE_IDENTIFIER, 4) == identifier)
			return table_number(&node, ROOT_COMPLEX_SEGMENT, 4);
	return -1;
}

/* The node's mapping of @id, or an empty table. */
static struct table find_mapping(const struct table *node, unsigned int id)
{
	size_t offset = table_number(node, NODE_MAPPING_OFFSET, 4);
	size_t count = table_number(node, NODE_MAPPING_COUNT, 4);
	struct table found = {};

	for (size_t i = 0; i < count; i++) {
		struct table mapping = table_part(node, offset + i * MAPPING_SIZE, MAPPING_SIZE);
		uint64_t first = table_number(&mapping, MAPPING_INPUT_BASE, 4);
		uint64_t last = first + table_number(&mapping, MAPPING_LAST, 4);

		if (!mapping.size)
			break;
		if (table_number(&mapping, MAPPING_FLAGS, 4) & FLAG_SINGLE)
			return mapping;
		if (id >= first && id < last)
			return mapping;
		/* Some firmware counts one ID too many, so a later mapping of the last ID wins. */
		if (id == last)
			found = mapping;
	}
	return found;
}

bool iort_find_stream(const struct table *iort, unsigned int segment, unsigned int requester,
		      struct iort_stream *stream)
{
	struct table node = {}, mapping = {}, smmu;

	while (!mapping.size && next_node(iort, TYPE_ROOT_COMPLEX, &node))
		if (table_number(&node, ROOT_COMPLEX_SEGMENT, 4) == segment)
			mapping = find_mapping(&node, requester);
	if (!mapping.size)
		return false;

	stream->root_complex = node.bytes - iort->bytes;
	stream->smmu = table_number(&mapping, MAPPING_OUTPUT_NODE, 4);
	stream->id = table_number(&mapping, MAPPING_OUTPUT_BASE, 4);
	if (!(table_number(&mapping, MAPPING_FLAGS, 4) & FLAG_SINGLE))
		stream->id += requester - table_number(&mapping, MAPPING_INPUT_BASE, 4);
	smmu = node_at(iort, stream->smmu);
	return table_number(&smmu, NODE_TYPE, 1) == TYPE_SMMU_V3;
}

/* A central unit's group names the SMMU. A TLB unit's may name the root complex that it serves. */
bool iort_group_sees(const struct table *iort, uint64_t address, const struct iort_stream *stream)
{
	struct table node = {};

	while (next_node(iort, TYPE_GROUP, &node)) {
		size_t watched = table_number(&node, GROUP_WATCHED_NODE, 4);

		if (table_number(&node, GROUP_ADDRESS, 8) == address)
			return watched == stream->smmu || watched == stream->root_complex;
	}
	return false;
}
