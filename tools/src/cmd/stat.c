// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu stat": counts until the command ends, or until it is told to stop. */
#include <math.h>
#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/stat-process.h"
#include "lib/text.h"
#include "render/output.h"
#include "serve/textfile.h"

struct run {
	const struct options *options;
	struct session *session;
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

/* Every metric would not fit on one line. */
static struct session *open_session(const struct options *options)
{
	static const char * const common_names[] = {
		MEMORY_READ_BANDWIDTH, MEMORY_WRITE_BANDWIDTH, MEMORY_BANDWIDTH, LLC_HIT_RATIO,
		PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH,
	};
	struct session_options wanted = options->session;
	struct session *session;

	if (options->style != STYLE_LINE || wanted.requests.len)
		return session_open(&wanted);
	for (size_t i = 0; i < ARRAY_LEN(common_names); i++)
		vec_add(&wanted.requests, common_names[i]);
	wanted.if_present = true;
	session = session_open(&wanted);
	if (!session->plan.len)
		fail("no memory, cache or PCIe metric here; name something from 'mmio-pmu list'");
	return session;
}

int run_stat(const struct options *options)
{
	struct run run = { .options = options };
	struct output *output;
	bool ended = false;

	if (options->prometheus)
		textfile_check(options->prometheus);
	run.session = open_session(options);
	output = output_open(options);
	process_catch_signals();

	/* Opening a pipe can take any time. */
	run.start = monotonic_seconds();
	session_restart(run.session);
	if (options->command)
		process_start_command(options->command);
	for (long reports = 0; !ended && (!options->count || reports < options->count); reports++) {
		double time;

		ended = process_wait(next_report(&run));
		time = monotonic_seconds() - run.start;
		session_read(run.session);
		output_report(output, run.session, time);
		session_rescan(run.session);
	}
	return output_close(output) ? process_exit_status() : EXIT_FAILURE;
}
