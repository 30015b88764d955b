// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stands in for other users of the perf core: throttling, which stops and starts
 * counting events only on new kernels, a foreign driver that holds a PMU name, and
 * a busy machine, on which an open or a migration stalls. It also shows what perf
 * would answer another CPU in the middle of rescheduling.
 */
#include <linux/delay.h>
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

static int with_event(const char *descriptor, int (*action)(struct perf_event *event))
{
	struct file *file;
	unsigned int fd;
	int err;

	err = kstrtouint(descriptor, 10, &fd);
	if (err)
		return err;

	file = fget(fd);
	if (!file)
		return -EBADF;

	if (strcmp(file->f_path.dentry->d_name.name, "[perf_event]"))
		err = -EBADF;
	else
		err = action(file->private_data);

	fput(file);
	return err;
}

/* As throttling does: on the event's CPU, interrupts off, outside pmu_disable(). */
static int call_on_owner(struct perf_event *event, smp_call_func_t call)
{
	if (event->state != PERF_EVENT_STATE_ACTIVE)
		return -EINVAL;

	return smp_call_function_single(event->oncpu, call, event, true);
}

static int throttle(struct perf_event *event)
{
	return call_on_owner(event, stop_event);
}

static int unthrottle(struct perf_event *event)
{
	return call_on_owner(event, start_event);
}

static int stop_command(const char *descriptor)
{
	return with_event(descriptor, throttle);
}

static int start_command(const char *descriptor)
{
	return with_event(descriptor, unthrottle);
}

/* A stall lasts until the test clears this. */
static bool stalled;
module_param(stalled, bool, 0644);

static void stall(void)
{
	WRITE_ONCE(stalled, true);
	while (READ_ONCE(stalled))
		msleep(20);
}

static int (*real_event_init)(struct perf_event *event);

static int stalling_event_init(struct perf_event *event)
{
	int err;

	event->pmu->event_init = real_event_init;
	err = real_event_init(event);
	stall();
	return err;
}

static int stall_next_open(struct perf_event *event)
{
	real_event_init = event->pmu->event_init;
	event->pmu->event_init = stalling_event_init;
	return 0;
}

/* The next open on the event's PMU stalls once the driver has chosen its CPU. */
static int stall_open_command(const char *descriptor)
{
	return with_event(descriptor, stall_next_open);
}

static int hold_context(struct perf_event *event)
{
	struct perf_event_context *context = event->ctx;

	mutex_lock(&context->mutex);
	stall();
	mutex_unlock(&context->mutex);
	return 0;
}

/* Keep the event from migrating. */
static int stall_move_command(const char *descriptor)
{
	return with_event(descriptor, hold_context);
}

static unsigned long long count_at_del;
module_param(count_at_del, ullong, 0444);

static struct perf_event *watched;
static void (*real_del)(struct perf_event *event, int flags);

static void watching_del(struct perf_event *event, int flags)
{
	real_del(event, flags);
	if (event != watched)
		return;
	count_at_del = local64_read(&event->count);
	event->pmu->del = real_del;
}

static int watch_next_del(struct perf_event *event)
{
	count_at_del = 0;
	watched = event;
	real_del = event->pmu->del;
	event->pmu->del = watching_del;
	return 0;
}

/* Note the event's count as its next del() returns. */
static int watch_del_command(const char *descriptor)
{
	return with_event(descriptor, watch_next_del);
}

static struct lab_command commands[] = {
	{ "take_name", take_name_command },
	{ "release_name", release_name_command },
	{ "stop", stop_command },
	{ "start", start_command },
	{ "stall_open", stall_open_command },
	{ "stall_move", stall_move_command },
	{ "watch_del", watch_del_command },
	{ }
};

static int __init lab_perf_init(void)
{
	return lab_commands_create(commands);
}
module_init(lab_perf_init);

MODULE_DESCRIPTION("Throttles and stalls events, and takes PMU names for tests");
MODULE_LICENSE("GPL");
