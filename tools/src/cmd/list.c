// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu list": gathers what is known of each PMU, and prints it as JSON or names. */
#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/list.h"
#include "diagnose/cpu-pmus.h"
#include "diagnose/unbound.h"
#include "lib/json.h"
#include "lib/text.h"
#include "measure/plan.h"

/* Only our drivers have caps/. */
static json_t *cap_number(const struct pmu *pmu, const char *name)
{
	return json_index_or_null(read_number(pmu->dir, format("caps/%s", name), -1));
}

static json_t *attr_text(const struct pmu *pmu, const char *name)
{
	const char *text = read_line(pmu->dir, name);

	return (text ? json_string(text) : NULL) ?: json_null();
}

static json_t *describe_filters(const struct pmu *pmu)
{
	json_t *filters = json_array();
	const struct field *field;

	vec_for_each(field, pmu_fields(pmu))
		if (!field->selects)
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

	vec_for_each(event, pmu_events(pmu))
		json_array_append_new(events, json_pack("{ss,ss,sf,so}", "name", event->name,
							"terms", event->terms,
							"scale", event->scale,
							"unit", json_text_or_null(event->unit)));
	return events;
}

static json_t *describe_metric(const struct pmu *pmu, const struct metric *metric)
{
	const struct formula *formula = formula_of(pmu, metric);
	char *fault = formula_fault(formula), *assumption = formula_assumption(formula);
	json_t *described;

	described = json_pack("{ss,so,ss,sf,so,so,so,so}", "name", metric->name,
			      "description", json_text_or_null(metric->description),
			      "formula", metric->formula,
			      "scale", metric->scale,
			      "unit", json_text_or_null(metric->unit),
			      "groups", json_texts(&metric->groups),
			      "assumption", json_text_or_null(assumption),
			      "error", json_text_or_null(fault));
	free(assumption);
	free(fault);
	return described;
}

/* A machine has many PMUs of one kind, and they share the memory of their description. */
static json_t *describe_metrics(const struct pmu *pmu, const json_t *previous_pmu)
{
	json_t *previous = json_object_get(previous_pmu, "metrics"), *metrics = json_array();
	const struct metric *metric;

	vec_for_each(metric, &pmu->metrics) {
		json_t *own = describe_metric(pmu, metric);
		json_t *same = json_array_get(previous, json_array_size(metrics));

		json_array_append(metrics, json_equal(own, same) ? same : own);
		json_decref(own);
	}
	return metrics;
}

static json_t *describe_pmu(const struct pmu *pmu, const json_t *previous)
{
	return json_pack("{so,so,so,so,so,so,so,so,so,so,so,so,so,so,so,so,so,so,so,so,so}",
			 "name", json_text_or_null(pmu->name),
			 "identifier", json_text_or_null(pmu->identifier),
			 "address", json_text_or_null(pmu->address),
			 "numa_node", json_index_or_null(pmu->node),
			 "socket", json_index_or_null(pmu->socket),
			 "label", json_text_or_null(pmu->label),
			 "root_ports", json_texts(&pmu->root_ports),
			 "pci_devices", json_texts(&pmu->pci_devices),
			 "cpumask", attr_text(pmu, "cpumask"),
			 "associated_cpus", attr_text(pmu, "associated_cpus"),
			 "firmware_path", json_text_or_null(pmu_attr(pmu, "firmware_path")),
			 "platform_device", attr_text(pmu, "platform_device"),
			 "counters", cap_number(pmu, "counters"),
			 "fixed_counters", cap_number(pmu, "fixed_counters"),
			 "width", cap_number(pmu, "width"),
			 "slices", cap_number(pmu, "slices"),
			 "groups", attr_text(pmu, "caps/groups"),
			 "overflow", attr_text(pmu, "caps/overflow"),
			 "filters", describe_filters(pmu),
			 "events", describe_events(pmu),
			 "metrics", describe_metrics(pmu, previous));
}

static json_t *describe_unbound(const struct vec *pmus)
{
	struct vec devices = unbound_scan(pmus);
	const struct unbound *device;
	json_t *list = json_array();

	vec_for_each(device, &devices)
		json_array_append_new(list, json_pack("{ss,ss,ss?,so}", "device", device->device,
						      "description", device->description,
						      "driver", device->driver,
						      "advice", json_text_or_null(device->advice)));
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
			fail("no PMU here is called '%s'%s", pattern, suggest(pattern, &names));
	return chosen;
}

static void print_names(const struct vec *pmus)
{
	struct map printed = {};
	struct vec names = {};
	const struct pmu *pmu;
	const char *name;

	vec_for_each(pmu, pmus) {
		pmu_add_names(pmu, &names);
		plan_add_names(pmu, &names);
	}
	vec_for_each(name, &names) {
		if (!map_get(&printed, name))
			puts(printable(name));
		map_set(&printed, name, name);
	}
}

int run_list(const struct options *options)
{
	struct vec pmus = session_find_pmus(&options->session);
	struct vec chosen = choose(&pmus, &options->session.requests);
	json_t *described = json_array(), *previous = NULL, *unbound, *cpu_pmus;
	const struct pmu *pmu;

	if (options->style == STYLE_NAMES) {
		print_names(&chosen);
		return EXIT_SUCCESS;
	}

	vec_for_each(pmu, &chosen) {
		previous = describe_pmu(pmu, previous);
		json_array_append_new(described, previous);
	}
	unbound = options->session.requests.len ? json_array() : describe_unbound(&pmus);
	cpu_pmus = options->session.requests.len ? json_array() : cpu_pmus_describe();
	if (options->style == STYLE_JSON) {
		json_print_line(json_pack("{sO,sO,sO}", "pmus", described, "unbound", unbound,
					  "cpu_pmus", cpu_pmus), stdout);
	} else {
		list_print_text(described, unbound);
		cpu_pmus_print(cpu_pmus);
	}
	if (!pmus.len && !json_array_size(unbound))
		fail("%s", why_no_pmus());
	return EXIT_SUCCESS;
}
