// SPDX-License-Identifier: GPL-2.0-only
/* More events than counters. */
#include <math.h>

#include "counting.h"

#define RATE 1000000
#define TOLERANCE 0.05
/* Emulated registers are slow, and at one tick the rotation would be most of the time. */
#define ROTATION_MS "10"

struct rotation {
	unsigned int count;
	int fds[MAX_EVENTS];
	uint64_t last[MAX_EVENTS];
	double worst;
};

/* Event i flows at (i + 1) * RATE. Those beyond the model's flows must stay at 0. */
static uint64_t rate(unsigned int i)
{
	return i < MODEL_MAX_FLOWS ? (i + 1) * RATE : 0;
}

/*
 * Whether every event has waited for a counter, and has a count that matches
 * its running time. A pause of the host blurs that for a while; an error of
 * the driver does for good.
 */
static bool counts_match_times(struct rotation *rotation)
{
	bool all_rotated = true;

	sleep_ms(50);
	rotation->worst = 0;
	for (unsigned int i = 0; i < rotation->count; i++) {
		struct reading reading = event_read(rotation->fds[i]);
		double due = (double)rate(i) * reading.running / NS_PER_SECOND;

		REQUIRE(reading.count >= rotation->last[i]);
		rotation->last[i] = reading.count;
		all_rotated &= reading.running && reading.enabled - reading.running > NS_PER_MS;
		rotation->worst = fmax(rotation->worst, fabs(reading.count - due) / fmax(due, 1));
	}
	return all_rotated && rotation->worst < TOLERANCE;
}

static void rotate(const struct device *dev, unsigned int count)
{
	struct rotation rotation = { .count = count };

	run_on_owner(dev);
	file_override(text(PMU_DIRECTORY "/%s/perf_event_mux_interval_ms", dev->name), ROTATION_MS);
	for (unsigned int i = 0; i < count; i++) {
		struct event event = *device_nth(dev, i);

		/* Spreading flows over many slices makes each access of the model slow. */
		event.traffic.placement = MODEL_ONE_SLICE;
		event.traffic.slice = i % dev->model->info.slices;
		if (rate(i))
			flow_start(dev, &event, MODEL_PER_SECOND, rate(i));
		rotation.fds[i] = start(dev, &event);
	}
	if (!CHECK(EVENTUALLY(counts_match_times(&rotation))))
		ktap_note("the worst is off by %.1f%%", 100 * rotation.worst);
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
	return is_ours(dev) && rotates(dev);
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
