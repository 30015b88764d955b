// SPDX-License-Identifier: GPL-2.0-only
/* Devices that fail while they count. */
#include <string.h>

#include "hardware.h"
#include "klog.h"

static bool has_level_interrupt(const struct device *dev)
{
	return device_interrupts(dev) && !(dev->model->info.features & MODEL_HAS_EDGE_IRQ);
}

/* Bits that are no counter's must not pass for the cause of the interrupt. */
static void stuck_with_stray_bits(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0);
	bool too_fast_to_poll;
	const char *line;

	device_inject(dev, event, 1000);
	klog_skip();
	model_plant(dev->model, MODEL_FLAW_STRAY_STATUS, MODEL_EVERY);
	model_set_quirks(dev->model, MODEL_QUIRK_IRQ_STUCK);
	REQUIRE(EVENTUALLY((line = klog_next(dev->name))));
	CHECK_MSG(strstr(line, "is stuck"), "%s", line);
	too_fast_to_poll = strstr(line, "counts may be short");
	CHECK_EQ(too_fast_to_poll, counts_bytes(dev));
	CHECK_EQ(event_count(fd), 1000);
	if (!too_fast_to_poll)
		check_unread_wrap(dev, event, fd);
}

static void revive(void *dev)
{
	model_set_presence(((struct device *)dev)->model, MODEL_PRESENT);
}

static const struct device *neighbour_on_the_line(const struct device *dev)
{
	for_each_device(other)
		if (other != dev && device_interrupts(other) &&
		    other->model->info.irq == dev->model->info.irq)
			return other;
	return NULL;
}

static void dies_while_counting(struct device *dev)
{
	const struct device *neighbour = neighbour_on_the_line(dev);
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, 0), neighbour_fd = -1;

	if (neighbour)
		neighbour_fd = device_open(neighbour, device_nth(neighbour, 0), NO_GROUP, 0);
	check_gain(dev, event, fd, 1000);

	klog_skip();
	ktap_defer(revive, dev);
	model_set_presence(dev->model, MODEL_DEAD);
	/* Long enough for polls of a 32-bit counter. */
	for (int i = 0; i < 3; i++) {
		sleep_ms(500);
		CHECK_EQ(event_count(fd), 1000);
	}
	if (neighbour)
		check_unread_wrap(neighbour, device_nth(neighbour, 0), neighbour_fd);
	event_disable(fd);
	event_enable(fd);
	CHECK_EQ(event_count(fd), 1000);
	CHECK_EQ(lines_logged(), 1);

	/* It comes back with its counters at zero, which is no count either. */
	revive(dev);
	CHECK_EQ(event_count(fd), 1000);
	event_close(fd);
	check_one_use(dev, event);
}

const struct device_case failure_cases[] = {
	{ "stuck.with_stray_status_bits", stuck_with_stray_bits, has_level_interrupt },
	{ "dead.while_counting", dies_while_counting, NULL },
	{ }
};
