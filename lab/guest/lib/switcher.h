/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A task that has a pinned event of its own, and wakes up often. From Linux 6.2 on, each
 * switch to it makes perf delete and add again all flexible events of its CPU.
 */
#ifndef LAB_SWITCHER_H
#define LAB_SWITCHER_H

/* It runs until switcher_stop(), or until the case ends. */
void switcher_start(int cpu);
void switcher_stop(void);
/* Wait until it has been switched in @times more. */
void switcher_await(unsigned int times);

#endif
