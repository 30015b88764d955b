// SPDX-License-Identifier: GPL-2.0-only
/* Gives a PMU the events and metrics that the files have for it. */
#include <stdlib.h>
#include <string.h>

#include "cmn/cmn.h"
#include "metric/formula.h"
#include "metric/pattern.h"

/* As deep as metrics may be nested. */
#define MAX_PASSES 33

const struct metric *pmu_metric(const struct pmu *pmu, const char *name)
{
	return map_get_any_case(&pmu->metric_names, name);
}

bool target_matches(const struct target *target, const struct pmu *pmu)
{
	if (target->unit ? !pmu_name_matches(pmu, target->unit) : !target->compat)
		return false;
	if (!target->compat)
		return true;
	/* Several of Linux's drivers give no identifier. */
	if (!*pmu->identifier)
		return target->by_events;
	return pattern_matches(target->compat, pmu->identifier);
}

/*
 * perf's tree has a folder for each CPU, and they give one name different codes. Where the CPU is
 * unknown, whoever reads several gets neither's, rather than a wrong count.
 */
static char *defined_twice(const char *name, const struct pmu *pmu,
			   const struct metric_file *first, const struct metric_file *second)
{
	return format("'%s' is already defined for %s in %s, and otherwise in %s",
		      name, pmu->name, first->path, second->path);
}

static void attach_event(struct pmu *pmu, struct map *earlier, const struct file_event *defined)
{
	const struct file_event *old = map_get_any_case(earlier, defined->event.name);
	struct event event = defined->event;

	if (old && old->file->rank == defined->file->rank) {
		if (streq(old->event.terms, event.terms) || pmu_event(pmu, event.name)->fault)
			return;
		event.fault = defined_twice(event.name, pmu, old->file, defined->file);
	}
	map_set(earlier, old ? old->event.name : event.name, defined);
	pmu_define_event(pmu, &event);
}

/* One file of perf's gives two metrics one name. The second is attached as NAME#2. */
static bool attach_as_second(struct pmu *pmu, const struct metric *metric)
{
	struct metric *second = zalloc(sizeof(*second));

	*second = *metric;
	second->name = format("%s#2", metric->name);
	if (map_get(&pmu->metric_names, second->name))
		return false;
	vec_add(&pmu->metrics, second);
	map_set(&pmu->metric_names, second->name, second);
	return true;
}

static void attach_metric(struct pmu *pmu, const struct metric *metric)
{
	const struct metric *old = map_get(&pmu->metric_names, metric->name);
	struct metric *unusable;

	if (!old)
		vec_add(&pmu->metrics, metric);
	if (!old || old->file->rank != metric->file->rank) {
		map_set(&pmu->metric_names, metric->name, metric);
		return;
	}
	if (old->fault || (old->file != metric->file && old->scale == metric->scale &&
			   streq(old->formula, metric->formula)))
		return;
	if (old->file == metric->file && !streq(old->description, metric->description) &&
	    attach_as_second(pmu, metric))
		return;
	unusable = zalloc(sizeof(*unusable));
	*unusable = *old;
	unusable->fault = old->file == metric->file ?
			  format("it is already defined for %s in that file", pmu->name) :
			  defined_twice(metric->name, pmu, old->file, metric->file);
	map_set(&pmu->metric_names, metric->name, unusable);
}

static bool has_target(const struct metric *metric)
{
	return metric->target.unit || metric->target.compat;
}

/* The PMUs of one device can differ in their events, as an SMMU's units do. */
static bool lacks_events(const struct pmu *pmu, const struct metric *metric)
{
	if (has_target(metric) && !metric->target.by_events)
		return false;
	return !metric->fault && formula_of(pmu, metric)->fault;
}

/* "EVENT", "METRIC", "EVENT@TERMS@" or "PMU@TERMS@" */
static bool knows_name(const struct pmu *pmu, const char *name)
{
	char *first = must(strndup(name, strcspn(name, "@")));
	bool knows = pmu_event(pmu, first) || pmu_metric(pmu, first) ||
		     (strchr(name, '@') && pmu_name_matches(pmu, first));

	free(first);
	return knows;
}

/* Some PMUs use the names of a CPU's events, but a metric that names those is the CPU's. */
static bool may_be_for(const struct pmu *pmu, const struct metric *metric)
{
	bool known = false;

	for (unsigned int i = 1; i < metric->expr->len; i++) {
		const struct expr_node *node = &metric->expr->nodes[i];

		if (node->kind != EXPR_NAME)
			continue;
		if (is_cpu_event(node->name))
			return false;
		known = known || knows_name(pmu, node->name);
	}
	return known;
}

/* Without Unit and Compat, a metric is for each PMU that has its events, as in perf. */
static void attach_by_events(struct pmu *pmu, struct vec *waiting)
{
	const struct metric *metric;
	unsigned int passes = 0;
	size_t before;

	/* One that names only other metrics follows them in a later pass. */
	do {
		struct vec left = {};

		before = waiting->len;
		vec_for_each(metric, waiting) {
			const struct metric *old = map_get(&pmu->metric_names, metric->name);

			if (!may_be_for(pmu, metric))
				vec_add(&left, metric);
			else if (!old || old->file->rank <= metric->file->rank)
				attach_metric(pmu, metric);
		}
		free(waiting->at);
		*waiting = left;
	} while (waiting->len < before && ++passes < MAX_PASSES);
	free(waiting->at);
}

/* Puts each replacement in the place of the first of its name, and drops what does not fit. */
static void settle_metrics(struct pmu *pmu)
{
	const struct metric *metric;
	struct vec kept = {};

	vec_for_each(metric, &pmu->metrics) {
		metric = map_get(&pmu->metric_names, metric->name);
		if (lacks_events(pmu, metric))
			vec_add(&pmu->left_out, metric);
		else
			vec_add(&kept, metric);
	}
	if (kept.len != pmu->metrics.len) {
		map_clear(&pmu->metric_names);
		vec_for_each(metric, &kept)
			map_set(&pmu->metric_names, metric->name, metric);
	}
	free(pmu->metrics.at);
	pmu->metrics = kept;
}

void metrics_attach(struct pmu *pmu)
{
	const struct file_event *event;
	const struct metric_file *file;
	const struct metric *metric;
	struct vec without_target = {};
	struct map events = {};

	metrics_load_for(pmu);
	cmn_define_events(pmu);
	vec_for_each(file, metric_files()) {
		vec_for_each(event, &file->events)
			if (target_matches(&event->target, pmu))
				attach_event(pmu, &events, event);
		vec_for_each(metric, &file->metrics) {
			if (!has_target(metric))
				vec_add(&without_target, metric);
			else if (target_matches(&metric->target, pmu))
				attach_metric(pmu, metric);
		}
	}
	attach_by_events(pmu, &without_target);
	map_clear(&events);
	settle_metrics(pmu);

	metric = pmu_metric(pmu, "memory_bandwidth");
	pmu->memory_distance = metric ? (int)metric->distance : -1;
}
