// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/util.h"
#include "machine/topology.h"

#define MAX_CPUS 16384

const char *cpu_dir(void)
{
	static const char *dir;

	if (!dir)
		dir = sysfs_path("devices/system/cpu");
	return dir;
}

static const char *node_dir(void)
{
	static const char *dir;

	if (!dir)
		dir = sysfs_path("devices/system/node");
	return dir;
}

struct cpus cpus_read(const char *dir, const char *name)
{
	char *text = read_line(dir, name), *at = text;
	struct cpus cpus = {};
	long next = 0;

	while (at && isdigit((unsigned char)*at)) {
		long low = strtol(at, &at, 10), high = *at == '-' ? strtol(at + 1, &at, 10) : low;

		if (low < next || high < low || high >= MAX_CPUS)
			break;
		cpus.at = must(reallocarray(cpus.at, cpus.len + high - low + 1, sizeof(*cpus.at)));
		for (next = low; next <= high; next++)
			cpus.at[cpus.len++] = next;
		at += *at == ',';
	}
	free(text);
	return cpus;
}

/* Every PMU asks about the same CPUs, and a CPU never moves. */
int cpu_socket(int cpu)
{
	static int known[MAX_CPUS];	/* the socket plus one */
	char name[64];

	if (known[cpu] <= 0) {
		snprintf(name, sizeof(name), "cpu%d/topology/physical_package_id", cpu);
		known[cpu] = read_number(cpu_dir(), name, -1) + 1;
	}
	return known[cpu] - 1;
}

static struct cpus node_cpus(int node)
{
	char name[64];

	snprintf(name, sizeof(name), "node%d/cpulist", node);
	return cpus_read(node_dir(), name);
}

int cpus_socket(const struct cpus *cpus)
{
	int socket = cpus->len ? cpu_socket(cpus->at[0]) : -1;

	for (size_t i = 1; i < cpus->len; i++)
		if (cpu_socket(cpus->at[i]) != socket)
			return -1;
	return socket;
}

/* Both lists rise. */
static bool includes(const struct cpus *all, const struct cpus *some)
{
	size_t found = 0;

	for (size_t i = 0; i < all->len && found < some->len; i++)
		found += all->at[i] == some->at[found];
	return found == some->len;
}

int cpus_node(const struct cpus *cpus)
{
	struct vec names = list_dir(node_dir());
	int node, found = -1;
	const char *name;

	vec_for_each(name, &names) {
		struct cpus own;

		if (!cpus->len || sscanf(name, "node%d", &node) != 1)
			continue;
		own = node_cpus(node);
		if (includes(&own, cpus))
			found = node;
		free(own.at);
	}
	vec_free_items(&names);
	return found;
}

int node_socket(int node)
{
	struct cpus cpus = node_cpus(node);
	int socket = cpus_socket(&cpus);

	free(cpus.at);
	return socket;
}

int socket_node(int socket)
{
	struct cpus cpus = cpus_read(cpu_dir(), "present");
	size_t kept = 0;
	int node;

	for (size_t i = 0; i < cpus.len; i++)
		if (socket >= 0 && cpu_socket(cpus.at[i]) == socket)
			cpus.at[kept++] = cpus.at[i];
	cpus.len = kept;
	node = cpus_node(&cpus);
	free(cpus.at);
	return node;
}
