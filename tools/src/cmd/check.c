// SPDX-License-Identifier: GPL-2.0-only
/* mmio-pmu check: the command line. */
#include <err.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "check/check.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "lib/text.h"
#include "machine/inventory.h"

#define DEFAULT_WAIT_S	20
#define LONGEST_WAIT_S	86400

enum {
	OPTION_ONLY = OPTION_OWN,
	OPTION_NO_TRAFFIC,
	OPTION_WAIT,
	OPTION_WRITE_COUNTS,
	OPTION_JSON,
	OPTION_REPORT,
};

struct check_options {
	struct check check;
	struct vec patterns;
	const char *only, *report;
	bool json, verbose;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct check_options *options = state->input;
	struct check *check = &options->check;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &check->session;
		state->child_inputs[1] = &check->session;
		return 0;
	case ARGP_KEY_ARG:
		vec_add(&options->patterns, arg);
		return 0;
	case 'v':
		options->verbose = true;
		return 0;
	case OPTION_ONLY:
		if (!streq(arg, "counters") && !streq(arg, "metrics"))
			usage_error("--only takes 'counters' or 'metrics'");
		options->only = arg;
		return 0;
	case OPTION_NO_TRAFFIC:
		check->no_traffic = true;
		return 0;
	case OPTION_WAIT:
		check->wait_s = MIN(whole_number("--wait", arg, 0), LONGEST_WAIT_S);
		return 0;
	case OPTION_WRITE_COUNTS:
		check->write_counts = true;
		return 0;
	case OPTION_JSON:
		options->json = true;
		return 0;
	case OPTION_REPORT:
		options->report = arg;
		return 0;
	case ARGP_KEY_END:
		if (check->no_traffic && streq(options->only, "metrics"))
			usage_error("the metrics cannot be checked with --no-traffic");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp check_argp = {
	.options = (const struct argp_option[]){
		{ "verbose", 'v', NULL, 0, "show every check of every PMU", 0 },
		{ "only", OPTION_ONLY, "PART", 0, "check only 'counters' or 'metrics'", 0 },
		{ "no-traffic", OPTION_NO_TRAFFIC, NULL, 0,
		  "rely on the machine's own load, and leave out the metrics", 0 },
		{ "wait", OPTION_WAIT, "SECONDS", 0,
		  "wait so long for a counter to be full; the default is 20", 0 },
		{ "write-counts", OPTION_WRITE_COUNTS, NULL, 0,
		  "write nearly full counts instead; only if the hardware allows it", 0 },
		{ "json", OPTION_JSON, NULL, 0, "print JSON", 0 },
		{ "report", OPTION_REPORT, "FILE", 0, "also write all that a bug report needs", 0 },
		{}
	},
	.parser = parse_option,
	.args_doc = "[PMU...]",
	.doc =
	"Try PMUs against their tables, and metrics against known traffic. Needs root.\vThe exit status is 0 if verified, 1 if failed, and 3 if not verified.",
	.children = (const struct argp_child[]){
		{ .argp = &metrics_argp }, { .argp = &labels_argp }, {}
	},
};

static bool is_chosen(const struct pmu *pmu, const struct vec *patterns)
{
	const char *pattern;

	if (!patterns->len)
		return *pmu->platform_device || has_common_metric(pmu);
	vec_for_each(pattern, patterns)
		if (pmu_name_matches(pmu, pattern))
			return true;
	return false;
}

static void require_match(const char *pattern)
{
	const struct pmu *pmu;
	struct vec names = {};

	vec_for_each(pmu, inventory_pmus()) {
		if (pmu_name_matches(pmu, pattern))
			return;
		pmu_add_names(pmu, &names);
	}
	fail("no PMU is named '%s'%s; see 'mmio-pmu list'", pattern, suggest(pattern, &names));
}

static void choose_pmus(struct check *check, const struct vec *patterns)
{
	const struct pmu *pmu;
	const char *pattern;

	inventory_load(&check->session.label_paths, &check->session.metric_paths);
	vec_for_each(pattern, patterns)
		require_match(pattern);

	vec_for_each(pmu, inventory_pmus()) {
		struct checked_pmu *checked;

		if (!is_chosen(pmu, patterns))
			continue;
		checked = zalloc(sizeof(*checked));
		checked->pmu = pmu;
		vec_add(&check->pmus, checked);
	}
	if (!check->pmus.len)
		complain("no PMU has one of our drivers or a common metric; see 'mmio-pmu list'");
}

/* Finds out now, but keeps an earlier report until there is a new one. */
static void require_writable(const char *path)
{
	FILE *file = fopen(path, "ae");

	if (!file)
		err(EXIT_FAILURE, "cannot write %s", path);
	fclose(file);
}

static void write_report(const char *path, const struct check *check)
{
	json_t *report = findings_json(check);
	FILE *file;

	json_object_set_new(report, "machine", describe_machine(check));
	file = fopen(path, "we");
	if (!file || json_dumpf(report, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) ||
	    putc('\n', file) == EOF || fclose(file))
		err(EXIT_FAILURE, "cannot write %s", path);
}

int check_main(int argc, char **argv)
{
	static const int statuses[VERDICTS] = {
		[VERIFIED] = EXIT_SUCCESS,
		[NOT_VERIFIED] = EXIT_NOT_VERIFIED,
		[FAILED] = EXIT_FAILURE,
	};
	struct check_options options = { .check.wait_s = DEFAULT_WAIT_S, .only = "" };
	struct check *check = &options.check;

	options_parse(&check_argp, argc, argv, &options);
	if (geteuid())
		fail("check needs root: it programs the devices, and loads a module to do so");
	choose_pmus(check, &options.patterns);
	if (options.report)
		require_writable(options.report);

	if (!streq(options.only, "metrics"))
		check_counters(check);
	check_through_perf(check, !streq(options.only, "counters") && !check->no_traffic);
	show_progress("%s", "");

	if (options.report)
		write_report(options.report, check);
	if (options.json)
		json_print_line(findings_json(check), stdout);
	else
		print_verdicts(check, options.verbose);
	return statuses[overall_verdict(check)];
}
