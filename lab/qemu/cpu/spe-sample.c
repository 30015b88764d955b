/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Statistical Profiling Extension: choosing, filtering and writing samples */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "profiling-state.h"
#include "internals.h"
#include "exec/helper-proto.h"

#define PACKET_END          0x01
#define PACKET_EVENTS       0x52
#define PACKET_CONTEXT      0x64
#define PACKET_TIMESTAMP    0x71
#define PACKET_LATENCY      0x98
#define PACKET_PC           0xb0
#define PACKET_DATA_VA      0xb2
#define PACKET_DATA_PA      0xb3

#define ADDRESS_EL_SHIFT    61
#define ADDRESS_NONSECURE   BIT_ULL(63)

#define MSS_BUFFER_FULL     1
#define EC_STAGE1_FAULT     0x24

/* TCG has no pipeline */
#define LATENCY             1

typedef struct SPERecord {
    uint8_t bytes[SPE_MAX_RECORD];
    int length;
} SPERecord;

static bool passes_filters(const uint64_t *spe, const SPEOperation *op)
{
    uint64_t fcr = spe[PMSFCR];

    return !(fcr & R_PMSFCR_FE_MASK && spe[PMSEVFR] & ~op->events) &&
           !(fcr & R_PMSFCR_FNE_MASK && spe[PMSNEVFR] & op->events) &&
           !(fcr & R_PMSFCR_FT_MASK && !(fcr & op->types)) &&
           !(fcr & R_PMSFCR_FL_MASK && LATENCY < spe[PMSLATFR]);
}

static void add_packet(SPERecord *record, uint8_t header, uint64_t payload)
{
    int size = header == PACKET_END ? 0 : 1 << extract32(header, 4, 2);

    assert(record->length + 1 + size <= SPE_MAX_RECORD);
    record->bytes[record->length++] = header;
    for (int i = 0; i < size; i++) {
        record->bytes[record->length++] = payload >> 8 * i;
    }
}

static void build_record(ARMCPU *cpu, uint64_t pc, const SPEOperation *op,
                         SPERecord *record)
{
    CPUARMState *env = &cpu->env;
    uint64_t pmscr = cpu->profiling->spe[PMSCR];
    uint64_t el = arm_current_el(env);

    add_packet(record, PACKET_PC, extract64(pc, 0, 56) |
               el << ADDRESS_EL_SHIFT | ADDRESS_NONSECURE);
    if (pmscr & R_PMSCR_CX_MASK) {
        add_packet(record, PACKET_CONTEXT, env->cp15.contextidr_el[1]);
    }
    add_packet(record, op->header, op->subclass);
    add_packet(record, PACKET_EVENTS, op->events);
    add_packet(record, PACKET_LATENCY, LATENCY);
    if (op->has_address) {
        add_packet(record, PACKET_DATA_VA, op->address);
    }
    if (op->has_address && pmscr & R_PMSCR_PA_MASK) {
        GetPhysAddrResult page = {};
        ARMMMUFaultInfo fault = {};

        if (!get_phys_addr(env, op->address, MMU_DATA_LOAD, arm_mmu_idx(env),
                           &page, &fault)) {
            add_packet(record, PACKET_DATA_PA,
                       page.f.phys_addr | ADDRESS_NONSECURE);
        }
    }
    if (pmscr & R_PMSCR_TS_MASK) {
        add_packet(record, PACKET_TIMESTAMP,
                   qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) /
                   gt_cntfrq_period_ns(cpu));
    } else {
        add_packet(record, PACKET_END, 0);
    }
}

static void halt_buffer(ARMProfiling *p, int ec, int mss, bool data_lost)
{
    uint64_t pmbsr = R_PMBSR_S_MASK;

    pmbsr = FIELD_DP64(pmbsr, PMBSR, EC, ec);
    pmbsr = FIELD_DP64(pmbsr, PMBSR, MSS, mss);
    pmbsr = FIELD_DP64(pmbsr, PMBSR, DL, data_lost);
    qemu_mutex_lock_iothread();
    arm_spe_set_status(p, pmbsr);
    qemu_mutex_unlock_iothread();
}

/* The buffer is written with EL1's privilege, even while EL0 runs */
static void write_record(ARMCPU *cpu, const SPERecord *record)
{
    ARMProfiling *p = cpu->profiling;
    uint64_t limit = p->spe[PMBLIMITR] & R_PMBLIMITR_LIMIT_MASK;
    uint64_t *pointer = &p->spe[PMBPTR];

    for (int done = 0, n; done < record->length; done += n, *pointer += n) {
        GetPhysAddrResult page = {};
        ARMMMUFaultInfo fault = {};

        if (*pointer >= limit) {
            halt_buffer(p, 0, MSS_BUFFER_FULL, true);
            return;
        }
        if (get_phys_addr(&cpu->env, *pointer, MMU_DATA_STORE, ARMMMUIdx_E10_1,
                          &page, &fault)) {
            halt_buffer(p, EC_STAGE1_FAULT, arm_fi_to_lfsc(&fault) & 0x3f,
                        done);
            return;
        }
        n = MIN(record->length - done, -(*pointer | TARGET_PAGE_MASK));
        address_space_write(CPU(cpu)->as, page.f.phys_addr, page.f.attrs,
                            record->bytes + done, n);
    }
    if (limit - *pointer < SPE_MAX_RECORD) {
        halt_buffer(p, 0, MSS_BUFFER_FULL, false);
    }
}

static void take_sample(ARMCPU *cpu, uint64_t pc, uint32_t insn)
{
    const uint64_t *spe = cpu->profiling->spe;
    SPEOperation op = arm_spe_decode(&cpu->env, pc, insn);
    uint32_t could_do_io = CPU(cpu)->can_do_io;
    SPERecord record = {};

    if (!passes_filters(spe, &op) ||
        FIELD_EX64(spe[PMBLIMITR], PMBLIMITR, FM) == SPE_FM_DISCARD) {
        return;
    }

    /*
     * -icount forbids clock reads and interrupts in mid-block. Here both just
     * take effect as at the end of the block, which is soon enough.
     */
    CPU(cpu)->can_do_io = 1;
    build_record(cpu, pc, &op, &record);
    write_record(cpu, &record);
    CPU(cpu)->can_do_io = could_do_io;
}

static uint32_t next_interval(uint64_t pmsirr)
{
    uint8_t jitter = pmsirr & R_PMSIRR_RND_MASK ? g_random_int() : 0;

    return MAX((pmsirr & R_PMSIRR_INTERVAL_MASK) | jitter, 1);
}

void HELPER(spe_instruction)(CPUARMState *env, uint64_t pc, uint32_t insn)
{
    ARMCPU *cpu = env_archcpu(env);
    uint64_t *spe = cpu->profiling->spe;

    if (FIELD_EX64(spe[PMBSR], PMBSR, S)) {
        return;
    }
    if (!spe[PMSICR]) {
        spe[PMSICR] = next_interval(spe[PMSIRR]);
    }
    if (!--spe[PMSICR]) {
        spe[PMSICR] = next_interval(spe[PMSIRR]);
        take_sample(cpu, pc, insn);
    }
}
