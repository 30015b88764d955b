// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu stat": counts until the command ends, or until it is told to stop. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands.h"
#include "output/report.h"
#include "stat/process.h"

struct run {
	const struct options *options;
	struct session *session;
	FILE *out;
	double start;
};

/* Intervals that were missed are not made up. */
static double next_report(const struct run *run)
{
	double interval = run->options->interval_ms / 1e3;

	if (!interval)
		return INFINITY;
	return run->start + (floor((monotonic_seconds() - run->start) / interval) + 1) * interval;
}

/* A command shares the terminal, and redrawing would erase what it prints. */
static bool redraws(const struct run *run)
{
	return !run->options->command && run->options->count != 1 && isatty(fileno(run->out)) &&
	       !streq(getenv("TERM") ?: "", "dumb");
}

static void report(const struct run *run)
{
	const struct options *options = run->options;
	double time = monotonic_seconds() - run->start;

	session_read(run->session);
	if (options->prometheus)
		prometheus_replace(options->prometheus, &run->session->plan);

	if (options->style == STYLE_JSON)
		report_json(run->out, &run->session->plan, time);
	else if (options->style == STYLE_CSV)
		report_csv(run->out, &run->session->plan, time);
	else if (options->prometheus && !options->output)
		return;
	else if (redraws(run))
		report_table_in_place(run->out, &run->session->plan, time);
	else
		report_table(run->out, &run->session->plan, time);
	if (fflush(run->out) || ferror(run->out))
		err(EXIT_FAILURE, "cannot write %s", options->output ?: "the report");
}

int run_stat(const struct options *options)
{
	struct run run = { .options = options };
	bool ended = false;

	if (options->prometheus)
		prometheus_check(options->prometheus);
	run.session = session_open(&options->session);
	run.out = options->output ? fopen(options->output, "we") : stdout;
	if (!run.out)
		err(EXIT_FAILURE, "cannot write %s", options->output);
	process_catch_signals();

	/* Opening a pipe can take any time. */
	run.start = monotonic_seconds();
	session_read(run.session);
	if (options->command)
		process_start_command(options->command);
	for (long reports = 0; !ended && (!options->count || reports < options->count); reports++) {
		ended = process_wait(next_report(&run));
		report(&run);
		session_rescan(run.session);
	}
	return process_exit_status();
}
