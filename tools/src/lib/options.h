/* SPDX-License-Identifier: GPL-2.0-only */
/* What the commands share in reading their options with getopt_long(). */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <getopt.h>

#define EXIT_USAGE 2

/* Of optarg. */
long option_number(const char *option, long least);

/* For the ':' or '?' that getopt_long() returned at @word. */
void exit_wrong_option(int code, const char *word, const struct option *known)
	__attribute__((noreturn));

#endif
