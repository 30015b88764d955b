// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stands in for other users of the perf core: throttling, which stops and starts
 * counting events only on new kernels, and a foreign driver that holds a PMU name.
 */
#include <linux/file.h>
#include <linux/perf_event.h>
#include <linux/smp.h>

#include "command.h"

static char foreign_name[LAB_WORD_SIZE];

static int foreign_event_init(struct perf_event *event)
{
	return -ENOENT;
}

static struct pmu foreign_pmu;

static int take_name_command(const char *name)
{
	int err;

	if (foreign_name[0])
		return -EBUSY;

	strscpy(foreign_name, name, sizeof(foreign_name));
	foreign_pmu = (struct pmu) {
		.module = THIS_MODULE,
		.task_ctx_nr = perf_invalid_context,
		.event_init = foreign_event_init,
	};
	err = perf_pmu_register(&foreign_pmu, foreign_name, -1);
	if (err)
		foreign_name[0] = '\0';
	return err;
}

static int release_name_command(const char *name)
{
	if (!name[0] || strcmp(name, foreign_name))
		return -ENOENT;

	perf_pmu_unregister(&foreign_pmu);
	foreign_name[0] = '\0';
	return 0;
}

static void stop_event(void *data)
{
	struct perf_event *event = data;

	event->pmu->stop(event, 0);
}

static void start_event(void *data)
{
	struct perf_event *event = data;

	event->pmu->start(event, 0);
}

/* As throttling does: on the event's CPU, interrupts off, outside pmu_disable(). */
static int with_event(const char *descriptor, smp_call_func_t call)
{
	struct perf_event *event;
	struct file *file;
	unsigned int fd;
	int err;

	err = kstrtouint(descriptor, 10, &fd);
	if (err)
		return err;

	file = fget(fd);
	if (!file)
		return -EBADF;

	event = file->private_data;
	if (strcmp(file->f_path.dentry->d_name.name, "[perf_event]"))
		err = -EBADF;
	else if (event->state != PERF_EVENT_STATE_ACTIVE)
		err = -EINVAL;
	else
		err = smp_call_function_single(event->oncpu, call, event, true);

	fput(file);
	return err;
}

static int stop_command(const char *descriptor)
{
	return with_event(descriptor, stop_event);
}

static int start_command(const char *descriptor)
{
	return with_event(descriptor, start_event);
}

static struct lab_command commands[] = {
	{ "take_name", take_name_command },
	{ "release_name", release_name_command },
	{ "stop", stop_command },
	{ "start", start_command },
	{ }
};

static int __init lab_perf_init(void)
{
	return lab_commands_create(commands);
}
module_init(lab_perf_init);

MODULE_DESCRIPTION("Throttles events and takes PMU names for tests");
MODULE_LICENSE("GPL");
