// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu stat": counts until the command ends, or until it is told to stop. */
#include <err.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "commands.h"
#include "list/unbound.h"
#include "output/report.h"

/* The shell's conventions. */
#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define EXIT_SIGNALLED	128

struct run {
	const struct options *options;
	struct vec plan;
	FILE *out;
	sigset_t signals;
	double start;
	pid_t child;
	int status;
	/* What the command inherits: */
	sigset_t original_mask;
	struct rlimit original_files;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

/* Every event of every PMU is a file, and a large machine has more than 1024. */
static void allow_many_files(const struct run *run)
{
	rlim_t most = run->original_files.rlim_max;

	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ most, most });
}

/* They are taken between reports, so that no report is cut short. */
static void block_signals(struct run *run)
{
	static const int endings[] = { SIGINT, SIGTERM, SIGHUP };
	struct sigaction action;

	sigemptyset(&run->signals);
	for (size_t i = 0; i < ARRAY_LEN(endings); i++) {
		sigaction(endings[i], NULL, &action);
		/* Respect nohup. */
		if (endings[i] != SIGHUP || action.sa_handler != SIG_IGN)
			sigaddset(&run->signals, endings[i]);
	}
	signal(SIGCHLD, SIG_DFL);
	sigaddset(&run->signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &run->signals, &run->original_mask);
}

static void start_command(struct run *run)
{
	char **argv = run->options->command;
	posix_spawnattr_t attr;

	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, &run->original_mask);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	setrlimit(RLIMIT_NOFILE, &run->original_files);
	errno = posix_spawnp(&run->child, argv[0], NULL, &attr, argv, environ);
	if (errno)
		err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s", argv[0]);
	allow_many_files(run);
}

/* Returns true if the signal ends the run. With a command, only its exit does. */
static bool take_signal(struct run *run, const siginfo_t *info)
{
	int status;

	if (!run->child)
		return info->si_signo != SIGCHLD;
	/* The terminal has sent Ctrl-C to the command too. */
	if (info->si_signo != SIGCHLD && !(info->si_signo == SIGINT && info->si_code == SI_KERNEL))
		kill(run->child, info->si_signo);
	if (waitpid(run->child, &status, WNOHANG) <= 0)
		return false;
	run->status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
	return true;
}

/* Returns true if the run has ended. Intervals that were missed are not made up. */
static bool wait_for_report(struct run *run)
{
	double interval = run->options->interval_ms / 1e3;
	double due = interval ? (floor((now() - run->start) / interval) + 1) * interval : 0;

	for (;;) {
		double left = fmax(run->start + due - now(), 0);
		struct timespec timeout = { left, (left - floor(left)) * 1e9 };
		siginfo_t info;

		if (sigtimedwait(&run->signals, &info, interval ? &timeout : NULL) > 0) {
			if (take_signal(run, &info))
				return true;
		} else if (errno != EINTR) {
			return false;
		}
	}
}

static void update(const struct run *run)
{
	struct series *series;

	vec_for_each(series, &run->plan)
		series_update(series);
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
	double time = now() - run->start;

	update(run);
	if (options->prometheus)
		prometheus_replace(options->prometheus, &run->plan);

	if (options->style == STYLE_JSON)
		report_json(run->out, &run->plan, time);
	else if (options->style == STYLE_CSV)
		report_csv(run->out, &run->plan, time);
	else if (options->prometheus && !options->output)
		return;
	else if (redraws(run))
		report_table_in_place(run->out, &run->plan, time);
	else
		report_table(run->out, &run->plan, time);
	if (fflush(run->out) || ferror(run->out))
		err(EXIT_FAILURE, "cannot write %s", options->output ?: "the report");
}

int run_stat(const struct vec *pmus, const struct options *options)
{
	struct run run = { .options = options };
	bool ended = false;

	if (!pmus->len)
		errx(EXIT_FAILURE, "%s", why_no_pmus());
	run.plan = plan_series(pmus, &options->names);
	if (options->prometheus)
		prometheus_check(options->prometheus);

	getrlimit(RLIMIT_NOFILE, &run.original_files);
	allow_many_files(&run);
	block_signals(&run);
	counters_open(&run.plan);
	run.out = options->output ? fopen(options->output, "we") : stdout;
	if (!run.out)
		err(EXIT_FAILURE, "cannot write %s", options->output);

	/* Discard what was counted while the later events were being started. */
	run.start = now();
	update(&run);
	if (options->command)
		start_command(&run);
	for (long reports = 0; !ended && (!options->count || reports < options->count); reports++) {
		ended = wait_for_report(&run);
		report(&run);
	}
	return run.status;
}
