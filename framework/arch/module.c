// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPU PMU and SPE features that the running kernel lacks
 *
 * This writes into other drivers' structures and sysfs directories, so it has
 * no alias and loads only when asked. See Documentation/arch-hooks.rst.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpuhotplug.h>
#include <linux/device.h>
#include <linux/module.h>

#include "hook.h"
#include "version.h"

static enum cpuhp_state online_state;

static int cpu_came_online(unsigned int cpu)
{
	mpmu_limits_read_this_cpu();
	mpmu_hooks_show_new_terms();
	return 0;
}

/* The event source bus is not exported, but any event leads to it. */
static const struct bus_type *find_event_source_bus(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	const struct bus_type *bus;
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);
	if (IS_ERR(event))
		return ERR_CAST(event);

	bus = event->pmu->dev->bus;
	perf_event_release_kernel(event);
	return bus;
}

static int __init mpmu_arch_init(void)
{
	const struct bus_type *bus;
	int ret;

	bus = find_event_source_bus();
	if (IS_ERR(bus))
		return PTR_ERR(bus);

	ret = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perf/mmio_pmu_arch:online",
				cpu_came_online, NULL);
	if (ret < 0)
		return ret;
	online_state = ret;

	ret = mpmu_spe_watch();
	if (ret) {
		cpuhp_remove_state(online_state);
		return ret;
	}

	/* Events may be claimed by now, so the load can no longer fail. Linux 6.1 has no const. */
	ret = bus_for_each_dev((void *)bus, NULL, NULL, mpmu_pmuv3_attach);
	if (ret)
		pr_warn("cannot attach to every CPU PMU: %pe\n", ERR_PTR(ret));

	/* Nothing else could tell when a preempted task has left a wrapper. */
	if (IS_ENABLED(CONFIG_PREEMPTION) && !IS_ENABLED(CONFIG_TASKS_RCU)) {
		pr_info("this kernel has no Tasks RCU, so the module cannot be unloaded\n");
		__module_get(THIS_MODULE);
	}
	return 0;
}
module_init(mpmu_arch_init);

static void __exit mpmu_arch_exit(void)
{
	mpmu_spe_unwatch();
	cpuhp_remove_state(online_state);
	mpmu_hooks_detach();
}
module_exit(mpmu_arch_exit);

MODULE_DESCRIPTION("PMUv3 thresholds and the SPE inverted filter for kernels without them");
MODULE_LICENSE("GPL");
