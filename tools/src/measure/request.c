// SPDX-License-Identifier: GPL-2.0-only
/* Finds what the command line's NAME and NAME/TERMS/ stand for. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/text.h"
#include "measure/plan.h"

/* A request, on one PMU. */
struct wish {
	struct planner *planner;
	const struct pmu *pmu;
	const char *filter;
	bool names_pmu;
};

/* The traffic that reaches a memory controller has also passed the cache before it. */
static bool is_seen_nearer(const struct planner *planner, const struct metric *metric)
{
	const struct pmu *pmu;

	if (!metric->distance)
		return false;
	vec_for_each(pmu, planner->pmus) {
		const struct metric *other = pmu_metric(pmu, metric->name);

		if (other && other->distance < metric->distance && !formula_of(pmu, other)->fault)
			return true;
	}
	return false;
}

static void add_metric(const struct wish *wish, const struct metric *metric, bool by_name)
{
	const struct formula *formula = formula_of(wish->pmu, metric);
	char *fault = formula_fault(formula);
	reporter_fn *refuse = refusal(wish->planner);
	static struct map left_out;

	if (!fault) {
		if (wish->names_pmu || !is_seen_nearer(wish->planner, metric))
			plan_add(wish->planner, formula, wish->filter);
	} else if (metric->file->origin == ORIGIN_FILE ||
		   (by_name && wish->planner->strictness == PLAN_STRICT)) {
		refuse("%s", fault);
	} else if (!map_get(&left_out, metric->name)) {
		complain("%s; it is left out", fault);
		map_set(&left_out, metric->name, metric);
	}
	free(fault);
}

/* Common names would only repeat a PMU's own metrics. */
static void add_every_metric(const struct wish *wish)
{
	const struct metric *metric;
	bool has_own = false;

	vec_for_each(metric, &wish->pmu->metrics)
		has_own |= !metric->common;
	vec_for_each(metric, &wish->pmu->metrics)
		if (!metric->common || !has_own)
			add_metric(wish, metric, false);
}

static bool add_metrics(const struct wish *wish, const char *name,
			int (*compare)(const char *, const char *))
{
	const struct metric *metric;
	bool found = false;
	const char *group;

	vec_for_each(metric, &wish->pmu->metrics) {
		vec_for_each(group, &metric->groups)
			if (!compare(group, name))
				break;
		if (group || !compare(metric->name, name)) {
			add_metric(wish, metric, !group);
			found = true;
		}
	}
	return found;
}

/* Adds what @name means on the PMU. Returns false if it means nothing there. */
static bool add_named(const struct wish *wish, const char *name)
{
	if (add_metrics(wish, name, strcmp))
		return true;
	if (!pmu_has_event(wish->pmu, name) && add_metrics(wish, name, strcasecmp))
		return true;
	if (!pmu_event(wish->pmu, name) && !term_selects(wish->pmu, name))
		return false;
	plan_add(wish->planner, formula_of_event(wish->pmu, name), wish->filter);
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
	vec_for_each(event, pmu_events(pmu))
		vec_add(names, event->name);
}

static void refuse_term(const struct wish *wish, const char *term)
{
	reporter_fn *refuse = refusal(wish->planner);
	const struct field *field;
	struct vec known = {};

	plan_add_names(wish->pmu, &known);
	vec_for_each(field, pmu_fields(wish->pmu))
		vec_add(&known, field->name);
	refuse("%s has no metric, event or filter '%s'%s",
	       wish->pmu->name, term, suggest(term, &known));
	free(known.at);
}

static bool is_wanted(const struct pmu *pmu, const char *term)
{
	if (strchr(term, '='))
		return starts_with(term, "event=") || starts_with(term, "config=");
	return !pmu_field(pmu, term);
}

/* PMU/TERMS/: a term is a filter or something to measure, by default every metric. */
static void add_pmu(struct planner *planner, const struct pmu *pmu, const struct vec *terms)
{
	struct wish wish = { .planner = planner, .pmu = pmu, .names_pmu = true };
	struct vec filters = {}, wanted = {}, code = {};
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
		if (!add_named(&wish, term))
			refuse_term(&wish, term);
	if (!wanted.len && !pmu->metrics.len)
		refusal(planner)("%s has no metrics; name an event, as in %s/EVENT/",
				 pmu->name, pmu->name);
	if (!wanted.len)
		add_every_metric(&wish);
	free(filter);
	free(whole_code);
	free(filters.at);
	free(wanted.at);
	free(code.at);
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

static void fail_for_metric(const struct metric *metric)
{
	if (metric->common)
		fail("no PMU here measures %s; 'mmio-pmu list' shows what each does", metric->name);
	fail("%s: metric '%s' is for no PMU here; %s", metric->file->path, metric->name,
	     metric->target.unit || metric->target.compat ? "see its Unit and Compat" :
	     "it needs Unit (a PMU's name) or Compat (its identifier)");
}

static void fail_for_name(const struct vec *pmus, const char *name)
{
	struct vec known = {};
	const struct pmu *pmu;

	if (metric_named(name))
		fail_for_metric(metric_named(name));
	if (metric_group_exists(name))
		fail("no PMU here has a metric in the group '%s'; see 'mmio-pmu list'", name);
	if (file_exists(pmu_bus(), name))
		fail("%s does not count for the whole system; use perf for it", name);
	vec_for_each(pmu, pmus) {
		pmu_add_names(pmu, &known);
		plan_add_names(pmu, &known);
	}
	fail("no PMU, metric or event here is called '%s'%s", name,
	     is_program(name) ? "; a command goes after '--'" :
	     strchr(name, ',') ? "; a list with commas goes after -e" : suggest(name, &known));
}

static void add_request(struct planner *planner, char *request)
{
	char *rest = strchr(request, '/'), *filter;
	struct vec terms = split(rest ?: "", "/, ");
	const struct pmu *pmu;
	bool found = false;

	if (!*request || rest == request || (rest && !streq(strchr(rest + 1, '/') ?: "", "/")))
		fail("'%s' is neither NAME nor NAME/TERM,TERM/%s", request,
		     !access(request, X_OK) ? "; a command goes after '--'" :
		     strstr(request, "/,") ? "; a list with commas goes after -e" : "");
	if (rest)
		*rest = '\0';
	filter = vec_join(&terms, ",");

	vec_for_each(pmu, planner->pmus) {
		if (pmu_name_matches(pmu, request)) {
			add_pmu(planner, pmu, &terms);
			found = true;
		} else if (add_named(&(struct wish){ planner, pmu, filter, false }, request)) {
			found = true;
		}
	}
	if (!found && planner->strictness == PLAN_STRICT)
		fail_for_name(planner->pmus, request);
	free(filter);
	vec_free_items(&terms);
}

/* Why the last file that the user gave has nothing for this machine, if it is that simple. */
static void fail_for_empty_plan(const struct vec *pmus)
{
	const struct vec *files = metric_files();
	const struct metric_file *last = files->len ? files->at[files->len - 1] : NULL;
	const struct pmu *pmu;

	vec_for_each(pmu, pmus)
		if (pmu->metrics.len)
			fail("none of those metrics can be measured here");
	if (last && last->origin == ORIGIN_FILE && last->metrics.len)
		fail_for_metric(last->metrics.at[0]);
	fail("no PMU here has metrics; name an event from 'mmio-pmu list'");
}

/* Without requests, every metric of every PMU. */
void plan_requests(struct planner *planner, const struct vec *requests)
{
	const struct pmu *pmu;
	const char *request;

	vec_for_each(request, requests) {
		struct vec steps = sweep_expand(request);
		char *step;

		planner->swept = steps.len > 1;
		vec_for_each(step, &steps)
			add_request(planner, step);
		vec_free_items(&steps);
	}
	if (!requests->len)
		vec_for_each(pmu, planner->pmus)
			add_every_metric(&(struct wish){ planner, pmu, "", false });
	if (!planner->plan.len && planner->strictness == PLAN_STRICT)
		fail_for_empty_plan(planner->pmus);
	plan_finish(planner);
}
