// SPDX-License-Identifier: GPL-2.0-only
/* A device dies or is reset, now or in the midst of what its driver does next. */
#include "random.h"

void mishap_begin(const struct device *dev)
{
	unsigned int nth = 1 + rng_below(16 * dev->model->info.slices);

	switch (rng_below(5)) {
	case 0:
		journal("the device dies", 0, 0, 0);
		model_set_presence(dev->model, MODEL_DEAD);
		break;
	case 1:
		journal("the device is unreachable", 0, 0, 0);
		model_set_presence(dev->model, MODEL_UNREACHABLE);
		break;
	case 2:
		journal("the device is reset", 0, 0, 0);
		model_reset(dev->model);
		break;
	case 3:
		journal("the device will die at access %lu", nth, 0, 0);
		model_mishap_at(dev->model, MODEL_DIES, nth);
		break;
	default:
		journal("the device will be reset at access %lu", nth, 0, 0);
		model_mishap_at(dev->model, MODEL_IS_RESET, nth);
	}
}

void mishap_end(const struct device *dev)
{
	model_disarm(dev->model);
	model_set_presence(dev->model, MODEL_PRESENT);
}

bool counts_a_new_event(const struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);
	struct reading reading;

	device_inject(dev, event, 1000);
	reading = event_read(fd);
	event_close(fd);

	/* Until the device is back, the count must show as not measured. */
	if (reading.running != reading.enabled)
		return false;
	REQUIRE_MSG(reading.count == 1000, "%s counts %lu of 1000", dev->name, reading.count);
	return pmu_is_up(dev->name);
}
