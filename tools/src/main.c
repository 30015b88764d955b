// SPDX-License-Identifier: GPL-2.0-only
/* mmio-pmu: the command line. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "measure/plan.h"

#define MIN_INTERVAL_MS		10
#define DEFAULT_INTERVAL_MS	1000

static const char help[] =
	"Usage: mmio-pmu list [--json | --names] [PMU...]\n"
	"       mmio-pmu stat [OPTION...] [NAME[/TERM,.../]...] [-- COMMAND...]\n"
	"       mmio-pmu top [OPTION...] [NAME...]\n"
	"       mmio-pmu report [OPTION...] RUN [RUN2]\n"
	"       mmio-pmu serve [OPTION...] [NAME...]\n"
	"       mmio-pmu check [OPTION...] [PMU...]\n"
	"\n"
	"top shows where the traffic is, report sums up what 'stat --json' wrote, serve\n"
	"exports counters for Prometheus, and check tries the hardware against its tables\n"
	"and metrics. Each has its own --help.\n"
	"\n"
	"list shows each PMU with its location, counters, filters, events and metrics,\n"
	"and any supported device that the driver does not have.\n"
	"\n"
	"stat measures until COMMAND ends, or every second until Ctrl-C. NAME is a PMU,\n"
	"a metric, a metric group or an event; the default is every metric. A TERM is a\n"
	"filter, as in perf, or after a PMU something to measure on it. A range, as in\n"
	"rank=0-3, measures each of its values.\n"
	"\n"
	"  -e, --event NAME,...   measure these too, as perf's -e lists them\n"
	"      --per-socket       add a total for each socket\n"
	"      --per-node         add a total for each NUMA node\n"
	"      --per-slice        add a row for each slice of a PMU\n"
	"      --labels FILE      also read labels and places of PMUs from FILE\n"
	"  -I, --interval MS      report every MS milliseconds\n"
	"  -n, --count N          stop after N reports\n"
	"  -o, --output FILE      write the reports to FILE\n"
	"      --json             print JSON, one line a report\n"
	"      --csv              print CSV\n"
	"      --line             print one line a report, as vmstat does\n"
	"      --prometheus FILE  replace FILE at each report, for node_exporter\n"
	"      --metrics PATH     also read this metric file or folder\n"
	"      --names            list only the names that stat takes\n"
	"  -h, --help             show this help\n"
	"  -V, --version          show the version\n"
	"\n"
	"Examples: mmio-pmu stat --per-socket memory_bandwidth\n"
	"          mmio-pmu stat mcu_read_bandwidth/rank=1/ -- sleep 5\n";

static const struct option long_options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "per-socket", no_argument, NULL, 'S' },
	{ "per-node", no_argument, NULL, 'D' },
	{ "per-slice", no_argument, NULL, 'C' },
	{ "labels", required_argument, NULL, 'l' },
	{ "interval", required_argument, NULL, 'I' },
	{ "count", required_argument, NULL, 'n' },
	{ "output", required_argument, NULL, 'o' },
	{ "json", no_argument, NULL, 'j' },
	{ "csv", no_argument, NULL, 'c' },
	{ "line", no_argument, NULL, 'L' },
	{ "prometheus", required_argument, NULL, 'p' },
	{ "metrics", required_argument, NULL, 'm' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{}
};

static void set_style(struct options *options, enum style style)
{
	if (options->style != STYLE_TEXT && options->style != style)
		errx(EXIT_USAGE, "choose one of --json, --csv and --line");
	options->style = style;
}

/* Returns the subcommand, or NULL. */
static const char *parse_options(int argc, char **argv, struct options *options)
{
	const char *subcommand = NULL;
	int option, word = 1;

	/* The leading "-" keeps the words in order, so that only "--" starts the command. */
	while ((option = getopt_long(argc, argv, "-:e:I:n:o:hV", long_options, NULL)) != -1) {
		switch (option) {
		case 1:
			if (subcommand)
				vec_add(&options->session.requests, optarg);
			else
				subcommand = optarg;
			break;
		case 'e':
			split_requests(optarg, &options->session.requests);
			break;
		case 'S':
			options->per_socket = true;
			break;
		case 'D':
			options->per_node = true;
			break;
		case 'C':
			options->session.per_slice = true;
			break;
		case 'l':
			vec_add(&options->session.label_paths, optarg);
			break;
		case 'I':
			options->interval_ms = option_number("--interval", MIN_INTERVAL_MS);
			break;
		case 'n':
			options->count = option_number("--count", 1);
			break;
		case 'o':
			options->output = optarg;
			break;
		case 'j':
			set_style(options, STYLE_JSON);
			break;
		case 'c':
			set_style(options, STYLE_CSV);
			break;
		case 'L':
			set_style(options, STYLE_LINE);
			break;
		case 'p':
			options->prometheus = optarg;
			break;
		case 'm':
			vec_add(&options->session.metric_paths, optarg);
			break;
		case 'h':
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		case 'V':
			puts("mmio-pmu " VERSION);
			exit(EXIT_SUCCESS);
		default:
			exit_wrong_option(option, argv[word], long_options);
		}
		word = optind;
	}
	if (optind < argc)
		options->command = argv + optind;
	return subcommand;
}

static int stat_main(int argc, char **argv)
{
	struct options options = {};

	parse_options(argc, argv, &options);
	if (options.command && options.count)
		errx(EXIT_USAGE, "--count and a command would both say when to stop; give one");
	if (!options.interval_ms && (!options.command || options.style == STYLE_LINE))
		options.interval_ms = DEFAULT_INTERVAL_MS;
	return run_stat(&options);
}

/* Each gets the whole command line, with its own name as the first word that is no option. */
static const struct command {
	const char *name;
	int (*main)(int argc, char **argv);
} commands[] = {
	{ "list", list_main },
	{ "stat", stat_main },
	{ "top", top_main },
	{ "report", report_main },
	{ "check", check_main },
	{ "serve", serve_main },
};

static const struct command *find_command(int argc, char **argv)
{
	const char *name = argv[1];
	struct vec names = {};

	/* The options of list and stat may come before the name. */
	if (!name || *name == '-') {
		name = parse_options(argc, argv, &(struct options){});
		optind = 0;
	}
	if (!name) {
		fputs(help, stderr);
		exit(EXIT_USAGE);
	}
	for (size_t i = 0; i < ARRAY_LEN(commands); i++) {
		if (streq(commands[i].name, name))
			return &commands[i];
		vec_add(&names, commands[i].name);
	}
	errx(EXIT_USAGE, "unknown command '%s'%s; see 'mmio-pmu --help'",
	     name, suggest(name, &names));
}

int main(int argc, char **argv)
{
	int status;

	guard_stderr();
	status = find_command(argc, argv)->main(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");
	return status;
}
