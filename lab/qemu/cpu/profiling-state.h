/* SPDX-License-Identifier: GPL-2.0-or-later */
/* PMUv3 event thresholds and SPE: what the models share. None of it migrates */

#ifndef TARGET_ARM_PROFILING_STATE_H
#define TARGET_ARM_PROFILING_STATE_H

#include "profiling.h"

typedef enum ARMProfilingOption {
    OPTION_THRESHOLD_WIDTH,     /* PMMIR_EL1.THWIDTH */
    OPTION_EDGE,                /* PMMIR_EL1.EDGE */
    OPTION_SPE_VERSION,         /* ID_AA64DFR0_EL1.PMSVer */
    NUM_OPTIONS
} ARMProfilingOption;

typedef enum SPERegister {
    PMSCR, PMSNEVFR, PMSICR, PMSIRR, PMSFCR, PMSEVFR, PMSLATFR,
    PMBLIMITR, PMBPTR, PMBSR,
    NUM_SPE_REGISTERS
} SPERegister;

FIELD(PMSCR, E0SPE, 0, 1)
FIELD(PMSCR, E1SPE, 1, 1)
FIELD(PMSCR, CX, 3, 1)
FIELD(PMSCR, PA, 4, 1)
FIELD(PMSCR, TS, 5, 1)
FIELD(PMSICR, COUNT, 0, 32)
FIELD(PMSIRR, RND, 0, 1)
FIELD(PMSIRR, INTERVAL, 8, 24)
FIELD(PMSFCR, FE, 0, 1)
FIELD(PMSFCR, FT, 1, 1)
FIELD(PMSFCR, FL, 2, 1)
FIELD(PMSFCR, FNE, 3, 1)
FIELD(PMSFCR, B, 16, 1)
FIELD(PMSFCR, LD, 17, 1)
FIELD(PMSFCR, ST, 18, 1)
FIELD(PMBLIMITR, E, 0, 1)
FIELD(PMBLIMITR, FM, 1, 2)
FIELD(PMBLIMITR, LIMIT, 12, 52)
FIELD(PMBSR, MSS, 0, 16)
FIELD(PMBSR, S, 17, 1)
FIELD(PMBSR, DL, 19, 1)
FIELD(PMBSR, EC, 26, 6)

#define SPE_FM_DISCARD      2
#define SPE_MAX_RECORD      64

/* The only events that TCG knows the truth about */
#define SPE_EVENT_RETIRED   BIT(1)
#define SPE_EVENT_NOT_TAKEN BIT(6)
#define SPE_EVENT_ALIGNMENT BIT(11)

typedef struct ARMProfiling {
    char *option_text[NUM_OPTIONS];
    unsigned int option[NUM_OPTIONS];
    uint64_t spe[NUM_SPE_REGISTERS];
    qemu_irq spe_irq;
} ARMProfiling;

/* What one instruction is about to do */
typedef struct SPEOperation {
    uint8_t header;         /* the operation-type packet */
    uint8_t subclass;
    uint64_t types;         /* the PMSFCR type bits that select it */
    uint64_t events;
    bool has_address;
    uint64_t address;
} SPEOperation;

bool arm_spe_realize(ARMCPU *cpu, Error **errp);
void arm_spe_set_status(ARMProfiling *p, uint64_t pmbsr);
SPEOperation arm_spe_decode(CPUARMState *env, uint64_t pc, uint32_t insn);

#endif
