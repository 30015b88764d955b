// SPDX-License-Identifier: GPL-2.0-only
/* Running tables of cases on every device of the board. */
#include <stdlib.h>
#include <string.h>

#include "device.h"

struct job {
	struct device *dev;
	const struct device_case *test;
};

struct job_list {
	struct job *at;
	unsigned int count;
};

struct selection {
	const struct device_case *const *tables;
	bool (*wanted)(const struct device *dev, const struct device_case *test);
	int argc;
	char **argv;
};

static bool is_selected(const struct selection *selection, const struct device *dev,
			const struct device_case *test)
{
	return (!selection->wanted || selection->wanted(dev, test)) &&
	       ktap_selected(text("%s/%s", dev->name, test->name), selection->argc,
			     selection->argv) &&
	       (!test->applies || test->applies(dev));
}

static struct job_list select_jobs(const struct selection *selection, struct device *dev)
{
	struct job_list jobs = { };

	for (const struct device_case *const *table = selection->tables; *table; table++) {
		for (const struct device_case *test = *table; test->name; test++) {
			if (!is_selected(selection, dev, test))
				continue;
			jobs.at = grow(jobs.at, jobs.count, sizeof(*jobs.at));
			jobs.at[jobs.count++] = (struct job){ dev, test };
		}
	}
	return jobs;
}

static void disarm_model(void *arg)
{
	const struct device *dev = arg;

	model_disarm(dev->model);
	model_set_quirks(dev->model, 0);
	model_mend(dev->model);
}

static void run_job(void *arg)
{
	const struct job *job = arg;

	ktap_defer(disarm_model, job->dev);
	device_refresh(job->dev);
	job->test->run(job->dev);
}

int device_main_if(const struct device_case *const *tables,
		   bool (*wanted)(const struct device *dev, const struct device_case *test),
		   int argc, char **argv)
{
	const struct selection selection = { tables, wanted, argc, argv };
	struct job_list *lists = NULL;
	unsigned int count = 0;

	for_each_device(dev) {
		lists = grow(lists, count, sizeof(*lists));
		lists[count] = select_jobs(&selection, dev);
		if (lists[count].count)
			count++;
	}

	for (; *tables; tables++)
		for (const struct device_case *test = *tables; test->name; test++)
			ktap_declare(test->name);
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

static bool is_distinct(const struct device *dev, const struct device_case *test)
{
	(void)test;
	return device_is_first_of_its_shape(dev);
}

int device_main(const struct device_case *const *tables, int argc, char **argv)
{
	if (argc > 1 && !strcmp(argv[1], "--distinct"))
		return device_main_if(tables, is_distinct, argc - 1, argv + 1);
	return device_main_if(tables, NULL, argc, argv);
}
