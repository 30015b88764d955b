// SPDX-License-Identifier: GPL-2.0-only
/* Having the module mmio_pmu_check try each PMU, all at once and under load. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check/check.h"

#define PROGRESS_NS	100000000
/* Makes a job's write return, after the kernel has left the device idle. */
#define CANCEL_SIGNAL	SIGUSR1

struct job {
	struct checked_pmu *checked;
	const char *request;
	pthread_t thread;
	int fd, error;
};

static atomic_size_t finished;
static atomic_int ending_signal;

static void *run_job(void *data)
{
	double began = monotonic_seconds();
	struct job *job = data;

	/* A stop or a suspend interrupts the write too. */
	do {
		job->error = write(job->fd, job->request, strlen(job->request)) < 0 ? errno : 0;
	} while (job->error == EINTR && !ending_signal);

	job->checked->seconds = monotonic_seconds() - began;
	finished++;
	return NULL;
}

static void not_verified(struct checked_pmu *checked, const char *why, const char *remedy)
{
	add_finding(&checked->findings, "device", NOT_VERIFIED, why)->remedy = remedy;
}

static void explain_error(struct checked_pmu *checked, int error)
{
	switch (error) {
	case EBUSY:
		not_verified(checked, "it has open events, so its table was not tried",
			     "stop perf, or 'mmio-pmu serve' (systemctl stop mmio-pmu), and check again");
		break;
	case EHOSTDOWN:
		not_verified(checked, "all of its CPUs are offline", "bring one of them online");
		break;
	case ENXIO:
		not_verified(checked, "it has been removed", "see 'mmio-pmu list'");
		break;
	default:
		add_finding(&checked->findings, "device", FAILED,
			    format("it cannot be set up: %s", strerror(error)));
	}
}

/* A line is a check, its result and a text, with tabs between. */
static void read_findings(struct job *job)
{
	FILE *report = must(fdopen(job->fd, "r"));
	char *check, *result, *text;

	while (fscanf(report, "%m[^\t]\t%m[^\t]\t%m[^\n]\n", &check, &result, &text) == 3) {
		if (streq(check, "id"))
			vec_add(&job->checked->ids, text);
		for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
			if (streq(result, result_keywords[verdict]))
				add_finding(&job->checked->findings, check, verdict, text);
	}
	fclose(report);

	job->checked->table_was_tried = job->error != EBUSY;
	if (job->error)
		explain_error(job->checked, job->error);
}

static void run_jobs(const struct vec *jobs, const sigset_t *endings)
{
	const struct timespec pause = { .tv_nsec = PROGRESS_NS };
	double began = monotonic_seconds();
	struct job *job;

	vec_for_each(job, jobs) {
		errno = pthread_create(&job->thread, NULL, run_job, job);
		if (errno)
			err(EXIT_FAILURE, "cannot start a thread");
	}

	while (finished < jobs->len) {
		int signal = sigtimedwait(endings, NULL, &pause);

		if (signal > 0)
			ending_signal = signal;
		if (ending_signal) {
			vec_for_each(job, jobs)
				pthread_kill(job->thread, CANCEL_SIGNAL);
		}
		show_progress("Checking counters: %zu of %zu PMUs done, %.0f s", (size_t)finished,
			      jobs->len, monotonic_seconds() - began);
	}

	vec_for_each(job, jobs) {
		pthread_join(job->thread, NULL);
		read_findings(job);
	}
}

static void do_nothing(int signal __attribute__((unused)))
{
}

/* Puts off the signals that would end the command, so that the module is gone before it is. */
static void block_endings(sigset_t *endings)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	const struct sigaction cancel = { .sa_handler = do_nothing };

	sigaction(CANCEL_SIGNAL, &cancel, NULL);
	sigemptyset(endings);
	for (size_t i = 0; i < ARRAY_LEN(signals); i++) {
		struct sigaction action;

		sigaction(signals[i], NULL, &action);
		if (action.sa_handler != SIG_IGN)
			sigaddset(endings, signals[i]);
	}
	pthread_sigmask(SIG_BLOCK, endings, NULL);
}

static void try_tables(const struct check *check, const struct vec *jobs, const sigset_t *endings)
{
	const char *device = root_path("dev/" CHECK_MODULE);
	struct job *job;
	struct vec load;

	allow_many_files();
	vec_for_each(job, jobs) {
		job->fd = open(device, O_RDWR | O_CLOEXEC);
		if (job->fd < 0)
			err(EXIT_FAILURE, "cannot open %s", device);
	}

	load = load_begin(check);
	run_jobs(jobs, endings);
	load_end(&load);
}

static struct vec list_jobs(const struct check *check)
{
	struct checked_pmu *checked;
	struct vec jobs = {};

	vec_for_each(checked, &check->pmus) {
		struct job *job;

		if (!*checked->pmu->platform_device)
			continue;
		job = zalloc(sizeof(*job));
		job->checked = checked;
		job->request = format("%s %ld %d", checked->pmu->platform_device, check->wait_s,
				      check->write_counts);
		vec_add(&jobs, job);
	}
	return jobs;
}

/* PMUs of other drivers have no table, and are left to check_through_perf(). */
void check_counters(struct check *check)
{
	struct vec jobs = list_jobs(check);
	const char *fault;
	sigset_t endings;
	struct job *job;

	if (!jobs.len)
		return;

	block_endings(&endings);
	fault = check_module_load();
	if (fault) {
		fault = format("cannot load %s: %s", CHECK_MODULE, fault);
		vec_for_each(job, &jobs)
			not_verified(job->checked, fault, "install the drivers' package again");
	} else {
		try_tables(check, &jobs, &endings);
	}
	check_module_unload();

	show_progress("%s", "");
	if (ending_signal)
		raise(ending_signal);
	pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
}
