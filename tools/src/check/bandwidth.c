// SPDX-License-Identifier: GPL-2.0-only
/* The memory bandwidth metrics against known traffic, on one NUMA node after another. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/check.h"

#define IDLE_US		300000
#define LOAD_US		1000000
/* A metric passes between 1 / TOLERANCE and TOLERANCE times what was moved. */
#define TOLERANCE	1.25

/* The writes are not held against the sum: a cache may read each line that it is to write. */
static const struct {
	const char *name;
	enum direction direction;
} metrics[] = {
	{ MEMORY_READ_BANDWIDTH, READS },
	{ MEMORY_BANDWIDTH, READS },
	{ MEMORY_WRITE_BANDWIDTH, WRITES },
};

/* One interval of one series, in bytes a second */
struct sample {
	double total, seconds;
	double *rows;
};

static const struct series *find_series(const struct session *session, const char *name)
{
	const struct series *series;

	vec_for_each(series, &session->plan)
		if (streq(series->metric->name, name))
			break;
	return series;
}

/* Ends the interval, and fills a sample for each of metrics[]. */
static void take_samples(struct session *session, struct sample *sample)
{
	session_read(session);
	for (size_t i = 0; i < ARRAY_LEN(metrics); i++, sample++) {
		const struct series *series = find_series(session, metrics[i].name);
		const struct row *row;
		double *next;

		if (!series)
			continue;
		next = zalloc((series->rows.len + 1) * sizeof(*next));
		*sample = (struct sample){ series->total.value, series->total.seconds, next };
		for (size_t nr = 0; nr < series->rows.len; nr++) {
			row = series->rows.at[nr];
			next[nr] = row->result.value;
		}
	}
}

static double excess_of(const struct sample *idle, const struct sample *load, size_t row)
{
	return load->rows[row] - idle->rows[row];
}

/* The PMUs that gained at least a quarter as much as the busiest, in words */
static char *list_answers(struct finding *finding, const struct series *series,
			  const struct sample *idle, const struct sample *load)
{
	struct vec shown = {};
	double most = 0;

	for (size_t i = 0; i < series->rows.len; i++)
		most = fmax(most, excess_of(idle, load, i));
	for (size_t i = 0; i < series->rows.len; i++) {
		const struct row *row = series->rows.at[i];

		if (!(excess_of(idle, load, i) >= most / 4))
			continue;
		vec_add(&finding->answered, row->pmu->name);
		vec_add(&shown, row->node < 0 || row->node == finding->node ? row->pmu->name :
			format("%s (which is placed in node %d)", row->pmu->name, row->node));
	}
	return vec_join(&shown, ", ");
}

static void judge(struct finding *finding, const struct series *series, const char *verb,
		  double bytes, const struct sample *before, const struct sample *load,
		  const struct sample *after)
{
	double moved = bytes / load->seconds, idle = (before->total + after->total) / 2;
	double noise = fabs(before->total - after->total) + idle / 20;
	double excess = load->total - idle;

	if (!isfinite(excess / moved)) {
		finding->text = "it could not be measured; see 'mmio-pmu stat'";
	} else if (noise > fmax(moved, excess) / 10) {
		finding->text = format("too busy: %.2f GB/s before, %.2f after, %.2f of ours",
				       before->total / 1e9, after->total / 1e9, moved / 1e9);
	} else if (excess <= 2 * noise + moved / 1000) {
		finding->text = format("no PMU saw the %.2f GB/s that were %s", moved / 1e9, verb);
	} else {
		finding->ratio = excess / moved;
		finding->verdict = fmax(finding->ratio, 1 / finding->ratio) <= TOLERANCE ? PASSED :
											    FAILED;
		finding->text = format("%#.3g times the %.2f GB/s that were %s, on %s%s",
				       finding->ratio, moved / 1e9, verb,
				       list_answers(finding, series, before, load),
				       finding->verdict == PASSED ? "" :
				       "; see the formula's factor, and whether each controller has a PMU");
	}
}

static void sample_idle(struct session *session, struct sample *samples)
{
	session_restart(session);
	usleep(IDLE_US);
	take_samples(session, samples);
}

static void check_direction(struct check *check, struct session *session, struct made_traffic *traffic,
			    enum direction direction)
{
	struct sample before[ARRAY_LEN(metrics)], load[ARRAY_LEN(metrics)];
	struct sample after[ARRAY_LEN(metrics)];
	const char *why = traffic->fault;
	double bytes = 0;

	if (!why && !traffic->exceeds_caches)
		why = "too little of its memory is free to get past the caches";
	if (!why) {
		sample_idle(session, before);
		traffic_start(traffic, direction);
		usleep(LOAD_US);
		bytes = traffic_stop(traffic);
		take_samples(session, load);
		sample_idle(session, after);
	}
	for (size_t i = 0; i < ARRAY_LEN(metrics); i++) {
		const struct series *series = find_series(session, metrics[i].name);
		struct finding *finding;

		if (!series || metrics[i].direction != direction)
			continue;
		finding = add_finding(&check->metrics, metrics[i].name, NOT_TESTABLE, why);
		finding->node = traffic->node;
		if (!why)
			judge(finding, series, direction == READS ? "read" : "written", bytes,
			      &before[i], &load[i], &after[i]);
		finding->text = format("node %d: %s", traffic->node, finding->text);
	}
}

static bool has_memory_metric(const struct pmu *pmu)
{
	const struct metric *metric;

	vec_for_each(metric, &pmu->metrics)
		for (size_t i = 0; i < ARRAY_LEN(metrics); i++)
			if (streq(metric->name, metrics[i].name))
				return true;
	return false;
}

/* Traffic spreads over a node's controllers, so all are measured if any is asked for. */
void check_bandwidth(struct check *check, const struct vec *asked)
{
	struct session_options options = check->session;
	struct vec nodes = traffic_on_all_nodes();
	struct session *session;
	struct made_traffic *traffic;
	const struct pmu *pmu;

	vec_for_each(pmu, asked)
		if (has_memory_metric(pmu))
			break;
	if (!pmu) {
		add_finding(&check->metrics, MEMORY_BANDWIDTH, NOT_TESTABLE,
			    "none of these PMUs has a formula for it");
		return;
	}
	options.if_present = true;
	for (size_t i = 0; i < ARRAY_LEN(metrics); i++)
		vec_add(&options.requests, metrics[i].name);
	session = session_open(&options);
	if (!session->plan.len) {
		add_finding(&check->metrics, MEMORY_BANDWIDTH, NOT_TESTABLE,
			    "it could not be measured; see 'mmio-pmu stat'");
		return;
	}
	vec_for_each(traffic, &nodes) {
		show_progress("Checking metrics: node %d", traffic->node);
		traffic_prepare(traffic);
		check_direction(check, session, traffic, READS);
		check_direction(check, session, traffic, WRITES);
		traffic_release(traffic);
	}
}
