// SPDX-License-Identifier: GPL-2.0-only
#include "lifetime.h"

#define MAX_METERS 128

static struct meter meters[MAX_METERS];
static struct meter *end = meters;

static void forget_meters(void *unused)
{
	(void)unused;
	end = meters;
}

struct meter *meter_open_event(const struct device *dev, struct event event)
{
	int fd = device_open(dev, &event, NO_GROUP, 0);

	REQUIRE(end < meters + MAX_METERS);
	ktap_defer(forget_meters, NULL);
	*end = (struct meter){ .dev = dev, .event = event, .fd = fd };
	return end++;
}

struct meter *meter_open(const struct device *dev)
{
	struct meter *meter;

	if (!dev->filters->terms)
		return meter_open_event(dev, *device_nth(dev, 0));

	meter = meter_open_event(dev, device_filtered(dev, dev->filters, 0));
	meter->missed = device_missed(dev, dev->filters, 0);
	meter->filtered = true;
	return meter;
}

void meter_inject(struct meter *meter, uint64_t count)
{
	if (meter->filtered)
		device_inject(meter->dev, &meter->missed, 7777);
	device_inject(meter->dev, &meter->event, count);
	meter->expected += count;
}

void meter_check(const struct meter *meter)
{
	uint64_t count = event_count(meter->fd);

	CHECK_MSG(count == meter->expected, "%s/%s/ is %lu, not %lu, with CPUs %#lx online",
		  meter->dev->name, meter->event.terms, count, meter->expected, cpus_online());
}

void meter_close(struct meter *meter)
{
	event_close(meter->fd);
	meter->fd = -1;
}

void meter_overflow(struct meter *meter)
{
	const struct device *dev = meter->dev;

	watch_start(dev);
	meter_inject(meter, 1ULL << dev->width);
	REQUIRE_MSG(EVENTUALLY(!model_stats(dev->model).irq_level),
		    "the interrupt of %s was not handled", dev->name);
	CHECK_EQ(model_stats(dev->model).irq_raises, 1);
	CHECK_EQ(model_stats(dev->model).cpus, CPU_BIT(pmu_owner(dev->name)));
}

void meter_outrun_reads(struct meter *meter)
{
	for (int step = 0; step < 3; step++) {
		meter_inject(meter, 3ULL << (meter->dev->width - 3));
		watch_start(meter->dev);
		watch_await_poll(meter->dev);
	}
}

void meters_open_all(void)
{
	for_each_device(dev) {
		if (!board_powers(dev))
			continue;
		meter_open(dev);
		if (dev->programmed.count && dev->fixed.count)
			meter_open_event(dev, dev->fixed.at[0]);
	}
}

static bool is_counting(const struct meter *meter)
{
	return meter->fd >= 0 && board_powers(meter->dev);
}

void meters_inject(uint64_t count)
{
	for (struct meter *meter = meters; meter < end; meter++)
		if (is_counting(meter))
			meter_inject(meter, count);
}

void meters_check(void)
{
	for (struct meter *meter = meters; meter < end; meter++)
		if (meter->fd >= 0)
			meter_check(meter);
}

/* Other families ignore their interrupt or poll seldom; their own tests wrap them. */
static bool wraps_soon(const struct meter *meter)
{
	return is_counting(meter) && device_is_narrow(meter->dev) &&
	       !strcmp(meter->dev->model->info.kind, "coresight");
}

void meters_wrap(void)
{
	/* The timers run side by side, so start watching them all before waiting for any. */
	for (struct meter *meter = meters; meter < end; meter++)
		if (wraps_soon(meter) && device_polls(meter->dev))
			watch_start(meter->dev);

	for (struct meter *meter = meters; meter < end; meter++)
		if (wraps_soon(meter) && device_interrupts(meter->dev))
			meter_overflow(meter);

	for (struct meter *meter = meters; meter < end; meter++)
		if (wraps_soon(meter) && device_polls(meter->dev))
			watch_await_poll(meter->dev);

	for (struct meter *meter = meters; meter < end; meter++)
		if (wraps_soon(meter) && device_polls(meter->dev))
			meter->expected += device_wrap(meter->dev, &meter->event, meter->fd);
}

void meters_close(void)
{
	for (struct meter *meter = meters; meter < end; meter++)
		if (meter->fd >= 0)
			meter_close(meter);
	end = meters;
}

void check_all_count(void)
{
	meters_open_all();
	meters_inject(100);
	meters_check();
	meters_wrap();
	meters_check();
	meters_close();
}
