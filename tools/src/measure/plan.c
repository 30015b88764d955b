// SPDX-License-Identifier: GPL-2.0-only
/* Turns the command line's NAME and NAME/TERMS/ into series. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure/measure.h"

/* An event that is asked for by itself is a metric with a one-word formula. */
static const struct metric *event_as_metric(const struct pmu *pmu, const char *terms)
{
	const struct event *event = pmu_event(pmu, terms);
	struct metric *metric = zalloc(sizeof(*metric));

	metric->name = terms;
	metric->formula = terms;
	metric->scale = event ? event->scale : 1;
	metric->unit = event ? event->unit : "";
	metric->expr = zalloc(sizeof(*metric->expr));
	*metric->expr = (struct expr){ .kind = EXPR_NAME, .name = terms };
	return metric;
}

/* PMUs share a series, and so a total, only if the metric means the same on each. */
static struct series *find_series(struct vec *plan, const struct metric *metric,
				  const char *filter, const struct needs *needs)
{
	const char *inner_formulas = vec_join(&needs->formulas, ";");
	const char *assumption = vec_join(&needs->assumptions, " ");
	struct series *series;

	vec_for_each(series, plan)
		if (streq(series->metric->name, metric->name) && streq(series->filter, filter) &&
		    streq(series->metric->formula, metric->formula) &&
		    streq(series->inner_formulas, inner_formulas) &&
		    streq(series->assumption, assumption) &&
		    streq(series->metric->unit, metric->unit) &&
		    series->metric->scale == metric->scale)
			return series;

	series = zalloc(sizeof(*series));
	series->metric = metric;
	series->filter = filter;
	series->label = *filter ? format("%s/%s/", metric->name, filter) : metric->name;
	series->assumption = assumption;
	series->inner_formulas = inner_formulas;
	series->timed = needs->duration;
	vec_add(plan, series);
	return series;
}

static void add_row(struct vec *plan, const struct pmu *pmu, const struct metric *metric,
		    const char *filter, const struct needs *needs)
{
	struct series *series = find_series(plan, metric, filter, needs);
	const char *name;
	struct row *row;

	vec_for_each(row, &series->rows)
		if (row->pmu == pmu)
			return;
	row = zalloc(sizeof(*row));
	row->pmu = pmu;
	row->node = pmu->node;
	row->socket = pmu->socket;
	row->slice = -1;
	row->metric = metric;
	vec_for_each(name, &needs->events) {
		struct counter *counter = zalloc(sizeof(*counter));
		char *fault;

		counter->name = name;
		counter->terms = name;
		fault = encode_terms(pmu, format("%s,%s", name, filter), &counter->encoding);
		if (fault)
			errx(EXIT_FAILURE, "%s: %s", series->label, fault);
		counter->is_clock = streq(name, "cycles");
		if (counter->is_clock && metric->file) {
			counter->encoding = (struct encoding){};
			encode_terms(pmu, name, &counter->encoding);
		}
		vec_add(&row->counters, counter);
	}
	vec_for_each(name, &needs->caps) {
		struct cap *cap = zalloc(sizeof(*cap));

		*cap = (struct cap){ name, strtod(pmu_cap(pmu, name), NULL) };
		vec_add(&row->caps, cap);
	}
	vec_add(&series->rows, row);
}

static void add_metric(struct vec *plan, const struct pmu *pmu, const struct metric *metric,
		       const char *filter)
{
	struct needs needs;
	char *fault = metric_needs(metric, pmu, &needs);

	if (fault)
		errx(EXIT_FAILURE, "%s", fault);
	add_row(plan, pmu, metric, filter, &needs);
}

/* Adds what @name means on @pmu. Returns false if it means nothing there. */
static bool add_named(struct vec *plan, const struct pmu *pmu, const char *name,
		      const char *filter)
{
	const struct metric *metric;
	struct needs needs = {};
	bool found = false;

	vec_for_each(metric, &pmu->metrics) {
		if (streq(metric->name, name) || vec_has_string(&metric->groups, name)) {
			add_metric(plan, pmu, metric, filter);
			found = true;
		}
	}
	if (found || !(pmu_event(pmu, name) || starts_with(name, "event=")))
		return found;
	vec_add(&needs.events, name);
	add_row(plan, pmu, event_as_metric(pmu, name), filter, &needs);
	return true;
}

/* Adds the names of the PMU's metrics, their groups and its events. */
void plan_add_names(const struct pmu *pmu, struct vec *names)
{
	const struct metric *metric;
	const struct event *event;
	const char *group;

	vec_for_each(metric, &pmu->metrics) {
		vec_add(names, metric->name);
		vec_for_each(group, &metric->groups)
			vec_add(names, group);
	}
	vec_for_each(event, &pmu->events)
		vec_add(names, event->name);
}

/* PMU/TERMS/: a term is a filter or something to measure, by default every metric. */
static void add_pmu(struct vec *plan, const struct pmu *pmu, const struct vec *terms)
{
	struct vec filters = {}, wanted = {}, known = {};
	const struct metric *metric;
	const struct field *field;
	const char *term, *filter;

	vec_for_each(term, terms) {
		bool is_filter = pmu_field(pmu, term) || strchr(term, '=');

		vec_add(is_filter && !starts_with(term, "event=") ? &filters : &wanted, term);
	}
	filter = vec_join(&filters, ",");

	vec_for_each(term, &wanted) {
		if (add_named(plan, pmu, term, filter))
			continue;
		plan_add_names(pmu, &known);
		vec_for_each(field, &pmu->fields)
			vec_add(&known, field->name);
		errx(EXIT_FAILURE, "%s has no metric, event or filter '%s'%s",
		     pmu->name, term, suggest(term, &known));
	}
	if (wanted.len)
		return;
	if (!pmu->metrics.len)
		errx(EXIT_FAILURE, "%s has no metrics; name an event, as in %s/EVENT/",
		     pmu->name, pmu->name);
	vec_for_each(metric, &pmu->metrics)
		add_metric(plan, pmu, metric, filter);
}

static bool is_program(const char *name)
{
	struct vec dirs = split(getenv("PATH") ?: "", ":");
	const char *dir;

	vec_for_each(dir, &dirs)
		if (!access(format("%s/%s", dir, name), X_OK))
			return true;
	return false;
}

static void exit_unknown_name(const struct vec *pmus, const char *name)
{
	const char *file = metric_file_of(name);
	struct vec known = {};
	const struct pmu *pmu;

	if (file)
		errx(EXIT_FAILURE, "%s: metric '%s' is for no PMU here; see its Unit and Compat",
		     file, name);
	if (metric_group_exists(name))
		errx(EXIT_FAILURE,
		     "no PMU here has a metric in the group '%s'; see 'mmio-pmu list'", name);
	vec_for_each(pmu, pmus) {
		pmu_add_names(pmu, &known);
		plan_add_names(pmu, &known);
	}
	errx(EXIT_FAILURE, "no PMU, metric or event here is called '%s'%s", name,
	     is_program(name) ? "; a command goes after '--'" : suggest(name, &known));
}

static void add_request(struct vec *plan, const struct vec *pmus, const char *request)
{
	char *rest = must(strdup(request));
	const char *name = strsep(&rest, "/");
	const char *filter = strsep(&rest, "/");
	struct vec terms = split(filter ?: "", ", ");
	const struct pmu *pmu;
	bool found = false;

	if (!*name || (filter && (!rest || *rest)))
		errx(EXIT_FAILURE, "'%s' is neither NAME nor NAME/TERM,TERM/%s", request,
		     access(request, X_OK) ? "" : "; a command goes after '--'");

	vec_for_each(pmu, pmus) {
		if (pmu_name_matches(pmu, name)) {
			add_pmu(plan, pmu, &terms);
			found = true;
		} else if (add_named(plan, pmu, name, vec_join(&terms, ","))) {
			found = true;
		}
	}
	if (!found)
		exit_unknown_name(pmus, name);
}

/* Without requests, every metric of every PMU. Exits if a request is wrong. */
struct vec plan_series(const struct vec *pmus, const struct vec *requests)
{
	const struct metric *metric;
	const struct pmu *pmu;
	struct vec plan = {};
	const char *request;

	vec_for_each(request, requests)
		add_request(&plan, pmus, request);
	if (requests->len)
		return plan;

	vec_for_each(pmu, pmus)
		vec_for_each(metric, &pmu->metrics)
			add_metric(&plan, pmu, metric, "");
	if (!plan.len)
		errx(EXIT_FAILURE, "no PMU here has metrics; name an event from 'mmio-pmu list'");
	return plan;
}
