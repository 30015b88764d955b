// SPDX-License-Identifier: GPL-2.0-only
/* perf's mapfile.csv, whose lines read "CPU,VERSION,FOLDER,TYPE". The first for the CPU counts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/cpuid.h"
#include "metric/metric.h"

/* The folders are "skylakex" on x86, and "hisilicon/hip08" on arm64. */
#define MAX_FOLDER_DEPTH 2

enum { COLUMN_CPU, COLUMN_VERSION, COLUMN_FOLDER, COLUMNS };

static bool gives_to_other_cpu(FILE *mapfile, const char *folder)
{
	bool listed = false, found_own = false, is_own = false;
	char line[512];

	while (fgets(line, sizeof(line), mapfile)) {
		struct vec cells = split(line, ",\r\n");

		if (*line != '#' && cells.len >= COLUMNS) {
			bool is_folder = streq(cells.at[COLUMN_FOLDER], folder);

			listed |= is_folder;
			if (!found_own && cpu_id_matches(cells.at[COLUMN_CPU])) {
				found_own = true;
				is_own = is_folder;
			}
		}
		vec_free_items(&cells);
	}
	return listed && !is_own;
}

static FILE *open_mapfile(const char *dir, int length)
{
	char *path = format("%.*s/mapfile.csv", length, dir);
	FILE *mapfile = fopen(path, "re");

	free(path);
	return mapfile;
}

/* False for a folder that no mapfile lists, and where the CPU is unknown. */
bool folder_is_for_other_cpu(const char *path)
{
	char *dir = realpath(path, NULL);
	const char *slash = dir ? dir + strlen(dir) : NULL;
	FILE *mapfile = NULL;
	bool other = false;

	for (int depth = 0; slash && !mapfile && depth < MAX_FOLDER_DEPTH; depth++) {
		slash = memrchr(dir, '/', slash - dir);
		if (slash)
			mapfile = open_mapfile(dir, slash - dir);
	}
	if (mapfile) {
		other = *cpu_id() && gives_to_other_cpu(mapfile, slash + 1);
		fclose(mapfile);
	}
	free(dir);
	return other;
}
