// SPDX-License-Identifier: GPL-2.0-only
/* arch-hooks GROUP [CASE]...: lab/tests/arch.py knows which machine each group needs. */
#include <err.h>
#include <string.h>

#include "arch-hooks.h"

static const struct {
	const char *name;
	const struct ktap_case *cases;
	const struct mode *mode;
} groups[] = {
	{ "threshold", threshold_cases, NULL },
	{ "threshold-scheduling", scheduling_cases, &threshold_mode },
	{ "edge", edge_cases, NULL },
	{ "edge-scheduling", scheduling_cases, &edge_mode },
	{ "filter", filter_cases, NULL },
	{ "unload", unload_cases, NULL },
	{ "allocation", allocation_cases, NULL },
	{ "spe-hook", spe_hook_cases, NULL },
	{ "bare", bare_cases, NULL },
	{ "narrow", narrow_cases, NULL },
	{ "absent", absent_cases, NULL },
	{ "kvm-host", kvm_host_cases, NULL },
	{ "mixed", mixed_cases, NULL },
	{ "two-kinds", two_kinds_cases, NULL },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(groups); i++) {
		if (strcmp(argv[1], groups[i].name))
			continue;
		mode = groups[i].mode;
		return ktap_main(groups[i].cases, argc - 1, argv + 1);
	}

	warnx("usage: arch-hooks GROUP [CASE]...");
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		warnx("  %s", groups[i].name);
	return 2;
}
