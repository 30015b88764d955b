// SPDX-License-Identifier: GPL-2.0-only
/* Gives a PMU the events and metrics that the files have for it. */
#include <stdlib.h>

#include "metric/formula.h"
#include "metric/pattern.h"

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
 * perf's tree has a folder for each x86 CPU, and they give one name different codes. Whoever
 * reads several gets neither's, rather than a wrong count.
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

/* MatchByEvents: where no identifier says that a metric is for the PMU, its events must. */
static bool lacks_events(const struct pmu *pmu, const struct metric *metric)
{
	if (!metric->target.by_events || (metric->target.compat && *pmu->identifier))
		return false;
	return !metric->fault && formula_of(pmu, metric)->fault;
}

/* Puts each replacement in the place of the first of its name, and drops what does not fit. */
static void settle_metrics(struct pmu *pmu)
{
	const struct metric *metric;
	struct vec kept = {};

	vec_for_each(metric, &pmu->metrics) {
		metric = map_get(&pmu->metric_names, metric->name);
		if (!lacks_events(pmu, metric))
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
	struct map events = {};

	vec_for_each(file, metric_files()) {
		vec_for_each(event, &file->events)
			if (target_matches(&event->target, pmu))
				attach_event(pmu, &events, event);
		vec_for_each(metric, &file->metrics)
			if (target_matches(&metric->target, pmu))
				attach_metric(pmu, metric);
	}
	map_clear(&events);
	settle_metrics(pmu);
}
