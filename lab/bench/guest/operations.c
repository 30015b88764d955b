// SPDX-License-Identifier: GPL-2.0-only
/* What each operation on events costs. */
#include <string.h>

#include "bench.h"

#define WAITING_EVENTS 4
#define USERS 20
#define INJECTED 1000

static void await_access(const struct device *dev)
{
	struct model_stats stats;

	/* Sleeping would charge the way out of the idle loop to the timer interrupt. */
	do {
		for (int i = 0; i < 10000; i++)
			asm volatile("nop");
		stats = model_stats(dev->model);
	} while (!stats.reads && !stats.writes);
}

void bench_rotation(const struct device *dev)
{
	unsigned int events = dev->counters + WAITING_EVENTS;
	struct cost cost = { };

	for (unsigned int i = 0; i < events; i++)
		event_enable(open_nth(dev, i));
	for (int pass = 0; pass < PASSES; pass++)
		MEASURE(dev, &cost, await_access(dev));
	/* The interrupt is the whole operation; the rest was waiting. */
	cost.instructions = cost.masked_instructions;
	cost_report(dev->name, "rotation", &cost);
}

void bench_first_use(const struct device *dev)
{
	struct cost opening = { }, closing = { };

	for (int pass = 0; pass < PASSES; pass++) {
		MEASURE(dev, &opening, event_enable(open_nth(dev, 0)));
		MEASURE(dev, &closing, event_close_all());
	}
	cost_report(dev->name, "first-use", &opening);
	cost_report(dev->name, "last-close", &closing);
}

/* The first enable also sets the device up, which is measured apart, as first-use. */
static void use_once(const struct device *dev, unsigned int nth)
{
	int fd = open_nth(dev, nth);

	event_enable(fd);
	event_disable(fd);
}

static void run_events(const int *fds, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		event_enable(fds[i]);
	for (unsigned int i = 0; i < count; i++) {
		event_disable(fds[i]);
		event_count(fds[i]);
	}
}

enum basic { ENABLE, READ, DISABLE, RUN, RERUN, BASICS };

static void finish_basic(const struct device *dev, enum basic basic, const struct cost *costs)
{
	static const char *const names[] = { "enable", "read", "disable", "run", "rerun" };

	if (costs[basic].passes == PASSES)
		cost_report(dev->name, names[basic], &costs[basic]);
}

/* Each pass has other events than the one before, so that it finds no selector in place. */
void bench_basics(const struct device *dev)
{
	unsigned int choice = dev->programmed.count ?: dev->fixed.count;
	struct cost costs[BASICS] = { };
	unsigned int size = full_load(dev);
	int fds[size];
	uint64_t count;

	for (int pass = 0; pass < PASSES; pass++) {
		unsigned int first = (pass + 1) * size % choice;

		use_once(dev, (first + size) % choice);
		for (unsigned int i = 0; i < size; i++)
			fds[i] = open_nth(dev, (first + i) % choice);

		MEASURE(dev, &costs[ENABLE], event_enable(fds[0]));
		finish_basic(dev, ENABLE, costs);
		device_inject(dev, device_nth(dev, first), INJECTED);
		MEASURE(dev, &costs[READ], count = event_count(fds[0]));
		finish_basic(dev, READ, costs);
		REQUIRE(count == INJECTED);
		MEASURE(dev, &costs[DISABLE], event_disable(fds[0]));
		finish_basic(dev, DISABLE, costs);
		for (enum basic run = RUN; run <= RERUN; run++) {
			MEASURE(dev, &costs[run], run_events(fds, size));
			finish_basic(dev, run, costs);
		}
		event_close_all();
	}
}

void bench_group_read(const struct device *dev)
{
	unsigned int size = full_load(dev);
	int leader = open_group(dev, 0, size);
	struct cost cost = { };
	uint64_t counts[size];

	event_enable(leader);
	for (unsigned int i = 0; i < size; i++)
		device_inject(dev, device_nth(dev, i), INJECTED + i);
	for (int pass = 0; pass < PASSES; pass++)
		MEASURE(dev, &cost, event_read_group(leader, counts, size));
	for (unsigned int i = 0; i < size; i++)
		REQUIRE(counts[i] == INJECTED + i);
	cost_report(dev->name, "group-read", &cost);
}

void bench_users(const struct device *dev)
{
	struct cost cost = { };
	unsigned int counting = 0;
	int fds[USERS];

	stop_rotating(dev);
	use_once(dev, 0);
	for (int i = 0; i < USERS; i++)
		fds[i] = open_nth(dev, 0);
	for (int pass = 0; pass < PASSES; pass++)
		MEASURE(dev, &cost, run_events(fds, USERS));
	cost_report(dev->name, "users", &cost);

	for (int i = 0; i < USERS; i++)
		event_enable(fds[i]);
	device_inject(dev, device_nth(dev, 0), INJECTED);
	for (int i = 0; i < USERS; i++)
		counting += event_count(fds[i]) == INJECTED;
	report(dev->name, "users", "counting", counting);
}

/* One event goes and comes back. The others spread over all the remaining counters. */
static void toggle_among(const struct device *dev, unsigned int events, const char *operation)
{
	int fd = open_nth(dev, 0);
	struct cost cost = { };

	event_enable(fd);
	for (unsigned int i = 1; i < events; i++)
		event_enable(open_nth(dev, 1 + i % (full_load(dev) - 1)));
	for (int pass = 0; pass < PASSES; pass++)
		MEASURE(dev, &cost, event_disable(fd), event_enable(fd));
	cost_report(dev->name, operation, &cost);
	event_close_all();
}

void bench_toggle(const struct device *dev)
{
	stop_rotating(dev);
	toggle_among(dev, full_load(dev), "toggle");
	toggle_among(dev, USERS, "toggle-20");
	toggle_among(dev, 10 * USERS, "toggle-200");
}

/* The meter stays off: most of perf's time goes into starting up. */
void bench_perf_stat(const struct device *dev)
{
	const char *command = "perf stat -a -I 100 --interval-count 10";
	struct model_stats stats;
	static char output[16384];

	for (unsigned int i = 0; i < full_load(dev); i++)
		command = text("%s -e %s/%s/", command, dev->name, device_nth(dev, i)->terms);
	model_clear_stats(dev->model);
	REQUIRE_MSG(!shell(command, output, sizeof(output)) && !strstr(output, "<not"), "%s",
		    output);
	stats = model_stats(dev->model);
	report(dev->name, "perf-stat", "reads", stats.reads);
	report(dev->name, "perf-stat", "writes", stats.writes);
}
