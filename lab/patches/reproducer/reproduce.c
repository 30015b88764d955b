// SPDX-License-Identifier: GPL-2.0-only
/* reproduce timer|leader|sibling: unloads bare_pmu in a way that an unfixed perf cannot bear. */
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SYSFS "/sys/bus/event_source/devices/bare/"

static int open_event(int type, int group)
{
	/* For a software event, config 0 is cpu-clock. */
	struct perf_event_attr attr = { .size = sizeof(attr), .type = type };
	int fd = syscall(SYS_perf_event_open, &attr, -1, 0, group, 0);

	if (fd < 0)
		err(1, "perf_event_open");
	return fd;
}

static __u64 count(int fd)
{
	__u64 value;

	if (read(fd, &value, sizeof(value)) != sizeof(value))
		err(1, "read");
	return value;
}

static void must_run(const char *command)
{
	if (system(command))
		errx(1, "%s failed", command);
}

/* Two events on one counter start the rotation timer, which outlasts them. */
static void rotation_timer(int bare)
{
	int first, second;

	must_run("echo 600000 > " SYSFS "perf_event_mux_interval_ms");
	first = open_event(bare, -1);
	second = open_event(bare, -1);
	close(first);
	close(second);
	must_run("rmmod bare_pmu");
	/* perf frees the context after a grace period. */
	sleep(2);
}

static void leftover(int software, int hardware)
{
	__u64 before;

	close(hardware);
	must_run("rmmod bare_pmu");
	/* This reschedules every PMU that has events on the CPU. */
	close(open_event(PERF_TYPE_SOFTWARE, -1));

	before = count(software);
	usleep(10000);
	if (count(software) <= before)
		errx(1, "the software event has stopped");
	close(software);
}

int main(int argc, char **argv)
{
	FILE *type_file = fopen(SYSFS "type", "r");
	int bare, leader;

	if (argc != 2 || !type_file || fscanf(type_file, "%d", &bare) != 1)
		errx(2, "usage: insmod bare_pmu.ko && reproduce timer|leader|sibling");
	fclose(type_file);

	if (!strcmp(argv[1], "timer")) {
		rotation_timer(bare);
	} else if (!strcmp(argv[1], "leader")) {
		leader = open_event(PERF_TYPE_SOFTWARE, -1);
		leftover(leader, open_event(bare, leader));
	} else {
		leader = open_event(bare, -1);
		leftover(open_event(PERF_TYPE_SOFTWARE, leader), leader);
	}
	return 0;
}
