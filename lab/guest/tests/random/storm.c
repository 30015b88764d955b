// SPDX-License-Identifier: GPL-2.0-only
/*
 * Threads use all devices of the board at once, while these die, are reset, suspended and
 * removed, and CPUs come and go. No count may go back or exceed the traffic, and afterwards
 * every device must be as good as new.
 */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "control.h"
#include "random.h"
#include "switcher.h"

#define THREADS 4
#define MOST_EVENTS 6
#define OPERATIONS_PER_BLOW 25

/* A thread makes one use for each blow, so that a run costs the same on any host. */
static atomic_uint blows;
static atomic_bool calm;
static atomic_ulong injected, readings;

struct use {
	const struct device *dev;
	int fds[MOST_EVENTS];
	const struct event *events[MOST_EVENTS];
	uint64_t last[MOST_EVENTS];
	unsigned int count;
};

static struct device *random_device(void)
{
	unsigned int count = 0;

	while (device_at(count))
		count++;
	return device_at(rng_below(count));
}

static void open_some(struct use *use)
{
	const struct device *dev = use->dev;
	unsigned int choices = dev->counters + 2;
	int leader = NO_GROUP;

	if (choices > device_event_count(dev))
		choices = device_event_count(dev);
	for (unsigned int left = 1 + rng_below(MOST_EVENTS); left; left--) {
		const struct event *event = device_nth(dev, rng_below(choices));
		int group = rng_one_in(2) ? leader : NO_GROUP, fd;
		unsigned int flags = rng_one_in(4) ? EVENT_DISABLED : 0;

		if (group == NO_GROUP && rng_one_in(6))
			flags |= EVENT_PINNED;
		fd = event_try_config(dev->type, event->config, flags, 0, group);
		/* The device or the CPU may be away, or the group too large. */
		CHECK_MSG(fd >= 0 || fd == -ENODEV || fd == -ENOENT || fd == -EINVAL, "%s: %s",
			  event->terms, strerror(-fd));
		if (fd < 0)
			continue;
		if (group == NO_GROUP)
			leader = fd;
		use->events[use->count] = event;
		use->fds[use->count++] = fd;
	}
}

/* An ioctl fails once perf has revoked the event. */
static void operate(struct use *use)
{
	unsigned int nth = rng_below(use->count), amount = 1 + rng_below(1000);
	struct reading reading;

	switch (rng_below(8)) {
	case 0:
		ioctl(use->fds[nth], PERF_EVENT_IOC_ENABLE, 0);
		break;
	case 1:
		ioctl(use->fds[nth], PERF_EVENT_IOC_DISABLE, 0);
		break;
	case 2:
		ioctl(use->fds[nth], PERF_EVENT_IOC_RESET, 0);
		use->last[nth] = 0;
		break;
	case 3:
		sleep_ms(rng_below(5));
		break;
	case 4:
	case 5:
		injected += amount;
		device_inject(use->dev, use->events[nth], amount);
		break;
	default:
		if (!event_try_read(use->fds[nth], &reading))
			break;
		CHECK_MSG(reading.count >= use->last[nth] && reading.count <= injected,
			  "%s/%s/ went from %lu to %lu", use->dev->model->info.pmu,
			  use->events[nth]->terms, use->last[nth], reading.count);
		use->last[nth] = reading.count;
		readings++;
	}
}

static void *work(void *number)
{
	rng_seed(device_at(0), 1 + (intptr_t)number);
	while (!calm) {
		struct use use = { .dev = random_device() };
		unsigned int began = blows;

		cpu_try_move_to(rng_cpu(cpus_present()));
		open_some(&use);
		for (int left = use.count ? OPERATIONS_PER_BLOW : 0; left; left--)
			operate(&use);
		while (use.count)
			event_close(use.fds[--use.count]);
		while (!calm && blows == began)
			sleep_ms(5);
	}
	return NULL;
}

/* Mostly one that is counting. A device that is left dirty looks so too. */
static struct device *pick_victim(void)
{
	struct device *dev = random_device();

	for (int tries = 0; tries < 20 && !model_stats(dev->model).enabled; tries++)
		dev = random_device();
	return dev;
}

static void strike(void)
{
	struct device *dev = pick_victim();
	unsigned int cpu = rng_cpu(cpus_present());

	switch (rng_below(10)) {
	case 0:
		journal("suspend", 0, 0, 0);
		system_suspend(rng_one_in(2));
		break;
	case 1:
		journal("remove model %lu", dev->model->index, 0, 0);
		platform_remove(dev);
		mishap_end(dev);
		platform_restore(dev);
		await_pmu(dev);
		break;
	case 2:
		journal("unplug CPU %lu", cpu, 0, 0);
		cpu_set_online(cpu, false);
		cpu_set_online(cpu, true);
		break;
	case 3:
	case 4:
		journal("model %lu answers again", dev->model->index, 0, 0);
		mishap_end(dev);
		break;
	default:
		journal("model %lu:", dev->model->index, 0, 0);
		mishap_begin(dev);
	}
}

static pthread_t threads[THREADS];

static void subside(void *unused)
{
	(void)unused;
	if (atomic_exchange(&calm, true))
		return;
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	switcher_stop();
	for_each_device(dev)
		mishap_end(dev);
}

void run_storm(struct device *first)
{
	uint64_t count = setting("OPERATIONS", 1000) / OPERATIONS_PER_BLOW;

	for_each_device(dev)
		device_refresh(dev);
	rng_seed(first, 0);
	ktap_defer(journal_explain, NULL);
	switcher_start(pmu_owner(first->name));
	for (intptr_t i = 0; i < THREADS; i++)
		if (!CHECK(!pthread_create(&threads[i], NULL, work, (void *)i)))
			exit(EXIT_FAILURE);
	ktap_defer(subside, NULL);

	while (blows++ < count && !ktap_failed()) {
		sleep_ms(5 + rng_below(10));
		strike();
	}
	subside(NULL);
	ktap_note("%u blows, %lu readings", blows - 1, readings);
	CHECK(readings > 0);

	for_each_device(dev) {
		CHECK_MSG(EVENTUALLY(counts_a_new_event(dev)), "%s is \"%s\"", dev->name,
			  pmu_file(dev->name, "status"));
		CHECK_MSG(!model_stats(dev->model).enabled, "%s still counts", dev->name);
	}
	CHECK(driver_timers_lapse());
}
