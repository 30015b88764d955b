// SPDX-License-Identifier: GPL-2.0-only
/* From perf_event_attr to register values, or to a refusal. */
#include "fake_device.h"

#define SELECT(bits)	MPMU_ARRAY32(0x100, 4, .mask = (bits))
#define FIXED_CODE	0x20

static const struct mpmu_field fields[] = {
	{ MPMU_FORMAT("event", 0, 5, 0), .to = SELECT(GENMASK(4, 0)) },
	{ MPMU_FORMAT("slow", 0, 9, 8), .picks_bank = true },
	{ MPMU_FORMAT("ports", 1, 3, 0), .to = SELECT(GENMASK(11, 8)), .if_zero = 0xf },
	{ MPMU_FORMAT("id", 2, 7, 0), .to = SELECT(GENMASK(23, 16)), .needs = "id_en" },
	{ MPMU_FORMAT("id_en", 2, 8, 8), .to = SELECT(BIT(24)), .first_event = 3, .last_event = 4 },
	{ MPMU_ROUTE(2, 8, 8), .to = SELECT(BIT(31)) },
	{ "split", 1, BIT(20) | BIT(24) | BIT(25), .to = SELECT(BIT(5) | BIT(6) | BIT(12)) },
	{ MPMU_FORMAT("kind", 1, 31, 28), .to = SELECT(GENMASK(28, 25)), .min = 4, .max = 7 },
	{ MPMU_FORMAT("old_kind", 1, 35, 32), .to = SELECT(GENMASK(28, 25)), .excludes = "kind" },
	{ MPMU_ROUTE(1, 31, 28), .to = SELECT(BIT(13) | BIT(15)), .if_set = 3 },
	{ MPMU_ROUTE(1, 35, 32), .to = SELECT(BIT(13) | BIT(14)), .if_set = 3 },
	{ }
};

static const struct mpmu_field fixed_fields[] = {
	{ MPMU_ROUTE(1, 3, 0), .to = MPMU_REG32(0x200) },
	{ }
};

static const struct mpmu_fixed fixed[] = {
	{ { "clock", FIXED_CODE }, { MPMU_REG64(0x80), 64 }, .fields = fixed_fields },
	{ }
};

static const char *follow_leader(const struct mpmu_desc *desc, u64 *config, const u64 *leader)
{
	if (leader)
		config[1] = leader[1];
	if (config[0] == 0x1e)
		config[0] = 0x102;
	if (config[0] == 0x1d)
		config[0] = FIXED_CODE;
	return config[0] == 0x1f ? "the hook says no" : NULL;
}

static const struct mpmu_desc desc = {
	.name = "encode",
	.identifier = "encode",
	.window = SZ_4K,
	.counter = { MPMU_ARRAY64(0, 8), 64 },
	.banks = { { .count = 2 }, { .first = 2, .count = 1, .id = 1 } },
	.fixed = fixed,
	.fields = fields,
	.encode = follow_leader,
};

struct encoding {
	const char *name;
	u64 config[MPMU_CONFIG_WORDS];
	u64 select;
	const char *refusal;
};

static const struct encoding encodings[] = {
	{ "zero takes the default", { 1 }, 0xf01 },
	{ "a value replaces the default", { 1, 2 }, 0x201 },
	{ "a bank is no register bit", { 0x101 }, 0xf01 },
	{ "one bit goes to two places", { 3, 0, 0x1ab }, 0x81ab0f03 },
	{ "zero can be selected", { 4, 0, 0x100 }, 0x81000f04 },
	{ "a term and its register are in pieces", { 1, BIT(20) | BIT(25) }, 0x1f21 },
	{ "a term sets constant bits", { 1, 5 << 28 }, 0x0a00af01 },
	{ "another term shares some", { 1, BIT_ULL(32) }, 0x02006f01 },
	{ "both terms", { 1, BIT_ULL(32) | 5 << 28 }, .refusal = "exclude each other" },
	{ "below the lowest value", { 1, 3 << 28 }, .refusal = "outside the range" },
	{ "above the highest value", { 1, 8U << 28 }, .refusal = "outside the range" },
	{ "stray bit in config", { 0x41 }, .refusal = "outside every" },
	{ "stray bit in config1", { 1, 0x10 }, .refusal = "outside every" },
	{ "stray bit in config2", { 1, 0, BIT_ULL(63) }, .refusal = "outside every" },
	{ "stray bit in config3", { 1, 0, 0, 1 }, .refusal = "outside every" },
	{ "wider than the register", { 0x21 }, .refusal = "too wide" },
	{ "no such bank", { 0x201 }, .refusal = "no counter" },
	{ "filter that is not turned on", { 3, 0, 0xab }, .refusal = "without the term" },
	{ "below a filter's events", { 2, 0, 0x100 }, .refusal = "does not apply" },
	{ "above a filter's events", { 5, 0, 0x100 }, .refusal = "does not apply" },
	{ "filter on a fixed counter", { FIXED_CODE, 0, 0x100 }, .refusal = "does not obey" },
	{ "refused by the hook", { 0x1f }, .refusal = "the hook" },
};

static void name_encoding(const struct encoding *param, char *name)
{
	strscpy(name, param->name, KUNIT_PARAM_DESC_SIZE);
}

KUNIT_ARRAY_PARAM(encoding, encodings, name_encoding);

static const char *encode(struct mpmu_settings *settings, const u64 *config, const u64 *leader)
{
	struct mpmu_encoding encoding = { .leader = leader };
	const char *why;

	if (!fixture->table) {
		fixture->desc = desc;
		fixture_bind();
	}
	memcpy(encoding.config, config, sizeof(encoding.config));
	why = mpmu_encode(fixture->table, &encoding);
	memcpy(settings, &encoding.settings, sizeof(*settings));
	return why;
}

#define CONFIG(...)	((u64[MPMU_CONFIG_WORDS]) { __VA_ARGS__ })

static void config_is_encoded(struct kunit *test)
{
	const struct encoding *param = test->param_value;
	struct mpmu_settings settings;
	const char *why = encode(&settings, param->config, NULL);

	if (param->refusal) {
		KUNIT_EXPECT_TRUE_MSG(test, why && strstr(why, param->refusal), "%s", why);
		return;
	}
	KUNIT_ASSERT_NULL(test, why);
	KUNIT_EXPECT_EQ(test, settings.targets[0].value, param->select);
	KUNIT_EXPECT_EQ(test, settings.pool->nr, param->config[0] >> 8);
}

static void fixed_counter_has_its_own_filter(struct kunit *test)
{
	struct mpmu_settings settings;

	KUNIT_EXPECT_NULL(test, encode(&settings, CONFIG(FIXED_CODE, 6), NULL));
	KUNIT_EXPECT_NULL(test, settings.pool);
	KUNIT_EXPECT_EQ(test, settings.fixed, 3);
	KUNIT_EXPECT_EQ(test, settings.targets[0].mask, 0);
	KUNIT_EXPECT_EQ(test, settings.targets[1].value, 6);
}

static void fixed_counter_can_accept_any_filter(struct kunit *test)
{
	struct mpmu_fixed lenient[] = { fixed[0], { } };
	struct mpmu_settings with, without;

	lenient[0].any_filter = true;
	fixture->desc = desc;
	fixture->desc.fixed = lenient;
	fixture_bind();
	KUNIT_EXPECT_NULL(test, encode(&with, CONFIG(FIXED_CODE, 0, 0x100), NULL));
	KUNIT_EXPECT_NULL(test, encode(&without, CONFIG(FIXED_CODE), NULL));
	KUNIT_EXPECT_EQ(test, memcmp(&with, &without, sizeof(with)), 0);
	KUNIT_EXPECT_NOT_NULL(test, encode(&with, CONFIG(FIXED_CODE, 0, 0x200), NULL));
}

static void hook_sees_the_leader(struct kunit *test)
{
	struct mpmu_settings settings;

	KUNIT_EXPECT_NULL(test, encode(&settings, CONFIG(1), CONFIG(2, 5)));
	KUNIT_EXPECT_EQ(test, settings.targets[0].value, 0x501);
}

static void hook_changes_code_and_bank(struct kunit *test)
{
	struct mpmu_settings settings;

	KUNIT_ASSERT_NULL(test, encode(&settings, CONFIG(0x1e), NULL));
	KUNIT_EXPECT_EQ(test, settings.targets[0].value, 0xf02);
	KUNIT_EXPECT_EQ(test, settings.pool->nr, 1);
	KUNIT_EXPECT_NULL(test, encode(&settings, CONFIG(0x1d), NULL));
	KUNIT_EXPECT_NULL(test, settings.pool);
}

static void banks_fill_separately(struct kunit *test)
{
	struct mpmu_settings fast, slow;
	struct mpmu_plan plan = { };

	encode(&fast, CONFIG(0x001), NULL);
	encode(&slow, CONFIG(0x101), NULL);
	KUNIT_EXPECT_TRUE(test, mpmu_plan_add(&plan, slow.pool));
	KUNIT_EXPECT_TRUE(test, mpmu_plan_add(&plan, fast.pool));
	KUNIT_EXPECT_TRUE(test, mpmu_plan_add(&plan, fast.pool));
	KUNIT_EXPECT_FALSE(test, mpmu_plan_add(&plan, slow.pool));
	KUNIT_EXPECT_FALSE(test, mpmu_plan_add(&plan, fast.pool));
	/* A refusal reserves nothing. */
	mpmu_plan_remove(&plan, fast.pool);
	KUNIT_EXPECT_TRUE(test, mpmu_plan_add(&plan, fast.pool));
	KUNIT_EXPECT_FALSE(test, mpmu_plan_add(&plan, fast.pool));
}

#define ERRNO(...) \
	PTR_ERR_OR_ZERO(fixture_try_open(NULL, \
					 &(struct perf_event_attr){ .config = 1, __VA_ARGS__ }))

static void perf_gets_the_errno_it_expects(struct kunit *test)
{
	fake_bind(MPMU_BIT);
	KUNIT_EXPECT_EQ(test, ERRNO(.type = PERF_TYPE_RAW, .sample_period = 1), -ENOENT);
	KUNIT_EXPECT_EQ(test, ERRNO(.sample_period = 1), -EOPNOTSUPP);
	KUNIT_EXPECT_EQ(test, ERRNO(.exclude_guest = 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, ERRNO(.config2 = 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, ERRNO(.disabled = 0), 0);
	mpmu_halt(&fixture->pmu, MPMU_UNPOWERED);
	KUNIT_EXPECT_EQ(test, ERRNO(), -ENODEV);
}

static struct kunit_case encode_cases[] = {
	KUNIT_CASE_PARAM(config_is_encoded, encoding_gen_params),
	KUNIT_CASE(fixed_counter_has_its_own_filter),
	KUNIT_CASE(fixed_counter_can_accept_any_filter),
	KUNIT_CASE(hook_sees_the_leader),
	KUNIT_CASE(hook_changes_code_and_bank),
	KUNIT_CASE(banks_fill_separately),
	KUNIT_CASE(perf_gets_the_errno_it_expects),
	{ }
};

FIXTURE_SUITE(encode, encode_cases);
