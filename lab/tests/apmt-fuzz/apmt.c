// SPDX-License-Identifier: GPL-2.0-only
/*
 * libFuzzer's way into the APMT decoder. Beside what the sanitizers find, each
 * verdict must agree with the table's layout, which is stated afresh here.
 */
#include <assert.h>

#include "apmt_decode.h"

#define HEADER_SIZE 36
#define NODE_SIZE 56

static u64 field(const u8 *raw, unsigned int offset, unsigned int size)
{
	u64 value = 0;

	while (size--)
		value = value << 8 | raw[offset + size];
	return value;
}

static bool is_page(u64 address)
{
	return address && address < -4096ULL;
}

static bool is_hid(const u8 *text)
{
	for (int i = 0; i < 7; i++)
		if (!isalnum(text[i]))
			return false;
	return !text[7] || isalnum(text[7]);
}

static bool is_sound(const u8 *raw)
{
	return raw[3] <= 4 && (raw[3] != 3 || is_hid(raw + 8)) && is_page(field(raw, 20, 8)) &&
	       (!(raw[2] & 1) || is_page(field(raw, 28, 8)));
}

/* Ended with room to spare, so not cut short. */
static bool is_whole(const char *text, size_t size)
{
	return *text && strnlen(text, size) < size - 1;
}

static void check_fields(const struct mpmu_apmt_node *node, const u8 *raw)
{
	assert(node->two_pages == (raw[2] & 1));
	assert(node->container == !!(raw[2] & 2));
	assert(node->atomic64 == !!(raw[2] & 4));
	assert(node->type == raw[3]);
	assert(node->id == field(raw, 4, 4));
	assert(node->primary == field(raw, 8, 8));
	assert(node->secondary == field(raw, 16, 4));
	for (unsigned int i = 0; i <= node->two_pages; i++)
		assert(node->page[i] == field(raw, 20 + 8 * i, 8));
	assert(node->gsiv == (raw[44] & 2 ? 0 : field(raw, 36, 4)));
	assert(node->edge == (raw[44] & 1));
	assert(node->affinity == field(raw, 48, 4));
	assert(node->implementer == field(raw, 52, 4));

	assert(is_whole(node->monitored, sizeof(node->monitored)));
	for (const char *c = node->monitored; *c; c++)
		assert(isalnum(*c) || *c == '_');
}

/* Return the distance to the next node, or 0. */
static size_t check_node(const u8 *table, size_t size, size_t offset)
{
	struct mpmu_apmt_node node;
	bool good = mpmu_apmt_decode(table, size, offset, &node);
	size_t length = 0;

	if (offset < size && size - offset >= NODE_SIZE)
		length = field(table + offset, 0, 2);
	if (length < NODE_SIZE || length > size - offset)
		length = 0;

	assert(node.length == length);
	assert(good == (length && is_sound(table + offset)));
	if (good)
		check_fields(&node, table + offset);
	else
		assert(is_whole(node.error, sizeof(node.error)));
	return length;
}

static int check_table(const u8 *table, size_t size)
{
	size_t offset = HEADER_SIZE, length;

	while ((length = check_node(table, size, offset)))
		offset += length;

	/* After a wrong length, Linux's own parser may point anywhere. */
	if (size >= sizeof(offset))
		check_node(table, size, field(table, 0, sizeof(offset)));
	return 0;
}

int LLVMFuzzerTestOneInput(const u8 *table, size_t size) __attribute__((alias("check_table")));
