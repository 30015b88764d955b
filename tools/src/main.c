// SPDX-License-Identifier: GPL-2.0-only
/* mmio-pmu: the command line. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "lib/text.h"

static const char help[] =
	"Usage: mmio-pmu COMMAND [OPTION...]\n"
	"\n"
	"  stat     measure bandwidth, hit ratios or events, for a time or for a command\n"
	"  top      show where the traffic is\n"
	"  report   sum up a run that 'stat --json' or '--csv' wrote, or compare two\n"
	"  serve    export counters for Prometheus\n"
	"  list     show each PMU with its events and metrics, and what has no driver\n"
	"  check    try the hardware against its tables and metrics\n"
	"\n"
	"Each has its own --help. 'mmio-pmu --version' shows the version.\n";

/* Its HTTP library loads a TLS stack, whose memory the other commands are spared. */
static int exec_serve(int argc __attribute__((unused)), char **argv)
{
	const char *program = own_file("mmio-pmu-serve", "libexec/mmio-pmu-serve");

	execv(program, argv);
	err(EXIT_FAILURE, "cannot run %s", program);
}

/* Each gets the whole command line. */
static const struct command {
	const char *name;
	int (*main)(int argc, char **argv);
} commands[] = {
	{ "list", list_main },
	{ "stat", stat_main },
	{ "top", top_main },
	{ "report", report_main },
	{ "check", check_main },
	{ "serve", exec_serve },
};

static int run(int argc, char **argv)
{
	const char *name = argv[1];
	struct vec names = {};

	if (!name) {
		fputs(help, stderr);
		return EXIT_USAGE;
	}
	if (streq(name, "--help") || streq(name, "-h"))
		return fputs(help, stdout) < 0;
	if (streq(name, "--version") || streq(name, "-V"))
		return puts("mmio-pmu " VERSION) < 0;
	if (*name == '-')
		usage_error("'%s' goes after the command; see 'mmio-pmu --help'", name);
	for (size_t i = 0; i < ARRAY_LEN(commands); i++) {
		if (streq(commands[i].name, name))
			return commands[i].main(argc, argv);
		vec_add(&names, commands[i].name);
	}
	usage_error("unknown command '%s'%s; see 'mmio-pmu --help'", name, suggest(name, &names));
}

int main(int argc, char **argv)
{
	return run_command(run, argc, argv);
}
