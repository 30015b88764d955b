// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/text.h"
#include "measure/connect.h"
#include "measure/refusal.h"
#include "measure/source.h"

static bool has_capability(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};

	syscall(SYS_capget, &header, data);
	return data[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability);
}

/* Debian and Ubuntu add levels above 2, at which the call is for CAP_SYS_ADMIN alone. */
static void explain_permission(reporter_fn *report, const char *pmu)
{
	long level = read_number("/proc/sys/kernel", "perf_event_paranoid", 2);

	if (level <= 0 || has_capability(CAP_SYS_ADMIN) ||
	    (level <= 2 && has_capability(CAP_PERFMON)))
		report("no permission to count on %s, though this process has the privilege: %s",
		       pmu, "a container, a seccomp filter or a security module forbids it");
	else
		report("no permission to count on %s: run as root or with %s, or %s (it is %ld)",
		       pmu, level <= 2 ? "CAP_PERFMON" : "CAP_SYS_ADMIN",
		       "set kernel.perf_event_paranoid to 0", level);
}

/* Asks again, this time listening to the driver. NULL if it gives no reason. */
static const char *kernel_reason(struct row *row)
{
	int listener = *row->pmu->platform_device ? refusal_listen() : -1;
	const struct counter *refused;

	if (listener < 0)
		return NULL;
	source_connect(row, &refused);
	return refusal_reason(listener);
}

static void explain_refusal(struct row *row, const struct counter *counter, int error,
			    enum strictness strictness)
{
	reporter_fn *report = strictness == PLAN_STRICT ? fail : complain_once;
	reporter_fn *give_up = strictness == PLAN_RUNNING ? complain_once : fail;
	const char *pmu = row->pmu->name, *filter = row->series->filter;
	/* Closing a tracepoint takes a while, which a running measurement cannot spare. */
	bool asks = strictness != PLAN_RUNNING && (error == EINVAL || error == EBUSY);
	const char *reason = asks ? kernel_reason(row) : NULL;

	if (reason)
		report("%s refuses %s%s%s: %s", pmu, counter->terms, *filter ? " with " : "",
		       filter, reason);
	else if (error == EACCES || error == EPERM)
		explain_permission(give_up, pmu);
	else if (error == EMFILE)
		give_up("too many events: name fewer, or raise 'ulimit -Hn'");
	else if (error == ENODEV && strictness != PLAN_RUNNING)
		complain_once("%s is not measured: its CPUs are offline, or it is being removed",
			      pmu);
	else if (error == EINVAL && *row->series->filter)
		report("%s refuses %s with %s: %s", pmu, counter->terms, row->series->filter,
		       "the filters conflict, or the event does not take them");
	else if (error == EINVAL)
		report("%s refuses %s: the device cannot count it", pmu, counter->terms);
	else if (error != ENODEV)
		report("cannot open %s on %s: %s", counter->terms, pmu, strerror(error));
}

/* NULL, or the first device-wide filter on which the two disagree; free it. */
static char *shared_conflict(const struct pmu *pmu, const struct counter *a,
			     const struct counter *b)
{
	const struct field *field;

	if (!a || !b || a->is_clock || b->is_clock)
		return NULL;
	vec_for_each(field, pmu_fields(pmu)) {
		uint64_t first = field_value(field, &a->encoding);
		uint64_t second = field_value(field, &b->encoding);

		if (field->shared && first != second)
			return format("%s=%" PRIu64 " conflicts with %s=%" PRIu64 ", as %s %s",
				      field->name, first, field->name, second, pmu->name,
				      "has one such filter for all its counters");
	}
	return NULL;
}

static const struct counter *first_filtered(const struct row *row)
{
	const struct counter *counter;

	vec_for_each(counter, &row->counters)
		if (!counter->is_clock)
			break;
	return counter;
}

static void explain_split(const struct row *row, enum strictness strictness)
{
	reporter_fn *report = strictness == PLAN_STRICT ? fail : complain_once;
	const struct counter *counter;

	vec_for_each(counter, &row->counters) {
		char *conflict = shared_conflict(row->pmu, first_filtered(row), counter);

		if (conflict)
			report("%s: %s", row->series->label, conflict);
		free(conflict);
	}
	if (row == row->series->rows.at[0])
		complain_once("%s: %s cannot count these events as a group, so %s",
			      row->series->label, row->pmu->name, "they are counted separately");
}

/* Says it once: the share of time measured shows the rest. */
static void warn_of_turns(const struct vec *plan)
{
	const struct series *series;
	struct map firsts = {};
	const struct row *row;
	char *conflict = NULL;

	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows) {
			const struct counter *first = map_get(&firsts, row->pmu->name);

			if (!first)
				map_set(&firsts, row->pmu->name, first_filtered(row));
			else if (!conflict)
				conflict = shared_conflict(row->pmu, first, first_filtered(row));
		}
	}
	if (conflict)
		complain("%s; they take turns", conflict);
	map_clear(&firsts);
}

/* Adds the row, and those of its slices, if it lacks events or is about to. */
static void add_if_waiting(struct vec *waiting, struct row *row)
{
	struct counter *counter;
	bool connected = true;
	struct row *slice;

	vec_for_each(counter, &row->counters) {
		if (row->source->broken)
			counter->event = NULL;
		connected &= !!counter->event;
	}
	if (!connected)
		vec_add(waiting, row);
	vec_for_each(slice, &row->slices)
		add_if_waiting(waiting, slice);
}

static void connect_row(struct row *row, enum strictness strictness)
{
	const struct counter *refused;
	int error = source_connect(row, &refused);

	if (error)
		explain_refusal(row, refused, -error, strictness);
	else if (!row->metric->ungrouped && !row_is_one_group(row))
		explain_split(row, strictness);
}

void plan_connect(const struct vec *plan, enum strictness strictness)
{
	const struct series *series;
	struct vec waiting = {};
	size_t most = 0;
	struct row *row;

	vec_for_each(series, plan)
		vec_for_each(row, &series->rows)
			add_if_waiting(&waiting, row);
	sources_close_broken();

	/* Larger groups go first, so that smaller ones can share their counters. */
	vec_for_each(row, &waiting)
		if (row->counters.len > most)
			most = row->counters.len;
	for (; most; most--)
		vec_for_each(row, &waiting)
			if (row->counters.len == most)
				connect_row(row, strictness);
	free(waiting.at);

	if (strictness != PLAN_RUNNING)
		warn_of_turns(plan);
}
