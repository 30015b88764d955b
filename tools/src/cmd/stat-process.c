// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cmd/stat-process.h"
#include "lib/util.h"

/* The shell's conventions. */
#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define EXIT_SIGNALLED	128

/* How long an output may be stuck, once this program is told to stop. */
#define GRACE_SECONDS	2

static sigset_t caught, original_mask;
static volatile sig_atomic_t child, child_status, stop_signal;
static sem_t ended;
static int output_fd;

static void end_run(void)
{
	if (stop_signal)
		alarm(GRACE_SECONDS);
	sem_post(&ended);
}

static void reap(void)
{
	int status;

	if (!child || waitpid(child, &status, WNOHANG) <= 0)
		return;
	child_status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
	child = 0;
	end_run();
}

/* With a command, only its exit ends the run, however long it takes. */
static void stop(const siginfo_t *info)
{
	bool is_first = !stop_signal;

	stop_signal = info->si_signo;
	if (!child && is_first)
		end_run();
	/* The terminal has sent Ctrl-C to the command too. */
	else if (child && !(info->si_signo == SIGINT && info->si_code == SI_KERNEL))
		kill(child, info->si_signo);
}

static void end_grace(void)
{
	struct pollfd output = { .fd = output_fd, .events = POLLOUT };

	if (child || !stop_signal)
		return;
	if (!poll(&output, 1, 0))
		_exit(EXIT_SIGNALLED + stop_signal);
	alarm(GRACE_SECONDS);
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

void process_catch_signals(int fd)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGALRM };
	struct sigaction action = { .sa_sigaction = take_signal }, old;

	output_fd = fd;
	sem_init(&ended, 0, 0);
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

/* An error ends the measurement early, but not the command, whose caller is waiting for it. */
static void await_command(void)
{
	sigset_t open_mask;

	sigprocmask(SIG_BLOCK, &caught, &open_mask);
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

	/* A failed write must come back as an error, so that await_command() runs. */
	sigemptyset(&defaults);
	for (size_t i = 0; i < ARRAY_LEN(write_errors); i++)
		if (signal(write_errors[i], SIG_IGN) != SIG_IGN)
			sigaddset(&defaults, write_errors[i]);
	atexit(await_command);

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

bool process_wait(double deadline)
{
	double seconds = fmin(deadline, INT32_MAX);
	struct timespec until = { seconds, (seconds - floor(seconds)) * 1e9 };

	while (sem_clockwait(&ended, CLOCK_MONOTONIC, &until))
		if (errno != EINTR)
			return false;
	return true;
}

int process_exit_status(void)
{
	return child_status;
}
