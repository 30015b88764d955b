/* SPDX-License-Identifier: GPL-2.0-only */
/* CPUs, sockets and NUMA nodes. Each number is -1 where sysfs does not tell. */
#ifndef TOPOLOGY_H
#define TOPOLOGY_H

#include <stdbool.h>
#include <stddef.h>

struct cpus {
	int *at;
	size_t len;
};

/* From a file such as "0-3,8". Empty if it is absent; free .at. */
struct cpus cpus_read(const char *dir, const char *name);
const char *cpu_dir(void);

/* Reads which CPUs are online, and returns whether that has changed. */
bool topology_refresh(void);
bool cpu_is_online(int cpu);

/* As perf numbers them. sysfs tells only of online CPUs, but what was once seen is kept. */
int cpu_socket(int cpu);
int cpu_die(int cpu);

/* The one that all of the CPUs are in, as far as their places are known. */
int cpus_socket(const struct cpus *cpus);
int cpus_node(const struct cpus *cpus);
int node_socket(int node);
int socket_node(int socket);

/* The one that has all of the machine's CPUs. */
int only_socket(void);
int only_node(void);

/* Firmware's IDs can be 36 and 2364; their indexes are 0 and 1. */
int socket_count(void);
bool socket_exists(int socket);
int socket_index(int socket);
int socket_at(int index);

#endif
