// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu report": summarises one recorded run, or compares two. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "report/correct.h"
#include "report/pages.h"

static const char help[] =
	"Usage: mmio-pmu report [OPTION...] RUN [RUN2]\n"
	"\n"
	"Reads what 'mmio-pmu stat' wrote with --json or --csv, and prints the minimum,\n"
	"mean, 95th percentile and maximum of each row, or the change from RUN to RUN2.\n"
	"A RUN of '-' is standard input.\n"
	"\n"
	"      --html FILE     also write a page with charts, which needs no network\n"
	"      --metrics FILE  work the values out again by this file's formulas\n"
	"  -h, --help          show this help\n";

static const struct option long_options[] = {
	{ "html", required_argument, NULL, 'H' },
	{ "metrics", required_argument, NULL, 'm' },
	{ "help", no_argument, NULL, 'h' },
	{}
};

/* "--html RUN RUN2" is an easy slip, and a run may have taken days. */
static void protect_recording(const char *page)
{
	struct stat status;
	FILE *file;

	if (stat(page, &status) || !S_ISREG(status.st_mode))
		return;
	file = fopen(page, "re");
	for (char line[4096]; file && fgets(line, sizeof(line), file);)
		if (strstr(line, "\"metrics\":") || strstr(line, "time,metric,"))
			errx(EXIT_USAGE, "%s holds a run, and --html would overwrite it", page);
	if (file)
		fclose(file);
}

static void write_page(const char *page, const struct vec *runs)
{
	FILE *out = fopen(page, "we");

	if (out)
		print_html_page(out, runs);
	if (!out || ferror(out) || fclose(out))
		err(EXIT_FAILURE, "cannot write %s", page);
}

int report_main(int argc, char **argv)
{
	struct vec paths = {}, runs = {}, corrections = {};
	const char *page = NULL, *path;
	int option;

	while ((option = next_option(argc, argv, "h", long_options, &paths)) != -1) {
		if (option == 'h') {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
		if (option == 'm')
			corrections_read(&corrections, optarg);
		else
			page = optarg;
	}
	if (paths.len < 1 || paths.len > 2)
		errx(EXIT_USAGE, "report takes one run, or two to compare");
	if (paths.len == 2 && streq(paths.at[0], "-") && streq(paths.at[1], "-"))
		errx(EXIT_USAGE, "only one run can be standard input");
	if (page)
		protect_recording(page);

	vec_for_each(path, &paths)
		vec_add(&runs, recording_read(path, &corrections, page));
	if (page)
		write_page(page, &runs);
	print_text_page(stdout, &runs);
	return EXIT_SUCCESS;
}
