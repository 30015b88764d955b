/* SPDX-License-Identifier: GPL-2.0-only */
/* CPUs, sockets and NUMA nodes. Each number is -1 where sysfs does not tell. */
#ifndef TOPOLOGY_H
#define TOPOLOGY_H

#include <stddef.h>

struct cpus {
	int *at;
	size_t len;
};

/* From a file such as "0-3,8". Empty if it is absent; free .at. */
struct cpus cpus_read(const char *dir, const char *name);
const char *cpu_dir(void);

/* As perf numbers them: physical_package_id. An offline CPU has none. */
int cpu_socket(int cpu);

/* The one that all of the CPUs are in. */
int cpus_socket(const struct cpus *cpus);
int cpus_node(const struct cpus *cpus);
int node_socket(int node);
int socket_node(int socket);

#endif
