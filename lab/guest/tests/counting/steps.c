// SPDX-License-Identifier: GPL-2.0-only
/* Steps that many cases take. */
#include <string.h>
#include <unistd.h>

#include "counting.h"

bool is_ours(const struct device *dev)
{
	(void)dev;
	return !drivers_in_tree();
}

bool is_ours_and_first(const struct device *dev)
{
	return is_ours(dev) && device_is_first_of_its_shape(dev);
}

bool spares_bystanders(const struct device *dev)
{
	return is_ours(dev) && !dev->pauses_to_program;
}

bool is_programmable(const struct device *dev)
{
	return dev->counters;
}

bool has_filters(const struct device *dev)
{
	return dev->filters->terms;
}

const struct filter *first_shared_filter(const struct device *dev)
{
	for_each_filter(filter, dev)
		if (filter->shared)
			return filter;
	return NULL;
}

unsigned int full_set_size(const struct device *dev)
{
	REQUIRE(dev->counters + dev->fixed.count <= MAX_EVENTS);
	return dev->counters + dev->fixed.count;
}

const struct event *full_set_event(const struct device *dev, unsigned int nth)
{
	return device_nth(dev, nth < dev->counters ? nth
						   : nth - dev->counters + dev->programmed.count);
}

void full_set_start(const struct device *dev, int *fds)
{
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		fds[i] = start(dev, full_set_event(dev, i));
}

void full_set_group(const struct device *dev, int *fds)
{
	fds[0] = device_open(dev, full_set_event(dev, 0), NO_GROUP, EVENT_DISABLED);
	for (unsigned int i = 1; i < full_set_size(dev); i++)
		fds[i] = device_open(dev, full_set_event(dev, i), fds[0], 0);
}

void full_set_check(const struct device *dev, const int *fds)
{
	uint64_t before[MAX_EVENTS];

	for (unsigned int i = 0; i < full_set_size(dev); i++)
		before[i] = event_count(fds[i]);
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		device_inject(dev, full_set_event(dev, i), 1000 + i);
	for (unsigned int i = 0; i < full_set_size(dev); i++)
		CHECK_EQ(event_count(fds[i]) - before[i], 1000 + i);
}

static void close_copy(void *fd)
{
	close((intptr_t)fd);
}

void keep_in_use(const struct device *dev)
{
	int fd = device_open(dev, device_nth(dev, 0), NO_GROUP, EVENT_DISABLED);
	intptr_t copy = dup(fd);	/* which event_close_all() leaves alone */

	REQUIRE(copy >= 0);
	ktap_defer(close_copy, (void *)copy);
	event_close(fd);
}

void count_accesses_from_here(const struct device *dev)
{
	if (!strcmp(dev->model->info.kind, "shape-regions"))
		keep_in_use(dev);
	model_clear_stats(dev->model);
}

int start(const struct device *dev, const struct event *event)
{
	int fd = device_open(dev, event, NO_GROUP, EVENT_DISABLED);

	event_enable(fd);
	return fd;
}

uint64_t growth(const struct device *dev, const struct event *event, int fd, uint64_t count)
{
	uint64_t before = event_count(fd);

	device_inject(dev, event, count);
	return event_count(fd) - before;
}

int flow_start(const struct device *dev, const struct event *event, enum model_pace pace,
	       uint64_t count)
{
	struct model_traffic traffic = event->traffic;

	traffic.count = count;
	return model_flow_start(dev->model, pace, &traffic);
}

void run_on_owner(const struct device *dev)
{
	cpu_run_on(pmu_owner(dev->name));
}

void wait_for_quiet_line(const struct device *dev)
{
	REQUIRE(EVENTUALLY(!model_stats(dev->model).irq_level));
}

uint64_t accesses(const struct device *dev)
{
	struct model_stats stats = model_stats(dev->model);

	return stats.reads + stats.writes;
}
