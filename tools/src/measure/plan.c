// SPDX-License-Identifier: GPL-2.0-only
/* Sorts rows into series. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine/slices.h"
#include "measure/plan.h"

static const struct {
	const char *bandwidth, *utilization;
} shares[] = {
	{ MEMORY_BANDWIDTH, MEMORY_UTILIZATION },
	{ PCIE_INBOUND_BANDWIDTH, PCIE_INBOUND_UTILIZATION },
	{ PCIE_OUTBOUND_BANDWIDTH, PCIE_OUTBOUND_UTILIZATION },
};

const char *utilization_name(const char *bandwidth)
{
	for (size_t i = 0; i < ARRAY_LEN(shares); i++)
		if (streq(shares[i].bandwidth, bandwidth))
			return shares[i].utilization;
	return NULL;
}

const char *bandwidth_name(const char *utilization)
{
	for (size_t i = 0; i < ARRAY_LEN(shares); i++)
		if (!strcasecmp(shares[i].utilization, utilization))
			return shares[i].bandwidth;
	return NULL;
}

const struct series *plan_find(const struct vec *plan, const char *label)
{
	const struct series *series;

	vec_for_each(series, plan)
		if (streq(series->label, label))
			break;
	return series;
}

/* PMUs share a series, and so a total, only if the metric means the same on each. */
static bool belongs_in(const struct series *series, const struct row *row, const char *filter)
{
	const struct row *first = series->rows.at[0];
	const struct metric *ours = series->metric, *theirs = row->metric;

	if (!streq(series->filter, filter) || !streq(ours->unit, theirs->unit) ||
	    ours->distance != theirs->distance)
		return false;
	/* Common rates of one Distance are of different traffic, whatever their formulas. */
	if (ours->common && theirs->common && unit_parse(ours->unit).is_rate)
		return true;
	return first->tally.equation == row->tally.equation;
}

static struct series *new_series(const struct row *row, const struct wish *wish, const char *name)
{
	struct unit measured = unit_parse(row->metric->unit);
	struct series *series = zalloc(sizeof(*series));

	*series = (struct series){
		.name = must(strdup(name)),
		.filter = must(strdup(wish->filter)),
		.unit_text = wish->as_utilization ? "%" : row->metric->unit,
		.is_utilization = wish->as_utilization,
		.metric = row->metric,
		.swept = wish->swept->len,
	};
	series->unit = unit_parse(series->unit_text);
	series->kind = value_kind_of(&row->tally, &measured);
	return series;
}

static struct series *find_series(struct planner *planner, const struct row *row,
				  const struct wish *wish)
{
	const char *name = wish->as_utilization ? utilization_name(row->metric->name) :
						  row->metric->name;
	/* A name of the user's stands for the filter too, unless that varies. */
	bool shows_filter = *wish->filter && (!wish->name || wish->swept->len);
	struct series *last, *series;
	char *label;

	name = wish->name ?: name;
	label = shows_filter ? format("%s/%s/", name, wish->filter) : must(strdup(name));
	last = map_get(&planner->last_of_label, label);
	for (series = last; series; series = series->namesake) {
		if (belongs_in(series, row, wish->filter)) {
			free(label);
			return series;
		}
	}
	series = new_series(row, wish, name);
	series->label = label;
	series->namesake = last;
	map_set(&planner->last_of_label, label, series);
	vec_add(&planner->plan, series);
	return series;
}

static char *add_slices(const struct session_options *options, struct row *row,
			const struct wish *wish)
{
	const struct formula *formula = options->per_slice ? row->formula : NULL;

	if (options->overview && row->pmu->driver->few_counters)
		formula = formula_by_channel(row->formula);
	return formula ? row_add_slices(row, formula, wish) : NULL;
}

static char *add_row(struct planner *planner, const struct formula *formula,
		     const struct wish *wish, int socket)
{
	char *fault = NULL;
	struct row *row = row_new(formula, wish, socket, &fault), *other;
	struct series *series;

	if (!row)
		return fault;
	series = find_series(planner, row, wish);
	series->braces = wish->braces ?: series->braces;
	series->of_whole_kinds |= !wish->names_one_pmu && !planner->options->devices.len;
	vec_for_each(other, &series->rows) {
		if (other->source == row->source && other->device == row->device) {
			row_free(row);
			return NULL;
		}
	}
	row->series = series;
	vec_add(&series->rows, row);
	return add_slices(planner->options, row, wish);
}

void plan_add(struct planner *planner, const struct formula *formula, const struct wish *wish)
{
	const struct pmu *pmu = formula->pmu;
	struct wish on_pmu = *wish;
	char *fault = NULL, *filter = sweep_masks(pmu, wish->filter, wish->swept, &fault);

	on_pmu.filter = filter;
	if (!fault && !pmu->spans_sockets)
		fault = add_row(planner, formula, &on_pmu, pmu->socket);
	for (size_t i = 0; pmu->spans_sockets && i < pmu->widest_mask.len && !fault; i++)
		fault = add_row(planner, formula, &on_pmu, cpu_socket(pmu->widest_mask.at[i]));
	if (fault && *wish->filter)
		refusal(planner)("%s/%s/: %s", formula->metric->name, wish->filter, fault);
	else if (fault)
		refusal(planner)("%s: %s", formula->metric->name, fault);
	free(fault);
	free(filter);
}

static void gather_assumptions(struct series *series)
{
	struct vec sentences = {};
	const struct row *row;

	vec_for_each(row, &series->rows) {
		const char *own = assumption_of(series, row);

		if (*own && !vec_has_string(&sentences, own))
			vec_add(&sentences, own);
	}
	series->assumption = vec_join(&sentences, " ");
	free(sentences.at);
}

static void free_series(struct series *series)
{
	struct row *row;

	vec_for_each(row, &series->rows)
		row_free(row);
	free(series->rows.at);
	series_free_totals(series);
	free((char *)series->name);
	free((char *)series->filter);
	free((char *)series->label);
	free((char *)series->assumption);
	free(series);
}

static bool has_peak(const struct series *series)
{
	const struct subtotal *socket;
	const struct row *row;

	vec_for_each(row, &series->rows)
		if (row->bounds.peak.bytes_per_second)
			return true;
	vec_for_each(socket, &series->sockets)
		if (socket->bounds.peak.bytes_per_second)
			return true;
	return series->all.bounds.peak.bytes_per_second;
}

static void refuse_share(const struct planner *planner, const struct series *series)
{
	bool root_may_know = geteuid() && streq(series->name, MEMORY_UTILIZATION);

	if (planner->strictness == PLAN_STRICT &&
	    vec_has_string(&planner->options->requests, series->name))
		fail("%s: nothing tells the peak of %s; give \"peak\" in /etc/mmio-pmu/pmus.json%s",
		     series->name, series->metric->name, root_may_know ? ", or try as root" : "");
}

/* With no source for a peak, there is no share of it. */
void plan_finish(struct planner *planner)
{
	struct series *series;
	struct vec kept = {};

	map_clear(&planner->last_of_label);
	vec_for_each(series, &planner->plan) {
		series->namesake = NULL;
		gather_assumptions(series);
		series_add_totals(series);
		if (!series->is_utilization || has_peak(series)) {
			vec_add(&kept, series);
			continue;
		}
		refuse_share(planner, series);
		free_series(series);
	}
	free(planner->plan.at);
	planner->plan = kept;
}

void plan_free(struct vec *plan)
{
	struct series *series;

	vec_for_each(series, plan)
		free_series(series);
	free(plan->at);
	*plan = (struct vec){};
}
