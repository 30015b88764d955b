/* SPDX-License-Identifier: GPL-2.0-only */
/* The life of "stat" as a process: its signals, and the command that it runs. */
#ifndef PROCESS_H
#define PROCESS_H

#include <stdbool.h>

/* From here on SIGINT, SIGTERM and SIGHUP end the run, even if the output to @fd is stuck. */
void process_catch_signals(int fd);

/* However this program exits, it first lets the command finish. */
void process_start_command(char **argv);

/* Sleeps until @deadline on monotonic_seconds(), or INFINITY. True if the run has ended. */
bool process_wait(double deadline);

/* That of the command, or 0 without one. */
int process_exit_status(void);

#endif
