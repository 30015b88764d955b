/* SPDX-License-Identifier: GPL-2.0-only */
/* Values by name, in a balanced tree. A map keeps its keys' pointers, not copies. */
#ifndef MAP_H
#define MAP_H

/* All zeroes is the empty map. */
struct map {
	void *root;
};

void map_set(struct map *map, const char *key, const void *value);
void *map_get(const struct map *map, const char *key);
void *map_get_any_case(const struct map *map, const char *key);
void map_clear(struct map *map);

#endif
