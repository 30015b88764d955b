// SPDX-License-Identifier: GPL-2.0-only
/* The board's devices, and counting on them. */
#include <stdlib.h>
#include <string.h>

#include "device.h"

static struct device *devices;
static unsigned int device_count;

struct device *device_at(unsigned int index)
{
	if (!devices) {
		devices = calloc(model_count() + 1, sizeof(*devices));
		REQUIRE(devices);
		for_each_model(model)
			if (model->info.pmu[0])
				device_describe(&devices[device_count++], model);
	}
	return index < device_count ? &devices[index] : NULL;
}

struct device *device_next(const struct device *dev)
{
	return device_at(dev - devices + 1);
}

struct device *device_by_name(const char *pmu)
{
	for_each_device(dev)
		if (!strcmp(dev->name, pmu))
			return dev;
	return NULL;
}

static bool same_shape(const struct model_info *a, const struct model_info *b)
{
	return !strcmp(a->kind, b->kind) && !strcmp(a->variant, b->variant) &&
	       a->counters == b->counters && a->width == b->width && a->slices == b->slices &&
	       a->features == b->features && (a->irq < 0) == (b->irq < 0);
}

bool device_is_first_of_its_shape(const struct device *dev)
{
	const struct device *first = devices;

	while (!same_shape(&first->model->info, &dev->model->info))
		first++;
	return first == dev;
}

void device_refresh(struct device *dev)
{
	dev->type = pmu_type(dev->name);
}

unsigned int device_event_count(const struct device *dev)
{
	return dev->programmed.count + dev->fixed.count;
}

const struct event *device_nth(const struct device *dev, unsigned int nth)
{
	REQUIRE(nth < device_event_count(dev));
	if (nth < dev->programmed.count)
		return &dev->programmed.at[nth];
	return &dev->fixed.at[nth - dev->programmed.count];
}

static struct event with_filter(const struct device *dev, const struct filter *filter,
				unsigned int nth, const struct model_traffic *traffic)
{
	const struct event *plain = device_nth(dev, filter->event + nth);
	struct event event = device_event(dev, 0, "%s,%s", plain->terms, filter->terms);

	event.traffic = *traffic;
	event.traffic.event = plain->traffic.event;
	return event;
}

struct event device_filtered(const struct device *dev, const struct filter *filter,
			     unsigned int nth)
{
	return with_filter(dev, filter, nth, &filter->hit);
}

struct event device_missed(const struct device *dev, const struct filter *filter,
			   unsigned int nth)
{
	return with_filter(dev, filter, nth, &filter->miss);
}

bool has_slice_terms(const struct device *dev)
{
	return dev->slices > 1 && line_find(&dev->sysfs, "format/slice_en");
}

struct event device_sliced(const struct device *dev, const struct event *event, unsigned int slice)
{
	struct event one = device_event(dev, 0, "%s,slice=%u,slice_en=1", event->terms, slice);

	one.traffic = event->traffic;
	return one;
}

unsigned int device_slice_of(const struct device *dev, unsigned int part)
{
	return part / (dev->model->info.slices / dev->slices);
}

int device_try_open(const struct device *dev, const struct event *event, int group,
		    unsigned int flags)
{
	REQUIRE_MSG(dev->type >= 0, "there is no PMU called %s", dev->name);
	return event_try_config(dev->type, event->config, flags, pmu_owner(dev->name), group);
}

int device_open(const struct device *dev, const struct event *event, int group,
		unsigned int flags)
{
	int fd = device_try_open(dev, event, group, flags);

	REQUIRE_MSG(fd >= 0, "%s/%s/: %s", dev->name, event->terms, strerror(-fd));
	return fd;
}

void device_inject(const struct device *dev, const struct event *event, uint64_t count)
{
	struct model_traffic traffic = event->traffic;

	traffic.count = count * (event->copies ?: 1);
	model_inject_traffic(dev->model, &traffic);
}

bool device_is_narrow(const struct device *dev)
{
	return dev->width < 64;
}

bool device_interrupts(const struct device *dev)
{
	return device_is_narrow(dev) && dev->uses_irq && dev->model->info.irq >= 0;
}

bool device_polls(const struct device *dev)
{
	return device_is_narrow(dev) && !device_interrupts(dev);
}

static uint64_t maximum(const struct device *dev)
{
	return UINT64_MAX >> (64 - dev->width);
}

uint64_t device_range(const struct device *dev)
{
	return maximum(dev) + 1;
}

uint64_t device_headroom(const struct device *dev, const struct event *event)
{
	int counter = model_find_counter(dev->model, &event->traffic);

	REQUIRE_MSG(counter >= 0, "no counter counts %s", event->terms);
	return maximum(dev) - (model_get_counter(dev->model, 0, counter) & maximum(dev));
}

static void inject_slice_0(const struct device *dev, const struct event *event, uint64_t count)
{
	struct event one_slice = *event;

	one_slice.traffic.placement = MODEL_ONE_SLICE;
	device_inject(dev, &one_slice, count);
}

uint64_t device_fill(const struct device *dev, const struct event *event, int fd)
{
	uint64_t total = device_headroom(dev, event);

	inject_slice_0(dev, event, total / 2);
	event_count(fd);
	inject_slice_0(dev, event, total - total / 2);
	event_count(fd);
	return total;
}

uint64_t device_wrap(const struct device *dev, const struct event *event, int fd)
{
	const uint64_t beyond = 5;
	uint64_t total = device_fill(dev, event, fd);

	inject_slice_0(dev, event, beyond);
	return total + beyond;
}
