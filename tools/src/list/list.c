// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu list": gathers what is known of each PMU, and prints it as JSON or names. */
#include <err.h>
#include <stdlib.h>

#include "commands.h"
#include "lib/json.h"
#include "list/list.h"
#include "list/unbound.h"
#include "measure/measure.h"

static json_t *cap_number(const struct pmu *pmu, const char *name)
{
	return json_integer(strtol(pmu_cap(pmu, name), NULL, 10));
}

static json_t *describe_filters(const struct pmu *pmu)
{
	json_t *filters = json_array();
	const struct field *field;

	vec_for_each(field, &pmu->fields)
		if (field_is_filter(field))
			json_array_append_new(filters,
					      json_pack("{ss,si,sb}", "name", field->name,
							"bits", __builtin_popcountll(field->mask),
							"shared", field->shared));
	return filters;
}

static json_t *describe_events(const struct pmu *pmu)
{
	json_t *events = json_array();
	const struct event *event;

	vec_for_each(event, &pmu->events)
		json_array_append_new(events, json_pack("{ss,ss,sf,so}", "name", event->name,
							"terms", event->terms,
							"scale", event->scale,
							"unit", json_text_or_null(event->unit)));
	return events;
}

static json_t *describe_metric(const struct pmu *pmu, const struct metric *metric)
{
	json_t *groups = json_array();
	const char *group;
	struct needs needs;
	char *fault = metric_needs(metric, pmu, &needs);

	vec_for_each(group, &metric->groups)
		json_array_append_new(groups, json_string(group));
	return json_pack("{ss,so,ss,sf,so,so,so,so}", "name", metric->name,
			 "description", json_text_or_null(metric->description),
			 "formula", metric->formula,
			 "scale", metric->scale,
			 "unit", json_text_or_null(metric->unit),
			 "groups", groups,
			 "assumption", json_text_or_null(vec_join(&needs.assumptions, " ")),
			 "error", json_text_or_null(fault));
}

static json_t *describe_pmu(const struct pmu *pmu)
{
	long node = strtol(read_line(pmu->dir, "numa_node") ?: "-1", NULL, 10);
	json_t *metrics = json_array();
	const struct metric *metric;

	vec_for_each(metric, &pmu->metrics)
		json_array_append_new(metrics, describe_metric(pmu, metric));
	return json_pack("{ss,ss,ss,so,ss,so,ss,so,so,so,so,ss,ss,so,so,so}",
			 "name", pmu->name,
			 "identifier", pmu->identifier,
			 "address", pmu_attr(pmu, "address"),
			 "numa_node", node < 0 ? json_null() : json_integer(node),
			 "associated_cpus", pmu_attr(pmu, "associated_cpus"),
			 "firmware_path", json_text_or_null(pmu_attr(pmu, "firmware_path")),
			 "platform_device", pmu_attr(pmu, "platform_device"),
			 "counters", cap_number(pmu, "counters"),
			 "fixed_counters", cap_number(pmu, "fixed_counters"),
			 "width", cap_number(pmu, "width"),
			 "slices", cap_number(pmu, "slices"),
			 "groups", pmu_cap(pmu, "groups"),
			 "overflow", pmu_cap(pmu, "overflow"),
			 "filters", describe_filters(pmu),
			 "events", describe_events(pmu),
			 "metrics", metrics);
}

static json_t *describe_unbound(void)
{
	struct vec devices = unbound_scan();
	const struct unbound *device;
	json_t *list = json_array();

	vec_for_each(device, &devices)
		json_array_append_new(list, json_pack("{ss,ss,ss?,ss}", "device", device->device,
						      "description", device->description,
						      "driver", device->driver,
						      "advice", device->advice));
	return list;
}

static struct vec choose(const struct vec *pmus, const struct vec *patterns)
{
	struct vec chosen = {}, names = {}, matched = {};
	const struct pmu *pmu;
	const char *pattern;

	vec_for_each(pmu, pmus) {
		size_t before = matched.len;

		pmu_add_names(pmu, &names);
		vec_for_each(pattern, patterns)
			if (pmu_name_matches(pmu, pattern))
				vec_add(&matched, pattern);
		if (!patterns->len || matched.len > before)
			vec_add(&chosen, pmu);
	}
	vec_for_each(pattern, patterns)
		if (!vec_has_string(&matched, pattern))
			errx(EXIT_FAILURE, "no PMU here is called '%s'%s",
			     pattern, suggest(pattern, &names));
	return chosen;
}

static void print_names(const struct vec *pmus)
{
	struct vec names = {}, printed = {};
	const struct pmu *pmu;
	const char *name;

	vec_for_each(pmu, pmus) {
		pmu_add_names(pmu, &names);
		plan_add_names(pmu, &names);
	}
	vec_for_each(name, &names) {
		if (vec_has_string(&printed, name))
			continue;
		vec_add(&printed, name);
		puts(name);
	}
}

int run_list(const struct options *options)
{
	struct vec pmus = pmu_scan(), chosen = choose(&pmus, &options->session.requests);
	json_t *described = json_array(), *unbound;
	const struct pmu *pmu;

	metrics_attach(&pmus, &options->session.metric_paths);
	if (options->style == STYLE_NAMES) {
		print_names(&chosen);
		return EXIT_SUCCESS;
	}

	vec_for_each(pmu, &chosen)
		json_array_append_new(described, describe_pmu(pmu));
	unbound = options->session.requests.len ? json_array() : describe_unbound();
	if (options->style == STYLE_JSON)
		json_print_line(json_pack("{sO,sO}", "pmus", described, "unbound", unbound),
				stdout);
	else
		list_print_text(described, unbound);
	if (!pmus.len && !json_array_size(unbound))
		errx(EXIT_FAILURE, "%s", why_no_pmus());
	return EXIT_SUCCESS;
}
