// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stand-in for perf_event_open(), to preload into the command on the host. It finds a PMU by
 * its type under $SYSFS_PATH, and behaves as the files in the PMU's folder fake/ say:
 *
 *   rates     lines of "CONFIG CONFIG1 CONFIG2 CPU PER_SECOND"; "*" matches all. An event counts
 *             the sum of the lines that match it. The file may change at any time.
 *   counters  how many there are. A larger group is refused, and groups take turns.
 *   lax       if it exists, a larger group opens but never runs, as with some of Linux's drivers
 *   errno     every open fails with this number
 *   pinned    how many counters another user holds. A group that needs more does not run.
 *   on_read   a shell script that runs before each read of a group that is on
 *
 * An event stops for good once its PMU is gone or has an empty cpumask. It does not run while
 * the PMU's status is "down".
 *
 * With $FAKE_PERF_STEP each read of a group is that many seconds after the last, so that values
 * are exact; without it, time is real. $FAKE_PERF_LOG gets a line for each event that opens.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MAX_FILES	65536
#define MAX_MEMBERS	64
#define MAX_PMUS	4096
#define REAL(name)	((typeof(name) *)dlsym(RTLD_NEXT, #name))

struct pmu {
	long type;
	char *dir;
	long counters;
	long enabled[64];	/* events, by CPU */
};

struct event {
	struct pmu *pmu;
	long type;
	int cpu;
	__u64 config[3];
	double count;
	struct event *leader;
	/* Of a leader: */
	struct event *members[MAX_MEMBERS];
	long size;
	bool on, stopped;
	double then, enabled, running;
};

static struct pmu pmus[MAX_PMUS];
static struct event *events[MAX_FILES];

static FILE *open_file(const char *dir, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", dir, name);
	return fopen(path, "re");
}

static long number_in(const char *dir, const char *name, long otherwise)
{
	FILE *file = open_file(dir, name);
	long number = 1;

	if (!file)
		return otherwise;
	if (fscanf(file, "%ld", &number) != 1)
		number = 1;
	fclose(file);
	return number;
}

static void learn_pmus(void)
{
	char pattern[PATH_MAX];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "%s/bus/event_source/devices/*", getenv("SYSFS_PATH"));
	if (glob(pattern, 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		long type = number_in(found.gl_pathv[i], "type", 0);
		struct pmu *pmu = &pmus[type % MAX_PMUS];

		free(pmu->dir);
		pmu->type = type;
		pmu->dir = strdup(found.gl_pathv[i]);
	}
	globfree(&found);
}

static struct pmu *find_pmu(long type)
{
	struct pmu *pmu = &pmus[type % MAX_PMUS];

	if (!pmu->dir || number_in(pmu->dir, "type", -1) != type)
		learn_pmus();
	return pmu->dir && number_in(pmu->dir, "type", -1) == type ? pmu : NULL;
}

static struct event *event_of(int fd)
{
	return fd >= 0 && fd < MAX_FILES ? events[fd] : NULL;
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static long refuse(int error)
{
	errno = error;
	return -1;
}

static void log_event(const struct event *event, bool member)
{
	FILE *log = getenv("FAKE_PERF_LOG") ? fopen(getenv("FAKE_PERF_LOG"), "ae") : NULL;

	if (!log)
		return;
	fprintf(log, "%s %#llx %#llx %#llx cpu%d %s\n", strrchr(event->pmu->dir, '/') + 1,
		event->config[0], event->config[1], event->config[2], event->cpu,
		member ? "member" : "leader");
	fclose(log);
}

static long open_event(const struct perf_event_attr *attr, int cpu, int group)
{
	struct event *leader = event_of(group), *event;
	int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	struct pmu *pmu;
	int error;

	if (fd < 0)
		return -1;
	/* Its place is needed to read the PMU's files. */
	REAL(close)(fd);
	pmu = find_pmu(attr->type);
	if (!pmu)
		return refuse(ENOENT);
	pmu->counters = number_in(pmu->dir, "fake/counters", INT_MAX);
	error = number_in(pmu->dir, "fake/errno", 0);
	if (error)
		return refuse(error);
	if (cpu < 0 || cpu >= 64 || (leader && (leader->cpu != cpu || leader->size == MAX_MEMBERS)))
		return refuse(EINVAL);
	if (leader && leader->size >= pmu->counters && !number_in(pmu->dir, "fake/lax", 0))
		return refuse(EINVAL);

	event = calloc(1, sizeof(*event));
	*event = (struct event){
		.pmu = pmu, .type = attr->type, .cpu = cpu,
		.config = { attr->config, attr->config1, attr->config2 },
	};
	log_event(event, leader);
	leader = leader ?: event;
	event->leader = leader;
	leader->members[leader->size++] = event;
	fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	events[fd] = event;
	return fd;
}

long syscall(long number, ...)
{
	long arg[6];
	va_list args;

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		arg[i] = va_arg(args, long);
	va_end(args);
	if (number == SYS_perf_event_open)
		return open_event((void *)arg[0], arg[2], arg[3]);
	return REAL(syscall)(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
}

static void set_on(struct event *leader, bool on)
{
	if (leader->size <= leader->pmu->counters)
		leader->pmu->enabled[leader->cpu] += (on - leader->on) * leader->size;
	leader->on = on;
}

static bool matches(const char *word, __u64 value)
{
	return *word == '*' || strtoull(word, NULL, 0) == value;
}

static double rate_of(const struct event *event)
{
	FILE *file = open_file(event->pmu->dir, "fake/rates");
	double sum = 0, rate;
	char word[4][32];

	if (!file)
		return 0;
	while (fscanf(file, "%31s %31s %31s %31s %lf",
		      word[0], word[1], word[2], word[3], &rate) == 5)
		if (matches(word[0], event->config[0]) && matches(word[1], event->config[1]) &&
		    matches(word[2], event->config[2]) && matches(word[3], event->cpu))
			sum += rate;
	fclose(file);
	return sum;
}

static bool starts_with(const char *dir, const char *name, const char *start)
{
	FILE *file = open_file(dir, name);
	char line[16] = "";

	if (!file)
		return false;
	if (!fgets(line, sizeof(line), file))
		*line = '\0';
	fclose(file);
	return !strncmp(line, start, strlen(start));
}

static void run_script(const struct pmu *pmu)
{
	char command[PATH_MAX];

	snprintf(command, sizeof(command), "sh %s/fake/on_read", pmu->dir);
	if (!access(command + strlen("sh "), F_OK) && system(command))
		abort();
}

static void advance(struct event *leader)
{
	const char *step = getenv("FAKE_PERF_STEP");
	double time = now(), seconds = step ? strtod(step, NULL) : time - leader->then;
	const struct pmu *pmu = leader->pmu;

	if (number_in(pmu->dir, "type", -1) != leader->type ||
	    starts_with(pmu->dir, "cpumask", "\n"))
		leader->stopped = true;
	if (leader->stopped)
		return;
	leader->then = time;
	leader->enabled += seconds;
	if (leader->size > pmu->counters - number_in(pmu->dir, "fake/pinned", 0) ||
	    starts_with(pmu->dir, "status", "down"))
		return;
	if (pmu->enabled[leader->cpu] > pmu->counters)
		seconds = seconds * pmu->counters / pmu->enabled[leader->cpu];
	leader->running += seconds;
	for (long i = 0; i < leader->size; i++)
		leader->members[i]->count += seconds * rate_of(leader->members[i]);
}

int ioctl(int fd, unsigned long request, ...)
{
	va_list args;
	void *arg;

	va_start(args, request);
	arg = va_arg(args, void *);
	va_end(args);
	if (!event_of(fd))
		return REAL(ioctl)(fd, request, arg);
	if (event_of(fd)->leader != event_of(fd))
		return 0;
	if (event_of(fd)->on)
		advance(event_of(fd));
	event_of(fd)->then = now();
	set_on(event_of(fd), request == PERF_EVENT_IOC_ENABLE);
	return 0;
}

/* Only in the format that the command asks for: a group, with both times. */
ssize_t read(int fd, void *buffer, size_t size)
{
	struct event *leader = event_of(fd);
	__u64 *words = buffer;

	if (!leader)
		return REAL(read)(fd, buffer, size);
	if (size < (3 + leader->size) * sizeof(*words))
		return refuse(ENOSPC);
	if (leader->on) {
		run_script(leader->pmu);
		advance(leader);
	}
	words[0] = leader->size;
	words[1] = leader->enabled * 1e9 + 0.5;
	words[2] = leader->running * 1e9 + 0.5;
	for (long i = 0; i < leader->size; i++)
		words[3 + i] = (__s64)(leader->members[i]->count + 0.5);
	return (3 + leader->size) * sizeof(*words);
}

/* The members of a group must be closed last to first, and while it is off or for good. */
int close(int fd)
{
	struct event *event = event_of(fd);

	if (event) {
		set_on(event->leader, false);
		event->leader->size--;
		free(event);
		events[fd] = NULL;
	}
	return REAL(close)(fd);
}
