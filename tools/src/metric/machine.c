// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "lib/map.h"
#include "machine/pmu.h"
#include "machine/topology.h"
#include "metric/machine.h"

/* How many different contents a file of topology/ has among the online CPUs. */
static double count_distinct(const char *file)
{
	struct cpus cpus = cpus_read(cpu_dir(), "online");
	struct map seen = {};
	unsigned int count = 0;

	for (size_t i = 0; i < cpus.len; i++) {
		const char *name = format("cpu%d/topology/%s", cpus.at[i], file);
		const char *text = read_line(cpu_dir(), name);

		if (text && !map_get(&seen, text)) {
			map_set(&seen, text, text);
			count++;
		}
	}
	return count;
}

static double num_cpus(void)
{
	struct cpus cpus = cpus_read(cpu_dir(), "present");

	return cpus.len ? cpus.at[cpus.len - 1] + 1 : NAN;
}

static double num_cpus_online(void)
{
	return cpus_read(cpu_dir(), "online").len;
}

static double num_cores(void)
{
	return count_distinct("core_cpus_list");
}

/* As in perf, 0 where the architecture has no dies. */
static double num_dies(void)
{
	return count_distinct("die_cpus_list");
}

static double num_packages(void)
{
	return count_distinct("physical_package_id");
}

static double smt_on(void)
{
	return read_number(cpu_dir(), "smt/active", num_cores() < num_cpus_online());
}

static double has_pmem(void)
{
	return file_exists(sysfs_path("firmware/acpi/tables"), "NFIT");
}

/* Of the CPUs' own PMU. */
static double pipeline_width(void)
{
	struct vec names = list_dir(pmu_bus());
	const char *name;

	vec_for_each(name, &names) {
		long count = read_number(pmu_bus(), format("%s/caps/slots", name), 0);

		if (count)
			return count;
	}
	return NAN;
}

static double system_tsc_freq(void)
{
#ifdef __x86_64__
	unsigned int denominator, numerator, crystal, mhz, unused;

	if (__get_cpuid(0x15, &denominator, &numerator, &crystal, &unused) &&
	    denominator && numerator && crystal)
		return (double)crystal * numerator / denominator;
	if (__get_cpuid(0x16, &mhz, &unused, &unused, &unused) && mhz)
		return mhz * 1e6;
#endif
	return NAN;
}

/* The whole machine is always measured. */
static double always(void)
{
	return 1;
}

double machine_constant(const char *name)
{
	static struct {
		const char *name;
		double (*read)(void);
		bool known;
		double value;
	} constants[] = {
		{ .name = "core_wide", .read = always },
		{ .name = "has_pmem", .read = has_pmem },
		{ .name = "num_cores", .read = num_cores },
		{ .name = "num_cpus", .read = num_cpus },
		{ .name = "num_cpus_online", .read = num_cpus_online },
		{ .name = "num_dies", .read = num_dies },
		{ .name = "num_packages", .read = num_packages },
		{ .name = "slots", .read = pipeline_width },
		{ .name = "smt_on", .read = smt_on },
		{ .name = "system_tsc_freq", .read = system_tsc_freq },
		{ .name = "target_cpu", .read = always },
	};

	for (size_t i = 0; i < ARRAY_LEN(constants); i++) {
		if (strcasecmp(name, constants[i].name))
			continue;
		if (!constants[i].known)
			constants[i].value = constants[i].read();
		constants[i].known = true;
		return constants[i].value;
	}
	return NAN;
}

static struct {
	bool wanted;
	double user, system;		/* since boot, in ticks */
	double user_seconds, system_seconds;
} times;

bool machine_has_time(const char *name)
{
	bool has = !strcasecmp(name, "user_time") || !strcasecmp(name, "system_time");

	times.wanted |= has;
	return has;
}

double machine_time(const char *name)
{
	return strcasecmp(name, "user_time") ? times.system_seconds : times.user_seconds;
}

void machine_end_interval(void)
{
	double user = NAN, system = NAN;
	char *line;

	if (!times.wanted)
		return;
	line = read_line("/proc", "stat");
	if (!line || sscanf(line, "cpu %lf %*f %lf", &user, &system) != 2)
		user = NAN;
	free(line);
	times.user_seconds = (user - times.user) / sysconf(_SC_CLK_TCK);
	times.system_seconds = (system - times.system) / sysconf(_SC_CLK_TCK);
	times.user = user;
	times.system = system;
}
