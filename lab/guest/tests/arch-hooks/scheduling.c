// SPDX-License-Identifier: GPL-2.0-only
/* A threshold or an edge follows its event wherever perf takes it. Two CPUs, under -icount. */
#include <sys/mman.h>
#include <unistd.h>

#include "arch-hooks.h"

#define AT_LEAST_2	PATTERN ",threshold=2,threshold_compare=2"
#define OVERFLOW_PERIOD	100000
#define RIVALS		(2 * EVENT_COUNTERS)

const struct mode threshold_mode = { AT_LEAST_2 ",threshold_count=1", 9 };
const struct mode edge_mode = { AT_LEAST_2 ",threshold_edge=1", 4 };
const struct mode *mode;

static void check_follows(void (*work)(void))
{
	struct counters group = counters_open(THIS_TASK, ANY_CPU, true);
	int filtered = counters_add(&group, mode->terms), plain = counters_add(&group, PATTERN);

	counters_run(&group, work);
	check_rate(&group, filtered, mode->per_period, MANY_INTERVALS);
	check_rate(&group, plain, PATTERN_SUM, MANY_INTERVALS);
}

static void spin_in_family(void)
{
	in_child(spin);
	spin();
}

static void spin_in_descendants(void)
{
	for (int i = 0; i < 4; i++)
		in_child(spin_in_family);
}

static void forking(void)
{
	check_follows(spin_in_descendants);
}

static void spin_everywhere(void)
{
	for (int i = 0; i < 6; i++) {
		cpu_run_on(i % 2);
		spin();
	}
}

static void migration(void)
{
	check_follows(spin_everywhere);
}

static void spin_around_hotplug(void)
{
	for (int i = 0; i < 2; i++) {
		cpu_run_on(1);
		spin();
		cpu_unplug(1);
		spin();
		cpu_set_online(1, true);
	}
	cpu_run_on(1);
	spin();
}

static void hotplug(void)
{
	check_follows(spin_around_hotplug);
}

/* Plain and filtered events take turns on the same counters. */
static void multiplexing(void)
{
	struct counters groups[RIVALS];
	int members[RIVALS];

	for (int i = 0; i < RIVALS; i++) {
		groups[i] = counters_on_this_cpu();
		members[i] = counters_add(&groups[i], i % 3 ? mode->terms : PATTERN);
		event_enable(groups[i].cycles);
	}
	for (int i = 0; i < 4 * RIVALS; i++)
		spin();
	for (int i = 0; i < RIVALS; i++) {
		struct reading reading;

		event_disable(groups[i].cycles);
		reading = event_read(members[i]);
		CHECK(reading.running < reading.enabled);
		check_rate(&groups[i], members[i], i % 3 ? mode->per_period : PATTERN_SUM,
			   MANY_INTERVALS);
	}
}

static void counter_reuse(void)
{
	for (int i = 0; i < 4; i++) {
		struct counters group = counters_on_this_cpu();
		int fd = counters_add(&group, i % 2 ? PATTERN : mode->terms);

		counters_run(&group, spin);
		check_rate(&group, fd, i % 2 ? PATTERN_SUM : mode->per_period, 1);
		event_close_all();
	}
}

static unsigned int count_samples(const struct perf_event_mmap_page *page)
{
	const char *data = (const char *)page + page->data_offset;
	const struct perf_event_header *header;
	unsigned int samples = 0;

	for (uint64_t at = 0; at < page->data_head; at += header->size) {
		header = (const void *)(data + at);
		samples += header->type == PERF_RECORD_SAMPLE;
	}
	return samples;
}

/* Under -icount, a CPU counts on during the other's turn, but takes no interrupt. */
static void spin_alone(const struct counters *group, int cpu)
{
	cpu_run_on(cpu);
	cpu_unplug(!cpu);
	counters_run(group, spin);
	cpu_set_online(!cpu, true);
}

/* User mode only: a debug kernel can keep interrupts off for several periods. */
static void sampling(void)
{
	union request cycles = request(cpu_pmu(), CYCLES), event = request(cpu_pmu(), mode->terms);
	struct counters group = { .pid = THIS_TASK, .cpu = ANY_CPU };
	size_t size = 2 * getpagesize();
	uint64_t periods;
	void *ring;
	int fd;

	cycles.attr.exclude_kernel = 1;
	group.cycles = request_open(&cycles, group.pid, group.cpu, NO_GROUP);
	event.attr.exclude_kernel = 1;
	event.attr.sample_period = OVERFLOW_PERIOD;
	fd = counters_try_add(&group, &event);
	ring = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	REQUIRE(ring != MAP_FAILED);

	for (int i = 0; i < 6; i++)
		spin_alone(&group, i % 2);
	check_rate(&group, fd, mode->per_period, MANY_INTERVALS);
	periods = event_count(fd) / OVERFLOW_PERIOD;
	CHECK(periods > 10);
	/* An overflow is dropped if its task leaves the CPU before the interrupt. */
	CHECK_RANGE(count_samples(ring), periods - 2, periods);
	munmap(ring, size);
}

const struct ktap_case scheduling_cases[] = {
	{ "children and grandchildren", forking, NULL },
	{ "migration", migration, NULL },
	{ "hotplug", hotplug, NULL },
	{ "multiplexing with plain events", multiplexing, NULL },
	{ "the counter's next event is unfiltered", counter_reuse, NULL },
	{ "sampling", sampling, NULL },
	{ }
};
