// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu stat": counts until the command ends, or until it is told to stop. */
#include <math.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "cmd/stat-process.h"
#include "lib/text.h"
#include "machine/inventory.h"
#include "render/marks.h"
#include "render/output.h"

#define MIN_INTERVAL_MS		10
#define DEFAULT_INTERVAL_MS	1000

enum {
	OPTION_PER_SOCKET = OPTION_OWN,
	OPTION_PER_NODE,
	OPTION_JSON,
	OPTION_CSV,
	OPTION_LINE,
};

struct run {
	struct session_options options;
	struct pace pace;	/* without an interval, one report at the end */
	enum output_format format;
	const char *path;
	char **command;		/* or NULL */
	struct report report;
	double start;
	bool measured;
	char *why_not;
};

static void set_format(struct run *run, enum output_format format)
{
	if (run->format != FORMAT_TEXT && run->format != format)
		usage_error("choose one of --json, --csv and --line");
	run->format = format;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct run *run = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &run->options;
		state->child_inputs[1] = &run->options;
		state->child_inputs[2] = &run->options;
		state->child_inputs[3] = &run->pace;
		break;
	case OPTION_PER_SOCKET:
		run->report.per_socket = true;
		break;
	case OPTION_PER_NODE:
		run->report.per_node = true;
		break;
	case 'o':
		run->path = arg;
		break;
	case OPTION_JSON:
		set_format(run, FORMAT_JSON);
		break;
	case OPTION_CSV:
		set_format(run, FORMAT_CSV);
		break;
	case OPTION_LINE:
		set_format(run, FORMAT_LINE);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const char stat_doc[] =
	"Measures until COMMAND ends, or every second until Ctrl-C.\n"
	"Without names it shows memory, cache and PCIe by socket.\n"
	"\vNAME is a PMU, a metric, an event, or a group such as 'bandwidth' or 'all'.\n"
	"A TERM is a filter, as in perf, or after a PMU something to measure on it.\n"
	"A range, as in rank=0-3, measures each of its values, or each bit of a mask.\n"
	"\n"
	"Examples: mmio-pmu stat -- sleep 5\n"
	"          mmio-pmu stat --device eth0\n"
	"          mmio-pmu stat --per-socket mcu_read_bandwidth/rank=0-3/";

static const struct argp stat_argp = {
	.options = (const struct argp_option[]){
		{ "per-socket", OPTION_PER_SOCKET, NULL, 0, "add a total for each socket", 0 },
		{ "per-node", OPTION_PER_NODE, NULL, 0, "add a total for each NUMA node", 0 },
		{ "output", 'o', "FILE", 0, "write the reports to FILE; NAME.gz is compressed", 0 },
		{ "json", OPTION_JSON, NULL, 0, "print JSON, one line a report", 0 },
		{ "csv", OPTION_CSV, NULL, 0, "print CSV", 0 },
		{ "line", OPTION_LINE, NULL, 0, "print one line a report, as vmstat does", 0 },
		{}
	},
	.parser = parse_option,
	.args_doc = "[NAME[/TERM,.../]...] [-- COMMAND...]",
	.doc = stat_doc,
	.children = (const struct argp_child[]){
		{ .argp = &requests_argp }, { .argp = &per_slice_argp },
		{ .argp = &per_device_argp }, { .argp = &pace_argp }, {}
	},
};

static void read_options(struct run *run, int argc, char **argv)
{
	int own = 2;

	while (own < argc && !streq(argv[own], "--"))
		own++;
	if (own + 1 < argc)
		run->command = argv + own + 1;
	run->pace.least_ms = MIN_INTERVAL_MS;
	options_parse(&stat_argp, own, argv, run);

	if (run->command && run->pace.count)
		usage_error("--count and a command would both say when to stop; give one");
	if (!run->pace.interval_ms && (!run->command || run->format == FORMAT_LINE))
		run->pace.interval_ms = DEFAULT_INTERVAL_MS;
	run->report.program = run->command ? run->command[0] : NULL;
}

static bool any_pmu_has(const char *metric)
{
	const struct pmu *pmu;

	vec_for_each(pmu, inventory_pmus())
		if (pmu_metric(pmu, metric))
			return true;
	return false;
}

/* On a machine that has none of the common names, no request is left, which means every metric. */
static void choose_defaults(struct run *run)
{
	static const char * const common_names[] = {
		MEMORY_READ_BANDWIDTH, MEMORY_WRITE_BANDWIDTH, MEMORY_BANDWIDTH, MEMORY_UTILIZATION,
		LLC_HIT_RATIO, REMOTE_BANDWIDTH, PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH,
		PCIE_INBOUND_UTILIZATION, PCIE_OUTBOUND_UTILIZATION,
	};
	struct session_options *options = &run->options;
	bool has_any = false;

	options->own_metrics = options->metric_paths.len;
	run->report.of_defaults = !options->own_metrics;
	if (options->own_metrics || options->devices.len || options->per_device)
		return;

	inventory_load(&options->label_paths, &options->metric_paths);
	for (size_t i = 0; i < ARRAY_LEN(common_names); i++)
		has_any |= any_pmu_has(common_names[i]);
	for (size_t i = 0; i < ARRAY_LEN(common_names) && has_any; i++)
		vec_add(&options->requests, common_names[i]);
	options->if_present = has_any;
	options->overview = has_any && run->format == FORMAT_TEXT && !options->per_slice;
	if (!has_any && run->format == FORMAT_LINE && inventory_pmus()->len)
		fail("no memory, cache or PCIe metric here; name something from 'mmio-pmu list'");
}

/* Intervals that were missed are not made up. */
static double next_report(const struct run *run)
{
	double interval = run->pace.interval_ms / 1e3;

	if (!interval)
		return INFINITY;
	return run->start + (floor((monotonic_seconds() - run->start) / interval) + 1) * interval;
}

/* A ratio of no traffic has no value, and a PMU may have no peak of its own. Both were counted. */
static bool was_measured(const struct result *result)
{
	return !isnan(result->value) || result->reason == REASON_UNDEFINED ||
	       result->reason == REASON_NO_PEAK;
}

static void note_if_measured(struct run *run, const struct vec *plan)
{
	const struct series *series;
	const struct row *row;

	vec_for_each(series, plan) {
		if (series_is_duration(series))
			continue;
		vec_for_each(row, &series->rows) {
			if (was_measured(&row->result))
				run->measured = true;
			if (run->measured)
				return;
			if (!run->why_not)
				run->why_not = result_explain(&row->result);
		}
	}
}

static void measure(struct run *run, struct session *session, struct output *output)
{
	bool ended = false;

	for (long reports = 1; !ended; reports++) {
		ended = process_wait(next_report(run)) || reports == run->pace.count;
		run->report.time = monotonic_seconds() - run->start;
		clock_gettime(CLOCK_REALTIME, &run->report.date);
		session_read(session);
		note_if_measured(run, &session->plan);
		output_report(output, &run->report);
		if (!ended)
			session_rescan(session);
	}
}

int stat_main(int argc, char **argv)
{
	struct session *session;
	struct output *output;
	struct run run = {};
	bool for_people;

	read_options(&run, argc, argv);
	if (!run.options.requests.len)
		choose_defaults(&run);
	session = session_open(&run.options);
	if (!session->plan.len)
		fail("none of the common metrics can be measured here; see 'mmio-pmu list'");
	run.report.session = session;

	/* As perf's, a table stays out of what the command prints. */
	for_people = run.format == FORMAT_TEXT || run.format == FORMAT_LINE;
	output = output_open(run.path, run.command && for_people ? STDERR_FILENO : STDOUT_FILENO,
			     run.format);
	process_catch_signals(output_fd(output));

	/* Opening a pipe can take any time. */
	run.start = monotonic_seconds();
	session_restart(session);
	if (run.command)
		process_start_command(run.command);
	measure(&run, session, output);

	if (!run.measured)
		complain("nothing was measured: %s", run.why_not);
	if (!output_close(output))
		return EXIT_FAILURE;
	return process_exit_status() ?: !run.measured;
}
