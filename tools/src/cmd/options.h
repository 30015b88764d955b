/* SPDX-License-Identifier: GPL-2.0-only */
/* What the commands share in reading their options with getopt_long(). */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <getopt.h>

#include "lib/util.h"

#define EXIT_USAGE 2

/* Of optarg. */
long option_number(const char *option, long least);

/* For the ':' or '?' that getopt_long() returned at @word. */
void exit_wrong_option(int code, const char *word, const struct option *known)
	__attribute__((noreturn));

/*
 * getopt_long() for a command that runs no other. It exits at a wrong option, and
 * adds to @operands the words that are neither options nor the command's name.
 */
int next_option(int argc, char **argv, const char *letters, const struct option *known,
		struct vec *operands);

#endif
