// SPDX-License-Identifier: GPL-2.0-only
/* Counting on the CPU PMU, and comparing counts with cycles. */
#include "arch-hooks.h"

/* Enough that the slack of MANY_INTERVALS cannot hide one count a period. */
#define FEWEST_CYCLES 1000000

struct counters counters_open(int pid, int cpu, bool inherit)
{
	union request cycles = request(cpu_pmu(), CYCLES);

	cycles.attr.inherit = inherit;
	return (struct counters){
		.cycles = request_open(&cycles, pid, cpu, NO_GROUP),
		.pid = pid,
		.cpu = cpu,
		.inherit = inherit,
	};
}

struct counters counters_on_this_cpu(void)
{
	cpu_run_on(0);
	return counters_open(ANY_TASK, 0, false);
}

int counters_try_add(const struct counters *group, union request *member)
{
	member->attr.disabled = 0;
	member->attr.inherit = group->inherit;
	return event_try_open(&member->attr, group->pid, group->cpu, group->cycles, 0);
}

int counters_add(const struct counters *group, const char *terms)
{
	union request member = request(cpu_pmu(), terms);
	int fd = counters_try_add(group, &member);

	REQUIRE_MSG(fd >= 0, "%s: errno %d", terms, -fd);
	return fd;
}

void counters_run(const struct counters *group, void (*work)(void))
{
	event_enable(group->cycles);
	work();
	event_disable(group->cycles);
}

void check_rate(const struct counters *group, int fd, unsigned int per_period,
		unsigned int intervals)
{
	uint64_t cycles = event_count(group->cycles), count = event_count(fd);
	uint64_t want = cycles * per_period / PERIOD, slack = intervals * per_period;

	CHECK_RANGE(cycles, FEWEST_CYCLES, UINT64_MAX);
	CHECK_MSG(count + slack >= want && count <= want + slack,
		  "%lu in %lu cycles is %.4f a period, not %u", count, cycles,
		  (double)count * PERIOD / cycles, per_period);
}

int counter_start(const char *terms)
{
	union request event = request(cpu_pmu(), terms);

	event.attr.disabled = 0;
	event.attr.inherit = 1;
	return request_open(&event, THIS_TASK, ANY_CPU, NO_GROUP);
}

uint64_t counter_gain(int fd)
{
	uint64_t before = event_count(fd);

	spin();
	return event_count(fd) - before;
}
