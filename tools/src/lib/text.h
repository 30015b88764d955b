/* SPDX-License-Identifier: GPL-2.0-only */
/* Names, units and descriptions come from files. These keep them from acting as anything else. */
#ifndef TEXT_H
#define TEXT_H

#include <stdio.h>

/* A copy to free, with control characters spelled out: \x1b. */
char *printable(const char *text);

/* A copy to free, with any quotes that it needs. */
char *csv_cell(const char *text);

/* From here on, whatever goes to stderr has its control characters spelled out, but newlines. */
void guard_stderr(void);

typedef void reporter_fn(const char *fmt, ...);

/* Like warnx() and errx(), with the message made printable. */
void complain(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
void complain_once(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
void fail(const char *fmt, ...) __attribute__((format(printf, 1, 2), noreturn));

#endif
