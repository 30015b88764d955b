// SPDX-License-Identifier: GPL-2.0-only
/* Gives every model free-running traffic on a few of its events, until "model disarm". */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device.h"

#define PROGRAMMED_FLOWS 2
#define FIXED_FLOWS 3
#define ALIAS_FLOWS 4

static bool is_named(const struct device *dev, const struct event *event)
{
	for (unsigned int i = 0; i < dev->alias_count; i++)
		if (!memcmp(&dev->aliases[i].event.config, &event->config, sizeof(event->config)))
			return true;
	return false;
}

/* The first event gets @rate, and each further one half as much. False if none has a name. */
static bool start_flows(const struct device *dev, const struct event_list *events,
			unsigned int most, uint64_t rate)
{
	unsigned int started = 0;
	bool any_named = false;

	for (unsigned int i = 0; i < events->count; i++)
		any_named |= is_named(dev, &events->at[i]);
	for (unsigned int i = 0; i < events->count && started < most; i++) {
		struct model_traffic traffic = events->at[i].traffic;

		if (any_named && !is_named(dev, &events->at[i]))
			continue;
		traffic.count = rate >> started++;
		model_flow_start(dev->model, MODEL_PER_SECOND, &traffic);
	}
	return any_named;
}

/* Named events that only some counters can count are in neither list. */
static void start_aliases(const struct device *dev, uint64_t rate)
{
	for (unsigned int i = 0; i < MIN(dev->alias_count, ALIAS_FLOWS); i++)
		start_flows(dev, &(struct event_list){ &dev->aliases[i].event, 1 }, 1, rate);
}

/* "mmio-pmu check" fails a device whose clock stands still. */
static void start_clocks(const struct device *dev, uint64_t rate)
{
	for (unsigned int i = 0; i < dev->alias_count; i++) {
		struct event_list alone = { &dev->aliases[i].event, 1 };
		const char *name = dev->aliases[i].name;

		if (!strcmp(name, "cycles") || !strcmp(name, "clock") ||
		    strstr(name, "cycle_count"))
			start_flows(dev, &alone, 1, rate);
	}
}

int main(int argc, char **argv)
{
	uint64_t rate = argc == 2 ? strtoull(argv[1], NULL, 0) : 0;

	if (!rate)
		errx(2, "usage: load PER_SECOND");
	for_each_device(dev) {
		uint64_t own = dev->max_rate ? MIN(rate, dev->max_rate / 2) : rate;
		bool named = start_flows(dev, &dev->programmed, PROGRAMMED_FLOWS, own);

		if (!start_flows(dev, &dev->fixed, FIXED_FLOWS, own) && !named)
			start_aliases(dev, own);
		start_clocks(dev, own / 8);
	}
	return 0;
}
