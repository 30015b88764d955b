// SPDX-License-Identifier: GPL-2.0-only
/* The memory bandwidth metrics against known traffic, on one NUMA node after another. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/check.h"
#include "render/quantity.h"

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
	struct result total;
	double *rows;
};

/* One metric before, under and after one node's traffic */
struct trial {
	const struct series *series;
	struct finding *finding;
	struct sample before, load, after;
	const char *share_of_peak;	/* under the load, as the end of a sentence */
};

bool is_checked_bandwidth(const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(metrics); i++)
		if (streq(name, metrics[i].name))
			return true;
	return false;
}

static struct sample sample_of(const struct series *series)
{
	struct sample sample = { series->total, zalloc((series->rows.len + 1) * sizeof(double)) };

	for (size_t i = 0; i < series->rows.len; i++) {
		const struct row *row = series->rows.at[i];

		sample.rows[i] = row->result.value;
	}
	return sample;
}

/* Of the node's own peak, or failing that of the machine's */
static const char *share_of_peak(const struct series *series, int node)
{
	const struct result *result = &series->total;
	const struct subtotal *subtotal;

	vec_for_each(subtotal, &series->nodes)
		if (subtotal->id == node && subtotal->result.peak.bytes_per_second)
			result = &subtotal->result;

	if (!result->peak.bytes_per_second)
		return ", with no peak known";
	return format(", at %s%.0f%% of the peak of %s", result->peak.upper_bound ? "least " : "",
		      100 * result->value / result->peak.bytes_per_second,
		      quantity(result->peak.bytes_per_second, "B/s").text);
}

static double excess_of(const struct trial *trial, size_t row)
{
	return trial->load.rows[row] - trial->before.rows[row];
}

/* Lists the PMUs that gained at least a quarter as much as the busiest, and words them. */
static char *list_answers(const struct trial *trial)
{
	const struct vec *rows = &trial->series->rows;
	struct finding *finding = trial->finding;
	struct vec misplaced = {};
	double most = 0;
	char *text;

	for (size_t i = 0; i < rows->len; i++)
		most = fmax(most, excess_of(trial, i));

	for (size_t i = 0; i < rows->len; i++) {
		const struct row *row = rows->at[i];

		if (excess_of(trial, i) < most / 4)
			continue;
		vec_add(&finding->answered, row->pmu->name);
		if (row->node >= 0 && row->node != finding->node)
			vec_add(&misplaced,
				format("%s is placed in node %d", row->pmu->name, row->node));
	}

	text = format("%zu of %zu PMUs", finding->answered.len, rows->len);
	if (misplaced.len)
		return format("%s (%s)", text, vec_join(&misplaced, ", "));
	return text;
}

static void judge_ratio(const struct trial *trial, double ratio, const char *moved)
{
	struct finding *finding = trial->finding;
	const char *lacks = trial->load.total.lacks;

	finding->ratio = ratio;
	finding->text = format("%#.3g times %s, on %s%s", ratio, moved, list_answers(trial),
			       trial->share_of_peak);
	if (ratio <= TOLERANCE && ratio >= 1 / TOLERANCE) {
		finding->verdict = VERIFIED;
		return;
	}

	finding->verdict = FAILED;
	if (lacks && ratio < 1)
		finding->remedy = format("the total lacks %s; see 'mmio-pmu list'", lacks);
	else
		finding->remedy = "if each controller has a PMU, mend the formula's factor";
}

static void judge(const struct trial *trial, const char *verb, double bytes)
{
	double before = trial->before.total.value, after = trial->after.total.value;
	double idle = (before + after) / 2, noise = fabs(before - after) + idle / 20;
	double excess = trial->load.total.value - idle;
	double rate = bytes / trial->load.total.seconds;
	const char *moved = format("the %s that were %s", quantity(rate, "B/s").text, verb);
	struct finding *finding = trial->finding;

	if (!isfinite(excess / rate)) {
		finding->text = why_no_value(&trial->load.total);
		finding->remedy = format("see 'mmio-pmu stat %s'", finding->check);
	} else if (noise > fmax(rate, excess) / 10) {
		finding->text = format("other traffic, %s before and %s after, hides %s",
				       quantity(before, "B/s").text, quantity(after, "B/s").text,
				       moved);
		finding->remedy = "check again when the machine is quiet";
	} else if (excess <= 2 * noise + rate / 1000) {
		finding->text = format("no PMU saw %s", moved);
		finding->remedy = "see whether 'mmio-pmu list' has this node's controllers";
	} else {
		judge_ratio(trial, excess / rate, moved);
	}
}

static void measure_idle(struct session *session)
{
	session_restart(session);
	usleep(IDLE_US);
	session_read(session);
}

static void run_trials(const struct vec *trials, struct session *session,
		       struct made_traffic *traffic, enum direction direction)
{
	struct trial *trial;
	double bytes;

	measure_idle(session);
	vec_for_each(trial, trials)
		trial->before = sample_of(trial->series);

	traffic_start(traffic, direction);
	usleep(LOAD_US);
	bytes = traffic_stop(traffic);
	session_read(session);
	vec_for_each(trial, trials) {
		trial->load = sample_of(trial->series);
		trial->share_of_peak = share_of_peak(trial->series, traffic->node);
		find_impossible(trial->finding, trial->series);
	}

	measure_idle(session);
	vec_for_each(trial, trials) {
		struct finding *finding = trial->finding;
		struct finding impossible = *finding;

		trial->after = sample_of(trial->series);
		judge(trial, direction == READS ? "read" : "written", bytes);

		/* A wrong ratio explains a value above the peak, but a right one does not. */
		if (impossible.verdict == FAILED && finding->verdict != FAILED) {
			finding->verdict = FAILED;
			finding->text = format("%s; %s", finding->text, impossible.text);
			finding->remedy = impossible.remedy;
		}
	}
}

static void check_direction(struct check *check, struct session *session,
			    struct made_traffic *traffic, enum direction direction)
{
	const char *fault = traffic->fault;
	struct vec trials = {};
	struct trial *trial;

	if (!fault && !traffic->exceeds_caches)
		fault = "too little of its memory is free to get past the caches";

	for (size_t i = 0; i < ARRAY_LEN(metrics); i++) {
		const struct series *series = plan_find(&session->plan, metrics[i].name);

		if (!series || metrics[i].direction != direction)
			continue;
		trial = zalloc(sizeof(*trial));
		trial->series = series;
		trial->finding = add_finding(&check->metrics, metrics[i].name, NOT_VERIFIED, fault);
		trial->finding->node = traffic->node;
		if (fault)
			trial->finding->remedy = "free some of the node's memory";
		vec_add(&trials, trial);
	}

	if (!fault && trials.len)
		run_trials(&trials, session, traffic, direction);
	vec_for_each(trial, &trials)
		trial->finding->text = format("node %d: %s", traffic->node, trial->finding->text);
}

/* Traffic spreads over a node's controllers, so all are measured if any is asked for. */
void check_bandwidth(struct check *check, struct session *session)
{
	struct session_options options = check->session;
	struct vec nodes = traffic_on_all_nodes();
	struct made_traffic *traffic;

	options.if_present = true;
	for (size_t i = 0; i < ARRAY_LEN(metrics); i++)
		vec_add(&options.requests, metrics[i].name);
	session_replan(session, &options);
	if (!session->plan.len) {
		add_finding(&check->metrics, MEMORY_BANDWIDTH, NOT_VERIFIED,
			    "it could not be measured")->remedy = "see 'mmio-pmu stat'";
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
