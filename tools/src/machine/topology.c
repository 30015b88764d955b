// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "machine/topology.h"

#define MAX_CPUS 16384

/* Each number is stored plus one, so that 0 is unknown. A CPU never moves. */
static struct place {
	int socket, node;
	bool online;
} places[MAX_CPUS];

static struct {
	char *online;		/* the file's text */
	struct cpus seen;	/* all that have been online */
	struct cpus sockets;	/* their IDs, rising */
	bool has_dark_node;	/* with CPUs, none of which has been online */
} topology;

const char *cpu_dir(void)
{
	static const char *dir;

	if (!dir)
		dir = sysfs_path("devices/system/cpu");
	return dir;
}

static void add_number(struct cpus *list, int number)
{
	list->at = must(reallocarray(list->at, list->len + 1, sizeof(*list->at)));
	list->at[list->len++] = number;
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

static int read_topology(int cpu, const char *file)
{
	char name[64];

	snprintf(name, sizeof(name), "cpu%d/topology/%s", cpu, file);
	return read_number(cpu_dir(), name, -1);
}

static int position(const struct cpus *list, int number)
{
	for (size_t i = 0; i < list->len; i++)
		if (list->at[i] == number)
			return i;
	return -1;
}

static int compare_numbers(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static void learn_socket(int cpu)
{
	int socket = read_topology(cpu, "physical_package_id");
	struct cpus *sockets = &topology.sockets;

	if (socket < 0)
		return;
	places[cpu].socket = socket + 1;
	add_number(&topology.seen, cpu);
	if (position(sockets, socket) >= 0)
		return;
	add_number(sockets, socket);
	qsort(sockets->at, sockets->len, sizeof(*sockets->at), compare_numbers);
}

/* A node's cpulist has only online CPUs, but its links also lead to the others. */
static bool links_to_cpus(const char *dir)
{
	struct vec names = list_dir(dir);
	bool found = false;
	const char *name;
	int cpu;

	vec_for_each(name, &names)
		found |= sscanf(name, "cpu%d", &cpu) == 1;
	vec_free_items(&names);
	return found;
}

static void learn_node(const char *dir, int node)
{
	struct cpus cpus = cpus_read(dir, "cpulist");

	for (size_t i = 0; i < cpus.len; i++)
		places[cpus.at[i]].node = node + 1;
	if (!cpus.len && node_socket(node) < 0 && links_to_cpus(dir))
		topology.has_dark_node = true;
	free(cpus.at);
}

static void learn_nodes(void)
{
	char *top = sysfs_path("devices/system/node");
	struct vec names = list_dir(top);
	const char *name;
	int node;

	topology.has_dark_node = false;
	vec_for_each(name, &names) {
		char *dir = format("%s/%s", top, name);

		if (sscanf(name, "node%d", &node) == 1)
			learn_node(dir, node);
		free(dir);
	}
	vec_free_items(&names);
	free(top);
}

/* It is read every few seconds, so the file stays open. Free the text. */
static char *read_online(void)
{
	static int fd = -1;
	char text[4096];
	ssize_t len;

	if (fd < 0) {
		char *path = format("%s/online", cpu_dir());

		fd = open(path, O_RDONLY | O_CLOEXEC);
		free(path);
	}
	len = fd < 0 ? 0 : pread(fd, text, sizeof(text), 0);
	return must(strndup(text, len > 0 ? len : 0));
}

bool topology_refresh(void)
{
	char *text = read_online();
	bool changed = !topology.online || !streq(text, topology.online);
	struct cpus online;

	free(topology.online);
	topology.online = text;
	if (!changed)
		return false;

	for (size_t i = 0; i < topology.seen.len; i++)
		places[topology.seen.at[i]].online = false;
	online = cpus_read(cpu_dir(), "online");
	for (size_t i = 0; i < online.len; i++) {
		places[online.at[i]].online = true;
		if (!places[online.at[i]].socket)
			learn_socket(online.at[i]);
	}
	free(online.at);
	learn_nodes();
	return true;
}

static void load(void)
{
	if (!topology.online)
		topology_refresh();
}

/* True also where sysfs does not tell. */
bool cpu_is_online(int cpu)
{
	load();
	return !*topology.online || places[cpu].online;
}

int cpu_socket(int cpu)
{
	load();
	return places[cpu].socket - 1;
}

static int cpu_node(int cpu)
{
	load();
	return places[cpu].node - 1;
}

int cpu_die(int cpu)
{
	return read_topology(cpu, "die_id");
}

/* The place that the CPUs share, of those that @other puts in @within if it is given. */
static int common_place(const struct cpus *cpus, int (*place_of)(int cpu),
			int (*other)(int cpu), int within)
{
	int common = -1;

	load();
	for (size_t i = 0; i < cpus->len; i++) {
		int place = place_of(cpus->at[i]);

		if (place < 0 || (other && other(cpus->at[i]) != within))
			continue;
		if (common >= 0 && place != common)
			return -1;
		common = place;
	}
	return common;
}

int cpus_socket(const struct cpus *cpus)
{
	return common_place(cpus, cpu_socket, NULL, 0);
}

int cpus_node(const struct cpus *cpus)
{
	return common_place(cpus, cpu_node, NULL, 0);
}

int node_socket(int node)
{
	if (node < 0)
		return -1;
	return common_place(&topology.seen, cpu_socket, cpu_node, node);
}

int socket_node(int socket)
{
	if (socket < 0)
		return -1;
	return common_place(&topology.seen, cpu_node, cpu_socket, socket);
}

int only_socket(void)
{
	load();
	return topology.has_dark_node ? -1 : cpus_socket(&topology.seen);
}

int only_node(void)
{
	load();
	return topology.has_dark_node ? -1 : cpus_node(&topology.seen);
}

int socket_count(void)
{
	load();
	return topology.sockets.len;
}

bool socket_exists(int socket)
{
	load();
	return position(&topology.sockets, socket) >= 0;
}

/* A socket that has no CPUs, and is known only from pmus.json, keeps its number. */
int socket_index(int socket)
{
	int index;

	load();
	index = position(&topology.sockets, socket);
	return index < 0 ? socket : index;
}

int socket_at(int index)
{
	load();
	return topology.sockets.at[index];
}
