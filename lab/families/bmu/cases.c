// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "families.h"

#define IMU_SHIFT	56
#define MAX_IMUS	16

static struct event on_imu(const struct device *dev, uint64_t imu, unsigned int code)
{
	return device_event(dev, imu << IMU_SHIFT | code, "event=%u,imu=%lu", code, imu);
}

static unsigned int imu_count(const struct device *dev)
{
	return (dev->model->info.counters + dev->counters - 1) / dev->counters;
}

static bool is_open(const struct device *dev)
{
	return is_variant(dev, "open");
}

static void every_counter(struct device *dev)
{
	unsigned int count = dev->model->info.counters;
	struct tally tallies[count];
	struct event surplus;
	int leader = NO_GROUP;

	for (unsigned int i = 0; i < count; i++) {
		struct event event = on_imu(dev, i / dev->counters, i % dev->counters);

		tallies[i] = tally_open(dev, event, leader);
		leader = tallies[0].fd;
	}
	for (unsigned int imu = 0; imu < imu_count(dev); imu++) {
		surplus = on_imu(dev, imu, 0xff);
		CHECK_EQ(device_try_open(dev, &surplus, leader, 0), -EINVAL);
	}
	for (unsigned int i = 0; i < count; i++)
		tally_inject(&tallies[i], 1000 + i);
	tally_check(tallies, count);
}

/* Traffic comes before each register access, so a gate of each IMU's own would show. */
static void imus_start_together(struct device *dev)
{
	int fds[MAX_IMUS];

	for (unsigned int imu = 0; imu < imu_count(dev); imu++) {
		struct event event = on_imu(dev, imu, 7);

		event.traffic.count = 1;
		if (imu)
			fds[imu] = device_open(dev, &event, fds[0], 0);
		else
			fds[imu] = device_open(dev, &event, NO_GROUP, EVENT_DISABLED);
		model_flow_start(dev->model, MODEL_PER_ACCESS, &event.traffic);
	}
	event_enable(fds[0]);
	event_disable(fds[0]);

	CHECK(event_count(fds[0]) > 0);
	for (unsigned int imu = 1; imu < imu_count(dev); imu++)
		CHECK_EQ(event_count(fds[imu]), event_count(fds[0]));
}

static const struct device_case cases[] = {
	{ "one group fills every IMU of a BMU", every_counter, is_open },
	{ "K13 a group across IMUs starts and stops at one instant", imus_start_together, is_open },
	{ }
};

FAMILY_CASES("arm-bmu", cases)
