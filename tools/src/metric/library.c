// SPDX-License-Identifier: GPL-2.0-only
/* Finds the metric files, whether or not they are for a PMU of this machine. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/text.h"
#include "machine/cpuid.h"
#include "metric/metric.h"

/* perf's whole tree has about a tenth of this. */
#define MAX_FOLDER_ENTRIES 10000

#define RANK_OF_PACKAGE 0

static struct vec files;
static struct map cpu_events;

/* One of the folders that are read, with all below it. */
struct walk {
	struct metric_file top;
	struct map seen;	/* links can lead in circles, or to a file twice */
	unsigned int entries;
};

const struct vec *metric_files(void)
{
	return &files;
}

static bool is_needed(const struct metric_file *file, const struct pmu *pmu)
{
	const char *unit;

	vec_for_each(unit, &file->unread_units)
		if (!pmu || pmu_name_matches(pmu, unit))
			return true;
	return false;
}

/* Reads the files that were put off and may be for the PMU, or with NULL all of them. */
void metrics_load_for(const struct pmu *pmu)
{
	struct metric_file *file;

	vec_for_each(file, &files)
		if (is_needed(file, pmu))
			metric_file_read(file);
}

const struct metric *metric_named(const char *name)
{
	const struct metric_file *file;
	const struct metric *metric;

	metrics_load_for(NULL);
	vec_for_each(file, &files)
		vec_for_each(metric, &file->metrics)
			if (!strcasecmp(metric->name, name))
				return metric;
	return NULL;
}

bool metric_group_exists(const char *name)
{
	const struct metric_file *file;
	const struct metric *metric;

	metrics_load_for(NULL);
	vec_for_each(file, &files)
		vec_for_each(metric, &file->metrics)
			if (vec_has_string(&metric->groups, name))
				return true;
	return false;
}

bool is_cpu_event(const char *name)
{
	return map_get_any_case(&cpu_events, name);
}

static void load_file(const char *path, enum origin origin, unsigned int rank)
{
	struct metric_file *file = zalloc(sizeof(*file));
	const char *event;

	/* It only describes perf's groups, and is no list. */
	if (streq(basename(path), "metricgroups.json") && origin != ORIGIN_FILE)
		return;
	*file = (struct metric_file){ .path = path, .origin = origin, .rank = rank };
	if (rank == RANK_OF_PACKAGE)
		metric_file_defer(file);
	else
		metric_file_read(file);
	vec_add(&files, file);
	vec_for_each(event, &file->cpu_events)
		map_set(&cpu_events, event, event);
}

static bool is_new(struct walk *walk, const struct stat *status)
{
	char *id = format("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);

	if (map_get(&walk->seen, id))
		return false;
	map_set(&walk->seen, id, id);
	return true;
}

static void visit(struct walk *walk, const char *path)
{
	bool is_json = !fnmatch("*.json", path, FNM_CASEFOLD);
	struct stat status = {};
	struct vec names;
	const char *name;

	if (!stat(path, &status) && (is_json || S_ISDIR(status.st_mode)) && !is_new(walk, &status))
		return;
	/* Opening a pipe would wait for ever. */
	if (is_json && S_ISREG(status.st_mode))
		load_file(path, walk->top.origin, walk->top.rank);
	else if (is_json && !S_ISDIR(status.st_mode))
		metric_file_report(&walk->top, format("%s is not a file that can be read", path));
	if (!S_ISDIR(status.st_mode))
		return;
	/* perf ties what is in sys/ to PMUs by their identifiers, whatever the CPU. */
	if (folder_is_for_other_cpu(path)) {
		visit(walk, format("%s/sys", path));
		return;
	}
	names = list_dir(path);
	vec_for_each(name, &names)
		if (walk->entries++ < MAX_FOLDER_ENTRIES)
			visit(walk, format("%s/%s", path, name));
}

static void load_folder(const char *path, enum origin origin, unsigned int rank)
{
	struct walk walk = { .top = { .path = path, .origin = origin, .rank = rank } };

	if (folder_is_for_other_cpu(path))
		complain("%s is left out: its mapfile.csv gives it to another CPU than %s; %s",
			 path, cpu_id(), "PERF_CPUID overrides that");
	visit(&walk, path);
	if (walk.entries > MAX_FOLDER_ENTRIES)
		metric_file_report(&walk.top, format("%s has more beyond its first %d files",
						     path, MAX_FOLDER_ENTRIES));
}

void metrics_load(const struct vec *extra_paths)
{
	unsigned int rank = RANK_OF_PACKAGE;
	struct stat status;
	const char *path;

	load_folder(format("%s/metrics", data_dir()), ORIGIN_INSTALLED, rank++);
	load_folder("/etc/mmio-pmu/metrics", ORIGIN_INSTALLED, rank++);
	load_folder(format("%s/metrics", config_dir()), ORIGIN_INSTALLED, rank++);
	vec_for_each(path, extra_paths) {
		if (!stat(path, &status) && S_ISDIR(status.st_mode))
			load_folder(path, ORIGIN_FOLDER, rank++);
		else
			load_file(path, ORIGIN_FILE, rank++);
	}
}
