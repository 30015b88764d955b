// SPDX-License-Identifier: GPL-2.0-only
/* The files that say of a PMU what its firmware does not. Later entries win. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/json.h"
#include "lib/text.h"
#include "machine/pci.h"
#include "machine/place.h"
#include "metric/unit.h"

struct entry {
	const char *where;
	const char *pattern;		/* or NULL */
	unsigned long long address;	/* or 0 */
	struct hints hints;
	bool expected, used;
};

/* Outside these, a peak in B/s has the wrong unit. */
#define MIN_PEAK 1e7
#define MAX_PEAK 1e15

static struct vec entries;

/* A number, with or without quotes. */
static char *read_index(const json_t *value, const char *key, int *index)
{
	const char *text = json_string_value(value);
	double number = json_is_number(value) ? json_number_value(value) : -1;

	if (text && *text && !text[strspn(text, "0123456789")])
		number = strtod(text, NULL);
	if (number < 0 || number > INT_MAX || number != (int)number)
		return format("%s must be a whole number, from 0", key);
	*index = number;
	return NULL;
}

static char *read_root_ports(const char *text, struct vec *ports)
{
	struct vec words = split(text, ", ");
	const char *word;

	vec_for_each(word, &words) {
		const char *address = pci_parse_address(word);

		if (!address)
			return format("'%s' is not a PCI address like 0000:00:01.0", word);
		vec_add(ports, address);
	}
	return NULL;
}

/* "25.6 GB/s", or a number of bytes a second. */
static char *read_peak(const json_t *value, double *peak)
{
	char *rest;
	double number = strtod(json_trimmed(value) ?: "", &rest);
	struct unit unit = unit_parse(rest + strspn(rest, " "));

	*peak = json_number_value(value);
	if (number && (unit.is_none || (unit.kind == UNIT_BYTES && unit.is_rate)))
		*peak = number * unit.factor;
	if (*peak >= MIN_PEAK && *peak <= MAX_PEAK)
		return NULL;
	return "peak must be a rate with its unit, such as \"25.6 GB/s\"";
}

static char *read_text(struct entry *entry, const char *key, const char *text)
{
	char *end;

	if (streq(key, "root_ports"))
		return read_root_ports(text, &entry->hints.root_ports);
	if (streq(key, "pmu")) {
		entry->pattern = text;
	} else if (streq(key, "label")) {
		entry->hints.label = text;
	} else if (streq(key, "suffix")) {
		entry->hints.suffix = text;
		if (!streq(text, "address") && !streq(text, "page") && !streq(text, "root_port"))
			return "suffix must be address, page or root_port";
	} else {
		entry->address = strtoull(text, &end, 16);
		if (!isxdigit((unsigned char)*text) || *end)
			return format("address '%s' is not a hex number", text);
	}
	return NULL;
}

static char *read_member(struct entry *entry, const char *key, const json_t *value)
{
	static const char * const known[] = {
		"pmu", "address", "label", "node", "socket", "root_ports", "suffix", "peak", NULL
	};
	const struct vec keys = { (void **)known, ARRAY_LEN(known) - 1 };

	if (!vec_has_string(&keys, key))
		return format("unknown key '%s'%s", key, suggest(key, &keys));
	if (json_is_null(value))
		return NULL;
	if (streq(key, "node"))
		return read_index(value, key, &entry->hints.node);
	if (streq(key, "socket"))
		return read_index(value, key, &entry->hints.socket);
	if (streq(key, "peak"))
		return read_peak(value, &entry->hints.peak);
	if (!json_is_string(value))
		return format("%s must be a string, in quotes", key);
	return read_text(entry, key, json_trimmed(value) ?: "");
}

/* An entry that names no PMU gives the peak of a socket's memory, or of each socket's. */
static bool is_for_memory(const struct entry *entry)
{
	return !entry->pattern && !entry->address;
}

static char *read_entry(struct entry *entry, json_t *object)
{
	const struct hints *hints = &entry->hints;
	const char *key;
	json_t *value;

	entry->hints = (struct hints){ .node = -1, .socket = -1 };
	json_object_foreach(object, key, value) {
		char *fault = read_member(entry, key, value);

		if (fault)
			return fault;
	}
	if (!is_for_memory(entry))
		return NULL;
	if (!hints->peak || hints->label || hints->suffix || hints->node >= 0 ||
	    hints->root_ports.len)
		return "needs \"pmu\" or \"address\"";
	entry->used = hints->socket < 0 || socket_exists(hints->socket);
	return NULL;
}

/* A mistake in a file that was asked for ends the command; in any other it costs the entry. */
static void load(const char *path, bool asked_for)
{
	reporter_fn *report = asked_for ? fail : complain;
	json_t *list, *object;
	char *fault;
	size_t i;

	if (!asked_for && access(path, F_OK))
		return;
	list = json_read_list(path, &fault);
	if (!list)
		report("%s", fault);
	json_array_foreach(list, i, object) {
		struct entry *entry = zalloc(sizeof(*entry));

		entry->where = format("%s: entry %zu", path, i + 1);
		entry->expected = asked_for;
		fault = read_entry(entry, object);
		if (fault)
			report("%s: %s", entry->where, fault);
		else
			vec_add(&entries, entry);
	}
	json_decref(list);
}

void labels_load(const struct vec *extra_paths)
{
	const char *path;

	load(format("%s/pmus.json", data_dir()), false);
	load("/etc/mmio-pmu/pmus.json", false);
	load(format("%s/pmus.json", config_dir()), false);
	vec_for_each(path, extra_paths)
		load(path, true);
}

void labels_lookup(const struct pmu *pmu, struct hints *hints)
{
	struct entry *entry;

	*hints = (struct hints){ .node = -1, .socket = -1 };
	vec_for_each(entry, &entries) {
		const struct hints *given = &entry->hints;

		if (is_for_memory(entry) ||
		    (entry->pattern && !pmu_name_matches(pmu, entry->pattern)) ||
		    (entry->address && entry->address != strtoull(pmu->address, NULL, 16)))
			continue;
		entry->used = true;
		hints->label = given->label ?: hints->label;
		hints->suffix = given->suffix ?: hints->suffix;
		hints->peak = given->peak ?: hints->peak;
		if (given->node >= 0)
			hints->node = given->node;
		if (given->socket >= 0)
			hints->socket = given->socket;
		if (given->root_ports.len)
			hints->root_ports = given->root_ports;
	}
}

/* In B/s, or 0. */
double labels_memory_peak(int socket)
{
	const struct entry *entry;
	double peak = 0;

	vec_for_each(entry, &entries) {
		int given = entry->hints.socket;

		if (is_for_memory(entry) && (given < 0 || given == socket))
			peak = entry->hints.peak;
	}
	return peak;
}

/* An installed file may be for a whole fleet, but one that was asked for is for this machine. */
void labels_warn_of_unused(void)
{
	const struct entry *entry;

	vec_for_each(entry, &entries)
		if (entry->expected && !entry->used)
			complain("%s is for no %s here", entry->where,
				 is_for_memory(entry) ? "socket" : "PMU");
}
