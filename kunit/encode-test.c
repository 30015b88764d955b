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
	return config[0] == 0x1f ? "the hook says no" : NULL;
}

static const struct mpmu_desc desc = {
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
	{ "stray bit in config", { 0x41 }, .refusal = "outside every" },
	{ "stray bit in config1", { 1, 0x10 }, .refusal = "outside every" },
	{ "stray bit in config2", { 1, 0, BIT_ULL(63) }, .refusal = "outside every" },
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

static const char *encode(struct mpmu_setting *setting, const u64 *given, const u64 *leader)
{
	u64 config[] = { given[0], given[1], given[2] };
	struct mpmu_layout layout;

	KUNIT_ASSERT_EQ(fixture->test, mpmu_layout_init(&layout, &desc), 0);
	return mpmu_setting_init(setting, &layout, config, leader);
}

static void config_is_encoded(struct kunit *test)
{
	const struct encoding *param = test->param_value;
	struct mpmu_setting setting;
	const char *why = encode(&setting, param->config, NULL);

	if (param->refusal) {
		KUNIT_EXPECT_TRUE_MSG(test, why && strstr(why, param->refusal), "%s", why);
		return;
	}
	KUNIT_EXPECT_NULL(test, why);
	KUNIT_EXPECT_EQ(test, setting.value[0], param->select);
	KUNIT_EXPECT_EQ(test, setting.bank, param->config[0] >> 8);
	KUNIT_EXPECT_EQ(test, setting.fixed, -1);
}

static void fixed_counter_has_its_own_filter(struct kunit *test)
{
	struct mpmu_setting setting;

	KUNIT_EXPECT_NULL(test, encode(&setting, (u64[]){ FIXED_CODE, 6, 0 }, NULL));
	KUNIT_EXPECT_EQ(test, setting.fixed, 0);
	KUNIT_EXPECT_EQ(test, setting.words, BIT(1));
	KUNIT_EXPECT_EQ(test, setting.value[1], 6);
}

static void hook_sees_the_leader(struct kunit *test)
{
	struct mpmu_setting setting;

	KUNIT_EXPECT_NULL(test, encode(&setting, (u64[]){ 1, 0, 0 }, (u64[]){ 2, 5, 0 }));
	KUNIT_EXPECT_EQ(test, setting.value[0], 0x501);
}

static void banks_fill_separately(struct kunit *test)
{
	struct mpmu_setting fast, slow;
	struct mpmu_plan plan = { };
	struct mpmu_layout layout;

	mpmu_layout_init(&layout, &desc);
	encode(&fast, (u64[]){ 0x001, 0, 0 }, NULL);
	encode(&slow, (u64[]){ 0x101, 0, 0 }, NULL);
	KUNIT_EXPECT_NULL(test, mpmu_plan_add(&plan, &layout, &slow));
	KUNIT_EXPECT_NOT_NULL(test, mpmu_plan_add(&plan, &layout, &slow));
	KUNIT_EXPECT_NULL(test, mpmu_plan_add(&plan, &layout, &fast));
	KUNIT_EXPECT_NULL(test, mpmu_plan_add(&plan, &layout, &fast));
	KUNIT_EXPECT_NOT_NULL(test, mpmu_plan_add(&plan, &layout, &fast));
	mpmu_plan_remove(&plan, &layout, &slow);
	KUNIT_EXPECT_NOT_NULL(test, mpmu_plan_add(&plan, &layout, &fast));
	KUNIT_EXPECT_NULL(test, mpmu_plan_add(&plan, &layout, &slow));
}

static void format_is_printed(struct kunit *test)
{
	char *page = (char *)get_zeroed_page(GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, page);
	mpmu_field_format(&fields[0], page);
	KUNIT_EXPECT_STREQ(test, page, "config:0-5\n");
	mpmu_field_format(&fields[4], page);
	KUNIT_EXPECT_STREQ(test, page, "config2:8\n");
	free_page((unsigned long)page);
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
	KUNIT_CASE(hook_sees_the_leader),
	KUNIT_CASE(banks_fill_separately),
	KUNIT_CASE(format_is_printed),
	KUNIT_CASE(perf_gets_the_errno_it_expects),
	{ }
};

FIXTURE_SUITE(encode, encode_cases);
