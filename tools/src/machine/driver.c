// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "lib/json.h"
#include "machine/pmu.h"

const json_t *driver_entries(void)
{
	static const json_t *entries;

	if (!entries)
		entries = json_read_data("drivers.json");
	return entries;
}

static void take_text(const json_t *entry, const char *key, const char **text)
{
	if (*json_text(entry, key))
		*text = json_text(entry, key);
}

static void take_number(const json_t *entry, const char *key, unsigned int *number)
{
	if (json_is_integer(json_object_get(entry, key)))
		*number = json_integer_value(json_object_get(entry, key));
}

static void take_list(const json_t *entry, const char *key, struct vec *list)
{
	const json_t *item;
	size_t i;

	json_array_foreach(json_object_get(entry, key), i, item)
		if (json_is_string(item))
			vec_add(list, json_string_value(item));
}

static void take_facts(struct driver *driver, const json_t *entry)
{
	take_text(entry, "near_cpu", &driver->near_cpu);
	take_text(entry, "devices", &driver->devices);
	take_list(entry, "masks", &driver->masks);
	take_list(entry, "full_by_default", &driver->full_by_default);
	take_list(entry, "shared_filters", &driver->shared_filters);
	take_list(entry, "canaries", &driver->canaries);
	take_list(entry, "filtered_events", &driver->filtered_events);
	take_number(entry, "count_bits", &driver->count_bits);
	driver->may_lack_cpumask |= json_is_true(json_object_get(entry, "may_lack_cpumask"));
	driver->filters_clash |= json_is_true(json_object_get(entry, "filters_clash"));
	driver->groups_clash |= json_is_true(json_object_get(entry, "groups_clash"));
	driver->open_resets |= json_is_true(json_object_get(entry, "open_resets"));
	driver->turns_lose_counts |= json_is_true(json_object_get(entry, "turns_lose_counts"));
	driver->few_counters |= json_is_true(json_object_get(entry, "few_counters"));
	take_text(entry, "no_total", &driver->no_total);
	take_list(entry, "caveats", &driver->caveats);
	take_text(entry, "ports", &driver->ports);
	take_text(entry, "port_term", &driver->port_term);
	take_text(entry, "requester_term", &driver->requester_term);
	take_text(entry, "stream_term", &driver->stream_term);
	take_text(entry, "enable_term", &driver->enable_term);
}

bool driver_entry_is_for(const json_t *entry, const struct pmu *pmu)
{
	const char *identifier = json_text(entry, "identifier");
	const json_t *pattern;
	size_t i;

	if (*identifier && fnmatch(identifier, pmu->identifier, 0))
		return false;
	json_array_foreach(json_object_get(entry, "pmus"), i, pattern)
		if (pmu_name_matches(pmu, json_string_value(pattern) ?: ""))
			return true;
	return false;
}

/* An entry's own facts are the device's, and those under "linux" hold only with Linux's driver. */
const struct driver *driver_of(const struct pmu *pmu)
{
	struct driver *driver = zalloc(sizeof(*driver));
	const json_t *entry;
	size_t i;

	json_array_foreach(driver_entries(), i, entry) {
		const json_t *of_linux = json_object_get(entry, "linux");

		if (!driver_entry_is_for(entry, pmu))
			continue;
		take_facts(driver, entry);
		if (*pmu->platform_device)
			continue;
		take_facts(driver, of_linux);
		driver->has_flaws |= json_array_size(json_object_get(of_linux, "caveats")) > 0;
	}
	return driver;
}
