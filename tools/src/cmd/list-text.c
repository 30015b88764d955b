// SPDX-License-Identifier: GPL-2.0-only
/* The list for people. Instances that differ only in their place share a paragraph. */
#include <stdlib.h>
#include <string.h>

#include "cmd/list.h"
#include "lib/json.h"
#include "lib/text.h"
#include "machine/topology.h"

#define PAGE_WIDTH 80

static int number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static bool has(const json_t *object, const char *key)
{
	return !json_is_null(json_object_get(object, key));
}

/* Prints nothing if the text is absent. */
static void print_member(const char *before, const json_t *object, const char *key,
			 const char *after)
{
	char *text = printable(json_text(object, key));

	if (*text)
		printf("%s%s%s", before, text, after);
	free(text);
}

static void print_list(const char *before, const json_t *list, const char *after)
{
	const json_t *item;
	size_t i;

	json_array_foreach(list, i, item) {
		char *text = printable(json_string_value(item));

		printf("%s%s", i ? ", " : before, text);
		free(text);
	}
	if (i)
		fputs(after, stdout);
}

static bool same_kind(const json_t *a, const json_t *b)
{
	static const char * const keys[] = {
		"identifier", "counters", "fixed_counters", "width", "slices", "groups",
		"notes", "filters", "events", "metrics",
	};

	for (size_t i = 0; i < ARRAY_LEN(keys); i++)
		if (!json_equal(json_object_get(a, keys[i]), json_object_get(b, keys[i])))
			return false;
	return true;
}

static void print_wrapped(int indent, const char *text)
{
	struct vec words = split(text, " \t\r\n");
	const char *word;
	int column = 0;

	vec_for_each(word, &words) {
		char *plain = printable(word);

		if (column && column + 1 + strlen(plain) > PAGE_WIDTH) {
			putchar('\n');
			column = 0;
		}
		column += printf("%*s%s", column ? 1 : indent, "", plain);
		free(plain);
	}
	if (column)
		putchar('\n');
	vec_free_items(&words);
}

static void print_peak(const json_t *peak)
{
	printf("%s%.1f GB/s, from %s\n",
	       json_is_true(json_object_get(peak, "upper_bound")) ? "at most " : "",
	       json_number(peak, "bytes_per_second") / 1e9, json_text(peak, "source"));
}

/* Firmware's own ID stands beside the socket's index, where they differ. */
static void print_socket(const char *before, int socket)
{
	printf("%ssocket %d", before, socket_index(socket));
	if (socket_index(socket) != socket)
		printf(" (%d)", socket);
}

static void print_place(const json_t *pmu)
{
	print_member("", pmu, "name", "");
	print_member("  at ", pmu, "address", "");
	if (has(pmu, "numa_node"))
		printf("  node %d", number_of(pmu, "numa_node"));
	if (has(pmu, "associated_cpus"))
		print_member("  CPUs ", pmu, "associated_cpus", "");
	else
		print_member("  cpumask ", pmu, "cpumask", "");
	print_member("  ", pmu, "firmware_path", "");
	if (has(pmu, "socket"))
		print_socket("  ", number_of(pmu, "socket"));
	print_member("  \"", pmu, "label", "\"");
	putchar('\n');
	print_member("    Down: ", pmu, "down", "\n");
	/* A share of the memory's peak would only repeat the lines at the end. */
	if (has(pmu, "peak") &&
	    !starts_with(json_text(json_object_get(pmu, "peak"), "source"), "SMBIOS")) {
		fputs("    Peak: ", stdout);
		print_peak(json_object_get(pmu, "peak"));
	}
	print_list("    Root ports: ", json_object_get(pmu, "root_ports"), "\n");
	print_list("    Devices: ", json_object_get(pmu, "pci_devices"), "\n");
}

static void print_metric(const json_t *metric)
{
	const char *description = json_text(metric, "description");
	const char *assumption = json_text(metric, "assumption");
	const char *own = strcasestr(description, "Assumes") ?: "";
	size_t shown = 0;

	print_member("    ", metric, "name", *assumption ? " *" : "");
	print_member(" [", metric, "unit", "]");
	print_list(" in ", json_object_get(metric, "groups"), "");
	putchar('\n');
	print_wrapped(6, description);
	/* The rest comes from the metrics that this one is built on. */
	while (own[shown] && own[shown] == assumption[shown])
		shown++;
	print_wrapped(6, assumption + shown);
	print_member("      Unusable: ", metric, "error", "\n");
}

static void print_counters(const json_t *pmu)
{
	if (!has(pmu, "counters")) {
		puts("  Counters: the driver does not say; stat finds out what fits");
		return;
	}
	printf("  Counters: %d programmable, %d fixed, %d bits wide", number_of(pmu, "counters"),
	       number_of(pmu, "fixed_counters"), number_of(pmu, "width"));
	if (number_of(pmu, "slices") > 1)
		printf(", summed over %d slices", number_of(pmu, "slices"));
	print_member("; ", pmu, "groups", " groups");
	putchar('\n');
}

static void print_kind(const json_t *pmu)
{
	const json_t *filters = json_object_get(pmu, "filters");
	const json_t *metrics = json_object_get(pmu, "metrics"), *item;
	struct vec events = {};
	size_t i;

	print_member("  Identifier: ", pmu, "identifier", "\n");
	print_counters(pmu);
	json_array_foreach(json_object_get(pmu, "notes"), i, item)
		print_wrapped(2, format("Note: %s", json_string_value(item)));
	printf("  Filters:%s\n", json_array_size(filters) ? "" : " none");
	json_array_foreach(filters, i, item) {
		print_member("    ", item, "name", "");
		printf(": %d-bit", number_of(item, "bits"));
		if (json_is_true(json_object_get(item, "mask")))
			fputs(" mask", stdout);
		if (json_is_true(json_object_get(item, "shared")))
			fputs(", one for all counters", stdout);
		putchar('\n');
	}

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

static bool same_advice(const json_t *device, const json_t *other)
{
	return json_equal(json_object_get(device, "advice"), json_object_get(other, "advice"));
}

/* Devices that follow each other with the same advice get it once, after the last. */
static void print_unbound(const json_t *device, bool with_advice)
{
	struct vec advice = split(with_advice ? json_text(device, "advice") : "", "\n");
	const char *driver = json_text(device, "driver"), *line;

	print_member("", device, "device", " ");
	print_member("(", device, "description", ") has ");
	if (!*driver)
		puts("no driver");
	else if (starts_with(driver, "mmio_pmu"))
		print_member("no PMU under ", device, "driver", "\n");
	else
		print_member("another driver, ", device, "driver", "\n");
	vec_for_each(line, &advice)
		printf("  %s\n", printable(line));
}

static void print_memory(const json_t *memory)
{
	fputs("Peak of memory", stdout);
	if (has(memory, "socket"))
		print_socket(" in ", number_of(memory, "socket"));
	fputs(": ", stdout);
	if (has(memory, "peak"))
		print_peak(json_object_get(memory, "peak"));
	else
		puts("unknown. Without SMBIOS, or root, give \"peak\" in /etc/mmio-pmu/pmus.json.");
}

void list_print_text(const json_t *pmus, const json_t *memory, const json_t *unbound)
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

	if (json_array_size(memory))
		putchar('\n');
	json_array_foreach(memory, i, other)
		print_memory(other);

	json_array_foreach(unbound, i, device) {
		bool follows = i && same_advice(device, json_array_get(unbound, i - 1));

		if (!follows && (i || json_array_size(pmus)))
			putchar('\n');
		print_unbound(device, !same_advice(device, json_array_get(unbound, i + 1)));
	}
}
