// SPDX-License-Identifier: GPL-2.0-only
/* Opens and reads perf events, and explains why the kernel refused one. */
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "measure/measure.h"

struct group_reading {
	uint64_t members;
	uint64_t enabled;
	uint64_t running;
	uint64_t counts[];
};

static int open_event(const struct pmu *pmu, const struct counter *counter, int leader)
{
	/* Headers before Linux 6.3 lack config3, which follows sig_data. */
	union {
		struct perf_event_attr attr;
		uint64_t words[PERF_ATTR_SIZE_VER7 / sizeof(uint64_t) + 1];
	} event = {};
	int owner = pmu_owner(pmu);

	if (owner < 0) {
		errno = ENODEV;
		return -1;
	}
	event.attr.size = sizeof(event.words);
	event.attr.type = strtoul(pmu_attr(pmu, "type"), NULL, 10);
	event.attr.config = counter->encoding.config[0];
	event.attr.config1 = counter->encoding.config[1];
	event.attr.config2 = counter->encoding.config[2];
	event.words[ARRAY_LEN(event.words) - 1] = counter->encoding.config[3];
	event.attr.disabled = leader < 0;
	event.attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
				 PERF_FORMAT_TOTAL_TIME_RUNNING;
	return syscall(SYS_perf_event_open, &event.attr, -1, owner, leader, PERF_FLAG_FD_CLOEXEC);
}

static void exit_refused(const struct series *series, const struct pmu *pmu,
			 const struct counter *counter)
{
	if (errno == EACCES || errno == EPERM)
		errx(EXIT_FAILURE,
		     "no permission to count on %s: run as root or with CAP_PERFMON, or set kernel.perf_event_paranoid to 0 (it is %s)",
		     pmu->name, read_line("/proc/sys/kernel", "perf_event_paranoid") ?: "unknown");
	if (errno == EINVAL && *series->filter)
		errx(EXIT_FAILURE,
		     "%s refuses %s with %s: the filters conflict, or the event does not take them",
		     pmu->name, counter->terms, series->filter);
	if (errno == EINVAL)
		errx(EXIT_FAILURE, "%s refuses %s: the device cannot count it",
		     pmu->name, counter->terms);
	err(EXIT_FAILURE, "cannot open %s on %s", counter->terms, pmu->name);
}

/* NULL, or the first device-wide filter on which the two disagree. */
static char *shared_conflict(const struct pmu *pmu, const struct counter *a,
			     const struct counter *b)
{
	const struct field *field;

	if (a->is_clock || b->is_clock)
		return NULL;
	vec_for_each(field, &pmu->fields) {
		uint64_t first = field_value(field, &a->encoding);
		uint64_t second = field_value(field, &b->encoding);

		if (field->shared && first != second)
			return format("%s=%" PRIu64 " conflicts with %s=%" PRIu64 ", as %s %s",
				      field->name, first, field->name, second, pmu->name,
				      "has one such filter for all its counters");
	}
	return NULL;
}

/* Returns the counter that did not fit in the group, with the others closed again. */
static struct counter *open_group(struct row *row)
{
	const struct counter *leader = row->counters.at[0];
	struct counter *counter, *earlier;

	vec_for_each(counter, &row->counters) {
		counter->fd = open_event(row->pmu, counter, counter == leader ? -1 : leader->fd);
		if (counter->fd < 0)
			break;
	}
	vec_for_each(earlier, &row->counters) {
		if (!counter || earlier == counter)
			break;
		close(earlier->fd);
	}
	return counter;
}

static void open_row(const struct series *series, struct row *row)
{
	struct counter *misfit = open_group(row), *counter;

	row->grouped = !misfit;
	if (row->grouped)
		return;
	if (errno == ENODEV) {
		warnx("%s: %s is not measured: its CPUs are offline, or it is being removed",
		      series->label, row->pmu->name);
		vec_for_each(counter, &row->counters)
			counter->fd = -1;
		return;
	}

	vec_for_each(counter, &row->counters) {
		counter->fd = open_event(row->pmu, counter, -1);
		if (counter->fd < 0)
			exit_refused(series, row->pmu, counter);
	}
	vec_for_each(counter, &row->counters) {
		char *conflict = shared_conflict(row->pmu, counter, misfit);

		if (conflict)
			errx(EXIT_FAILURE, "%s: %s", series->label, conflict);
	}
	if (row == series->rows.at[0])
		warnx("%s: %s cannot count these events as a group, so they are counted separately",
		      series->label, row->pmu->name);
}

/* Says it once: the share of time measured shows the rest. */
static void warn_of_turns(const struct vec *plan)
{
	const struct series *series;
	const struct row *row, *other;
	struct vec seen = {};

	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows) {
			vec_for_each(other, &seen) {
				char *conflict;

				if (other->pmu != row->pmu)
					continue;
				conflict = shared_conflict(row->pmu, other->counters.at[0],
							   row->counters.at[0]);
				if (conflict) {
					warnx("%s; they take turns", conflict);
					return;
				}
			}
			vec_add(&seen, row);
		}
	}
}

static void start_row(const struct series *series, const struct row *row)
{
	const struct counter *counter;

	vec_for_each(counter, &row->counters)
		if (counter->fd >= 0 && ioctl(counter->fd, PERF_EVENT_IOC_ENABLE, 0))
			err(EXIT_FAILURE, "cannot start %s", series->label);
}

void counters_open(const struct vec *plan)
{
	const struct series *series;
	struct row *row;

	vec_for_each(series, plan)
		vec_for_each(row, &series->rows)
			open_row(series, row);
	warn_of_turns(plan);

	vec_for_each(series, plan)
		vec_for_each(row, &series->rows)
			start_row(series, row);
}

static void advance(struct counter *counter, struct reading now)
{
	double enabled = now.enabled - counter->last.enabled;
	double running = now.running - counter->last.running;

	counter->raw = (struct reading){ now.count - counter->last.count, enabled, running };
	counter->seconds = enabled / 1e9;
	counter->share = running && enabled ? running / enabled : 0;
	counter->count = counter->share ? (now.count - counter->last.count) / counter->share : NAN;
	counter->last = now;
}

/* Ends the interval of each of the row's counters and begins the next. */
void counters_read(struct row *row)
{
	size_t members = row->grouped ? row->counters.len : 1;
	ssize_t size = sizeof(struct group_reading) + members * sizeof(uint64_t);
	struct group_reading *group = zalloc(size);
	bool valid = false, owned = false;

	for (size_t i = 0; i < row->counters.len; i++) {
		struct counter *counter = row->counters.at[i];
		struct reading now = counter->last;

		if (i % members == 0) {
			valid = read(counter->fd, group, size) == size;
			owned = pmu_owner(row->pmu) >= 0;
		}
		if (valid) {
			now.count = group->counts[i % members];
			now.enabled = group->enabled;
			now.running = group->running;
		}
		/* Without an owner the events stand still, which would look like no traffic. */
		if (!owned)
			counter->last = now;
		advance(counter, now);
	}
	free(group);
}
