// SPDX-License-Identifier: GPL-2.0-only
/* The file TABLE_SOURCE, in which registering a table declares a suite instead. */
#include "redirect.h"
#include "table.h"

#ifdef TABLE_WITHOUT_SUITE
#include TABLE_SOURCE
#else

/* The file initialises one of these; the other stays empty. */
static struct mpmu_driver mpmu_this_driver;
static const struct mpmu_cspmu_variant these_variants[TABLE_MOST_VARIANTS];

#undef module_mpmu_driver
#undef MPMU_CSPMU_VARIANTS
#define module_mpmu_driver(...)		static struct mpmu_driver mpmu_this_driver = { __VA_ARGS__ }
#define MPMU_CSPMU_VARIANTS(list)	TABLE_ALIAS(list, these_variants); \
					static const struct mpmu_cspmu_variant these_variants[]

#include TABLE_SOURCE

#define THIS_FILE	__PASTE(table_file_, TABLE)

__visible const struct table_file THIS_FILE = { &mpmu_this_driver, these_variants };

static int table_init(struct kunit *test)
{
	test->priv = (void *)&THIS_FILE;
	return fixture_init(test);
}

static struct kunit_case table_cases[] = {
	KUNIT_CASE(table_events_count),
	KUNIT_CASE(table_filters_reach_registers),
	KUNIT_CASE(table_wraps_are_caught),
	{ }
};

static struct kunit_suite table_suite = {
	.name = "mmio_pmu_table_" __stringify(TABLE),
	.init = table_init,
	.exit = fixture_exit,
	.test_cases = table_cases,
};

kunit_test_suite(table_suite);

#endif
