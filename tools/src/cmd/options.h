/* SPDX-License-Identifier: GPL-2.0-only */
/* What the commands share in reading their options with argp. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <argp.h>

#include "lib/util.h"

#define EXIT_USAGE 2

/* Keys from here on are free for a command's own long options. */
#define OPTION_OWN 0x200

/*
 * Reads the command line as main() got it, and exits at a wrong option or after --help.
 * A parent gives each child its input at ARGP_KEY_INIT, in state->child_inputs[].
 */
void options_parse(const struct argp *argp, int argc, char **argv, void *input);

void usage_error(const char *fmt, ...) __attribute__((format(printf, 1, 2), noreturn));
long whole_number(const char *option, const char *text, long least);

/* Children whose input is a struct session_options: */
extern const struct argp metrics_argp;		/* --metrics */
extern const struct argp labels_argp;		/* --labels */
extern const struct argp requests_argp;		/* NAME..., -e, --device, and those two */
extern const struct argp per_slice_argp;
extern const struct argp per_device_argp;

/* The input of pace_argp, for -I and -n. */
struct pace {
	long least_ms;		/* set by the command */
	long interval_ms;
	long count;
};

extern const struct argp pace_argp;

#endif
