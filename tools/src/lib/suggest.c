// SPDX-License-Identifier: GPL-2.0-only
/* The nearest right name for a mistyped one. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t len = strlen(b), distance;
	size_t *row = zalloc((len + 1) * sizeof(*row));

	for (size_t j = 0; j <= len; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= len; j++) {
			bool differ = strncasecmp(a, &b[j - 1], 1);
			size_t cost = MIN(diagonal + differ, MIN(row[j], row[j - 1]) + 1);

			diagonal = row[j];
			row[j] = cost;
		}
	}
	distance = row[len];
	free(row);
	return distance;
}

/* The end of an error sentence; empty if there is nothing to choose from. */
char *suggest(const char *typo, const struct vec *names)
{
	const char *name, *nearest = NULL;
	size_t least = SIZE_MAX;

	vec_for_each(name, names) {
		size_t distance = edit_distance(typo, name);

		if (distance < least) {
			least = distance;
			nearest = name;
		}
	}
	return nearest ? format("; the nearest name is '%s'", nearest) : "";
}
