// SPDX-License-Identifier: GPL-2.0-only
/* The right name for a mistyped one. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"

#define MAX_NAME	128
#define MAX_DISTANCE	3

static bool same(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters were added, dropped, changed or swapped, ignoring case. */
static int edit_distance(const char *a, int a_len, const char *b, int b_len)
{
	int cost[MAX_NAME + 1][MAX_NAME + MAX_DISTANCE + 1];

	for (int i = 0; i <= a_len; i++) {
		for (int j = 0; j <= b_len; j++) {
			int best = i + j;

			if (i && j) {
				best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
				best = MIN(best, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
			}
			if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_len][b_len];
}

/* The end of an error sentence; empty unless a name is close: one slip, and one more in eight. */
char *suggest(const char *typo, const struct vec *names)
{
	int len = strnlen(typo, MAX_NAME + 1), most = MIN(1 + len / 8, MAX_DISTANCE);
	const char *name, *nearest = NULL;

	if (len < 3 || len > MAX_NAME)
		return "";
	vec_for_each(name, names) {
		int name_len = strnlen(name, 2 * MAX_NAME), distance;

		if (abs(name_len - len) > most)
			continue;
		distance = edit_distance(typo, len, name, name_len);
		if (distance <= most) {
			most = distance - 1;
			nearest = name;
		}
	}
	return nearest ? format("; the nearest name is '%s'", nearest) : "";
}
