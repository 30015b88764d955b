// SPDX-License-Identifier: GPL-2.0-only
/* What is peculiar to the module's own inverted filter, on Linux 6.1. */
#include <errno.h>

#include "arch-hooks.h"

#define DRIVER "arm_spe_pmu"

static void terms_are_in_config2(void)
{
	CHECK_STR(term_format(SPE, "inv_event_filter"), "config2:16-47");
	CHECK_STR(term_format(SPE, "inv_event_filter_hi"), "config2:48-63");
	CHECK_EQ(refusal(SPE, "config3=0x40"), E2BIG);
}

/* The lab's CPU has none of events 48 to 63, so they can only be seen not to alias. */
static void high_events(void)
{
	check_filter("inv_event_filter_hi=0xffff", ALL_SITES);
	check_filter("inv_event_filter_hi=0xffff," TAKEN_ONLY, BUT(UNTAKEN_BRANCH));
}

static void pins(void)
{
	struct recorder *recorder = recorder_of(TAKEN_ONLY);

	CHECK_EQ(module_unload(MODULE), EWOULDBLOCK);
	recorder_close(recorder);
	CHECK(EVENTUALLY(!module_users(MODULE)));
	CHECK_EQ(module_unload(DRIVER), EWOULDBLOCK);

	recorder = recorder_of("");
	hooks_unload();
	CHECK(!term_format(SPE, "inv_event_filter"));
	check_sites(recorder_run(recorder, visit_sites), ALL_SITES);
}

static void older_event_stays_unfiltered(void)
{
	struct recorder *recorder;

	hooks_unload();
	recorder = recorder_of(RAW_TAKEN_ONLY);
	module_load(MODULE);
	check_sites(recorder_run(recorder, visit_sites), ALL_SITES);
}

static void check_load_order(const char *first, const char *second)
{
	hooks_unload();
	REQUIRE(EVENTUALLY(!module_unload(DRIVER)));
	module_load(first);
	CHECK(!module_loaded(second));
	module_load(second);
	check_filter(TAKEN_ONLY, BUT(UNTAKEN_BRANCH));
}

static void driver_first(void)
{
	check_load_order(DRIVER, MODULE);
}

static void module_first(void)
{
	check_load_order(MODULE, DRIVER);
}

const struct ktap_case spe_hook_cases[] = {
	{ "the terms are in config2", terms_are_in_config2, NULL },
	{ "events 48 to 63 are accepted", high_events, NULL },
	{ "a filter pins the module, and the module the driver", pins, NULL },
	{ "an event from before the load stays unfiltered", older_event_stays_unfiltered, NULL },
	{ "the SPE driver loads first", driver_first, NULL },
	{ "the module loads first", module_first, NULL },
	{ }
};
