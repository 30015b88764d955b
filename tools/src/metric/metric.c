// SPDX-License-Identifier: GPL-2.0-only
/* Finds the metric files, and ties each metric to the PMUs that it is for. */
#include <err.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "metric/metric.h"

#define MAX_NESTING 8

/* Whether or not they are for a PMU of this machine. */
static struct vec all_metrics;

/* The file that defines a metric of this name, or NULL. */
const char *metric_file_of(const char *name)
{
	const struct metric *metric;

	vec_for_each(metric, &all_metrics)
		if (streq(metric->name, name))
			return metric->file;
	return NULL;
}

bool metric_group_exists(const char *name)
{
	const struct metric *metric;

	vec_for_each(metric, &all_metrics)
		if (vec_has_string(&metric->groups, name))
			return true;
	return false;
}

const struct metric *pmu_metric(const struct pmu *pmu, const char *name)
{
	const struct metric *metric;

	vec_for_each(metric, &pmu->metrics)
		if (streq(metric->name, name))
			break;
	return metric;
}

static bool applies(const struct metric *metric, const struct pmu *pmu)
{
	regmatch_t match;

	if (metric->pmu_name && !pmu_name_matches(pmu, metric->pmu_name))
		return false;
	return !metric->compat || (!regexec(metric->compat, pmu->identifier, 1, &match, 0) &&
				   !match.rm_so && !pmu->identifier[match.rm_eo]);
}

static void attach(struct metric *metric, struct pmu *pmu)
{
	for (size_t i = 0; i < pmu->metrics.len; i++) {
		const struct metric *old = pmu->metrics.at[i];

		if (!streq(old->name, metric->name))
			continue;
		if (old->rank == metric->rank)
			errx(EXIT_FAILURE, "%s: metric '%s' is already defined for %s in %s",
			     metric->file, metric->name, pmu->name, old->file);
		pmu->metrics.at[i] = metric;
		return;
	}
	vec_add(&pmu->metrics, metric);
}

static void attach_file(const struct vec *pmus, const char *path, unsigned int rank)
{
	struct vec metrics = metric_read_file(path);
	struct metric *metric;
	struct pmu *pmu;

	vec_for_each(metric, &metrics) {
		metric->rank = rank;
		vec_add(&all_metrics, metric);
		vec_for_each(pmu, pmus)
			if (applies(metric, pmu))
				attach(metric, pmu);
	}
}

static bool is_dir(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static void attach_dir(const struct vec *pmus, const char *dir, unsigned int rank)
{
	struct vec names = list_dir(dir);
	const char *name;

	vec_for_each(name, &names) {
		char *path = format("%s/%s", dir, name);

		if (is_dir(path))
			attach_dir(pmus, path, rank);
		else if (!fnmatch("*.json", name, FNM_CASEFOLD))
			attach_file(pmus, path, rank);
	}
}

void metrics_attach(const struct vec *pmus, const struct vec *extra_paths)
{
	const char *config = getenv("XDG_CONFIG_HOME"), *path;
	unsigned int rank = 0;

	if (!config || !*config)
		config = format("%s/.config", getenv("HOME") ?: "");
	attach_dir(pmus, format("%s/metrics", data_dir()), rank++);
	attach_dir(pmus, "/etc/mmio-pmu/metrics", rank++);
	attach_dir(pmus, format("%s/mmio-pmu/metrics", config), rank++);
	vec_for_each(path, extra_paths) {
		if (is_dir(path))
			attach_dir(pmus, path, rank++);
		else
			attach_file(pmus, path, rank++);
	}
}

static void add_once(struct vec *strings, const char *string)
{
	if (*string && !vec_has_string(strings, string))
		vec_add(strings, string);
}

static char *need_event(const struct expr *leaf, const struct pmu *pmu, struct needs *needs)
{
	struct vec terms = split(leaf->name, ",");
	struct encoding unused = {};
	const char *term;

	if (leaf->pmu && !starts_with(pmu->name, leaf->pmu))
		return format("%s@%s@ is not an event of %s", leaf->pmu, leaf->name, pmu->name);
	vec_for_each(term, &terms) {
		const struct event *event = pmu_event(pmu, term);

		/* Whether a formula sees the scale would depend on the program. */
		if (event && event->scale != 1)
			return format("%s is a scaled event, and formulas take raw counts", term);
	}
	add_once(&needs->events, leaf->name);
	return encode_terms(pmu, leaf->name, &unused);
}

static char *collect(const struct expr *expr, const struct pmu *pmu, struct needs *needs,
		     unsigned int nesting)
{
	const struct metric *inner;

	if (!expr)
		return NULL;
	if (expr->kind == EXPR_DURATION)
		needs->duration = true;
	if (expr->kind == EXPR_CAP) {
		add_once(&needs->caps, expr->name);
		if (strtod(pmu_cap(pmu, expr->name), NULL) <= 0)
			return format("%s has no number in caps/%s", pmu->name, expr->name);
	}
	if (expr->kind != EXPR_NAME)
		return collect(expr->left, pmu, needs, nesting) ?:
		       collect(expr->right, pmu, needs, nesting);

	inner = pmu_metric(pmu, expr->name);
	if (!inner || pmu_event(pmu, expr->name))
		return need_event(expr, pmu, needs);
	if (nesting == MAX_NESTING)
		return format("%s refers to itself, or is nested too deeply", inner->name);
	add_once(&needs->assumptions, inner->assumption);
	vec_add(&needs->formulas, inner->formula);
	return collect(inner->expr, pmu, needs, nesting + 1);
}

/* Fills @needs. Returns NULL, or why @pmu cannot measure @metric. */
char *metric_needs(const struct metric *metric, const struct pmu *pmu, struct needs *needs)
{
	char *fault;

	*needs = (struct needs){};
	add_once(&needs->assumptions, metric->assumption);
	fault = collect(metric->expr, pmu, needs, 0);
	if (!fault && !needs->events.len)
		fault = "the formula names no event";
	return fault ? format("%s: metric '%s': %s", metric->file, metric->name, fault) : NULL;
}
