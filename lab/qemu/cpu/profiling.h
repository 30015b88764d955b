/* SPDX-License-Identifier: GPL-2.0-or-later */
/* PMUv3 event thresholds and SPE: what QEMU's own files call (hooks.patch) */

#ifndef TARGET_ARM_PROFILING_H
#define TARGET_ARM_PROFILING_H

#include "cpu.h"

void arm_profiling_init(ARMCPU *cpu);
bool arm_profiling_realize(ARMCPU *cpu, Error **errp);

/* An implementation-defined event whose per-cycle value repeats a pattern */
#define ARM_PATTERN_EVENT 0xc0
#define ARM_PATTERN_PM_EVENT {                  \
    .number = ARM_PATTERN_EVENT,                \
    .supported = arm_pattern_supported,         \
    .get_count = cycles_get_count,              \
    .ns_per_count = cycles_ns_per,              \
}
bool arm_pattern_supported(CPUARMState *env);

uint64_t arm_threshold_pmmir(ARMCPU *cpu);

/* The upper half of PMEVTYPER<counter> once @value has been written to it */
uint64_t arm_threshold_fields(CPUARMState *env, int counter, uint64_t value);

/*
 * The running total for a counter programmed with @typer, given QEMU's @total
 * for its event. The pattern event exists only here: its @total is ignored.
 */
uint64_t arm_threshold_total(uint64_t typer, uint64_t total);

/*
 * The least time before @counter can advance by more than @room, or -1 for
 * never. @plain_ns is QEMU's answer for the event without a threshold.
 */
int64_t arm_threshold_overflow_ns(CPUARMState *env, int counter, uint64_t room,
                                  int64_t plain_ns);

/* Translated code reports every instruction to the SPE unit */
FIELD(TBFLAG_A64, SPE_ENABLED, 29, 1)
bool arm_spe_enabled(CPUARMState *env, int el);

/* The buffer interrupt's ID, or 0 for a CPU without SPE */
int arm_spe_intid(ARMCPU *cpu);

/* Connect each unit to a GICv3 with @num_spis SPIs, and describe it in @fdt */
void arm_spe_wire(DeviceState *gic, int num_spis, void *fdt);

#endif
