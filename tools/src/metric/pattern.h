/* SPDX-License-Identifier: GPL-2.0-only */
/* Regular expressions, as in Compat. PCRE2's syntax includes the POSIX one that perf uses. */
#ifndef PATTERN_H
#define PATTERN_H

#include <stdbool.h>

/* Returns NULL, or why @pattern is refused. */
const char *pattern_check(const char *pattern);

/* Whether @pattern matches the whole of @text. One that takes too many steps does not. */
bool pattern_matches(const char *pattern, const char *text);

/* The first group of the first match in @text, or NULL; free it. @pattern must be a constant. */
char *pattern_capture(const char *pattern, const char *text);

#endif
