// SPDX-License-Identifier: GPL-2.0-only
/* Whichever CPU an event is opened on or read from, it runs on the owner. */

#include "counting.h"
#include "klog.h"
#include "switcher.h"

#define RACES 200

static void opened_anywhere(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	struct perf_event_attr attr = event_attr(dev->type, event->config, EVENT_DISABLED);
	int owner = pmu_owner(dev->name);

	for (uint64_t cpus = cpus_online(); cpus; cpus &= cpus - 1) {
		int fd = event_try_open(&attr, -1, cpus_first(cpus), NO_GROUP, 0);

		REQUIRE(fd >= 0);
		model_clear_stats(dev->model);
		event_enable(fd);
		device_inject(dev, event, 100);
		event_disable(fd);
		CHECK_EQ(model_stats(dev->model).cpus, 1ULL << owner);
		CHECK_EQ(event_count(fd), 100);
		event_close(fd);
	}
}

static void read_anywhere(struct device *dev)
{
	int fd = start(dev, device_nth(dev, 0));

	for (uint64_t cpus = cpus_online(); cpus; cpus &= cpus - 1) {
		cpu_run_on(cpus_first(cpus));
		CHECK_EQ(growth(dev, device_nth(dev, 0), fd, 100), 100);
	}
}

static void remove_probes(void *unused)
{
	char output[200];

	(void)unused;
	CHECK_MSG(!shell(": > " TRACING "kprobe_events", output, sizeof(output)), "%s", output);
}

/* perf calls this function at the end of the window. Some kernels have inlined it. */
static void widen_the_window(void)
{
	if (file_write(TRACING "kprobe_events", "p:lab/window perf_event_set_state"))
		return;
	ktap_defer(remove_probes, NULL);
	ktap_defer(trace_clear, NULL);
	file_override(TRACING "events/lab/window/enable", "1");
}

/*
 * perf deletes and adds the event again at each task switch on its CPU. Each event is new, so
 * that its reset is a first one. This can fail only where the CPUs really run at once.
 */
static void used_while_rescheduled(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int owner = pmu_owner(dev->name);

	keep_in_use(dev);
	cpu_run_on(cpus_first(cpus_online() & ~(1ULL << owner)));
	widen_the_window();
	switcher_start(owner);
	for (int i = 0; i < RACES && !ktap_failed(); i++) {
		int fd = start(dev, event);

		device_inject(dev, event, 1000);
		switcher_await(1);
		CHECK_EQ(event_count(fd), 1000);
		device_inject(dev, event, 100);
		switcher_await(1);
		event_reset(fd);
		CHECK_EQ(event_count(fd), 0);
		event_close(fd);
	}
}

/* Hotplug is slow, and has a suite of its own: once for each kind of device. */
static bool is_first_of_its_kind(const struct device *dev)
{
	return model_by_kind(dev->model->info.kind, 0) == dev->model;
}

static bool is_the_first(const struct device *dev)
{
	return is_ours(dev) && dev == device_at(0);
}

static void owner_goes_offline(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = start(dev, event), owner = pmu_owner(dev->name);

	device_inject(dev, event, 100);
	cpu_unplug(owner);
	CHECK(pmu_owner(dev->name) != owner);
	device_inject(dev, event, 10);
	CHECK_EQ(event_count(fd), 110);
}

const struct device_case cpu_cases[] = {
	{ "cpu.opened_anywhere", opened_anywhere, NULL },
	{ "cpu.read_anywhere", read_anywhere, NULL },
	{ "cpu.used_while_rescheduled", used_while_rescheduled, is_the_first },
	{ "cpu.owner_goes_offline", owner_goes_offline, is_first_of_its_kind },
	{ }
};
