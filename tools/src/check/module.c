// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeping the self-test's module loaded for as long as it is needed, and no longer: it would
 * keep the core from being unloaded or upgraded. A child process unloads it when a pipe
 * closes, which it also does if the command is killed.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/check.h"
#include "diagnose/modules.h"

/* The files of a killed command hold the module for a moment after the pipe has closed. */
#define UNLOAD_TRIES	100
#define UNLOAD_WAIT_US	20000

static pid_t unloader;
static int lifeline = -1;

static void __attribute__((noreturn)) unload_when_closed(struct kmod_module *module, int fd)
{
	char byte;

	/* Out of reach of the signals that a terminal or timeout(1) sends to a whole group */
	setsid();
	TEMP_FAILURE_RETRY(read(fd, &byte, 1));

	for (int try = 0; try < UNLOAD_TRIES; try++) {
		if (kmod_module_remove_module(module, 0) != -EAGAIN)
			break;
		usleep(UNLOAD_WAIT_US);
	}
	_exit(EXIT_SUCCESS);
}

static void start_unloader(struct kmod_module *module)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		err(EXIT_FAILURE, "cannot make a pipe");
	unloader = fork();
	if (unloader < 0)
		err(EXIT_FAILURE, "cannot start a process");

	if (!unloader) {
		close(ends[1]);
		unload_when_closed(module, ends[0]);
	}
	close(ends[0]);
	lifeline = ends[1];
}

/* Call this before any thread starts. Returns NULL, or why the module cannot be loaded. */
const char *check_module_load(void)
{
	char *index = root_path(format("lib/modules/%s", kernel_release()));
	struct kmod_ctx *context = must(kmod_new(index, NULL));
	struct kmod_module *module = NULL;
	int error;

	kmod_set_log_priority(context, 0);
	kmod_module_new_from_name(context, CHECK_MODULE, &module);

	/* One that is built in, or was loaded by hand from elsewhere, is left as it is. */
	if (!kmod_module_get_path(must(module)))
		return module_is_loaded(CHECK_MODULE) ? NULL : "it is not installed";

	start_unloader(module);
	error = kmod_module_probe_insert_module(module, 0, NULL, NULL, NULL, NULL);
	return error ? strerror(abs(error)) : NULL;
}

void check_module_unload(void)
{
	if (lifeline < 0)
		return;
	close(lifeline);
	lifeline = -1;
	TEMP_FAILURE_RETRY(waitpid(unloader, NULL, 0));
}
