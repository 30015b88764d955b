// SPDX-License-Identifier: GPL-2.0-only
/*
 * What perf's own interface shows, with any driver and beside other users: which PMUs count,
 * and whether the common metrics have possible values under a load.
 */
#include <math.h>
#include <unistd.h>

#include "check/check.h"
#include "render/marks.h"
#include "render/quantity.h"

#define LOAD_US 500000

static const struct metric *first_common_metric(const struct pmu *pmu)
{
	const struct metric *metric;

	vec_for_each(metric, &pmu->metrics)
		if (metric->common)
			break;
	return metric;
}

bool has_common_metric(const struct pmu *pmu)
{
	return first_common_metric(pmu);
}

static struct vec common_metrics(const struct check *check)
{
	const struct checked_pmu *checked;
	const struct metric *metric;
	struct vec names = {};

	vec_for_each(checked, &check->pmus)
		vec_for_each(metric, &checked->pmu->metrics)
			if (metric->common && !vec_has_string(&names, metric->name))
				vec_add(&names, metric->name);
	return names;
}

/* Returns a metric or an event that is likely to move on the PMU, or NULL. */
static const char *something_to_count(const struct pmu *pmu)
{
	const struct metric *metric = first_common_metric(pmu);

	if (metric)
		return metric->name;
	if (pmu_has_event(pmu, "cycles"))
		return "cycles";
	metric = *vec_begin(&pmu->metrics);
	return metric ? metric->name : NULL;
}

/* Returns the name of an event that has counted on @pmu, or NULL. */
static const char *find_moving_event(const struct session *session, const struct pmu *pmu)
{
	const struct counter *counter;
	const struct series *series;
	const struct row *row;

	vec_for_each(series, &session->plan) {
		vec_for_each(row, &series->rows) {
			if (row->pmu != pmu)
				continue;
			vec_for_each(counter, &row->counters)
				if (counter->count > 0)
					return counter->name;
		}
	}
	return NULL;
}

static void judge_counting(const struct session *session, struct checked_pmu *checked)
{
	const struct pmu *pmu = checked->pmu;
	const char *event = find_moving_event(session, pmu);
	const char *down = pmu_down_reason(pmu);
	struct finding *finding;

	if (down) {
		add_finding(&checked->findings, "device", FAILED, format("it is down: %s", down));
		return;
	}

	finding = add_finding(&checked->findings, "counting", NOT_VERIFIED, "no event moved");
	if (event) {
		finding->verdict = VERIFIED;
		finding->text = format("%s moves", event);
	} else if (!something_to_count(pmu)) {
		finding->text = "it has no metric and no clock to try";
		finding->remedy = "count one of its events beside a load, with 'mmio-pmu stat'";
	}
	if (!*pmu->platform_device)
		finding->text = format("%s; its driver is not ours, so it has no table",
				       finding->text);
}

static bool judge_result(struct finding *finding, const struct series *series, const char *subject,
			 const struct result *result)
{
	if (!result->impossible)
		return false;

	finding->verdict = FAILED;
	finding->text = format("%s showed %s", subject,
			       quantity(result->value, series->unit_text).text);
	if (result->reason == REASON_ABOVE_PEAK) {
		finding->text = format("%s, above the peak of %s from %s", finding->text,
				       quantity(result->peak.bytes_per_second, "B/s").text,
				       result->peak.source);
		finding->remedy = "give the right peak in pmus.json, or mend the formula's factor";
	} else {
		finding->text = format("%s, which is impossible", finding->text);
		finding->remedy = "mend the formula, or send us the file that --report writes";
	}
	return true;
}

/* Fails @finding, and returns true, if a value of the last interval cannot be right. */
bool find_impossible(struct finding *finding, const struct series *series)
{
	const struct subtotal *socket;
	const struct row *row;

	vec_for_each(row, &series->rows)
		if (judge_result(finding, series, row->name, &row->result))
			return true;
	vec_for_each(socket, &series->sockets)
		if (socket->id >= 0 &&
		    judge_result(finding, series, format("socket %s", socket_text(socket->id).text),
				 &socket->result))
			return true;
	return judge_result(finding, series, "the total", &series->total);
}

const char *why_no_value(const struct result *result)
{
	const char *why = result_explain(result);

	return why ? format("it has no value: %s", why) : "it could not be measured";
}

/* For a metric whose traffic the command cannot make in a known amount */
static void judge_plausibility(struct check *check, const struct session *session, const char *name)
{
	const struct series *series = plan_find(&session->plan, name);
	struct finding *finding;

	finding = add_finding(&check->metrics, name, NOT_VERIFIED, "it could not be measured");
	finding->has_no_test = true;
	finding->remedy = format("compare 'mmio-pmu stat %s' with a load that you know", name);
	if (!series || find_impossible(finding, series))
		return;

	if (isnan(series->total.value))
		finding->text = why_no_value(&series->total);
	else
		finding->text = format("%s is possible, but check has no known traffic for it",
				       quantity(series->total.value, series->unit_text).text);
}

static void measure_under_load(const struct check *check, struct session *session)
{
	struct vec load = load_begin(check);

	show_progress("Checking that the PMUs count");
	session_restart(session);
	usleep(LOAD_US);
	session_read(session);
	load_end(&load);
}

/* Judges each PMU whose table was not tried, and with @judge_metrics each common metric. */
void check_through_perf(struct check *check, bool judge_metrics)
{
	struct session_options options = check->session;
	struct vec untried = {}, metrics = {};
	struct checked_pmu *checked;
	struct session *session;
	const char *name;

	if (judge_metrics)
		metrics = common_metrics(check);
	vec_for_each(name, &metrics)
		vec_add(&options.requests, name);

	vec_for_each(checked, &check->pmus) {
		if (checked->table_was_tried)
			continue;
		vec_add(&untried, checked);
		name = something_to_count(checked->pmu);
		if (name)
			vec_add(&options.requests, format("%s/%s/", checked->pmu->name, name));
	}

	/* A session with no request would measure everything. */
	if (!options.requests.len) {
		vec_for_each(checked, &untried)
			judge_counting(&(struct session){}, checked);
		return;
	}

	options.if_present = true;
	session = session_open(&options);
	measure_under_load(check, session);
	vec_for_each(checked, &untried)
		judge_counting(session, checked);
	vec_for_each(name, &metrics)
		if (!is_checked_bandwidth(name))
			judge_plausibility(check, session, name);

	vec_for_each(name, &metrics) {
		if (is_checked_bandwidth(name)) {
			check_bandwidth(check, session);
			break;
		}
	}
}
