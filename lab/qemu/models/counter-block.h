/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Eight counters with a global control, set/clear enables and overflow flags.
 * Fujitsu's uncore and Qualcomm's L3 have this block, laid out differently.
 */
#ifndef LAB_COUNTER_BLOCK_H
#define LAB_COUNTER_BLOCK_H

#include "pmu.h"

#define TYPE_LAB_COUNTER_BLOCK "lab-counter-block"
OBJECT_DECLARE_TYPE(LabBlock, LabBlockClass, LAB_COUNTER_BLOCK)

#define BLOCK_COUNTERS 8
#define BLOCK_ALL 0xff

struct LabBlock {
    LabPmu parent;

    bool running;
    uint64_t enable, irq_enable, overflow;
    uint64_t type[BLOCK_COUNTERS];
    uint64_t counter_control[BLOCK_COUNTERS];
};

typedef struct LabBlockLayout {
    unsigned size;                          /* of every register, in bytes */
    uint64_t count, counter_control, type;  /* arrays with a stride of 8 */
    uint64_t control;
    uint64_t enable_set, enable_clear, irq_set, irq_clear, overflow;
} LabBlockLayout;

struct LabBlockClass {
    LabPmuClass parent;

    const LabBlockLayout *layout;
};

#endif
