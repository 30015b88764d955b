// SPDX-License-Identifier: GPL-2.0-only
/* A PMU of one counter on CPU 0 that trusts perf_pmu_unregister(), as the kernel's drivers do. */
#include <linux/module.h>
#include <linux/perf_event.h>

static bool counter_taken;

static int bare_event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return event->cpu ? -EINVAL : 0;
}

static int bare_add(struct perf_event *event, int flags)
{
	if (counter_taken)
		return -EAGAIN;
	counter_taken = true;
	return 0;
}

static void bare_del(struct perf_event *event, int flags)
{
	counter_taken = false;
}

static void bare_start_or_stop(struct perf_event *event, int flags)
{
}

static void bare_read(struct perf_event *event)
{
}

static struct pmu bare_pmu = {
	.module = THIS_MODULE,
	.task_ctx_nr = perf_invalid_context,
	.event_init = bare_event_init,
	.add = bare_add,
	.del = bare_del,
	.start = bare_start_or_stop,
	.stop = bare_start_or_stop,
	.read = bare_read,
};

static int __init bare_init(void)
{
	return perf_pmu_register(&bare_pmu, "bare", -1);
}
module_init(bare_init);

static void __exit bare_exit(void)
{
	perf_pmu_unregister(&bare_pmu);
}
module_exit(bare_exit);

MODULE_DESCRIPTION("A PMU without workarounds, to reproduce faults of perf's core");
MODULE_LICENSE("GPL");
