// SPDX-License-Identifier: GPL-2.0-only
/* Opening events in a way that both sets of drivers accept. */
#include "bench.h"

/* For a device whose counters are all fixed. */
#define USUAL_LOAD 8

int open_nth(const struct device *dev, unsigned int nth)
{
	return device_open(dev, device_nth(dev, nth), NO_GROUP, EVENT_DISABLED);
}

int open_group(const struct device *dev, unsigned int first, unsigned int size)
{
	const unsigned int flags = EVENT_DISABLED | EVENT_GROUP_READ;
	int leader = device_open(dev, device_nth(dev, first), NO_GROUP, flags);

	for (unsigned int i = 1; i < size; i++)
		event_enable(device_open(dev, device_nth(dev, first + i), leader, flags));
	return leader;
}

unsigned int full_load(const struct device *dev)
{
	return dev->counters ?: USUAL_LOAD;
}

/* So that no rotation falls into a measurement. Its timer cannot be brought back. */
void stop_rotating(const struct device *dev)
{
	REQUIRE(!file_write(text(PMU_DIRECTORY "/%s/perf_event_mux_interval_ms", dev->name),
			    "1000000"));
}
