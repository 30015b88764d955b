// SPDX-License-Identifier: GPL-2.0-only
/* Finds what the command line's NAME and NAME/TERMS/ stand for. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine/inventory.h"
#include "measure/duration.h"
#include "measure/plan.h"

/* The traffic that reaches a memory controller has also passed the cache before it. */
static bool is_seen_nearer(const struct metric *metric)
{
	const struct pmu *pmu;

	if (!metric->distance)
		return false;
	vec_for_each(pmu, inventory_pmus()) {
		const struct metric *other = pmu_metric(pmu, metric->name);

		if (other && other->distance < metric->distance && !formula_of(pmu, other)->fault)
			return true;
	}
	return false;
}

static void add_metric(struct planner *planner, const struct wish *wish,
		       const struct metric *metric, bool by_name)
{
	const struct formula *formula = formula_of(wish->subject->pmu, metric);
	char *fault = formula_fault(formula);
	static struct map left_out;

	if (!fault) {
		if (wish->names_pmu || wish->subject->device || !is_seen_nearer(metric))
			plan_add(planner, formula, wish);
	} else if (metric->file->origin == ORIGIN_FILE ||
		   (by_name && planner->strictness == PLAN_STRICT)) {
		refusal(planner)("%s", fault);
	} else if (!map_get(&left_out, metric->name)) {
		complain("%s; it is left out", fault);
		map_set(&left_out, metric->name, metric);
	}
	free(fault);
}

static void add_utilization(struct planner *planner, const struct wish *wish,
			    const struct metric *bandwidth, bool by_name)
{
	struct wish share = *wish;

	share.as_utilization = true;
	add_metric(planner, &share, bandwidth, by_name);
}

/* A share of the peak is in the groups of its bandwidth. */
static void add_from_group(struct planner *planner, const struct wish *wish,
			   const struct metric *metric)
{
	add_metric(planner, wish, metric, false);
	if (utilization_name(metric->name))
		add_utilization(planner, wish, metric, false);
}

static void explain_left_out(const struct pmu *pmu, const char *name)
{
	const struct metric *metric;

	if (!pmu->handicap)
		return;
	vec_for_each(metric, &pmu->left_out) {
		bool wanted = streq(name, ALL_METRICS) || streq(name, metric->name) ||
			      vec_has_string(&metric->groups, name);

		if (wanted && !is_seen_nearer(metric))
			complain_once("%s", pmu->handicap);
	}
}

static bool add_every_metric(struct planner *planner, const struct wish *wish)
{
	const struct vec *metrics = &wish->subject->pmu->metrics;
	const struct metric *metric;

	explain_left_out(wish->subject->pmu, ALL_METRICS);
	vec_for_each(metric, metrics)
		add_from_group(planner, wish, metric);
	return metrics->len;
}

static bool add_metrics(struct planner *planner, const struct wish *wish, const char *name,
			int (*compare)(const char *, const char *))
{
	const struct metric *metric;
	bool found = false;
	const char *group;

	vec_for_each(metric, &wish->subject->pmu->metrics) {
		vec_for_each(group, &metric->groups)
			if (!compare(group, name))
				break;
		if (group)
			add_from_group(planner, wish, metric);
		else if (!compare(metric->name, name))
			add_metric(planner, wish, metric, true);
		else
			continue;
		found = true;
	}
	return found;
}

/* Adds what @name means on the PMU. Returns false if it means nothing there. */
static bool add_named(struct planner *planner, const struct wish *wish, const char *name)
{
	const struct pmu *pmu = wish->subject->pmu;
	const char *bandwidth = bandwidth_name(name);

	if (streq(name, ALL_METRICS))
		return add_every_metric(planner, wish);
	explain_left_out(pmu, name);
	if (add_metrics(planner, wish, name, strcmp))
		return true;
	if (bandwidth && pmu_metric(pmu, bandwidth)) {
		add_utilization(planner, wish, pmu_metric(pmu, bandwidth), true);
		return true;
	}
	if (!pmu_has_event(pmu, name) && add_metrics(planner, wish, name, strcasecmp))
		return true;
	if (!pmu_event(pmu, name) && !term_selects(pmu, name))
		return false;
	plan_add(planner, formula_of_event(pmu, name), wish);
	return true;
}

/* Adds the names of the PMU's metrics, their groups and its events. */
void plan_add_names(const struct pmu *pmu, struct vec *names)
{
	const struct metric *metric;
	const struct event *event;
	const char *group;

	if (pmu->metrics.len)
		vec_add(names, ALL_METRICS);
	vec_for_each(metric, &pmu->metrics) {
		vec_add(names, metric->name);
		if (utilization_name(metric->name))
			vec_add(names, utilization_name(metric->name));
		vec_for_each(group, &metric->groups)
			vec_add(names, group);
	}
	vec_for_each(event, pmu_events(pmu))
		vec_add(names, event->name);
}

static void refuse_term(const struct planner *planner, const struct pmu *pmu, const char *term)
{
	const struct field *field;
	struct vec known = {};

	plan_add_names(pmu, &known);
	vec_for_each(field, pmu_fields(pmu))
		vec_add(&known, field->name);
	refusal(planner)("%s has no metric, event or filter '%s'%s",
			 pmu->name, term, suggest(term, &known));
	free(known.at);
}

static bool is_wanted(const struct pmu *pmu, const char *term)
{
	if (strchr(term, '='))
		return starts_with(term, "event=") || starts_with(term, "config=");
	return !pmu_field(pmu, term);
}

/* PMU/TERMS/: a term is a filter or something to measure, by default every metric. */
static void add_pmu(struct planner *planner, struct wish wish, const struct vec *terms)
{
	struct vec filters = {}, wanted = {}, code = {};
	const struct pmu *pmu = wish.subject->pmu;
	char *filter, *whole_code;
	const char *term;

	vec_for_each(term, terms)
		if (is_wanted(pmu, term))
			vec_add(&wanted, term);
	/* Some PMUs spread an event's code over several terms: type=5,eventid=1. */
	vec_for_each(term, terms)
		if (!is_wanted(pmu, term))
			vec_add(!wanted.len && term_selects(pmu, term) ? &code : &filters, term);
	whole_code = vec_join(&code, ",");
	if (code.len)
		vec_add(&wanted, whole_code);
	filter = vec_join(&filters, ",");
	wish.filter = filter;

	vec_for_each(term, &wanted)
		if (!add_named(planner, &wish, term))
			refuse_term(planner, pmu, term);
	if (!wanted.len && !add_every_metric(planner, &wish))
		refusal(planner)("%s has no metrics; name an event, as in %s/EVENT/",
				 pmu->name, pmu->name);
	free(filter);
	free(whole_code);
	free(filters.at);
	free(wanted.at);
	free(code.at);
}

static void check_form(const char *request)
{
	const char *first = strchr(request, '/'), *second = first ? strchr(first + 1, '/') : NULL;
	const char *hint = "";

	if (*request && first != request && (!first || (second && !second[1])))
		return;
	if (!access(request, X_OK))
		hint = "; a command goes after '--'";
	else if (strstr(request, "/,"))
		hint = "; a list with commas goes after -e";
	fail("'%s' is neither NAME nor NAME/TERM,TERM/%s", request, hint);
}

static void add_step(struct planner *planner, struct wish wish, char *request)
{
	char *name = strsep(&request, "/"), *filter;
	struct vec terms = split(request ?: "", "/, ");
	bool found = false;

	filter = vec_join(&terms, ",");
	wish.filter = filter;
	vec_for_each(wish.subject, &planner->subjects) {
		wish.names_pmu = pmu_name_matches(wish.subject->pmu, name);
		wish.names_one_pmu = streq(wish.subject->pmu->name, name);
		if (wish.names_pmu)
			add_pmu(planner, wish, &terms);
		if (wish.names_pmu || add_named(planner, &wish, name))
			found = true;
	}
	if (!found && planner->strictness == PLAN_STRICT)
		fail_for_name(planner, name);
	free(filter);
	vec_free_items(&terms);
}

static void add_request(struct planner *planner, const char *typed, unsigned int braces)
{
	char *request = must(strdup(typed)), *name = take_name_term(request), *step;
	struct vec swept = {}, steps;

	check_form(request);
	steps = sweep_expand(request, &swept);
	vec_for_each(step, &steps)
		add_step(planner, (struct wish){ .name = name, .swept = &swept, .braces = braces },
			 step);
	vec_free_items(&steps);
	vec_free_items(&swept);
	free(request);
	free(name);
}

static void add_duration(struct planner *planner)
{
	const struct subject subject = { .pmu = tool_pmu() };
	const struct wish wish = {
		.subject = &subject, .filter = "", .swept = &(struct vec){}, .names_one_pmu = true,
	};

	plan_add(planner, formula_of_event(subject.pmu, DURATION_EVENT), &wish);
}

static void add_requests(struct planner *planner)
{
	unsigned int groups = 0, braces = 0;
	const char *request;

	vec_for_each(request, &planner->options->requests) {
		if (streq(request, "{"))
			braces = ++groups;
		else if (streq(request, "}"))
			braces = 0;
		else if (streq(request, DURATION_EVENT))
			add_duration(planner);
		else
			add_request(planner, request, braces);
	}
}

/* Its bytes, or where no PCIe PMU sees it, what an SMMU does. */
static void add_device_traffic(struct planner *planner, const struct wish *wish)
{
	static const char * const names[] = {
		PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH,
		PCIE_INBOUND_UTILIZATION, PCIE_OUTBOUND_UTILIZATION,
	};
	const struct device_view *first = wish->subject->device->views.at[0];

	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		add_named(planner, wish, names[i]);
	if (!pmu_metric(first->pmu, PCIE_INBOUND_BANDWIDTH) &&
	    !pmu_metric(first->pmu, PCIE_OUTBOUND_BANDWIDTH))
		add_named(planner, wish, "iommu");
}

static void add_own_metrics(struct planner *planner, const struct wish *wish)
{
	const struct metric *metric;

	vec_for_each(metric, &wish->subject->pmu->metrics)
		if (metric->file->origin != ORIGIN_INSTALLED)
			add_metric(planner, wish, metric, false);
}

static void add_defaults(struct planner *planner)
{
	const struct session_options *options = planner->options;
	struct wish wish = { .filter = "", .swept = &(struct vec){} };

	vec_for_each(wish.subject, &planner->subjects) {
		if (options->own_metrics)
			add_own_metrics(planner, &wish);
		else if (wish.subject->device)
			add_device_traffic(planner, &wish);
		else if (!options->per_device)
			add_every_metric(planner, &wish);
	}
}

static bool counts_anything(const struct vec *plan)
{
	const struct series *series;

	vec_for_each(series, plan)
		if (!series_is_duration(series))
			return true;
	return false;
}

struct vec plan_make(const struct session_options *options, enum strictness strictness)
{
	struct planner planner = { .options = options, .strictness = strictness };

	find_subjects(&planner);
	if (options->requests.len)
		add_requests(&planner);
	else
		add_defaults(&planner);
	plan_finish(&planner);
	if (!counts_anything(&planner.plan) && strictness == PLAN_STRICT)
		fail_for_empty_plan(&planner);
	vec_free_items(&planner.subjects);
	return planner.plan;
}
