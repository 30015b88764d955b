// SPDX-License-Identifier: GPL-2.0-only
/* Loading and unloading. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arch-hooks.h"

void module_load(const char *name)
{
	char output[256];

	REQUIRE_MSG(!shell(text("modprobe %s", name), output, sizeof(output)), "%s", output);
}

int module_unload(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? errno : 0;
}

bool module_loaded(const char *name)
{
	return file_exists(text("/sys/module/%s", name));
}

int module_users(const char *name)
{
	return atoi(file_read(text("/sys/module/%s/refcnt", name)) ?: "-1");
}

void list_pmu_files(char *list, size_t size)
{
	REQUIRE(!shell("cd " PMU_DIRECTORY " && grep -r . arm*/format arm*/caps | sort",
		       list, size));
	REQUIRE(strlen(list) < size - 1);
}

static void reload(void *unused)
{
	(void)unused;
	module_load("arm_spe_pmu");
	module_load(MODULE);
}

void hooks_unload(void)
{
	ktap_defer(reload, NULL);
	/* The kernel may free a closed event a little later. */
	REQUIRE(EVENTUALLY(!module_users(MODULE)));
	REQUIRE(!module_unload(MODULE));
}
