// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/stat-process.h"
#include "lib/util.h"

/* The shell's conventions. */
#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define EXIT_SIGNALLED	128

/* How long the command may take to end once it is told to, and the last report after that. */
#define COMMAND_GRACE_SECONDS	5
#define OUTPUT_GRACE_SECONDS	2

static sigset_t caught, original_mask;
static volatile sig_atomic_t child, child_status, child_ended, stop_signal;

static void start_grace(void)
{
	alarm(child ? COMMAND_GRACE_SECONDS : OUTPUT_GRACE_SECONDS);
}

static void reap(void)
{
	int status;

	if (!child || waitpid(child, &status, WNOHANG) <= 0)
		return;
	child_status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
	child = 0;
	child_ended = true;
	if (stop_signal)
		start_grace();
}

static void end_grace(void)
{
	if (!child)
		_exit(EXIT_SIGNALLED + (stop_signal ?: SIGALRM));
	kill(child, SIGKILL);
	alarm(OUTPUT_GRACE_SECONDS);
}

static void stop(const siginfo_t *info)
{
	/* The terminal has sent Ctrl-C to the command too. */
	if (child && !(info->si_signo == SIGINT && info->si_code == SI_KERNEL))
		kill(child, info->si_signo);
	if (!stop_signal)
		start_grace();
	stop_signal = info->si_signo;
}

/* A report is not cut short: its writes restart, and only the end of the grace breaks them off. */
static void take_signal(int number, siginfo_t *info, void *context __attribute__((unused)))
{
	int saved_errno = errno;

	if (number == SIGCHLD)
		reap();
	else if (number == SIGALRM)
		end_grace();
	else
		stop(info);
	errno = saved_errno;
}

void process_catch_signals(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGALRM };
	struct sigaction action = { .sa_sigaction = take_signal }, old;

	action.sa_flags = SA_SIGINFO | SA_RESTART;
	sigfillset(&action.sa_mask);
	sigemptyset(&caught);
	for (size_t i = 0; i < ARRAY_LEN(signals); i++) {
		sigaction(signals[i], NULL, &old);
		/* Respect nohup. */
		if (signals[i] == SIGHUP && old.sa_handler == SIG_IGN)
			continue;
		sigaction(signals[i], &action, NULL);
		sigaddset(&caught, signals[i]);
	}
	sigprocmask(SIG_UNBLOCK, &caught, &original_mask);
}

/* An error ends this program early. Nobody would know of a command that ran on. */
static void end_command(void)
{
	sigset_t open_mask;

	sigprocmask(SIG_BLOCK, &caught, &open_mask);
	if (child) {
		kill(child, SIGTERM);
		start_grace();
	}
	while (child)
		sigsuspend(&open_mask);
	sigprocmask(SIG_SETMASK, &open_mask, NULL);
}

void process_start_command(char **argv)
{
	static const int write_errors[] = { SIGPIPE, SIGXFSZ };
	sigset_t open_mask, defaults;
	posix_spawnattr_t attr;
	pid_t pid;

	/* A failed write must come back as an error, so that end_command() runs. */
	sigemptyset(&defaults);
	for (size_t i = 0; i < ARRAY_LEN(write_errors); i++)
		if (signal(write_errors[i], SIG_IGN) != SIG_IGN)
			sigaddset(&defaults, write_errors[i]);
	atexit(end_command);

	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, &original_mask);
	posix_spawnattr_setsigdefault(&attr, &defaults);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	sigprocmask(SIG_BLOCK, &caught, &open_mask);
	if (stop_signal)
		exit(EXIT_SIGNALLED + stop_signal);
	restore_file_limit();
	errno = posix_spawnp(&pid, argv[0], NULL, &attr, argv, environ);
	if (errno)
		err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s", argv[0]);
	allow_many_files();
	child = pid;
	sigprocmask(SIG_SETMASK, &open_mask, NULL);
}

/* With a command, only its exit ends the run. */
static bool has_ended(void)
{
	return child_ended || (stop_signal && !child);
}

bool process_wait(double deadline)
{
	sigset_t open_mask;
	bool ended;

	sigprocmask(SIG_BLOCK, &caught, &open_mask);
	while (!(ended = has_ended())) {
		double left = fmin(deadline - monotonic_seconds(), 3600);

		if (left <= 0)
			break;
		ppoll(NULL, 0, &(struct timespec){ left, (left - floor(left)) * 1e9 }, &open_mask);
	}
	sigprocmask(SIG_SETMASK, &open_mask, NULL);
	return ended;
}

int process_exit_status(void)
{
	return child_status;
}
