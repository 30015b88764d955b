/* SPDX-License-Identifier: GPL-2.0-only */
/* Values and names as people read them: 7.68 GB/s. */
#ifndef QUANTITY_H
#define QUANTITY_H

#include <stdbool.h>

/* Returned by value, so that one printf() can take several. */
struct quantity {
	char number[32];	/* "-" if the value is missing */
	char unit[64];
	char text[96];		/* both */
};

struct quantity quantity(double value, const char *unit);

/* With three digits. Without @with_unit, the text has only the prefix or "%": 7.68G. */
struct quantity brief_quantity(double value, const char *unit, bool with_unit);

/* By its index, with firmware's ID where that differs: "1 (2364)". */
struct quantity socket_text(int socket);
struct quantity socket_text_of(int index, int id);

struct quantity duration(double seconds);
bool is_bandwidth(const char *unit);

/* A copy to free, of @width columns at most. */
char *elided(const char *name, int width);

#endif
