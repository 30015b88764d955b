// SPDX-License-Identifier: GPL-2.0-only
/* Decoding APMT nodes, written here byte by byte. */
#include <kunit/test.h>

#include "../acpi/apmt_decode.h"

enum {
	LENGTH = 0, FLAGS = 2, TYPE = 3, ID = 4, PRIMARY = 8, SECONDARY = 16, PAGE0 = 20,
	PAGE1 = 28, GSIV = 36, IRQ_FLAGS = 44, AFFINITY = 48, IMPLEMENTER = 52, NODE_SIZE = 56,
};

#define HEADER	36

static u8 bytes[HEADER + NODE_SIZE + 8];
static struct mpmu_apmt_node node;

static void put(unsigned int offset, unsigned int size, u64 value)
{
	for (unsigned int i = 0; i < size; i++)
		bytes[HEADER + offset + i] = value >> 8 * i;
}

static int write_sound_node(struct kunit *test)
{
	memset(bytes, 0, sizeof(bytes));
	put(LENGTH, 2, NODE_SIZE);
	put(ID, 4, 7);
	put(PRIMARY, 8, 0x100000005);
	put(SECONDARY, 4, 9);
	put(PAGE0, 8, 0x123456789000);
	put(PAGE1, 8, 0x223456789000);
	put(GSIV, 4, 200);
	put(AFFINITY, 4, 0x11000000);
	put(IMPLEMENTER, 4, 0x2cf0036b);
	return 0;
}

/* From an exact copy, so that KASAN sees a read past the end. */
static bool decode(struct kunit *test, size_t node_bytes)
{
	u8 *table = kunit_kmalloc(test, HEADER + node_bytes, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, table);
	memcpy(table, bytes, HEADER + node_bytes);
	return mpmu_apmt_decode(table, HEADER + node_bytes, HEADER, &node);
}

static void plain_node(struct kunit *test)
{
	KUNIT_ASSERT_TRUE(test, decode(test, NODE_SIZE));
	KUNIT_EXPECT_EQ(test, node.length, NODE_SIZE);
	KUNIT_EXPECT_EQ(test, node.page[0], 0x123456789000);
	KUNIT_EXPECT_EQ(test, node.gsiv, 200);
	KUNIT_EXPECT_EQ(test, node.affinity, 0x11000000);
	KUNIT_EXPECT_EQ(test, node.implementer, 0x2cf0036b);
	KUNIT_EXPECT_FALSE(test, node.two_pages || node.edge || node.atomic64 || node.container);
}

static void each_flag_has_one_meaning(struct kunit *test)
{
	for (unsigned int bit = 0; bit < 3; bit++) {
		put(FLAGS, 1, BIT(bit));
		put(IRQ_FLAGS, 4, BIT(bit));
		KUNIT_ASSERT_TRUE(test, decode(test, NODE_SIZE));
		KUNIT_EXPECT_EQ(test, node.page[1], 0x223456789000);
		KUNIT_EXPECT_EQ(test, !!node.two_pages, bit == 0);
		KUNIT_EXPECT_EQ(test, !!node.container, bit == 1);
		KUNIT_EXPECT_EQ(test, !!node.atomic64, bit == 2);
		KUNIT_EXPECT_EQ(test, !!node.edge, bit == 0);
		KUNIT_EXPECT_EQ(test, node.gsiv, bit == 1 ? 0 : 200);
	}
}

static void types_give_names(struct kunit *test)
{
	static const char *const names[] = {
		"mc_7", "smmu_5", "pcie_5", "acpi_NVDA1180_9", "cache_9",
	};

	for (unsigned int type = 0; type < ARRAY_SIZE(names); type++) {
		put(TYPE, 1, type);
		if (type == 3)
			memcpy(&bytes[HEADER + PRIMARY], "NVDA1180", 8);
		KUNIT_EXPECT_TRUE(test, decode(test, NODE_SIZE));
		KUNIT_EXPECT_STREQ(test, &node.monitored[0], names[type]);
	}
	put(TYPE, 1, 5);
	KUNIT_EXPECT_FALSE(test, decode(test, NODE_SIZE));
	KUNIT_EXPECT_STREQ(test, &node.error[0], "type 5 is unknown");
	KUNIT_EXPECT_EQ(test, node.length, NODE_SIZE);
}

static bool decode_hid(struct kunit *test, const char *hid)
{
	put(TYPE, 1, 3);
	memcpy(&bytes[HEADER + PRIMARY], hid, 8);
	return decode(test, NODE_SIZE);
}

static void hid_must_suit_a_file_name(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, decode_hid(test, "PNP0A08"));
	KUNIT_EXPECT_STREQ(test, &node.hid[0], "PNP0A08");
	KUNIT_EXPECT_FALSE(test, decode_hid(test, "NVDA/180"));
	KUNIT_EXPECT_FALSE(test, decode_hid(test, "NVDA\xe9qqq"));
	KUNIT_EXPECT_FALSE(test, decode_hid(test, "NVDA\0qqq"));
}

static void bad_length_ends_the_walk(struct kunit *test)
{
	for (size_t size = 0; size < NODE_SIZE; size++) {
		KUNIT_EXPECT_FALSE(test, decode(test, size));
		KUNIT_EXPECT_EQ(test, node.length, 0);
	}
	for (size_t length = 0; length <= NODE_SIZE + 9; length++) {
		bool fits = length >= NODE_SIZE && length <= NODE_SIZE + 8;

		put(LENGTH, 2, length);
		KUNIT_EXPECT_EQ(test, decode(test, NODE_SIZE + 8), fits);
		KUNIT_EXPECT_EQ(test, node.length, fits ? length : 0);
	}
	KUNIT_EXPECT_FALSE(test, mpmu_apmt_decode(bytes, sizeof(bytes), SIZE_MAX, &node));
}

static void pages_must_have_addresses(struct kunit *test)
{
	put(PAGE1, 8, 0);
	KUNIT_EXPECT_TRUE(test, decode(test, NODE_SIZE));
	put(FLAGS, 1, 1);
	KUNIT_EXPECT_FALSE(test, decode(test, NODE_SIZE));
	KUNIT_EXPECT_STREQ(test, &node.error[0], "page 1 has the address 0x0");
	put(PAGE1, 8, U64_MAX - 7);
	KUNIT_EXPECT_FALSE(test, decode(test, NODE_SIZE));
}

static struct kunit_case apmt_cases[] = {
	KUNIT_CASE(plain_node),
	KUNIT_CASE(each_flag_has_one_meaning),
	KUNIT_CASE(types_give_names),
	KUNIT_CASE(hid_must_suit_a_file_name),
	KUNIT_CASE(bad_length_ends_the_walk),
	KUNIT_CASE(pages_must_have_addresses),
	{ }
};

static struct kunit_suite apmt_suite = {
	.name = "mmio_pmu_apmt",
	.init = write_sound_node,
	.test_cases = apmt_cases,
};

kunit_test_suite(apmt_suite);
