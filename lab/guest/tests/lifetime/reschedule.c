// SPDX-License-Identifier: GPL-2.0-only
/*
 * Just after del(), perf answers a read or a reset from another CPU with the count that it
 * has, and does not ask the driver. So that count must be complete when del() returns.
 */
#include "lifetime.h"

#define COUNT_AT_DEL "/sys/module/lab_perf/parameters/count_at_del"

/* Starting @other makes perf delete the running event, and add it again. */
static void check_del(const struct meter *meter, const struct event *other)
{
	lab_do("lab_perf", "watch_del", text("%d", meter->fd));
	event_close(device_open(meter->dev, other, NO_GROUP, 0));
	CHECK_MSG(strtoull(file_read(COUNT_AT_DEL), NULL, 0) == meter->expected,
		  "%s has %s of %lu after del()", meter->dev->name, file_read(COUNT_AT_DEL),
		  meter->expected);
}

static void del_credits_the_event(void)
{
	for_each_device(dev) {
		struct meter *alone = meter_open_event(dev, *device_nth(dev, 0)), *sharer;

		meter_inject(alone, 1000);
		check_del(alone, device_nth(dev, 1));

		/* One reading may serve both users of a counter, but not two passes. */
		sharer = meter_open_event(dev, alone->event);
		for (int pass = 0; pass < 2; pass++) {
			meter_inject(alone, 100);
			sharer->expected += 100;
			check_del(pass ? alone : sharer, device_nth(dev, 1));
		}
		meters_close();
	}
}

const struct ktap_case reschedule_cases[] = {
	{ "K1 every device has credited an event when del() returns", del_credits_the_event, NULL },
	{ }
};
