// SPDX-License-Identifier: GPL-2.0-only
/* The list for people. Instances that differ only in their place share a paragraph. */
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"
#include "list/list.h"

#define PAGE_WIDTH 80

static int number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static bool same_kind(const json_t *a, const json_t *b)
{
	static const char * const keys[] = {
		"identifier", "counters", "fixed_counters", "width", "slices", "groups",
		"filters", "events", "metrics",
	};

	for (size_t i = 0; i < ARRAY_LEN(keys); i++)
		if (!json_equal(json_object_get(a, keys[i]), json_object_get(b, keys[i])))
			return false;
	return true;
}

static void print_wrapped(int indent, const char *text)
{
	struct vec words = split(text, " ");
	const char *word;
	int column = 0;

	vec_for_each(word, &words) {
		if (column && column + 1 + strlen(word) > PAGE_WIDTH) {
			putchar('\n');
			column = 0;
		}
		column += printf("%*s%s", column ? 1 : indent, "", word);
	}
	if (column)
		putchar('\n');
}

static void print_place(const json_t *pmu)
{
	printf("%s  at %s", json_text(pmu, "name"), json_text(pmu, "address"));
	if (json_is_integer(json_object_get(pmu, "numa_node")))
		printf("  node %d", number_of(pmu, "numa_node"));
	printf("  CPUs %s  %s\n", json_text(pmu, "associated_cpus"),
	       json_text(pmu, "firmware_path"));
}

static void print_metric(const json_t *metric)
{
	const char *description = json_text(metric, "description");
	const char *assumption = json_text(metric, "assumption");
	const json_t *group;
	size_t i;

	printf("    %s%s", json_text(metric, "name"), *assumption ? " *" : "");
	if (*json_text(metric, "unit"))
		printf(" [%s]", json_text(metric, "unit"));
	json_array_foreach(json_object_get(metric, "groups"), i, group)
		printf("%s%s", i ? ", " : " in ", json_string_value(group));
	putchar('\n');
	print_wrapped(6, description);
	/* It can come from a metric that this one is built on. */
	if (!strstr(description, assumption))
		print_wrapped(6, assumption);
	if (*json_text(metric, "error"))
		printf("      Unusable: %s\n", json_text(metric, "error"));
}

static void print_kind(const json_t *pmu)
{
	const json_t *filters = json_object_get(pmu, "filters");
	const json_t *metrics = json_object_get(pmu, "metrics"), *item;
	struct vec events = {};
	size_t i;

	printf("  Identifier: %s\n", json_text(pmu, "identifier"));
	printf("  Counters: %d programmable, %d fixed, %d bits wide", number_of(pmu, "counters"),
	       number_of(pmu, "fixed_counters"), number_of(pmu, "width"));
	if (number_of(pmu, "slices") > 1)
		printf(", summed over %d slices", number_of(pmu, "slices"));
	printf("; %s groups\n", json_text(pmu, "groups"));

	printf("  Filters:%s\n", json_array_size(filters) ? "" : " none");
	json_array_foreach(filters, i, item)
		printf("    %s: %d-bit%s\n", json_text(item, "name"), number_of(item, "bits"),
		       json_is_true(json_object_get(item, "shared")) ?
		       ", one for all counters" : "");

	json_array_foreach(json_object_get(pmu, "events"), i, item) {
		const char *name = json_text(item, "name"), *unit = json_text(item, "unit");

		vec_add(&events, *unit ? format("%s[%s]", name, unit) : name);
	}
	printf("  Events:%s\n", events.len ? "" : " none by name");
	print_wrapped(4, vec_join(&events, " "));

	printf("  Metrics:%s\n", json_array_size(metrics) ? "" : " none");
	json_array_foreach(metrics, i, item)
		print_metric(item);
}

void list_print_text(const json_t *pmus, const json_t *unbound)
{
	bool *printed = zalloc(json_array_size(pmus) + 1);
	const json_t *pmu, *other, *device;
	size_t i, j;

	json_array_foreach(pmus, i, pmu) {
		if (printed[i])
			continue;
		if (i)
			putchar('\n');
		json_array_foreach(pmus, j, other) {
			if (same_kind(pmu, other)) {
				print_place(other);
				printed[j] = true;
			}
		}
		print_kind(pmu);
	}

	json_array_foreach(unbound, i, device) {
		struct vec advice = split(json_text(device, "advice"), "\n");
		const char *driver = json_text(device, "driver"), *line;

		printf("%s%s (%s) has %s%s\n", i || json_array_size(pmus) ? "\n" : "",
		       json_text(device, "device"), json_text(device, "description"),
		       *driver ? "another driver, " : "no driver", driver);
		vec_for_each(line, &advice)
			printf("  %s\n", line);
	}
}
