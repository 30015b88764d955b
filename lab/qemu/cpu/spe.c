/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Statistical Profiling Extension: registers, interrupt and firmware node */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/arm/fdt.h"
#include "hw/intc/arm_gic_common.h"
#include "hw/irq.h"
#include "sysemu/device_tree.h"
#include "profiling-state.h"
#include "cpregs.h"

#define SPE_PPI     5
#define SPE_V1P1    2
#define SPE_V1P2    3

/* All three filters, instruction sampling, 64-byte records, 12-bit counters */
#define PMSIDR_BASE 0x2600f
#define PMSIDR_FNE  BIT(6)

static unsigned int spe_version(ARMCPU *cpu)
{
    return cpu->profiling ? cpu->profiling->option[OPTION_SPE_VERSION] : 0;
}

static uint64_t writable_bits(SPERegister reg, unsigned int version)
{
    bool v1p2 = version >= SPE_V1P2;

    switch (reg) {
    case PMSCR:
        return 0xfb;
    case PMSICR:
        return R_PMSICR_COUNT_MASK;
    case PMSIRR:
        return R_PMSIRR_INTERVAL_MASK | R_PMSIRR_RND_MASK;
    case PMSFCR:
        return 0x70007 | (v1p2 ? R_PMSFCR_FNE_MASK : 0);
    case PMSEVFR:
    case PMSNEVFR:
        return v1p2 ? 0x608ea : version == SPE_V1P1 ? 0x608aa : 0xaa;
    case PMSLATFR:
        return 0xfff;
    case PMBLIMITR:
        return R_PMBLIMITR_LIMIT_MASK | R_PMBLIMITR_E_MASK |
               (v1p2 ? R_PMBLIMITR_FM_MASK : 0);
    case PMBSR:
        return 0xfc0fffff;
    default:
        return UINT64_MAX;
    }
}

void arm_spe_set_status(ARMProfiling *p, uint64_t pmbsr)
{
    p->spe[PMBSR] = pmbsr;
    qemu_set_irq(p->spe_irq, FIELD_EX64(pmbsr, PMBSR, S));
}

static uint64_t spe_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return env_archcpu(env)->profiling->spe[(uintptr_t)ri->opaque];
}

static void spe_write(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    ARMCPU *cpu = env_archcpu(env);
    SPERegister reg = (uintptr_t)ri->opaque;

    value &= writable_bits(reg, spe_version(cpu));
    if (reg == PMBSR) {
        arm_spe_set_status(cpu->profiling, value);
    } else {
        cpu->profiling->spe[reg] = value;
    }
}

static void spe_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    spe_write(env, ri, 0);
}

#define SPE_ENCODING(NAME, CRM, OPC2)                                   \
    .name = NAME "_EL1", .state = ARM_CP_STATE_AA64,                    \
    .opc0 = 3, .opc1 = 0, .crn = 9, .crm = CRM, .opc2 = OPC2

#define SPE_REGISTER(REG, CRM, OPC2) {                                  \
    SPE_ENCODING(#REG, CRM, OPC2), .opaque = (void *)REG,               \
    .access = PL1_RW, .type = ARM_CP_IO | ARM_CP_NO_RAW,                \
    .readfn = spe_read, .writefn = spe_write, .resetfn = spe_reset,     \
}

bool arm_spe_realize(ARMCPU *cpu, Error **errp)
{
    unsigned int version = spe_version(cpu);
    const ARMCPRegInfo pmsnevfr = SPE_REGISTER(PMSNEVFR, 9, 1);
    const ARMCPRegInfo registers[] = {
        SPE_REGISTER(PMSCR, 9, 0),
        SPE_REGISTER(PMSICR, 9, 2),
        SPE_REGISTER(PMSIRR, 9, 3),
        SPE_REGISTER(PMSFCR, 9, 4),
        SPE_REGISTER(PMSEVFR, 9, 5),
        SPE_REGISTER(PMSLATFR, 9, 6),
        SPE_REGISTER(PMBLIMITR, 10, 0),
        SPE_REGISTER(PMBPTR, 10, 1),
        SPE_REGISTER(PMBSR, 10, 3),
        { SPE_ENCODING("PMSIDR", 9, 7), .access = PL1_R, .type = ARM_CP_CONST,
          .resetvalue = PMSIDR_BASE | (version >= SPE_V1P2 ? PMSIDR_FNE : 0) },
        { SPE_ENCODING("PMBIDR", 10, 7), .access = PL1_R,
          .type = ARM_CP_CONST },
    };

    if (!arm_feature(&cpu->env, ARM_FEATURE_AARCH64) ||
        arm_feature(&cpu->env, ARM_FEATURE_EL2) ||
        arm_feature(&cpu->env, ARM_FEATURE_EL3)) {
        error_setg(errp, "spe-version needs an AArch64 CPU without EL2 or EL3");
        return false;
    }
    cpu->isar.id_aa64dfr0 = FIELD_DP64(cpu->isar.id_aa64dfr0, ID_AA64DFR0,
                                       PMSVER, version);
    define_arm_cp_regs(cpu, registers);
    if (version >= SPE_V1P2) {
        define_one_arm_cp_reg(cpu, &pmsnevfr);
    }
    return true;
}

/* PMBSR.S is left out: it changes in mid-block, so the helper checks it */
bool arm_spe_enabled(CPUARMState *env, int el)
{
    const ARMProfiling *p = env_archcpu(env)->profiling;

    return p && FIELD_EX64(p->spe[PMBLIMITR], PMBLIMITR, E) &&
           p->spe[PMSCR] & (el ? R_PMSCR_E1SPE_MASK : R_PMSCR_E0SPE_MASK);
}

int arm_spe_intid(ARMCPU *cpu)
{
    return spe_version(cpu) ? GIC_NR_SGIS + SPE_PPI : 0;
}

void arm_spe_wire(DeviceState *gic, int num_spis, void *fdt)
{
    CPUState *cs;

    if (!spe_version(ARM_CPU(first_cpu))) {
        return;
    }
    CPU_FOREACH(cs) {
        int input = num_spis + cs->cpu_index * GIC_INTERNAL +
                    GIC_NR_SGIS + SPE_PPI;

        ARM_CPU(cs)->profiling->spe_irq = qdev_get_gpio_in(gic, input);
    }
    qemu_fdt_add_subnode(fdt, "/spe-pmu");
    qemu_fdt_setprop_string(fdt, "/spe-pmu", "compatible",
                            "arm,statistical-profiling-extension-v1");
    qemu_fdt_setprop_cells(fdt, "/spe-pmu", "interrupts", GIC_FDT_IRQ_TYPE_PPI,
                           SPE_PPI, GIC_FDT_IRQ_FLAGS_LEVEL_HI);
}
