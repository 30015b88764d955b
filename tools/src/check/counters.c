// SPDX-License-Identifier: GPL-2.0-only
/* Having the module mmio_pmu_check try each PMU, all at once and under load. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/check.h"
#include "lib/text.h"

#define MODULE	"mmio_pmu_check"

struct job {
	struct checked_pmu *checked;
	const char *request;
	pthread_t thread;
	int fd, error;
};

static atomic_size_t finished;

/* Returns whether this loaded it. */
static bool load_module(const char *device)
{
	static char *const argv[] = { "modprobe", MODULE, NULL };
	int status;
	pid_t pid;

	if (!access(device, F_OK))
		return false;
	if (posix_spawnp(&pid, *argv, NULL, NULL, argv, environ) || waitpid(pid, &status, 0) < 0 ||
	    status)
		fail("cannot load %s, which comes with the drivers from 0.2.0 on", MODULE);
	return true;
}

/* A fatal signal ends the write too, and the kernel leaves the device idle. */
static void *run_job(void *data)
{
	double began = monotonic_seconds();
	struct job *job = data;

	if (TEMP_FAILURE_RETRY(write(job->fd, job->request, strlen(job->request))) < 0)
		job->error = errno;
	job->checked->seconds = monotonic_seconds() - began;
	finished++;
	return NULL;
}

static void explain_error(struct vec *findings, int error)
{
	if (error == EBUSY)
		add_finding(findings, "device", NOT_TESTABLE,
			    "it has open events; stop perf, 'mmio-pmu serve' or whatever else uses it");
	else if (error == EHOSTDOWN)
		add_finding(findings, "device", NOT_TESTABLE, "all of its CPUs are offline");
	else if (error == ENXIO)
		add_finding(findings, "device", NOT_TESTABLE, "it has been removed");
	else if (error == ENODEV)
		add_finding(findings, "device", FAILED,
			    "it reads as all ones, or its overflow flags do not clear; the kernel's log says which");
	else
		add_finding(findings, "device", FAILED,
			    format("it cannot be set up: %s", strerror(error)));
}

/* A line is a check, its verdict and a text, with tabs between. */
static void read_findings(struct job *job)
{
	FILE *report = must(fdopen(job->fd, "r"));
	char *check, *verdict, *text;

	while (fscanf(report, "%m[^\t]\t%m[^\t]\t%m[^\n]\n", &check, &verdict, &text) == 3) {
		if (streq(check, "id"))
			vec_add(&job->checked->ids, text);
		for (enum verdict each = 0; each < VERDICTS; each++)
			if (streq(verdict, verdict_names[each]))
				add_finding(&job->checked->findings, check, each, text);
	}
	fclose(report);
	if (job->error)
		explain_error(&job->checked->findings, job->error);
}

static void run_jobs(struct job *jobs, size_t count)
{
	double began = monotonic_seconds();

	for (struct job *job = jobs; job < jobs + count; job++) {
		errno = pthread_create(&job->thread, NULL, run_job, job);
		if (errno)
			err(EXIT_FAILURE, "cannot start a thread");
	}
	while (finished < count) {
		show_progress("Checking counters: %zu of %zu PMUs done, %.0f s", (size_t)finished,
			      count, monotonic_seconds() - began);
		usleep(200000);
	}
	for (struct job *job = jobs; job < jobs + count; job++) {
		pthread_join(job->thread, NULL);
		read_findings(job);
	}
}

void check_counters(struct check *check)
{
	struct job *jobs = zalloc((check->pmus.len + 1) * sizeof(*jobs)), *next = jobs;
	const char *device = root_path("dev/" MODULE);
	struct checked_pmu *checked;
	struct made_traffic *traffic;
	struct vec nodes = {};
	bool loaded = false;

	allow_many_files();
	vec_for_each(checked, &check->pmus) {
		if (!*checked->pmu->platform_device) {
			add_finding(&checked->findings, "device", NOT_TESTABLE,
				    "its driver is not mmio-pmu's, so there is no table to check");
			continue;
		}
		loaded |= next == jobs && load_module(device);
		next->checked = checked;
		next->request = format("%s %ld %d", checked->pmu->platform_device, check->wait_s,
				       check->write_counts);
		next->fd = open(device, O_RDWR | O_CLOEXEC);
		if (next++->fd < 0)
			err(EXIT_FAILURE, "cannot open %s", device);
	}

	if (next > jobs && !check->no_traffic)
		nodes = traffic_on_all_nodes();
	vec_for_each(traffic, &nodes) {
		show_progress("Starting traffic on node %d", traffic->node);
		traffic_prepare(traffic);
	}
	vec_for_each(traffic, &nodes)
		traffic_start(traffic, READS | WRITES);
	run_jobs(jobs, next - jobs);
	vec_for_each(traffic, &nodes) {
		traffic_stop(traffic);
		traffic_release(traffic);
	}
	/* Left loaded, it would keep the core from being unloaded. */
	if (loaded)
		syscall(SYS_delete_module, MODULE, O_NONBLOCK);
	free(jobs);
}
