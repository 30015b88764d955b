// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "perf.h"

enum { COUNT, UNIT, EVENT, RUN_TIME, PERCENT, COLUMNS };

static char output[1 << 16];
static bool has_intervals;

static void show_if_failed(void *transcript)
{
	if (ktap_failed())
		ktap_note("%.3000s", (char *)transcript);
	free(transcript);
}

int perf_run(const char *format, ...)
{
	char command[900], *transcript;
	va_list args;
	int status;

	va_start(args, format);
	vsnprintf(command, sizeof(command), format, args);
	va_end(args);
	/* perf exits with -errno, which a shell's status for a signal would look like. */
	status = shell_wait_status(text("exec perf %s", command), output, sizeof(output));
	REQUIRE(asprintf(&transcript, "perf %s\n%sexit status %d", command, output,
			 WEXITSTATUS(status)) > 0);
	ktap_defer(show_if_failed, transcript);
	REQUIRE_MSG(WIFEXITED(status), "perf died: %s", strsignal(WTERMSIG(status)));
	return WEXITSTATUS(status);
}

int perf_stat(const char *options, const char *workload)
{
	has_intervals = strstr(options, "-I ");
	return perf_run("stat -x ';' %s -- %s", options, workload);
}

const char *perf_output(void)
{
	return output;
}

static void tally_line(struct tally *tally, char *line, const char *event)
{
	char *columns[COLUMNS], *end;
	double count;

	if (has_intervals)
		strsep(&line, ";");
	for (int i = 0; i < COLUMNS; i++)
		columns[i] = strsep(&line, ";");
	if (!columns[PERCENT] || !strstr(columns[EVENT], event))
		return;

	tally->lines++;
	count = strtod(columns[COUNT], &end);
	if (end == columns[COUNT])
		return;
	tally->counted++;
	tally->sum += count;
	tally->least_percent = fmin(tally->least_percent, atof(columns[PERCENT]));
}

struct tally perf_tally(const char *event)
{
	struct tally tally = { .least_percent = 100 };
	char *rest = strdupa(output), *line;

	while ((line = strsep(&rest, "\n")))
		tally_line(&tally, line, event);
	return tally;
}
