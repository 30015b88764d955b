// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "machine/cpuid.h"
#include "machine/topology.h"
#include "metric/pattern.h"

#define MIDR_VARIANT_AND_REVISION 0xf0000full

static char *read_x86_id(void)
{
	FILE *cpuinfo = fopen(root_path("proc/cpuinfo"), "re");
	unsigned int family, model, stepping = 0, found = 0;
	char line[256], vendor[32];

	if (!cpuinfo)
		return NULL;
	while (fgets(line, sizeof(line), cpuinfo) && *line != '\n') {
		found += sscanf(line, "vendor_id : %31s", vendor) == 1;
		found += sscanf(line, "cpu family : %u", &family) == 1;
		found += sscanf(line, "model : %u", &model) == 1;
		if (sscanf(line, "stepping : %u", &stepping) == 1)
			break;
	}
	fclose(cpuinfo);
	return found == 3 ? format("%s-%u-%X-%X", vendor, family, model, stepping) : NULL;
}

static char *read_midr(void)
{
	struct cpus online = cpus_read(cpu_dir(), "online");
	int cpu = online.len ? online.at[0] : 0;

	free(online.at);
	return read_line(cpu_dir(), format("cpu%d/regs/identification/midr_el1", cpu));
}

const char *cpu_id(void)
{
	static const char *id;

	if (!id)
		id = secure_getenv("PERF_CPUID") ?: read_midr() ?: read_x86_id() ?: "";
	return id;
}

static bool midr_matches(const char *pattern)
{
	char *end;
	unsigned long long wanted = strtoull(pattern, &end, 16);
	unsigned long long midr = strtoull(cpu_id(), NULL, 16);

	return !*end && !((midr ^ wanted) & ~MIDR_VARIANT_AND_REVISION) && midr >= wanted;
}

bool cpu_id_matches(const char *pattern)
{
	const char *id = cpu_id(), *stepping = strrchr(id, '-');
	char *model;
	bool matches;

	if (starts_with(id, "0x"))
		return midr_matches(pattern);
	if (!stepping)
		return false;
	model = must(strndup(id, stepping - id));
	matches = pattern_matches(pattern, id) || pattern_matches(pattern, model);
	free(model);
	return matches;
}
