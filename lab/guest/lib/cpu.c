// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "cpu.h"
#include "ktap.h"

#define CPU_DIRECTORY "/sys/devices/system/cpu"

uint64_t cpus_parse(const char *list)
{
	uint64_t cpus = 0;

	REQUIRE(list);
	while (*list) {
		char *end;
		unsigned long first = strtoul(list, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

		REQUIRE_MSG(end != list && last < 64, "bad list \"%s\"", list);
		while (first <= last)
			cpus |= 1ULL << first++;
		list = end + (*end == ',');
	}
	return cpus;
}

uint64_t cpus_present(void)
{
	return cpus_parse(file_read(CPU_DIRECTORY "/present"));
}

uint64_t cpus_online(void)
{
	return cpus_parse(file_read(CPU_DIRECTORY "/online"));
}

int cpus_first(uint64_t cpus)
{
	return ffsll(cpus) - 1;
}

void cpu_set_online(int cpu, bool online)
{
	int ret = file_write(text(CPU_DIRECTORY "/cpu%d/online", cpu), online ? "1" : "0");

	REQUIRE_MSG(!ret, "CPU %d to %s: %s", cpu, online ? "online" : "offline", strerror(-ret));
}

static void plug(void *cpu)
{
	cpu_set_online((intptr_t)cpu, true);
}

void cpu_unplug(int cpu)
{
	ktap_defer(plug, (void *)(intptr_t)cpu);
	cpu_set_online(cpu, false);
}

static bool run_on(uint64_t cpus)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	for (; cpus; cpus &= cpus - 1)
		CPU_SET(cpus_first(cpus), &set);
	return !sched_setaffinity(0, sizeof(set), &set);
}

static void run_anywhere(void *unused)
{
	(void)unused;
	REQUIRE(run_on(cpus_present()));
}

bool cpu_try_move_to(int cpu)
{
	return run_on(1ULL << cpu);
}

void cpu_run_on(int cpu)
{
	ktap_defer(run_anywhere, NULL);
	REQUIRE(cpu_try_move_to(cpu));
}
