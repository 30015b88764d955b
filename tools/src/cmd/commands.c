// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmd/commands.h"
#include "lib/text.h"

int run_command(int (*command)(int argc, char **argv), int argc, char **argv)
{
	int status;

	guard_stderr();
	status = command(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");
	return status;
}
