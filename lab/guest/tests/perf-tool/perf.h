/* SPDX-License-Identifier: GPL-2.0-only */
/* Running the real perf tool on the server board, and reading what it prints. */
#ifndef PERF_H
#define PERF_H

#include "device.h"

/* The lines of `perf stat` whose event has some text in its name. */
struct tally {
	unsigned int lines;
	unsigned int counted;	/* those of them that give a number */
	double sum;
	double least_percent;	/* of the time that an event was running */
};

/* Both return the exit status. The output is shown if the case fails. */
PRINTF_LIKE(1, 2) int perf_run(const char *format, ...);
int perf_stat(const char *options, const char *workload);

const char *perf_output(void);
struct tally perf_tally(const char *event);

#endif
