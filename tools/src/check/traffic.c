// SPDX-License-Identifier: GPL-2.0-only
/* Reading and writing a known number of bytes in the memory of one NUMA node. */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check/check.h"

#define MIB		((size_t)1 << 20)
#define MOST_WORKERS	16
#define MOST_NODES	1024
/* sysfs does not show every system cache, and some have hundreds of MiB. */
#define LEAST_WANTED	(1024 * MIB)
#define FILLER		0x5a

struct worker {
	struct made_traffic *traffic;
	pthread_t thread;
	int cpu;		/* -1 for any */
	char *begin, *end;
	size_t bytes;
};

static char *node_dir(int node)
{
	return sysfs_path(format("devices/system/node/node%d", node));
}

/* A kernel without NUMA has the one node 0. */
struct vec traffic_on_all_nodes(void)
{
	struct cpus nodes = cpus_read(sysfs_path("devices/system/node"), "has_memory");
	struct vec all = {};

	for (size_t i = 0; i < MAX(nodes.len, 1); i++) {
		struct made_traffic *traffic = zalloc(sizeof(*traffic));

		traffic->node = nodes.len ? nodes.at[i] : 0;
		vec_add(&all, traffic);
	}
	free(nodes.at);
	return all;
}

/* Every cache that the CPUs have, each once */
static size_t cache_bytes(const struct cpus *cpus)
{
	size_t bytes = 0;

	for (size_t i = 0; i < cpus->len; i++) {
		for (int index = 0; ; index++) {
			char *dir = format("%s/cpu%d/cache/index%d", cpu_dir(), cpus->at[i], index);
			struct cpus sharers = cpus_read(dir, "shared_cpu_list");

			if (!sharers.len)
				break;
			bytes += atol(read_line(dir, "size") ?: "") * 1024 / sharers.len;
			free(sharers.at);
		}
	}
	return bytes;
}

/* What is free, or clean enough to be dropped */
static size_t spare_bytes(int node)
{
	FILE *file = fopen(format("%s/meminfo", node_dir(node)), "re");
	size_t bytes = 0, kib;
	char line[128];

	if (!file)
		return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "Node %*d MemFree: %zu", &kib) == 1 ||
		    sscanf(line, "Node %*d Inactive(file): %zu", &kib) == 1)
			bytes += kib * 1024;
	fclose(file);
	return bytes;
}

/* A kernel without NUMA has no such call, and needs none. */
static bool bind_to_node(const struct made_traffic *traffic)
{
	unsigned long mask[MOST_NODES / LONG_BIT] = {};

	mask[traffic->node % MOST_NODES / LONG_BIT] = 1UL << traffic->node % LONG_BIT;
	return !syscall(SYS_mbind, traffic->buffer, traffic->size, MPOL_BIND, mask, MOST_NODES + 1,
			0) || !file_exists(sysfs_path("devices/system"), "node");
}

/* Takes at most a quarter of the node's spare memory. */
void traffic_prepare(struct made_traffic *traffic)
{
	struct cpus cpus = cpus_read(node_dir(traffic->node), "cpulist");
	size_t workers = MIN(cpus.len ?: (size_t)sysconf(_SC_NPROCESSORS_ONLN), MOST_WORKERS);
	size_t caches = cache_bytes(&cpus), share;

	share = MIN(MAX(16 * caches, LEAST_WANTED), spare_bytes(traffic->node) / 4) / workers;
	share -= share % MIB;
	traffic->size = share * workers;
	traffic->exceeds_caches = traffic->size >= 8 * caches;
	traffic->buffer = mmap(NULL, traffic->size, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (traffic->buffer == MAP_FAILED || !bind_to_node(traffic)) {
		traffic->fault = format("cannot use its memory: %s",
					strerror(share ? errno : ENOMEM));
		workers = 0;
	} else {
		madvise(traffic->buffer, traffic->size, MADV_HUGEPAGE);
	}
	for (size_t i = 0; i < workers; i++) {
		struct worker *worker = zalloc(sizeof(*worker));

		worker->traffic = traffic;
		worker->cpu = cpus.len ? cpus.at[i * cpus.len / workers] : -1;
		worker->begin = traffic->buffer + i * share;
		worker->end = worker->begin + share;
		vec_add(&traffic->workers, worker);
	}
	free(cpus.at);

	/* Until a page is written, it is the kernel's one page of zeroes. */
	traffic_start(traffic, WRITES);
	traffic_stop(traffic);
}

/* Each pass is whole, so that no byte is still in a cache when its turn comes again. */
static void *work(void *data)
{
	struct worker *worker = data;
	struct made_traffic *traffic = worker->traffic;
	size_t size = worker->end - worker->begin;
	cpu_set_t cpu = {};

	if (worker->cpu >= 0) {
		CPU_SET(worker->cpu, &cpu);
		sched_setaffinity(0, sizeof(cpu), &cpu);
	}
	worker->bytes = 0;
	do {
		if (traffic->directions & WRITES) {
			memset(worker->begin, FILLER, size);
			worker->bytes += size;
		}
		/* The C library has the machine's fastest loop, and this one never ends early. */
		if (traffic->directions & READS && !memchr(worker->begin, ~FILLER, size))
			worker->bytes += size;
	} while (!traffic->stop);
	return NULL;
}

void traffic_start(struct made_traffic *traffic, enum direction directions)
{
	struct worker *worker;

	traffic->directions = directions;
	traffic->stop = false;
	vec_for_each(worker, &traffic->workers) {
		errno = pthread_create(&worker->thread, NULL, work, worker);
		if (errno)
			err(EXIT_FAILURE, "cannot start a thread");
	}
}

/* Returns the bytes that were moved. */
double traffic_stop(struct made_traffic *traffic)
{
	struct worker *worker;
	double bytes = 0;

	traffic->stop = true;
	vec_for_each(worker, &traffic->workers) {
		pthread_join(worker->thread, NULL);
		bytes += worker->bytes;
	}
	return bytes;
}

void traffic_release(struct made_traffic *traffic)
{
	if (traffic->buffer != MAP_FAILED)
		munmap(traffic->buffer, traffic->size);
}

/* Reads and writes on all nodes at once, unless the user has declined that. */
struct vec load_begin(const struct check *check)
{
	struct made_traffic *traffic;
	struct vec nodes = {};

	if (!check->no_traffic)
		nodes = traffic_on_all_nodes();
	vec_for_each(traffic, &nodes) {
		show_progress("Starting traffic on node %d", traffic->node);
		traffic_prepare(traffic);
	}
	vec_for_each(traffic, &nodes)
		traffic_start(traffic, READS | WRITES);
	return nodes;
}

void load_end(const struct vec *nodes)
{
	struct made_traffic *traffic;

	vec_for_each(traffic, nodes) {
		traffic_stop(traffic);
		traffic_release(traffic);
	}
}
