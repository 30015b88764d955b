// SPDX-License-Identifier: GPL-2.0-only
/* stop() and start(), which reach counting events outside pmu_disable() when a leader throttles. */
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lifetime.h"

#define RING_PAGES 16
#define THROTTLES 20
#define SAMPLE_PERIOD_NS (NS_PER_MS / 2)

static void call(const char *callback, const struct meter *meter)
{
	lab_do("lab_perf", callback, text("%d", meter->fd));
}

static void stop_and_start(void)
{
	for_each_device(dev) {
		struct meter *meter = meter_open(dev);

		meter_inject(meter, 100);
		call("stop", meter);
		device_inject(dev, &meter->event, 50);
		meter_check(meter);
		call("start", meter);
		meter_inject(meter, 10);
		meter_check(meter);
	}
	meters_wrap();
	meters_check();
}

static void sharer_runs_on(void)
{
	for_each_device(dev) {
		struct meter *stopped = meter_open(dev), *running = meter_open(dev);

		call("stop", stopped);
		meter_inject(running, 50);
		call("start", stopped);
		meter_inject(running, 10);
		stopped->expected = 10;
	}
	meters_check();
}

static void removed_while_stopped(void)
{
	for_each_device(dev) {
		struct meter *meter = meter_open(dev);

		meter_inject(meter, 100);
		call("stop", meter);
		device_inject(dev, &meter->event, 50);
		event_disable(meter->fd);
		event_enable(meter->fd);
		meter_inject(meter, 10);
		meter_check(meter);

		call("stop", meter);
		meter_close(meter);
		if (dev->programmed.count)
			CHECK_EQ(model_stats(dev->model).enabled, 0);
	}
}

static int open_sampling_clock(int cpu)
{
	struct config clock = { { PERF_COUNT_SW_CPU_CLOCK } };
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE, clock, EVENT_DISABLED);
	int fd;

	attr.sample_period = SAMPLE_PERIOD_NS;
	fd = event_try_open(&attr, -1, cpu, NO_GROUP, 0);
	REQUIRE_MSG(fd >= 0, "cpu-clock: %s", strerror(-fd));
	return fd;
}

/* Consume the ring, and return how many of its records tell of throttling. */
static unsigned int read_throttles(struct perf_event_mmap_page *ring)
{
	uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	const char *data = (char *)ring + ring->data_offset;
	unsigned int throttles = 0;

	while (ring->data_tail < head) {
		const struct perf_event_header *record;

		record = (const void *)(data + ring->data_tail % ring->data_size);
		throttles += record->type == PERF_RECORD_THROTTLE;
		ring->data_tail += record->size;
	}
	return throttles;
}

static void throttled_leader(enum role role)
{
	struct device *dev = board_device(role);
	const struct event *event = device_nth(dev, 0);
	struct model_traffic traffic = event->traffic;
	size_t size = (RING_PAGES + 1) * getpagesize();
	int leader = open_sampling_clock(pmu_owner(dev->name));
	int member = device_open(dev, event, leader, 0);
	struct meter *bystander = meter_open_event(dev, *event);
	uint64_t count = 0, never = 1000 * NS_PER_SECOND, deadline = now_ns() + PATIENCE_NS;
	void *ring = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, leader, 0);
	unsigned int throttles = 0;
	int flow;

	REQUIRE(ring != MAP_FAILED);
	/* Only the tick ends throttling, and an idle CPU has none. */
	cpu_run_on(pmu_owner(dev->name));
	event_enable(leader);
	traffic.count = NS_PER_SECOND;
	flow = model_flow_start(dev->model, MODEL_PER_SECOND, &traffic);
	while (throttles < THROTTLES && now_ns() < deadline) {
		uint64_t last = count;

		count = event_count(member);
		CHECK_RANGE(count, last, model_flow_total(dev->model, flow));
		throttles += read_throttles(ring);
	}
	bystander->expected = model_flow_stop(dev->model, flow);
	munmap(ring, size);
	CHECK(throttles >= THROTTLES);
	meter_check(bystander);

	/* Older kernels throttle the leader alone. */
	count = event_count(member);
	if (kernel_is_at_least(6, 16))
		CHECK_RANGE(count, 1, bystander->expected - 1);
	else
		CHECK_EQ(count, bystander->expected);

	REQUIRE(!ioctl(leader, PERF_EVENT_IOC_PERIOD, &never));
	meter_inject(bystander, 100);
	CHECK_EQ(event_count(member), count + 100);
	meters_close();
	event_close_all();
}

static void leader_is_throttled(void)
{
	file_override("/proc/sys/kernel/perf_event_max_sample_rate", "1");
	throttled_leader(LEVEL);
	throttled_leader(FREE_RUNNING);
	throttled_leader(SLICED);
}

const struct ktap_case throttle_cases[] = {
	{ "throttle: every device stops and starts at once", stop_and_start, NULL },
	{ "throttle: another user of the counter runs on", sharer_runs_on, NULL },
	{ "throttle: a stopped event is disabled, and closed", removed_while_stopped, NULL },
	{ "throttle: a sampling software leader", leader_is_throttled, NULL },
	{ }
};
