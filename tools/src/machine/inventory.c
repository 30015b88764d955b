// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "machine/inventory.h"
#include "machine/place.h"
#include "metric/metric.h"

/* It changes whenever the device is bound to a driver anew. All zeroes if the PMU is gone. */
struct binding {
	ino_t dir, driver_link;
};

struct entry {
	struct pmu *pmu;
	struct binding binding;
	bool suspect;
};

static struct vec entries, pmus;

/* Older kernels keep a removed device's PMU while it has open events, so the link counts too. */
static struct binding read_binding(const struct pmu *pmu)
{
	struct stat dir, link = {};
	bool bound = !stat(pmu->dir, &dir);

	if (bound && *pmu->platform_device) {
		char *name = format("bus/platform/devices/%s/driver", pmu->platform_device);
		char *path = sysfs_path(name);

		bound = !lstat(path, &link);
		free(path);
		free(name);
	}
	if (!bound)
		return (struct binding){};
	return (struct binding){ dir.st_ino, link.st_ino };
}

/*
 * sysfs gives a PMU that registers again a new inode, even under its old name. The directory stays
 * open, which halves the system calls.
 */
static bool bus_has_changed(void)
{
	static DIR *dir;
	static uint64_t last_sum;
	const struct dirent *item;
	uint64_t sum = 0;
	bool changed;

	if (dir)
		rewinddir(dir);
	else
		dir = opendir(pmu_bus());
	while (dir && (item = readdir(dir))) {
		sum = sum * 1000003 + item->d_ino;
		for (const char *letter = item->d_name; *letter; letter++)
			sum = sum * 31 + *letter;
	}
	changed = sum != last_sum;
	last_sum = sum;
	return changed;
}

static bool has_online_cpus(const struct pmu *pmu)
{
	for (size_t i = 0; i < pmu->mask.len; i++)
		if (!cpu_is_online(pmu->mask.at[i]))
			return false;
	return pmu->mask.len;
}

static bool same_cpus(const struct cpus *a, const struct cpus *b)
{
	return a->len == b->len && (!a->len || !memcmp(a->at, b->at, a->len * sizeof(*a->at)));
}

/* A place that is known stays, since a driver may move to a far CPU. */
static bool place_may_change(const struct pmu *pmu)
{
	if (pmu->spans_sockets)
		return pmu->mask.len > pmu->widest_mask.len;
	return pmu->socket < 0 || pmu->mask.len > 1;
}

static bool update_mask(struct pmu *pmu)
{
	struct cpus mask = pmu_read_mask(pmu);

	if (same_cpus(&mask, &pmu->mask)) {
		free(mask.at);
		return false;
	}
	free(pmu->mask.at);
	pmu->mask = mask;
	pmu->generation++;
	if (place_may_change(pmu))
		pmu_find_socket(pmu);
	return true;
}

/* A PMU that was bound again counts as gone, until the scan finds what has its name now. */
static bool check(struct entry *entry)
{
	struct pmu *pmu = entry->pmu;
	struct binding binding = read_binding(pmu);

	entry->suspect = false;
	if (binding.dir && !memcmp(&binding, &entry->binding, sizeof(binding)) &&
	    read_number(pmu->dir, "type", -1) == pmu->type)
		return update_mask(pmu);
	pmu->gone = true;
	return true;
}

/* Without an address, as under some drivers and for a user, the name has to do. */
static struct entry *earlier_entry(const struct pmu *pmu)
{
	struct entry *entry, *by_place = NULL;

	vec_for_each(entry, &entries) {
		const struct pmu *old = entry->pmu;

		if (!old->gone)
			continue;
		if (streq(old->name, pmu->name) &&
		    (streq(pmu_place(old), pmu_place(pmu)) || !*old->address || !*pmu->address))
			return entry;
		if (streq(old->id, pmu_place(pmu)))
			by_place = entry;
	}
	return by_place;
}

/* Returns whether the name is that of a bound PMU of the system. */
static bool take_up(const char *name)
{
	struct pmu *pmu = pmu_read(name);
	struct binding binding;
	struct entry *entry;

	if (!pmu)
		return false;
	binding = read_binding(pmu);
	pmu_locate(pmu);
	entry = earlier_entry(pmu);
	if (entry && !binding.dir)
		return false;
	if (entry) {
		pmu->id = entry->pmu->id;
		pmu->generation = entry->pmu->generation + 1;
	} else {
		entry = zalloc(sizeof(*entry));
		vec_add(&entries, entry);
	}
	metrics_attach(pmu);
	entry->pmu = pmu;
	entry->binding = binding;
	return true;
}

static bool scan(void)
{
	struct vec names = list_dir(pmu_bus());
	struct map present = {};
	const struct entry *entry;
	bool found = false;
	const char *name;

	forget_claimed_addresses();
	vec_for_each(entry, &entries)
		if (!entry->pmu->gone)
			map_set(&present, entry->pmu->name, entry);
	vec_for_each(name, &names)
		if (!map_get(&present, name))
			found |= take_up(name);
	map_clear(&present);
	vec_free_items(&names);
	return found;
}

/* PMUs that share a place add their names to it. */
static void give_ids(void)
{
	struct map firsts = {}, shared = {};
	struct pmu *pmu;

	vec_for_each(pmu, &pmus) {
		if (map_get(&firsts, pmu_place(pmu)))
			map_set(&shared, pmu_place(pmu), pmu);
		map_set(&firsts, pmu_place(pmu), pmu);
	}
	vec_for_each(pmu, &pmus) {
		if (pmu->id)
			continue;
		pmu->id = pmu_place(pmu);
		if (map_get(&shared, pmu->id))
			pmu->id = format("%s/%s", pmu->id, pmu->name);
	}
	map_clear(&firsts);
	map_clear(&shared);
}

static int compare_names(const void *a, const void *b)
{
	return strverscmp((*(struct pmu * const *)a)->name, (*(struct pmu * const *)b)->name);
}

static void publish(void)
{
	const struct entry *entry;

	free(pmus.at);
	pmus = (struct vec){};
	vec_for_each(entry, &entries)
		vec_add(&pmus, entry->pmu);
	qsort(vec_begin(&pmus), pmus.len, sizeof(entry->pmu), compare_names);
	give_ids();
	forget_absent_peers();
}

void inventory_load(const struct vec *label_paths, const struct vec *metric_paths)
{
	static bool loaded;

	if (loaded)
		return;
	loaded = true;
	labels_load(label_paths);
	metrics_load(metric_paths);
	bus_has_changed();
	scan();
	publish();
	labels_warn_of_unused();
}

const struct vec *inventory_pmus(void)
{
	return &pmus;
}

bool inventory_refresh(void)
{
	bool cpus_changed = topology_refresh();
	bool bus_changed = bus_has_changed();
	bool changed = false, may_be_back = false;
	struct entry *entry;

	vec_for_each(entry, &entries) {
		struct pmu *pmu = entry->pmu;

		if (!pmu->gone &&
		    (cpus_changed || bus_changed || entry->suspect || !has_online_cpus(pmu)))
			changed |= check(entry);
		/* A PMU that outlived its binding can be bound again with no change on the bus. */
		if (pmu->gone && !bus_changed)
			may_be_back |= read_binding(pmu).dir;
	}
	if (bus_changed || may_be_back)
		changed |= scan();
	if (changed)
		publish();
	return changed;
}

void inventory_suspect(const struct pmu *pmu)
{
	struct entry *entry;

	vec_for_each(entry, &entries)
		if (entry->pmu == pmu)
			entry->suspect = true;
}
