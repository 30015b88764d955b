// SPDX-License-Identifier: GPL-2.0-only
/* From the counts of an interval to the values of a series. */
#include <math.h>

#include "measure/duration.h"
#include "measure/plan.h"
#include "measure/source.h"
#include "metric/machine.h"

/* Sets the row's reason if the part has no count. */
static struct reading read_part(struct row *row, const struct part *part, double seconds)
{
	const struct group *group = part->event ? part->event->group : NULL;
	const struct source *source = row->source;
	struct reading missing = { .enabled = seconds * 1e9 };

	if (!group || source->reason) {
		row->tally.reason = row->refusal ?: source->reason;
		if (row->tally.reason == source->reason)
			row->tally.detail = source->detail;
		return missing;
	}

	missing.enabled = group->enabled;
	if (!group->running) {
		row->tally.reason = REASON_NO_COUNTER;
		return missing;
	}
	return (struct reading){ part->event->gain, group->enabled, group->running };
}

/* Each part is scaled by its own share. The sum reads like one event that had the least of them. */
static struct reading read_sum(struct row *row, const struct vec *parts, double seconds)
{
	double rate = 0, share = 1;
	struct reading sum = {};
	const struct part *part;

	vec_for_each(part, parts) {
		struct reading one = read_part(row, part, seconds);

		if (!one.running)
			return one;
		rate += (double)one.count / one.running;
		share = fmin(share, (double)one.running / one.enabled);
		sum.enabled += one.enabled;
	}
	sum.enabled /= parts->len;
	sum.running = llround(share * sum.enabled);
	sum.count = llround(rate * sum.running);
	return sum;
}

static void update_counter(struct row *row, struct counter *counter, double seconds)
{
	uint64_t nanoseconds = seconds * 1e9;

	if (counter->parts.len == 1)
		counter->raw = read_part(row, counter->parts.at[0], seconds);
	else if (counter->parts.len)
		counter->raw = read_sum(row, &counter->parts, seconds);
	else if (row->pmu == tool_pmu())
		counter->raw = (struct reading){ nanoseconds, nanoseconds, nanoseconds };
	else
		counter->raw = (struct reading){ llround(machine_time(counter->name) * 1e9),
						 nanoseconds, nanoseconds };
}

static void update_row(struct row *row, double seconds)
{
	struct row *slice;

	row->tally.reason = REASON_NONE;
	row->tally.detail = NULL;
	row->tally.sources = row->source->cpus.len ?: 1;
	for (size_t i = 0; i < row->counters.len; i++) {
		struct counter *counter = row->counters.at[i];

		update_counter(row, counter, seconds);
		row->tally.counts[i] = count_of(counter->raw, counter->snapshot);
		counter->count = count_value(&row->tally.counts[i]);
	}
	row->result = tally_evaluate(&row->tally, &row->bounds);
	vec_for_each(slice, &row->slices)
		update_row(slice, seconds);
}

static void update_subtotal(struct subtotal *subtotal, const struct subtotal *all)
{
	/* Most machines have one socket, and one node. */
	if (subtotal != all && subtotal->rows.len == all->rows.len &&
	    !subtotal->bounds.lacks && !all->bounds.lacks &&
	    subtotal->bounds.peak.bytes_per_second == all->bounds.peak.bytes_per_second)
		subtotal->result = all->result;
	else
		subtotal->result = tallies_evaluate(&subtotal->tallies, &subtotal->bounds);
}

void series_update(struct series *series, double seconds)
{
	struct subtotal *subtotal;
	struct row *row;

	vec_for_each(row, &series->rows)
		update_row(row, seconds);
	update_subtotal(&series->all, &series->all);
	series->total = series->all.result;
	vec_for_each(subtotal, &series->sockets)
		update_subtotal(subtotal, &series->all);
	vec_for_each(subtotal, &series->nodes)
		update_subtotal(subtotal, &series->all);
}

bool series_is_duration(const struct series *series)
{
	const struct row *first = series->rows.at[0];

	return first->pmu == tool_pmu();
}

const char *assumption_of(const struct series *series, const struct row *row)
{
	return row ? row->tally.equation->assumption : series->assumption;
}
