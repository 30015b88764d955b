/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef CPU_PMUS_H
#define CPU_PMUS_H

#include <jansson.h>

/* The "cpu_pmus" of "mmio-pmu list --json". */
json_t *cpu_pmus_describe(void);
void cpu_pmus_print(const json_t *pmus);

#endif
