/* SPDX-License-Identifier: GPL-2.0-only */
/* The regular expressions of Compat. */
#ifndef PATTERN_H
#define PATTERN_H

#include <stdbool.h>

/* Returns NULL, or why @pattern is refused. */
const char *pattern_check(const char *pattern);

/* Whether a checked pattern matches the whole of @text. */
bool pattern_matches(const char *pattern, const char *text);

#endif
