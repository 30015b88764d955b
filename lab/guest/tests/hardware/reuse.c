// SPDX-License-Identifier: GPL-2.0-only
/* While no event is open, anything may happen to a device. */
#include "hardware.h"

static void use_around(struct device *dev, void (*upset)(const struct model *model))
{
	const struct event *first = device_nth(dev, 0);
	const struct event *last = device_nth(dev, device_event_count(dev) - 1);

	check_one_use(dev, first);
	upset(dev->model);
	check_one_use(dev, first);
	check_one_use(dev, last);
	upset(dev->model);
	check_one_use(dev, last);

	for (const struct filter *filter = dev->filters; filter->terms; filter++) {
		struct event hit = device_filtered(dev, filter, 0);
		struct event miss = device_missed(dev, filter, 0);
		int fd;

		check_one_use(dev, &hit);
		upset(dev->model);
		fd = device_open(dev, &hit, NO_GROUP, 0);
		device_inject(dev, &miss, 7);
		device_inject(dev, &hit, 1000);
		CHECK_EQ(event_count(fd), 1000);
		event_close(fd);
	}
}

static void reset(struct device *dev)
{
	use_around(dev, model_reset);
}

/* A level interrupt would fire at once, which is another matter. */
static void make_dirty_quietly(const struct model *model)
{
	model_plant(model, MODEL_FLAW_DEAD_INTERRUPT, MODEL_EVERY);
	model_dirty(model);
}

static void dirty(struct device *dev)
{
	use_around(dev, make_dirty_quietly);
}

static void interrupt_after_reset(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);

	check_one_use(dev, event);
	model_reset(dev->model);
	model_clear_stats(dev->model);
	check_unread_wrap(dev, event, device_open(dev, event, NO_GROUP, 0));
	CHECK(model_stats(dev->model).irq_raises);
}

const struct device_case reuse_cases[] = {
	{ "reuse.after_a_reset", reset, NULL },
	{ "reuse.after_another_user", dirty, NULL },
	{ "reuse.interrupt_after_a_reset", interrupt_after_reset, device_interrupts },
	{ }
};
