// SPDX-License-Identifier: GPL-2.0-only
/* Finds what the command line's NAME and NAME/TERMS/ stand for in recorded runs. */
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "metric/metric.h"
#include "report/comparison.h"

struct request {
	const char *text;
	char *name;
	struct vec terms;
	bool used;
};

static struct request *parse_request(const char *text)
{
	struct request *request = zalloc(sizeof(*request));
	size_t len = strcspn(text, "/");

	request->text = text;
	request->name = must(strndup(text, len));
	request->terms = split(text + len, "/,");
	return request;
}

/* A recording does not have the groups, so they are those of this machine's metric files. */
static bool is_in_group(const char *name, const char *group)
{
	const struct metric_file *file;
	const struct metric *metric;

	vec_for_each(file, metric_files())
		vec_for_each(metric, &file->metrics)
			if (streq(metric->name, name) && vec_has_string(&metric->groups, group))
				return true;
	return false;
}

static bool names_metric(const char *name, const struct paired_metric *metric)
{
	return streq(name, "all") || !strcasecmp(name, metric->name) ||
	       is_in_group(metric->name, name);
}

static bool names_row(const char *name, const struct paired_row *row)
{
	const struct row_subject *subject = &(row->in[0] ?: row->in[1])->subject;
	struct pmu pmu = { .name = subject->pmu, .alias = "" };
	struct vec devices;
	bool is_device;

	devices = split(subject->device, ", ");
	is_device = vec_has_string(&devices, name);
	vec_free_items(&devices);
	if (!*name)
		return false;
	return is_device || streq(name, subject->label) || pmu_name_matches(&pmu, name);
}

/* A term is a filter that the metric was recorded with, or a name of the metric. */
static bool terms_fit(const struct request *request, const struct paired_metric *metric)
{
	struct vec filters = split(metric->label + strlen(metric->name), "/,");
	bool has_names = false, named = false, filtered = true;
	const char *term;

	vec_for_each(term, &request->terms) {
		if (vec_has_string(&filters, term))
			continue;
		if (strchr(term, '=') && !names_metric(term, metric))
			filtered = false;
		has_names = true;
		named |= names_metric(term, metric);
	}
	vec_free_items(&filters);
	return filtered && (named || !has_names);
}

static bool wants_whole(const struct vec *requests, const struct paired_metric *metric)
{
	struct request *request;
	bool wanted = false;

	vec_for_each(request, requests) {
		if (streq(request->text, metric->label) ||
		    (names_metric(request->name, metric) && terms_fit(request, metric))) {
			request->used = true;
			wanted = true;
		}
	}
	return wanted;
}

/* The metric with only the rows of the PMUs that are named, or NULL if it has none of them. */
static struct paired_metric *wanted_part(const struct vec *requests,
					 const struct paired_metric *metric)
{
	struct paired_metric part = {
		.name = metric->name, .label = metric->label, .unit = metric->unit,
		.in = { metric->in[0], metric->in[1] },
	};
	const struct paired_row *row;
	struct request *request;

	for (enum scope scope = SCOPE_PMU; scope <= SCOPE_SLICE; scope++) {
		vec_for_each(row, &metric->rows[scope]) {
			bool wanted = false;

			vec_for_each(request, requests) {
				if (names_row(request->name, row) && terms_fit(request, metric)) {
					request->used = true;
					wanted = true;
				}
			}
			if (wanted)
				vec_add(&part.rows[scope], row);
		}
	}
	if (!part.rows[SCOPE_PMU].len)
		return NULL;
	if (part.rows[SCOPE_PMU].len == metric->rows[SCOPE_PMU].len)
		part = *metric;
	else if (part.rows[SCOPE_PMU].len == 1)
		part.overall = *(struct paired_row *)part.rows[SCOPE_PMU].at[0];
	return memcpy(zalloc(sizeof(part)), &part, sizeof(part));
}

static void refuse(const struct comparison *comparison, const struct request *request)
{
	const struct paired_metric *metric;
	const struct paired_row *row;
	struct vec known = {};

	vec_for_each(metric, &comparison->metrics) {
		vec_add(&known, metric->label);
		vec_for_each(row, &metric->rows[SCOPE_PMU])
			vec_add(&known, row->name);
	}
	fail("'%s' is no file, and no metric, group or PMU that was recorded%s", request->text,
	     suggest(request->text, &known));
}

struct vec select_metrics(const struct comparison *comparison, const struct vec *names)
{
	struct vec requests = {}, selected = {};
	const struct paired_metric *metric;
	const struct request *request;
	const char *name;

	metrics_load(&(struct vec){});
	metrics_load_for(NULL);
	vec_for_each(name, names)
		vec_add(&requests, parse_request(name));
	vec_for_each(metric, &comparison->metrics) {
		const struct paired_metric *part = wanted_part(&requests, metric);

		if (wants_whole(&requests, metric))
			vec_add(&selected, metric);
		else if (part)
			vec_add(&selected, part);
	}
	vec_for_each(request, &requests)
		if (!request->used)
			refuse(comparison, request);
	return selected;
}
