// SPDX-License-Identifier: GPL-2.0-only
/* More events than counters. */
#include "counting.h"

/* Emulated registers are slow, and at one tick the rotation would be most of the time. */
#define ROTATION_MS 10

struct contender {
	const struct event *event;
	int fd;
	uint64_t count;
	uint64_t waited_ns;	/* when it last counted */
	unsigned int turns;	/* in which it counted, with a wait between each */
};

/*
 * Traffic comes from the owner CPU, so never in the middle of a rotation. The
 * event counts all of it or none, and perf's times say which.
 */
static void offer_traffic(const struct device *dev, struct contender *each, uint64_t amount)
{
	struct reading before = event_read(each->fd), after;
	uint64_t enabled, running, gained;

	device_inject(dev, each->event, amount);
	after = event_read(each->fd);
	enabled = after.enabled - before.enabled;
	running = after.running - before.running;
	gained = after.count - before.count;

	REQUIRE_MSG(before.count == each->count, "%s went from %lu to %lu with no traffic",
		    each->event->terms, each->count, before.count);
	REQUIRE_MSG((gained == amount && running) || (!gained && running < enabled),
		    "%s gained %lu of %lu, and ran for %lu of %lu ns", each->event->terms, gained,
		    amount, running, enabled);
	each->count = after.count;
	if (gained && (!each->turns || before.enabled - before.running > each->waited_ns)) {
		each->turns++;
		each->waited_ns = after.enabled - after.running;
	}
}

static void rotate(const struct device *dev, unsigned int count)
{
	uint64_t deadline = now_ns() + PATIENCE_NS;
	struct contender all[MAX_EVENTS] = { };
	bool done = false;

	run_on_owner(dev);
	file_override(text(PMU_DIRECTORY "/%s/perf_event_mux_interval_ms", dev->name),
		      text("%u", ROTATION_MS));
	for (unsigned int i = 0; i < count; i++) {
		all[i].event = device_nth(dev, i);
		all[i].fd = start(dev, all[i].event);
	}
	while (!done) {
		REQUIRE_MSG(now_ns() < deadline, "an event never counts, or never waits");
		done = true;
		for (unsigned int i = 0; i < count; i++) {
			offer_traffic(dev, &all[i], 1000 + i);
			done &= all[i].turns >= 2;
		}
		sleep_ms(ROTATION_MS / 2);
	}
}

static bool rotates(const struct device *dev)
{
	return is_programmable(dev) && device_is_first_of_its_shape(dev);
}

static void one_too_many(struct device *dev)
{
	rotate(dev, dev->counters + 1);
}

static void four_too_many(struct device *dev)
{
	rotate(dev, dev->counters + 4);
}

static void pinned_stays_exact(struct device *dev)
{
	const struct event *event = device_nth(dev, 0);
	int pinned = device_open(dev, event, NO_GROUP, EVENT_PINNED);
	int flow = flow_start(dev, event, MODEL_PER_ACCESS, 1);
	uint64_t injected;
	int last = -1;

	for (unsigned int i = 1; i <= dev->counters + 1; i++)
		last = start(dev, device_nth(dev, i));
	CHECK(EVENTUALLY(event_read(last).running > 10 * NS_PER_MS));

	injected = model_flow_stop(dev->model, flow);
	CHECK(injected > 0);
	CHECK_EQ(event_count(pinned), injected);
}

static bool rotates_around_bystanders(const struct device *dev)
{
	return spares_bystanders(dev) && rotates(dev);
}

static void pinned_one_too_many(struct device *dev)
{
	const struct event *extra = device_nth(dev, dev->counters);
	struct reading reading;
	int fds[MAX_EVENTS], loser;

	for (unsigned int i = 0; i < full_set_size(dev); i++)
		fds[i] = device_open(dev, full_set_event(dev, i), NO_GROUP, EVENT_PINNED);
	loser = device_open(dev, extra, NO_GROUP, EVENT_PINNED);
	CHECK(!event_try_read(loser, &reading));
	full_set_check(dev, fds);

	event_close(fds[0]);
	event_enable(loser);
	device_inject(dev, extra, 100);
	CHECK_EQ(event_count(loser), 100);
}

const struct device_case multiplex_cases[] = {
	{ "multiplex.one_too_many", one_too_many, rotates },
	{ "multiplex.four_too_many", four_too_many, rotates },
	{ "multiplex.pinned_bystander", pinned_stays_exact, rotates_around_bystanders },
	{ "multiplex.pinned_one_too_many", pinned_one_too_many, is_programmable },
	{ }
};
