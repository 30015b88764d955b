/* SPDX-License-Identifier: GPL-2.0-only */
/* What meter.patch calls from QEMU's execution loop. */
#ifndef LAB_METER_H
#define LAB_METER_H

extern bool lab_meter_running;

/* Must each block that @cpu runs now return to the loop? */
bool lab_meter_watches(CPUState *cpu);
/* @cpu is about to run the block at @pc. */
void lab_meter_block(CPUState *cpu, uint64_t pc);

#endif
