// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu report": summarises one recorded run, or compares two. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "lib/text.h"
#include "measure/plan.h"
#include "report/sheet.h"

enum { OPTION_HTML = OPTION_OWN, OPTION_CORRECT };

struct report_options {
	struct vec paths, names;
	struct vec corrections;
	const char *page;
};

static void read_corrections(struct vec *corrections, const char *path)
{
	struct metric_file *file = zalloc(sizeof(*file));
	const struct metric *metric;

	*file = (struct metric_file){ .path = path, .origin = ORIGIN_FILE };
	metric_file_read(file);
	vec_for_each(metric, &file->metrics) {
		if (metric->fault)
			fail("%s: metric '%s': %s", path, metric->name, metric->fault);
		vec_add(corrections, metric);
	}
	if (!file->metrics.len)
		fail("%s has no metrics", path);
}

/* A folder such as "memory" does not hide the group of that name. */
static bool is_run(const char *word)
{
	struct stat status;

	return streq(word, "-") || (!stat(word, &status) && !S_ISDIR(status.st_mode));
}

static void add_word(struct report_options *options, const char *word)
{
	if (options->paths.len && !is_run(word))
		vec_add(&options->names, word);
	else if (options->paths.len == MAX_RUNS)
		usage_error("report takes one run, or two to compare; '%s' is a third", word);
	else if (streq(word, "-") && vec_has_string(&options->paths, "-"))
		usage_error("only one run can be standard input");
	else
		vec_add(&options->paths, word);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct report_options *options = state->input;

	switch (key) {
	case ARGP_KEY_ARG:
		add_word(options, arg);
		return 0;
	case 'e':
		split_requests(arg, &options->names);
		return 0;
	case OPTION_HTML:
		options->page = arg;
		return 0;
	case OPTION_CORRECT:
		read_corrections(&options->corrections, arg);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp report_argp = {
	.options = (const struct argp_option[]){
		{ "event", 'e', "NAME,...", 0, "show these, even if a file has such a name", 0 },
		{ "html", OPTION_HTML, "FILE", 0, "also write a page with charts", 0 },
		{ "metrics", OPTION_CORRECT, "FILE", 0,
		  "work the values out again by this file's formulas", 0 },
		{}
	},
	.parser = parse_option,
	.args_doc = "RUN [RUN2] [NAME...]",
	.doc = "Sums up a RUN of 'mmio-pmu stat --json' or --csv, or the change to RUN2.\n"
	       "A RUN may be compressed with gzip, and '-' is standard input.\n"
	       "A NAME is a metric, a group, an event, a PMU or 'all', and adds its rows.",
};

/* "--html RUN RUN2" is an easy slip, and a run may have taken days. */
static void protect_other_file(const char *page)
{
	char start[sizeof("<!DOCTYPE html")] = "";
	struct stat status;
	FILE *file;

	if (stat(page, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return;
	file = fopen(page, "re");
	if (!file)
		err(EXIT_FAILURE, "%s", page);
	if (!fgets(start, sizeof(start), file) || strcasecmp(start, "<!DOCTYPE html"))
		usage_error("%s is not a page, and --html would overwrite it", page);
	fclose(file);
}

static void write_page(const char *page, const struct comparison *comparison,
		       const struct vec *named)
{
	FILE *out = fopen(page, "we");

	if (out)
		print_page(out, comparison, named);
	if (!out || ferror(out) || fclose(out))
		err(EXIT_FAILURE, "cannot write %s", page);
}

int report_main(int argc, char **argv)
{
	struct report_options options = {};
	struct comparison comparison = {};
	struct vec selected, *named = NULL;
	const char *path;

	options_parse(&report_argp, argc, argv, &options);
	if (!options.paths.len)
		usage_error("report takes one run, or two to compare");
	if (options.page)
		protect_other_file(options.page);

	vec_for_each(path, &options.paths)
		comparison.run[comparison.runs++] = recording_read(path, &options.corrections,
								   options.page);
	comparison_pair(&comparison);
	if (options.names.len) {
		selected = select_metrics(&comparison, &options.names);
		named = &selected;
	}
	if (options.page)
		write_page(options.page, &comparison, named);
	print_text(stdout, &comparison, named);
	return EXIT_SUCCESS;
}
