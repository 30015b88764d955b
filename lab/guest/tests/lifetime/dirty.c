// SPDX-License-Identifier: GPL-2.0-only
/* K9: what firmware or a crashed kernel leaves behind. */
#include "lifetime.h"

/* A PMU is not touched before its first event, unless it keeps a line up for this long. */
#define UNCLAIMED_IRQS 8

static bool shares_a_line(const struct device *dev)
{
	for_each_device(other)
		if (other != dev && other->model->info.irq == dev->model->info.irq)
			return true;
	return false;
}

static void use_briefly(const struct device *dev)
{
	event_close(device_open(dev, device_nth(dev, 0), NO_GROUP, 0));
}

static void load_on_dirty_hardware(void)
{
	uint64_t taken[model_count()];

	drivers_unload();
	for_each_device(dev) {
		model_dirty(dev->model);
		taken[dev->model->index] = device_interrupts(dev) ? watch_irqs_taken(dev) : 0;
	}
	drivers_load();

	for_each_device(dev) {
		use_briefly(dev);
		CHECK_MSG(!model_stats(dev->model).irq_level, "%s still interrupts", dev->name);
		if (dev->programmed.count && !dev->saturates)
			CHECK_MSG(!model_stats(dev->model).enabled, "%s still counts", dev->name);
	}

	meters_open_all();
	meters_inject(100);
	meters_check();
	for_each_device(dev) {
		/* The interrupt controller remembers an edge. */
		bool edge = dev->model->info.features & MODEL_HAS_EDGE_IRQ;

		if (device_interrupts(dev))
			CHECK_RANGE(watch_irqs_taken(dev) - taken[dev->model->index], 0,
				    shares_a_line(dev) ? UNCLAIMED_IRQS : edge);
	}
	meters_wrap();
	meters_check();
}

/* The line is live when the second PMU's stale overflows are first seen. */
static void bind_beside_a_running_sharer(void)
{
	struct meter *running = meter_open(board_device(SHARER_A));
	struct device *late = board_device(SHARER_B);

	platform_unbind(late);
	model_set_quirks(late->model, MODEL_QUIRK_IRQ_HELD);
	model_dirty(late->model);
	platform_bind(late);
	use_briefly(late);
	model_set_quirks(late->model, 0);
	CHECK_EQ(model_stats(late->model).irq_level, 0);

	meter_open(late);
	meters_inject(100);
	meter_overflow(running);
	meters_check();
}

/* The line was in use before, and the CPU is up for a while before the driver hears of it. */
static void power_returns_dirty(void)
{
	struct device *dev = board_device(TIED_TO_SOCKET);
	struct meter *meter = meter_open(dev);

	meter_inject(meter, 100);
	board_unplug(2);
	board_unplug(3);
	model_set_presence(dev->model, MODEL_PRESENT);
	model_dirty(dev->model);
	board_plug(2);
	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
	meter_inject(meter, 10);
	meter_overflow(meter);
	meter_check(meter);
}

const struct ktap_case dirty_cases[] = {
	{ "K9 every device starts dirty", load_on_dirty_hardware, NULL },
	{ "K9 a dirty PMU joins a line that is in use", bind_beside_a_running_sharer, NULL },
	{ "K9 a tied PMU regains power dirty", power_returns_dirty, NULL },
	{ }
};
