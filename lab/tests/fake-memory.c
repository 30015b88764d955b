// SPDX-License-Identifier: GPL-2.0-only
/*
 * Memory controllers for the host, to preload in front of fake-perf.so. A large memset() or
 * memchr() takes its time at a fixed bandwidth, and is counted in the node of the last mbind().
 *
 * $FAKE_MEMORY has words of "TYPE:CONFIG:NODE:r|w:BYTES", one for each event that counts every
 * so many bytes that are read or written. $FAKE_UID is the user.
 */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LARGE		0x100000
#define BYTES_PER_US	2000
#define MAX_FILES	256
#define REAL(name)	((typeof(name) *)dlsym(RTLD_NEXT, #name))

struct event {
	atomic_size_t *bytes;	/* NULL if it counts none */
	double each;
};

/* By the leader's file */
static struct group {
	struct event members[16];
	size_t size;
} groups[MAX_FILES];

static atomic_size_t moved[2][2];	/* by node, then read and written */
static int node;

uid_t geteuid(void)
{
	return atoi(getenv("FAKE_UID") ?: "0");
}

static void move(size_t size, int written)
{
	usleep(size / BYTES_PER_US);
	moved[node][written] += size;
}

void *memset(void *to, int byte, size_t size)
{
	if (size >= LARGE && byte)
		move(size, 1);
	else
		while (size--)
			((char *)to)[size] = byte;
	return to;
}

void *memchr(const void *in, int byte, size_t size)
{
	if (size >= LARGE)
		move(size, 0);
	for (size_t i = 0; size < LARGE && i < size; i++)
		if (((const char *)in)[i] == (char)byte)
			return (char *)in + i;
	return NULL;
}

static struct event describe(const struct perf_event_attr *attr)
{
	const char *rest = getenv("FAKE_MEMORY") ?: "";
	unsigned int type, config;
	int its_node, length;
	char direction;
	double each;

	for (; sscanf(rest, "%u:%u:%d:%c:%lf%n", &type, &config, &its_node, &direction, &each,
		      &length) == 5; rest += length)
		if (type == attr->type && config == attr->config)
			return (struct event){ &moved[its_node][direction == 'w'], each };
	return (struct event){ };
}

long syscall(long number, ...)
{
	struct group *group;
	long arg[6], fd;
	va_list args;

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		arg[i] = va_arg(args, long);
	va_end(args);
	if (number == SYS_mbind) {
		node = __builtin_ctzl(*(unsigned long *)arg[3]);
		return 0;
	}
	fd = REAL(syscall)(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
	if (number == SYS_perf_event_open && fd >= 0) {
		group = &groups[(int)arg[3] < 0 ? fd : (int)arg[3]];
		group->members[group->size++] = describe((void *)arg[0]);
	}
	return fd;
}

/* A group's counts follow its size and two times. */
ssize_t read(int fd, void *buffer, size_t size)
{
	ssize_t length = REAL(read)(fd, buffer, size);
	__u64 *count = (__u64 *)buffer + 3;

	for (size_t i = 0; length > 0 && fd < MAX_FILES && i < groups[fd].size; i++)
		if (groups[fd].members[i].bytes)
			count[i] += *groups[fd].members[i].bytes / groups[fd].members[i].each;
	return length;
}

int close(int fd)
{
	if (fd >= 0 && fd < MAX_FILES)
		groups[fd].size = 0;
	return REAL(close)(fd);
}
