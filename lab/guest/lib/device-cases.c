// SPDX-License-Identifier: GPL-2.0-only
/* Running tables of cases on every device of the board. */
#include <stdlib.h>

#include "device.h"

struct job {
	struct device *dev;
	const struct device_case *test;
};

struct job_list {
	struct job *at;
	unsigned int count;
};

static struct job_list select_jobs(struct device *dev, const struct device_case *const *tables,
				   int argc, char **argv)
{
	struct job_list jobs = { };

	for (; *tables; tables++) {
		for (const struct device_case *test = *tables; test->name; test++) {
			if (!ktap_selected(text("%s/%s", dev->name, test->name), argc, argv) ||
			    (test->applies && !test->applies(dev)))
				continue;
			jobs.at = grow(jobs.at, jobs.count, sizeof(*jobs.at));
			jobs.at[jobs.count++] = (struct job){ dev, test };
		}
	}
	return jobs;
}

static void calm_model(void *arg)
{
	const struct device *dev = arg;

	model_disarm(dev->model);
	model_set_quirks(dev->model, 0);
}

static void run_job(void *arg)
{
	const struct job *job = arg;

	ktap_defer(calm_model, job->dev);
	device_refresh(job->dev);
	job->test->run(job->dev);
}

int device_main(const struct device_case *const *tables, int argc, char **argv)
{
	struct job_list *lists = NULL;
	unsigned int count = 0;

	for_each_device(dev) {
		lists = grow(lists, count, sizeof(*lists));
		lists[count] = select_jobs(dev, tables, argc, argv);
		if (lists[count].count)
			count++;
	}

	ktap_plan(argv[0], count);
	for (struct job_list *jobs = lists; jobs < lists + count; jobs++) {
		ktap_plan(jobs->at->dev->name, jobs->count);
		for (unsigned int i = 0; i < jobs->count; i++)
			ktap_run(jobs->at[i].test->name, run_job, &jobs->at[i]);
		ktap_finish();
		free(jobs->at);
	}
	free(lists);
	return ktap_finish() ? EXIT_SUCCESS : EXIT_FAILURE;
}
