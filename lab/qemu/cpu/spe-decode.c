/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Statistical Profiling Extension: what an A64 instruction is about to do
 *
 * Conditions and addresses come from the live registers, so NOT-TAKEN and
 * ALIGNMENT are properties of the guest's program. The instruction has not run
 * yet, and one that goes on to fault is still reported as retired.
 */

#include "qemu/osdep.h"
#include "profiling-state.h"

#define OP_OTHER            0x48
#define OP_MEMORY           0x49
#define OP_BRANCH           0x4a

#define CONDITIONAL         0x01
#define BRANCH_INDIRECT     0x02
#define MEMORY_STORE        0x01
#define MEMORY_SIMD         0x04
#define MEMORY_UNSPECIFIED  0x10
#define MEMORY_ATOMIC       0x06
#define MEMORY_EXCLUSIVE    0x0a
#define MEMORY_ORDERED      0x12

static uint64_t reg_or_zero(CPUARMState *env, int n)
{
    return n == 31 ? 0 : env->xregs[n];
}

static bool flags_pass(CPUARMState *env, int cond)
{
    bool n = env->NF >> 31, z = !env->ZF, c = env->CF, v = env->VF >> 31;
    const bool holds[] = { z, c, n, v, c && !z, n == v, n == v && !z };

    return cond >= 14 || holds[cond >> 1] != (cond & 1);
}

static void set_conditional(SPEOperation *op, bool passes)
{
    op->subclass = CONDITIONAL;
    op->events |= passes ? 0 : SPE_EVENT_NOT_TAKEN;
}

static void decode_branch(CPUARMState *env, uint32_t insn, SPEOperation *op)
{
    uint64_t rt = reg_or_zero(env, extract32(insn, 0, 5));
    bool wide = extract32(insn, 31, 1), if_set = extract32(insn, 24, 1);

    if ((insn & 0xff000000) == 0x54000000) {            /* B.cond */
        set_conditional(op, flags_pass(env, extract32(insn, 0, 4)));
    } else if ((insn & 0x7e000000) == 0x34000000) {     /* CBZ, CBNZ */
        set_conditional(op, !!(wide ? rt : (uint32_t)rt) == if_set);
    } else if ((insn & 0x7e000000) == 0x36000000) {     /* TBZ, TBNZ */
        int bit = wide * 32 + extract32(insn, 19, 5);

        set_conditional(op, extract64(rt, bit, 1) == if_set);
    } else if ((insn & 0xfe000000) == 0xd6000000) {     /* BR, BLR, RET */
        op->subclass = BRANCH_INDIRECT;
    } else if ((insn & 0x7c000000) != 0x14000000) {     /* B, BL */
        return;
    }
    op->header = OP_BRANCH;
    op->types = R_PMSFCR_B_MASK;
}

static void set_access(SPEOperation *op, int subclass, bool store)
{
    op->header = OP_MEMORY;
    op->subclass = subclass | (store ? MEMORY_STORE : 0);
    op->types = store ? R_PMSFCR_ST_MASK : R_PMSFCR_LD_MASK;
}

static void set_address(SPEOperation *op, uint64_t address, int log2_size)
{
    op->has_address = true;
    op->address = address;
    op->events |= address & (BIT(log2_size) - 1) ? SPE_EVENT_ALIGNMENT : 0;
}

static void set_atomic(SPEOperation *op, uint64_t address, int log2_size)
{
    set_access(op, MEMORY_ATOMIC, true);
    op->types |= R_PMSFCR_LD_MASK;
    set_address(op, address, log2_size);
}

static uint64_t index_register(CPUARMState *env, uint32_t insn)
{
    uint64_t rm = reg_or_zero(env, extract32(insn, 16, 5));

    if (extract32(insn, 13, 1)) {
        return rm;
    }
    return extract32(insn, 15, 1) ? sextract64(rm, 0, 32) : (uint32_t)rm;
}

/* LDR and STR in all their addressing modes, and the atomics among them */
static void decode_single(CPUARMState *env, uint32_t insn, uint64_t base,
                          SPEOperation *op)
{
    int size = extract32(insn, 30, 2), opc = extract32(insn, 22, 2);
    int mode = extract32(insn, 10, 2);
    bool simd = extract32(insn, 26, 1);
    uint64_t offset;

    size |= simd ? (opc & 2) << 1 : 0;
    if (extract32(insn, 24, 1)) {
        offset = extract32(insn, 10, 12) << size;
    } else if (!extract32(insn, 21, 1)) {
        offset = mode == 1 ? 0 : sextract64(insn, 12, 9);
    } else if (mode == 2) {
        offset = index_register(env, insn) << (extract32(insn, 12, 1) * size);
    } else if (mode == 0 && extract32(insn, 12, 4) != 0xc) {
        set_atomic(op, base, size);
        return;
    } else {                                            /* LDAPR, LDRAA */
        set_access(op, MEMORY_UNSPECIFIED, false);
        return;
    }
    if (simd || size != 3 || opc != 2) {                /* not PRFM */
        set_access(op, simd ? MEMORY_SIMD : 0, simd ? !(opc & 1) : !opc);
        set_address(op, base + offset, size);
    }
}

static void decode_memory(CPUARMState *env, uint64_t pc, uint32_t insn,
                          SPEOperation *op)
{
    uint64_t base = env->xregs[extract32(insn, 5, 5)];
    int size = extract32(insn, 30, 2);
    int registers = extract32(insn, 26, 1) ? MEMORY_SIMD : 0;
    int word_size = 2 + (registers ? size : size >> 1);
    bool store = !extract32(insn, 22, 1);

    if ((insn & 0x3a000000) == 0x38000000) {
        decode_single(env, insn, base, op);
    } else if ((insn & 0x3a000000) == 0x28000000) {     /* LDP, STP */
        bool post_index = extract32(insn, 23, 2) == 1;
        int offset = post_index ? 0 : sextract32(insn, 15, 7);

        set_access(op, registers, store);
        set_address(op, base + offset * (1 << word_size), word_size);
    } else if ((insn & 0x3b000000) == 0x18000000) {     /* LDR (literal) */
        if (size != 3) {                                /* not PRFM */
            set_access(op, registers, false);
            set_address(op, pc + sextract64(insn, 5, 19) * 4,
                        registers ? word_size : 2 + (size & 1));
        }
    } else if ((insn & 0x3fa00000) == 0x08a00000) {     /* CAS */
        set_atomic(op, base, size);
    } else if ((insn & 0x3f000000) == 0x08000000) {     /* LDXR, LDAR... */
        set_access(op, extract32(insn, 23, 1) ? MEMORY_ORDERED
                                              : MEMORY_EXCLUSIVE, store);
        set_address(op, base, size);
    } else {
        set_access(op, MEMORY_UNSPECIFIED, store);
    }
}

SPEOperation arm_spe_decode(CPUARMState *env, uint64_t pc, uint32_t insn)
{
    SPEOperation op = { .header = OP_OTHER, .events = SPE_EVENT_RETIRED };

    if ((insn & 0x0a000000) == 0x08000000) {
        decode_memory(env, pc, insn, &op);
    } else if ((insn & 0x1fe00000) == 0x1a800000 ||     /* CSEL */
               (insn & 0x1fe00000) == 0x1a400000) {     /* CCMP */
        set_conditional(&op, flags_pass(env, extract32(insn, 12, 4)));
    } else {
        decode_branch(env, insn, &op);
    }
    return op;
}
