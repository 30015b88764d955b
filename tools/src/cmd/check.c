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

static const char help[] =
	"Usage: mmio-pmu check [OPTION...] [PMU...]\n"
	"\n"
	"Tries each counter, gate, selector and interrupt of the PMUs against their tables,\n"
	"and the memory bandwidth metrics against known traffic. It needs root, and loads\n"
	"the machine's memory. The exit status is 1 if anything failed.\n"
	"\n"
	"      --only PART     check only 'counters' or 'metrics'\n"
	"      --no-traffic    rely on the machine's own load, and leave out the metrics\n"
	"      --wait SECONDS  wait so long for a counter to be full; the default is 20\n"
	"      --write-counts  write counts that are nearly full, in place of waiting;\n"
	"                      only for hardware whose counters may be written\n"
	"      --json          print JSON\n"
	"      --report FILE   also write all that a bug report needs to FILE\n"
	"      --metrics PATH  also read this metric file or folder\n"
	"  -h, --help          show this help\n";

static const struct option long_options[] = {
	{ "only", required_argument, NULL, 'O' },
	{ "no-traffic", no_argument, NULL, 'T' },
	{ "wait", required_argument, NULL, 'w' },
	{ "write-counts", no_argument, NULL, 'W' },
	{ "json", no_argument, NULL, 'j' },
	{ "report", required_argument, NULL, 'r' },
	{ "metrics", required_argument, NULL, 'm' },
	{ "help", no_argument, NULL, 'h' },
	{}
};

struct request {
	struct vec names;
	const char *only, *report;
	bool json;
};

static void parse_options(int argc, char **argv, struct request *request, struct check *check)
{
	int option;

	while ((option = next_option(argc, argv, "h", long_options, &request->names)) != -1) {
		switch (option) {
		case 'O':
			if (!streq(optarg, "counters") && !streq(optarg, "metrics"))
				errx(EXIT_USAGE, "--only takes 'counters' or 'metrics'");
			request->only = optarg;
			break;
		case 'T':
			check->no_traffic = true;
			break;
		case 'w':
			check->wait_s = MIN(option_number("--wait", 0), LONGEST_WAIT_S);
			break;
		case 'W':
			check->write_counts = true;
			break;
		case 'j':
			request->json = true;
			break;
		case 'r':
			request->report = optarg;
			break;
		case 'm':
			vec_add(&check->session.metric_paths, optarg);
			break;
		case 'h':
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		}
	}
	if (check->no_traffic && streq(request->only, "metrics"))
		errx(EXIT_USAGE, "the metrics cannot be checked with --no-traffic");
}

static bool is_named(const struct pmu *pmu, const struct vec *names)
{
	const char *name;

	vec_for_each(name, names)
		if (pmu_name_matches(pmu, name))
			return true;
	return !names->len;
}

static struct vec choose_pmus(const struct vec *names, const struct check *check)
{
	struct vec chosen = {}, known = {};
	const struct pmu *pmu;
	const char *name;

	inventory_load(&check->session.label_paths, &check->session.metric_paths);
	vec_for_each(pmu, inventory_pmus()) {
		pmu_add_names(pmu, &known);
		if (is_named(pmu, names))
			vec_add(&chosen, pmu);
	}
	vec_for_each(name, names) {
		vec_for_each(pmu, &chosen)
			if (pmu_name_matches(pmu, name))
				break;
		if (!pmu)
			fail("no PMU is named '%s'%s; see 'mmio-pmu list'", name,
			     suggest(name, &known));
	}
	return chosen;
}

static void write_report(const char *path, const struct check *check)
{
	json_t *report = findings_json(check);
	FILE *file = fopen(path, "we");

	json_object_set_new(report, "machine", describe_machine(check));
	if (!file || json_dumpf(report, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) ||
	    putc('\n', file) == EOF || fclose(file))
		err(EXIT_FAILURE, "cannot write %s", path);
}

int check_main(int argc, char **argv)
{
	struct check check = { .wait_s = DEFAULT_WAIT_S };
	struct request request = { .only = "" };
	const struct pmu *pmu;
	struct vec chosen;

	parse_options(argc, argv, &request, &check);
	if (geteuid())
		fail("check needs root: it programs the devices, and loads a module to do so");
	chosen = choose_pmus(&request.names, &check);
	/* Find out now, but keep an earlier report until there is a new one. */
	if (request.report && !fopen(request.report, "ae"))
		err(EXIT_FAILURE, "cannot write %s", request.report);

	vec_for_each(pmu, &chosen) {
		struct checked_pmu *checked = zalloc(sizeof(*checked));

		checked->pmu = pmu;
		if (request.names.len || *pmu->platform_device)
			vec_add(&check.pmus, checked);
	}
	if (!streq(request.only, "metrics")) {
		if (!check.pmus.len)
			complain("no PMU has one of our drivers; see 'mmio-pmu list'");
		check_counters(&check);
	}
	if (!streq(request.only, "counters") && !check.no_traffic)
		check_bandwidth(&check, &chosen);
	show_progress("%s", "");

	if (request.json)
		json_print_line(findings_json(&check), stdout);
	else
		print_findings(&check);
	if (request.report)
		write_report(request.report, &check);
	return count_findings(&check, FAILED) ? EXIT_FAILURE : EXIT_SUCCESS;
}
