// SPDX-License-Identifier: GPL-2.0-only
/* Arm DMC-620: two banks, mask and match, and several PMUs on one line. */
#include <errno.h>

#include "cpu.h"
#include "families.h"

#define DIVIDED_COUNTERS 8
#define COUNTERS 10
#define PAYLOAD_BITS 45
#define CONTROL(n) (0x20 + 0x28 * (n))
#define MAX_ON_LINE 4

static struct event third_full_clock_event(const struct device *dev)
{
	return device_event(dev, 2, "event=2");
}

static const struct event *event_for_counter(const struct device *dev, unsigned int n)
{
	return n < DIVIDED_COUNTERS ? &dev->programmed.at[n] : &dev->fixed.at[n - DIVIDED_COUNTERS];
}

/* Codes 0 and 1 exist in both banks, and mean different things. */
static void banks_fill(struct device *dev)
{
	struct tally tallies[COUNTERS];

	for (unsigned int n = 0; n < COUNTERS; n++)
		tallies[n] = tally_open(dev, *event_for_counter(dev, n), NO_GROUP);
	for (unsigned int n = 0; n < COUNTERS; n++)
		tally_inject(&tallies[n], 100 + n);
	tally_check(tallies, COUNTERS);
}

static void banks_do_not_lend(struct device *dev)
{
	struct event third = third_full_clock_event(dev);
	int leader = device_open(dev, &dev->fixed.at[0], NO_GROUP, 0);

	device_open(dev, &dev->fixed.at[1], leader, 0);
	CHECK_EQ(device_try_open(dev, &third, leader, 0), -EINVAL);

	leader = device_open(dev, &dev->programmed.at[0], NO_GROUP, 0);
	for (unsigned int n = 1; n < DIVIDED_COUNTERS; n++)
		device_open(dev, &dev->programmed.at[n], leader, 0);
	CHECK_EQ(device_try_open(dev, &dev->programmed.at[DIVIDED_COUNTERS], leader, 0), -EINVAL);
}

static void small_bank_rotates(struct device *dev)
{
	struct event third = third_full_clock_event(dev);
	int fds[] = {
		device_open(dev, &dev->fixed.at[0], NO_GROUP, 0),
		device_open(dev, &dev->fixed.at[1], NO_GROUP, 0),
		device_open(dev, &third, NO_GROUP, 0),
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++) {
		struct reading now;

		CHECK(EVENTUALLY((now = event_read(fds[i]), now.running &&
				  now.running < now.enabled)));
	}
}

static void check_payload_bit(const struct device *dev, const struct event *plain,
			      unsigned int bit, bool invert)
{
	uint64_t mask = 1ULL << bit;
	struct event event = device_event(dev, plain->traffic.event,
					  "%s,mask=%#lx,match=%#lx,invert=%d", plain->terms, mask,
					  mask, invert);
	int fd = device_open(dev, &event, NO_GROUP, 0);

	event.traffic.tag = mask;
	device_inject(dev, &event, 1);
	event.traffic.tag = ~mask;
	device_inject(dev, &event, 2);
	CHECK_MSG(event_count(fd) == (invert ? 2 : 1), "%s", event.terms);
	event_close(fd);
}

static void every_payload_bit(struct device *dev)
{
	for (unsigned int bit = 0; bit < PAYLOAD_BITS; bit++) {
		check_payload_bit(dev, &dev->programmed.at[1], bit, bit % 2);
		check_payload_bit(dev, &dev->fixed.at[1], bit, !(bit % 2));
	}
}

/* What it does is not public, so all that can be checked is where it goes. */
static void increment_is_programmed(struct device *dev)
{
	for (unsigned int incr = 0; incr < 4; incr++) {
		struct event event = device_event(dev, 1, "event=1,incr=%u", incr);
		int fd = device_open(dev, &event, NO_GROUP, 0);
		int counter = model_find_counter(dev->model, &event.traffic);

		REQUIRE(counter >= DIVIDED_COUNTERS);
		CHECK_EQ(model_peek(dev->model, CONTROL(counter), 4), incr << 7 | 1 << 2 | 1);
		event_close(fd);
	}
}

static bool same_line(const struct device *one, const struct device *other)
{
	return one->model->info.irq == other->model->info.irq;
}

/* Linux's driver acknowledges only the first three counters of a bank, or the first one. */
static bool can_overflow(unsigned int n)
{
	return !drivers_in_tree() || n < 3 || n == DIVIDED_COUNTERS;
}

static void line_wraps(struct device *dev)
{
	struct tally tallies[MAX_ON_LINE * COUNTERS];
	unsigned int count = 0;

	for_each_device(other) {
		for (unsigned int n = 0; n < COUNTERS && same_line(dev, other); n++) {
			REQUIRE(count < ARRAY_SIZE(tallies));
			if (can_overflow(n))
				tallies[count++] = tally_open(other, *event_for_counter(other, n),
							      NO_GROUP);
		}
	}
	REQUIRE(tallies[count - 1].dev != dev);

	tally_run_unread(tallies, count, 20);
	tally_check(tallies, count);
	cpu_unplug(pmu_owner(dev->name));
	tally_run_unread(tallies, count, 12);
	tally_check(tallies, count);
}

/* Linux's driver refuses all groups. */
static const struct device_case cases[] = {
	{ "both banks count at once", banks_fill, NULL },
	{ "K12 a full bank cannot borrow from the other", banks_do_not_lend, is_our_first },
	{ "three events take turns on the small bank", small_bank_rotates, is_first },
	{ "K7 each bit of mask and match, plain and inverted", every_payload_bit, is_first },
	{ "incr reaches the control register", increment_is_programmed, is_first },
	{ "K17 PMUs on one line wrap, before and after hotplug", line_wraps, is_first },
	{ }
};

FAMILY_CASES("dmc620", cases)
