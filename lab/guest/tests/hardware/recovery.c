// SPDX-License-Identifier: GPL-2.0-only
/* Devices that are reset, or stop answering, under open events. */
#include <unistd.h>

#include "cpu.h"
#include "hardware.h"
#include "klog.h"

#define LONGEST_RECOVERY_NS (10 * NS_PER_SECOND)
/* Longer than a few tries to set the device up again */
#define OUTAGE_MS 2500
/* Shorter than any period of polling */
#define UNREAD_MS 5

static bool is_running(int fd)
{
	struct reading before, after;

	return event_try_read(fd, &before) && event_try_read(fd, &after) &&
	       after.running - before.running == after.enabled - before.enabled &&
	       after.running > before.running;
}

/* No event is read or opened until the counter runs, so the driver gets no prompting. */
static void await_recovery(const struct device *dev, const struct event *event, int fd)
{
	uint64_t began = now_ns();

	REQUIRE_MSG(EVENTUALLY(model_find_counter(dev->model, &event->traffic) >= 0),
		    "no counter counts %s again", event->terms);
	REQUIRE_MSG(EVENTUALLY(is_running(fd) && pmu_is_up(dev->name)), "the status is \"%s\"",
		    pmu_file(dev->name, "status"));
	CHECK_RANGE(now_ns() - began, 0, LONGEST_RECOVERY_NS);
}

static int open_holder(const struct device *dev, const struct event *event)
{
	int fd = device_open(dev, event, NO_GROUP, 0);

	check_gain(dev, event, fd, 5000);
	return fd;
}

static void newcomer_after_reset(const struct device *dev, const struct event *fresh)
{
	const struct event *held = device_nth(dev, 0);
	int holder = open_holder(dev, held), newcomer;
	struct reading reading;

	cpu_run_on(pmu_owner(dev->name));
	model_reset(dev->model);
	newcomer = device_open(dev, fresh, NO_GROUP, EVENT_DISABLED);
	event_enable(newcomer);
	device_inject(dev, held, 1000);
	if (fresh != held)
		device_inject(dev, fresh, 1000);

	reading = event_read(newcomer);
	CHECK_EQ(reading.count, 1000);
	CHECK_EQ(reading.running, reading.enabled);
	CHECK_EQ(event_count(holder), 6000);
}

static void newcomer_with_another_event(struct device *dev)
{
	newcomer_after_reset(dev, device_nth(dev, 1));
}

/* It shares the holder's counter, so it would need no register written. */
static void newcomer_with_the_same_event(struct device *dev)
{
	newcomer_after_reset(dev, device_nth(dev, 0));
}

/* A count that falls to zero must not pass for a wrap. What was unread is not measured. */
static void holder_reads_after_reset(struct device *dev)
{
	const struct event *events[] = {
		device_nth(dev, 0), device_nth(dev, device_event_count(dev) - 1)
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(events); i++) {
		int fd = open_holder(dev, events[i]);
		struct reading reading;

		device_inject(dev, events[i], 300);
		sleep_ms(UNREAD_MS);
		model_reset(dev->model);
		reading = event_read(fd);
		CHECK_EQ(reading.count, 5000);
		CHECK(reading.enabled - reading.running >= UNREAD_MS * NS_PER_MS);
		await_recovery(dev, events[i], fd);
		CHECK_EQ(event_count(fd), 5000);
		check_gain(dev, events[i], fd, 1000);
		event_close(fd);
	}
}

/* The count is zero before and after, so only the control registers can tell. */
static void reset_with_nothing_counted(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd;

	model_reset(dev->model);
	fd = device_open(dev, event, NO_GROUP, 0);
	model_reset(dev->model);
	await_recovery(dev, event, fd);
	device_inject(dev, event, 1000);
	CHECK_EQ(event_count(fd), 1000);
}

static void filter_and_interrupt_return(struct device *dev)
{
	const struct filter *filter = dev->filters;
	struct event hit = filter->terms ? device_filtered(dev, filter, 0) : *device_nth(dev, 0);
	int fd = open_holder(dev, &hit);

	model_reset(dev->model);
	await_recovery(dev, &hit, fd);
	if (filter->terms) {
		struct event miss = device_missed(dev, filter, 0);

		device_inject(dev, &miss, 7);
	}
	device_inject(dev, &hit, 1000);
	CHECK_EQ(event_count(fd), 6000);
	if (device_interrupts(dev))
		check_unread_wrap(dev, &hit, fd);
}

static bool has_filter_or_interrupt(const struct device *dev)
{
	return dev->filters->terms || device_interrupts(dev);
}

static void revive(void *dev)
{
	model_disarm(((struct device *)dev)->model);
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

static void check_time_stands_still(const struct device *dev, int fd, uint64_t count)
{
	struct reading before, after;

	CHECK_EQ(event_count(fd), count);
	REQUIRE_MSG(EVENTUALLY(pmu_is_down(dev->name) && !is_running(fd)), "the status is \"%s\"",
		    pmu_file(dev->name, "status"));
	before = event_read(fd);
	sleep_ms(OUTAGE_MS);
	event_disable(fd);
	event_enable(fd);
	after = event_read(fd);
	CHECK_EQ(after.count, count);
	CHECK_EQ(after.running, before.running);
	CHECK(after.enabled - before.enabled >= OUTAGE_MS * NS_PER_MS);
	CHECK(pmu_is_down(dev->name));
}

static void outage(struct device *dev, enum model_presence presence)
{
	const struct device *neighbour = neighbour_on_the_line(dev);
	const struct event *event = device_nth(dev, 0);
	int fd = open_holder(dev, event), neighbour_fd = -1;

	if (neighbour)
		neighbour_fd = device_open(neighbour, device_nth(neighbour, 0), NO_GROUP, 0);
	CHECK_STR(pmu_file(dev->name, "status"), "ok");

	klog_skip();
	ktap_defer(revive, dev);
	model_set_presence(dev->model, presence);
	check_time_stands_still(dev, fd, 5000);
	CHECK_EQ(lines_logged(), 1);
	if (neighbour)
		check_unread_wrap(neighbour, device_nth(neighbour, 0), neighbour_fd);

	/* Neither this traffic, which has no running time, nor a counter back at zero is a gain. */
	device_inject(dev, event, 77);
	revive(dev);
	await_recovery(dev, event, fd);
	CHECK_EQ(event_count(fd), 5000);
	check_gain(dev, event, fd, 1000);
	check_one_use(dev, device_nth(dev, 1));
	if (device_interrupts(dev)) {
		CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
		check_unread_wrap(dev, event, fd);
	}
}

static void dies_while_counting(struct device *dev)
{
	outage(dev, MODEL_DEAD);
}

static void unreachable_while_counting(struct device *dev)
{
	outage(dev, MODEL_UNREACHABLE);
}

/* Nobody reads, and no interrupt comes. A pinned event must come through too. */
static void unreachable_and_unread(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = device_open(dev, event, NO_GROUP, EVENT_PINNED);
	struct reading before, after;

	check_gain(dev, event, fd, 5000);
	before = event_read(fd);
	ktap_defer(revive, dev);
	model_set_presence(dev->model, MODEL_UNREACHABLE);
	REQUIRE(EVENTUALLY(pmu_is_down(dev->name)));
	CHECK_STR(pmu_file(dev->name, "status"), "down: every register reads as all ones");
	after = event_read(fd);
	CHECK_EQ(after.count, 5000);
	CHECK_RANGE(after.running - before.running, 0, UNREAD_MS * NS_PER_MS);

	revive(dev);
	await_recovery(dev, event, fd);
	check_gain(dev, event, fd, 1000);
}

/* As a block that firmware lists, but has not powered yet */
static void dead_from_the_start(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	struct reading reading;
	int fd;

	ktap_defer(revive, dev);
	model_set_presence(dev->model, MODEL_DEAD);
	fd = device_open(dev, event, NO_GROUP, 0);
	sleep_ms(OUTAGE_MS);
	reading = event_read(fd);
	CHECK_EQ(reading.count, 0);
	CHECK_EQ(reading.running, 0);
	CHECK(pmu_is_down(dev->name));

	revive(dev);
	await_recovery(dev, event, fd);
	device_inject(dev, event, 1000);
	CHECK_EQ(event_count(fd), 1000);
}

/* A read of a whole group has only its leader's times. */
static void dies_under_a_software_leader(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int leader = event_open_software(pmu_owner(dev->name), EVENT_GROUP_READ);
	int member = device_open(dev, event, leader, 0);
	struct {
		uint64_t members, enabled, running, counts[2];
	} group;

	check_gain(dev, event, member, 5000);
	ktap_defer(revive, dev);
	model_set_presence(dev->model, MODEL_DEAD);
	sleep_ms(OUTAGE_MS);
	REQUIRE(read(leader, &group, sizeof(group)) == sizeof(group));
	CHECK_EQ(group.counts[1], 5000);
	CHECK(group.enabled - group.running >= OUTAGE_MS * NS_PER_MS);
}

static void closed_while_dead(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int fd = open_holder(dev, event);

	ktap_defer(revive, dev);
	model_set_presence(dev->model, MODEL_DEAD);
	CHECK_EQ(event_count(fd), 5000);
	event_close(fd);

	/* With no event open, nothing tries the device. */
	sleep_ms(OUTAGE_MS);
	model_clear_stats(dev->model);
	sleep_ms(OUTAGE_MS);
	CHECK_EQ(model_stats(dev->model).reads + model_stats(dev->model).writes, 0);

	revive(dev);
	check_one_use(dev, event);
	CHECK_STR(pmu_file(dev->name, "status"), "ok");
}

/*
 * An event starts beside another, both are read, and the first stops. Returns false if
 * that takes fewer than @nth accesses.
 */
static bool survives(struct device *dev, enum model_mishap mishap, unsigned int nth)
{
	const struct event *first = device_nth(dev, 0), *second = device_nth(dev, 1);
	int late = device_open(dev, second, NO_GROUP, EVENT_DISABLED);
	int early = open_holder(dev, first);
	bool happened;

	model_mishap_at(dev->model, mishap, nth);
	event_enable(late);
	device_inject(dev, first, 100);
	device_inject(dev, second, 10);
	CHECK_RANGE(event_count(late), 0, 10);
	CHECK_RANGE(event_count(early), 5000, 5100);
	event_disable(early);
	happened = !model_stats(dev->model).armed;
	revive(dev);

	event_enable(early);
	await_recovery(dev, first, early);
	await_recovery(dev, second, late);
	CHECK_RANGE(event_count(late), 0, 10);
	CHECK_RANGE(event_count(early), 5000, 5100);
	check_gain(dev, first, early, 1000);
	check_gain(dev, second, late, 200);

	event_close_all();
	CHECK_EQ(model_stats(dev->model).enabled, 0);
	if (ktap_failed())
		ktap_note("it happened before access %u", nth);
	return happened;
}

/* Beyond the first few dozen, the accesses are to further slices of the same registers. */
static void mishap_at_each_access(struct device *dev, enum model_mishap mishap)
{
	unsigned int nth = 1;

	ktap_defer(revive, dev);
	while (survives(dev, mishap, nth) && !ktap_failed())
		nth += nth < 32 ? 1 : nth / 4;
	CHECK(nth > 1);
}

static void dies_at_each_access(struct device *dev)
{
	mishap_at_each_access(dev, MODEL_DIES);
}

static void reset_at_each_access(struct device *dev)
{
	mishap_at_each_access(dev, MODEL_IS_RESET);
}

static bool is_first_of_its_kind(const struct device *dev)
{
	return model_by_kind(dev->model->info.kind, 0) == dev->model;
}

const struct device_case recovery_cases[] = {
	{ "reset.newcomer_with_another_event", newcomer_with_another_event, NULL },
	{ "reset.newcomer_with_the_same_event", newcomer_with_the_same_event, NULL },
	{ "reset.holder_reads", holder_reads_after_reset, NULL },
	{ "reset.with_nothing_counted", reset_with_nothing_counted, NULL },
	{ "reset.filter_and_interrupt_return", filter_and_interrupt_return,
	  has_filter_or_interrupt },
	{ "reset.at_each_access", reset_at_each_access, is_first_of_its_kind },
	{ "dead.while_counting", dies_while_counting, NULL },
	{ "dead.unreachable_while_counting", unreachable_while_counting, is_first_of_its_kind },
	{ "dead.unreachable_and_unread", unreachable_and_unread, is_first_of_its_kind },
	{ "dead.from_the_start", dead_from_the_start, is_first_of_its_kind },
	{ "dead.under_a_software_leader", dies_under_a_software_leader, is_first_of_its_kind },
	{ "dead.closed_meanwhile", closed_while_dead, is_first_of_its_kind },
	{ "dead.at_each_access", dies_at_each_access, is_first_of_its_kind },
	{ }
};
