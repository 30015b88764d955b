// SPDX-License-Identifier: GPL-2.0-only
/* The opening answer: how long, how much, how near the limit, where; and the change of each. */
#include <math.h>
#include <string.h>

#include "cmn/cmn.h"
#include "measure/session.h"
#include "render/quantity.h"
#include "report/sheet.h"

/* Of a run without common names, so many bandwidths still fit a screen. */
#define MAX_OWN_TOPICS 4

enum figure { MOVED, MEAN, HIGHEST, MEAN_SHARE, HIGHEST_SHARE };

struct summary {
	struct sheet sheet;
	const struct comparison *comparison;
};

static void add_fact(struct vec *facts, const char *name, const char *text)
{
	struct fact *fact;

	if (!*text)
		return;
	fact = zalloc(sizeof(*fact));
	*fact = (struct fact){ name, text };
	vec_add(facts, fact);
}

/* Returns a list of struct fact. CSV and format 1 have only the times. */
struct vec run_facts(const struct recording *run)
{
	struct vec facts = {};

	add_fact(&facts, "Length", format("%s in %lu report%s", duration(run->seconds).text,
					  run->reports, run->reports == 1 ? "" : "s"));
	add_fact(&facts, "First report", run->date);
	add_fact(&facts, "Machine", run->machine);
	add_fact(&facts, "Command", run->program);
	add_fact(&facts, "Formulas", run->corrected ? "corrected by --metrics" : "");
	return facts;
}

static struct result bytes_moved(const struct track *track, const char *unit)
{
	struct unit parsed = unit_parse(unit);
	struct result result = track->mean;

	result.value = result_amount(&result, &parsed);
	if (track->presence < 1 && !result_is_partial(&result))
		result.omission = "Leaves out the reports that the file does not have.";
	return result;
}

static struct result figure_of(const struct track *track, enum figure figure, const char *unit)
{
	struct result result;

	if (!track || figure == MEAN)
		return mean_of(track);
	if (figure == MOVED)
		return bytes_moved(track, unit);
	if (figure == MEAN_SHARE)
		return result_utilization(track->mean);
	result = extreme_of(track, track->spread.max);
	if (figure == HIGHEST_SHARE) {
		result = result_utilization(result);
		result.value = track->highest_utilization;
	}
	return result;
}

static const char *unit_of(enum figure figure, const char *unit)
{
	if (figure == MOVED)
		return "B";
	return figure == MEAN_SHARE || figure == HIGHEST_SHARE ? "%" : unit;
}

static struct line *add_figure(struct sheet *sheet, size_t runs, const char *title,
			       const struct paired_row *row, enum figure figure, const char *unit)
{
	struct line *line = sheet_add_line(sheet, LINE_PLAIN, title);
	struct result results[MAX_RUNS];

	for (size_t run = 0; run < runs; run++) {
		results[run] = figure_of(row->in[run], figure, unit);
		line_add_result(line, &results[run], unit_of(figure, unit), true);
		if (results[run].reason != REASON_NO_COUNTS)
			legend_add(&sheet->legend, &results[run]);
	}
	if (runs == 2)
		line_add_text(line, change_text(&results[0], &results[1], unit_of(figure, unit)));
	return line;
}

static struct line *add(struct summary *summary, const char *title, const struct paired_row *row,
			enum figure figure, const char *unit)
{
	return add_figure(&summary->sheet, summary->comparison->runs, title, row, figure, unit);
}

static const char *overall_note(size_t runs, const struct paired_metric *metric)
{
	for (size_t run = 0; run < runs; run++) {
		const struct track *overall = metric->overall.in[run];

		if (metric->in[run] && !overall)
			return "no total recorded";
		if (overall && overall->mean.share < 1)
			return format("measured %s", measured_text(runs, &metric->overall));
	}
	return NULL;
}

/* One line for a metric that is not in the summary. */
void summary_add_mean(struct sheet *sheet, size_t runs, const struct paired_metric *metric)
{
	struct line *line = add_figure(sheet, runs, metric->label, &metric->overall, MEAN,
				       metric->unit);

	line->note = overall_note(runs, metric);
	for (size_t run = 0; run < runs; run++) {
		const struct track *track = metric->overall.in[run];

		if (track && track->mean.reason == REASON_NO_COUNTS) {
			line->cells[run + 1].text =
				format("%.3g to %.3g %s", track->spread.min, track->spread.max,
				       metric->unit);
			line->note = line->note ?: "a mean needs JSON";
		}
		if (track && track->impossible.reason && !track->mean.impossible)
			line->note = "impossible at times";
	}
}

static bool has_peak(const struct paired_row *row)
{
	for (size_t run = 0; run < MAX_RUNS; run++)
		if (row->in[run] && row->in[run]->mean.peak.bytes_per_second)
			return true;
	return false;
}

/* The rows are those of --device or --per-device, and not all of the machine's traffic. */
static bool is_of_devices(const struct recorded_metric *metric)
{
	const struct track *first = metric ? *vec_begin(&metric->tracks[SCOPE_PMU]) : NULL;

	return first && *first->subject.device;
}

static const struct track *busiest(const struct recorded_metric *metric, enum scope scope)
{
	const struct track *track, *found = NULL;

	if (!metric || (metric->tracks[scope].len < 2 && !is_of_devices(metric)))
		return NULL;
	vec_for_each(track, &metric->tracks[scope])
		if (!isnan(track->mean.value) && (!found || track->mean.value > found->mean.value))
			found = track;
	return found;
}

/* Each run has its own, which need not be the same device. */
static void add_busiest(struct summary *summary, const char *title,
			const struct paired_metric *metric, enum scope scope)
{
	const struct track *first = busiest(metric->in[0], scope);
	const struct track *second = busiest(metric->in[1], scope);
	struct paired_row found = { .in = { first, second } };
	const struct paired_row *row;
	enum figure figure = MEAN;
	struct line *line;

	if (!first && !second)
		return;
	/* CSV may lack the sockets that JSON has. */
	if (scope == SCOPE_SOCKET && summary->comparison->runs == 2 && (!first || !second))
		return;
	if (scope == SCOPE_SOCKET && has_peak(&found))
		figure = MEAN_SHARE;
	line = add(summary, title, &found, figure, metric->unit);
	line->note = (first ?: second)->name;
	vec_for_each(row, &metric->rows[scope]) {
		if (first && second && row->in[1] == second && row->in[0] != first) {
			line->note = format("%s, then %s", first->name, row->name);
			line->note_is_long = true;
		}
	}
}

/* Memory traffic may also be that of meshes, or the sum of several kinds of PMU. */
static bool is_of_channels(const struct paired_metric *metric)
{
	for (size_t run = 0; run < MAX_RUNS; run++) {
		const struct track *track, *first = NULL;

		if (!metric->in[run])
			continue;
		vec_for_each(track, &metric->in[run]->tracks[SCOPE_PMU]) {
			const char *name = track->subject.pmu;

			if (starts_with(name, MESH_PMU_PREFIX))
				return false;
			first = first ?: track;
			if (strncmp(name, first->subject.pmu, strcspn(name, "0123456789")))
				return false;
		}
	}
	return true;
}

static void add_moved(struct summary *summary, const char *title,
		      const struct paired_metric *metric)
{
	struct line *line = add(summary, title, &metric->overall, MOVED, metric->unit);

	line->kind = LINE_SUM;
	line->note = overall_note(summary->comparison->runs, metric);
}

static void add_shares(struct summary *summary, const struct paired_metric *metric)
{
	add(summary, "Mean share of peak", &metric->overall, MEAN_SHARE, metric->unit);
	add(summary, "Highest share", &metric->overall, HIGHEST_SHARE, metric->unit);
}

static void add_memory_rates(struct summary *summary, const struct paired_metric *metric)
{
	add(summary, "Mean bandwidth", &metric->overall, MEAN, metric->unit);
	if (has_peak(&metric->overall))
		add_shares(summary, metric);
	else
		add(summary, "Highest bandwidth", &metric->overall, HIGHEST, metric->unit);
	add_busiest(summary, "Hottest socket", metric, SCOPE_SOCKET);
	add_busiest(summary, is_of_channels(metric) ? "Hottest channel" : "Hottest PMU", metric,
		    SCOPE_PMU);
}

static const struct paired_metric *find(const struct comparison *comparison, const char *label)
{
	const struct paired_metric *metric;

	vec_for_each(metric, &comparison->metrics)
		if (streq(metric->label, label) && streq(metric->unit, "B/s"))
			return metric;
	return NULL;
}

static void add_memory(struct summary *summary)
{
	const struct paired_metric *both = find(summary->comparison, MEMORY_BANDWIDTH);
	const struct paired_metric *ways[] = {
		find(summary->comparison, MEMORY_READ_BANDWIDTH),
		find(summary->comparison, MEMORY_WRITE_BANDWIDTH),
	};
	static const char * const titles[] = { "Memory read", "Memory written" };

	for (size_t i = 0; i < ARRAY_LEN(ways); i++) {
		if (ways[i] && both) {
			add(summary, titles[i], &ways[i]->overall, MOVED, ways[i]->unit);
		} else if (ways[i]) {
			add_moved(summary, titles[i], ways[i]);
			add_memory_rates(summary, ways[i]);
		}
	}
	if (!both)
		return;
	add_moved(summary, "Memory moved", both);
	add_memory_rates(summary, both);
}

static void add_pcie(struct summary *summary, const char *title, const char *label)
{
	const struct paired_metric *metric = find(summary->comparison, label);

	if (!metric)
		return;
	add_moved(summary, title, metric);
	if (is_of_devices(metric->in[0]) || is_of_devices(metric->in[1]))
		add_busiest(summary, metric->rows[SCOPE_PMU].len > 1 ? "Hottest device" : "Device",
			    metric, SCOPE_PMU);
	if (has_peak(&metric->overall))
		add_shares(summary, metric);
	else
		add(summary, "Mean bandwidth", &metric->overall, MEAN, metric->unit);
}

static bool is_common_traffic(const struct paired_metric *metric)
{
	static const char * const labels[] = {
		MEMORY_BANDWIDTH, MEMORY_READ_BANDWIDTH, MEMORY_WRITE_BANDWIDTH,
		PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH,
	};

	for (size_t i = 0; i < ARRAY_LEN(labels); i++)
		if (streq(metric->label, labels[i]))
			return streq(metric->unit, "B/s");
	return false;
}

static bool is_traffic(const struct paired_metric *metric)
{
	struct unit unit = unit_parse(metric->unit);

	return unit.kind == UNIT_BYTES && unit.is_rate &&
	       (metric->overall.in[0] || metric->overall.in[1]);
}

/* The metrics that the summary is made of. */
struct vec summary_topics(const struct comparison *comparison)
{
	const struct paired_metric *metric;
	struct vec topics = {};

	vec_for_each(metric, &comparison->metrics)
		if (is_common_traffic(metric) && metric == find(comparison, metric->label))
			vec_add(&topics, metric);
	if (topics.len)
		return topics;
	vec_for_each(metric, &comparison->metrics)
		if (is_traffic(metric) && topics.len < MAX_OWN_TOPICS)
			vec_add(&topics, metric);
	return topics;
}

bool has_common_traffic(const struct comparison *comparison)
{
	const struct paired_metric *metric;

	vec_for_each(metric, &comparison->metrics)
		if (is_common_traffic(metric))
			return true;
	return false;
}

static void add_run_time(struct summary *summary)
{
	const struct comparison *comparison = summary->comparison;
	struct line *line = sheet_add_line(&summary->sheet, LINE_SUM, "Run time");
	struct result times[MAX_RUNS] = {};

	for (size_t run = 0; run < comparison->runs; run++) {
		times[run].value = comparison->run[run]->seconds;
		line_add_text(line, format("%s", duration(times[run].value).text));
	}
	if (comparison->runs == 2)
		line_add_text(line, change_text(&times[0], &times[1], "s"));
}

static void add_own_topics(struct summary *summary)
{
	struct vec topics = summary_topics(summary->comparison);
	const struct paired_metric *metric;

	vec_for_each(metric, &topics) {
		add_moved(summary, format("Moved by %s", metric->label), metric);
		add(summary, "Mean bandwidth", &metric->overall, MEAN, metric->unit);
		add_busiest(summary, "Hottest PMU", metric, SCOPE_PMU);
	}
}

struct sheet summary_sheet(const struct comparison *comparison)
{
	struct summary summary = { .comparison = comparison };
	struct line *headings = &summary.sheet.headings;

	line_add_text(headings, "");
	line_add_text(headings, comparison->runs == 2 ? "RUN 1" : "");
	if (comparison->runs == 2) {
		line_add_text(headings, "RUN 2");
		line_add_text(headings, "CHANGE");
	}
	add_run_time(&summary);
	if (!has_common_traffic(comparison)) {
		add_own_topics(&summary);
		return summary.sheet;
	}
	add_memory(&summary);
	add_pcie(&summary, "PCIe inbound", PCIE_INBOUND_BANDWIDTH);
	add_pcie(&summary, "PCIe outbound", PCIE_OUTBOUND_BANDWIDTH);
	return summary.sheet;
}
