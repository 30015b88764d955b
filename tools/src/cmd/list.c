// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu list": gathers what is known of each PMU, and prints it as JSON or names. */
#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/list.h"
#include "cmd/options.h"
#include "diagnose/cpu-pmus.h"
#include "diagnose/unbound.h"
#include "lib/json.h"
#include "lib/text.h"
#include "machine/inventory.h"
#include "machine/peak.h"
#include "measure/plan.h"
#include "metric/formula.h"

enum { OPTION_JSON = OPTION_OWN, OPTION_NAMES };

struct list_options {
	struct session_options files;
	struct vec patterns;
	bool json, names;
};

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

	vec_for_each(field, pmu_fields(pmu)) {
		if (field->selects)
			continue;
		json_array_append_new(filters, json_pack("{ss,si,sb,sb}", "name", field->name,
							 "bits", __builtin_popcountll(field->mask),
							 "shared", field->shared,
							 "mask", field->is_mask));
	}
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

static json_t *describe_peak(struct peak peak)
{
	if (!peak.bytes_per_second)
		return json_null();
	return json_pack("{sf,ss,sb}", "bytes_per_second", peak.bytes_per_second,
			 "source", peak.source, "upper_bound", peak.upper_bound);
}

static struct peak pmu_peak(const struct pmu *pmu)
{
	const struct vec alone = { (void *[]){ (void *)pmu, NULL }, 1 };

	if (pmu_metric(pmu, "pcie_inbound_bandwidth"))
		return peak_of(TRAFFIC_PCIE, &alone, -1);
	if (pmu_metric(pmu, "memory_bandwidth"))
		return peak_of(TRAFFIC_MEMORY, &alone, -1);
	return (struct peak){};
}

static json_t *describe_notes(const struct pmu *pmu)
{
	json_t *notes = json_texts(&pmu->driver->caveats);

	if (pmu->driver->no_total)
		json_array_append_new(notes, json_sprintf("These PMUs have no total: %s.",
							  pmu->driver->no_total));
	return notes;
}

static json_t *describe_pmu(const struct pmu *pmu, const json_t *previous)
{
	json_t *object = json_object();

	json_object_set_new(object, "name", json_text_or_null(pmu->name));
	json_object_set_new(object, "id", json_text_or_null(pmu->id));
	json_object_set_new(object, "down", json_text_or_null(pmu_down_reason(pmu)));
	json_object_set_new(object, "identifier", json_text_or_null(pmu->identifier));
	json_object_set_new(object, "address", json_text_or_null(pmu->address));
	json_object_set_new(object, "numa_node", json_index_or_null(pmu->node));
	json_object_set_new(object, "socket", json_index_or_null(pmu->socket));
	json_object_set_new(object, "label", json_text_or_null(pmu->label));
	json_object_set_new(object, "root_ports", json_texts(&pmu->root_ports));
	json_object_set_new(object, "pci_devices", json_texts(&pmu->pci_devices));
	json_object_set_new(object, "peak", describe_peak(pmu_peak(pmu)));
	json_object_set_new(object, "cpumask", attr_text(pmu, "cpumask"));
	json_object_set_new(object, "associated_cpus", attr_text(pmu, "associated_cpus"));
	json_object_set_new(object, "firmware_path", json_text_or_null(pmu->firmware_path));
	json_object_set_new(object, "platform_device", attr_text(pmu, "platform_device"));
	json_object_set_new(object, "counters", cap_number(pmu, "counters"));
	json_object_set_new(object, "fixed_counters", cap_number(pmu, "fixed_counters"));
	json_object_set_new(object, "width", cap_number(pmu, "width"));
	json_object_set_new(object, "slices", cap_number(pmu, "slices"));
	json_object_set_new(object, "groups", attr_text(pmu, "caps/groups"));
	json_object_set_new(object, "overflow", attr_text(pmu, "caps/overflow"));
	json_object_set_new(object, "notes", describe_notes(pmu));
	json_object_set_new(object, "filters", describe_filters(pmu));
	json_object_set_new(object, "events", describe_events(pmu));
	json_object_set_new(object, "metrics", describe_metrics(pmu, previous));
	return object;
}

static void add_memory(json_t *list, int socket)
{
	json_array_append_new(list, json_pack("{so,so}", "socket", json_index_or_null(socket),
					      "peak", describe_peak(memory_peak(socket))));
}

/* The peak of each socket's memory, or else the machine's, if one of the PMUs measures memory. */
static json_t *describe_memory(const struct vec *pmus)
{
	bool by_socket = socket_count();
	json_t *list = json_array();
	const struct pmu *pmu;

	vec_for_each(pmu, pmus)
		if (pmu_metric(pmu, "memory_bandwidth"))
			break;
	if (!pmu)
		return list;
	for (int i = 0; i < socket_count(); i++) {
		if (memory_peak(socket_at(i)).bytes_per_second)
			add_memory(list, socket_at(i));
		else
			by_socket = false;
	}
	if (!by_socket)
		add_memory(list, -1);
	return list;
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

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct list_options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->files;
		state->child_inputs[1] = &options->files;
		return 0;
	case ARGP_KEY_ARG:
		vec_add(&options->patterns, arg);
		return 0;
	case OPTION_JSON:
		options->json = true;
		return 0;
	case OPTION_NAMES:
		options->names = true;
		return 0;
	case ARGP_KEY_END:
		if (options->json && options->names)
			usage_error("choose one of --json and --names");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp list_argp = {
	.options = (const struct argp_option[]){
		{ "json", OPTION_JSON, NULL, 0, "print JSON", 0 },
		{ "names", OPTION_NAMES, NULL, 0, "list only the names that stat takes", 0 },
		{}
	},
	.parser = parse_option,
	.args_doc = "[PMU...]",
	.doc = "Show each PMU with its place, peak, events and metrics, and what lacks a driver.",
	.children = (const struct argp_child[]){
		{ .argp = &metrics_argp }, { .argp = &labels_argp }, {}
	},
};

static json_t *describe_pmus(const struct vec *pmus)
{
	json_t *described = json_array(), *previous = NULL;
	const struct pmu *pmu;

	vec_for_each(pmu, pmus) {
		previous = describe_pmu(pmu, previous);
		json_array_append_new(described, previous);
	}
	return described;
}

int list_main(int argc, char **argv)
{
	json_t *pmus, *memory, *unbound, *cpu_pmus;
	struct list_options options = {};
	struct vec chosen;

	options_parse(&list_argp, argc, argv, &options);
	inventory_load(&options.files.label_paths, &options.files.metric_paths);
	chosen = choose(inventory_pmus(), &options.patterns);
	if (options.names) {
		print_names(&chosen);
		return EXIT_SUCCESS;
	}

	pmus = describe_pmus(&chosen);
	memory = describe_memory(&chosen);
	unbound = options.patterns.len ? json_array() : describe_unbound(&chosen);
	cpu_pmus = options.patterns.len ? json_array() : cpu_pmus_describe();
	if (options.json) {
		json_print_line(json_pack("{sO,sO,sO,sO}", "pmus", pmus, "memory", memory,
					  "unbound", unbound, "cpu_pmus", cpu_pmus), stdout);
	} else {
		list_print_text(pmus, memory, unbound);
		cpu_pmus_print(cpu_pmus);
	}
	if (!chosen.len && !json_array_size(unbound))
		fail("%s", why_no_pmus());
	return EXIT_SUCCESS;
}
