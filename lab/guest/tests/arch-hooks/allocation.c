// SPDX-License-Identifier: GPL-2.0-only
/* Loads that run out of memory. The debug kernel looks for leaks at the end of the boot. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arch-hooks.h"

#define FAILSLAB	"/sys/kernel/debug/failslab"
/* More than any load makes */
#define NEVER		1000000
/* The init function can fail only at its start. Before that come the loader's allocations. */
#define REFUSALS	3

/* Fail the @nth allocation of a load. Return its errno; @nth becomes the number left to go. */
static int load_failing(const char *path, unsigned int *nth)
{
	char left[16] = "";
	int module, fail_nth, error;

	module = open(path, O_RDONLY);
	fail_nth = open("/proc/thread-self/fail-nth", O_RDWR);
	REQUIRE(module >= 0 && dprintf(fail_nth, "%u", *nth) > 0);
	error = syscall(SYS_finit_module, module, "", 0) ? errno : 0;
	REQUIRE(pread(fail_nth, left, sizeof(left) - 1, 0) > 0 && dprintf(fail_nth, "0") > 0);
	close(fail_nth);
	close(module);
	*nth = atoi(left);
	return error;
}

static void allocations_fail(void)
{
	unsigned int left = NEVER, refused = 0;
	char path[256], before[4096], after[4096];

	REQUIRE(!shell("printf %s /lib/modules/*/extra/" MODULE ".ko", path, sizeof(path)));
	file_override(FAILSLAB "/ignore-gfp-wait", "N");
	file_override(FAILSLAB "/verbose", "0");
	hooks_unload();
	list_pmu_files(before, sizeof(before));
	REQUIRE(!load_failing(path, &left) && !module_unload(MODULE));

	for (unsigned int nth = NEVER - left; nth && refused < REFUSALS; nth--) {
		int error;

		left = nth;
		error = load_failing(path, &left);
		CHECK_MSG(!error || error == ENOMEM, "allocation %u gives errno %d", nth, error);
		refused += !!error;
		CHECK(event_count(counter_start(CYCLES)) > 0);
		event_close_all();
		REQUIRE(error ? !module_loaded(MODULE) : !module_unload(MODULE));
	}
	CHECK_EQ(refused, REFUSALS);
	list_pmu_files(after, sizeof(after));
	CHECK_STR(after, before);
}

const struct ktap_case allocation_cases[] = {
	{ "a load that runs out of memory leaves nothing behind", allocations_fail, NULL },
	{ }
};
