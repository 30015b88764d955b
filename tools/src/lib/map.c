// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "lib/util.h"

struct pair {
	const char *key;
	const void *value;
};

static int compare_any_case(const void *a, const void *b)
{
	return strcasecmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

/* Case only breaks ties, so that one tree serves both kinds of search. */
static int compare(const void *a, const void *b)
{
	return compare_any_case(a, b) ?:
	       strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

void map_set(struct map *map, const char *key, const void *value)
{
	struct pair *pair = zalloc(sizeof(*pair)), **place;

	pair->key = key;
	place = must(tsearch(pair, &map->root, compare));
	if (*place != pair)
		free(pair);
	(*place)->value = value;
}

void *map_get(const struct map *map, const char *key)
{
	struct pair **place = tfind(&(struct pair){ .key = key }, &map->root, compare);

	return place ? (void *)(*place)->value : NULL;
}

/* Prefers the exact spelling. */
void *map_get_any_case(const struct map *map, const char *key)
{
	struct pair **place = tfind(&(struct pair){ .key = key }, &map->root, compare_any_case);

	return place ? map_get(map, key) ?: (void *)(*place)->value : NULL;
}

void map_clear(struct map *map)
{
	tdestroy(map->root, free);
	map->root = NULL;
}
