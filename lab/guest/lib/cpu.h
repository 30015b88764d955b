/* SPDX-License-Identifier: GPL-2.0-only */
/* CPUs of the guest. A set of them is a mask, as the lab has fewer than 64. */
#ifndef LAB_CPU_H
#define LAB_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* From a list such as "0-1,3". */
uint64_t cpus_parse(const char *list);
uint64_t cpus_present(void);
uint64_t cpus_online(void);
/* The lowest in @cpus, or -1. */
int cpus_first(uint64_t cpus);

void cpu_set_online(int cpu, bool online);
/* Take @cpu offline until the case ends, at the latest. */
void cpu_unplug(int cpu);
/* Keep the calling thread on @cpu until the case ends. */
void cpu_run_on(int cpu);
/* Move the calling thread, whichever it is. False if @cpu is offline. */
bool cpu_try_move_to(int cpu);

#endif
