/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One slice of Qualcomm's L3 PMU: 32-bit counters that can be chained in pairs
 * and can flag each change of their top bit.
 *
 * Assumed, so that a driver that leaves them alone fails: nothing is counted
 * unless the monitor's control and its six filters are zero, and a counter
 * whose bit is set in the saturation control sticks.
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "counter-block.h"

#define TYPE_LAB_QCOM_L3 "lab-qcom-l3"
OBJECT_DECLARE_SIMPLE_TYPE(LabL3, LAB_QCOM_L3)

#define MONITOR_CONTROL 0x000
#define FILTERS 0x300
#define SATURATE 0x504
#define CHAIN 0x718
#define FLAG_TOP_BIT 0x96c

#define FILTER_COUNT 6
#define ODD_COUNTERS 0xaa

struct LabL3 {
    LabBlock parent;

    uint64_t monitor_control;
    uint64_t filter[FILTER_COUNT];
    uint64_t saturate, chain, flag_top_bit;
};

static const LabBlockLayout l3_layout = {
    .size = 4,
    .count = 0x420, .counter_control = 0x120, .type = 0x220,
    .control = 0x500,
    .enable_set = 0x508, .enable_clear = 0x50c,
    .irq_set = 0x510, .irq_clear = 0x514,
    .overflow = 0x740,
};

static LabPmuClass *block_class;

static bool l3_counts(LabPmu *pmu, unsigned slice, unsigned n,
                      const LabTraffic *traffic)
{
    LabL3 *l3 = LAB_QCOM_L3(pmu);

    for (unsigned i = 0; i < FILTER_COUNT; i++) {
        if (l3->filter[i]) {
            return false;
        }
    }
    return !l3->monitor_control && !extract64(l3->chain, n, 1) &&
           block_class->counts(pmu, slice, n, traffic);
}

static void l3_advance(LabPmu *pmu, unsigned slice, unsigned n, uint64_t amount)
{
    LabL3 *l3 = LAB_QCOM_L3(pmu);
    uint64_t before = *lab_pmu_count(pmu, slice, n);
    uint64_t after = before + amount;
    bool wrapped = lab_pmu_add(pmu, slice, n, amount,
                               extract64(l3->saturate, n, 1));
    bool top_bit_changed = before >> 31 != after >> 31;

    if (extract64(l3->flag_top_bit, n, 1) ? top_bit_changed : wrapped) {
        l3->parent.overflow |= BIT(n);
    }
    if (wrapped && extract64(l3->chain & l3->parent.enable, n + 1, 1)) {
        l3_advance(pmu, slice, n + 1, after >> 32);
    }
}

static bool access_word(LabPmu *pmu, LabAccess *access, uint64_t *reg,
                        uint64_t valid)
{
    return !lab_access_sized(pmu, access, 4) ||
           lab_access_register(pmu, access, reg, valid);
}

static bool l3_access(LabPmu *pmu, LabAccess *access)
{
    LabL3 *l3 = LAB_QCOM_L3(pmu);
    unsigned n;

    switch (access->offset) {
    case MONITOR_CONTROL:
        return access_word(pmu, access, &l3->monitor_control, UINT32_MAX);
    case SATURATE:
        return access_word(pmu, access, &l3->saturate, BLOCK_ALL);
    case CHAIN:
        return access_word(pmu, access, &l3->chain, ODD_COUNTERS);
    case FLAG_TOP_BIT:
        return access_word(pmu, access, &l3->flag_top_bit, BLOCK_ALL);
    }
    if (lab_access_in_array(access->offset, FILTERS, 4, FILTER_COUNT, &n)) {
        return access_word(pmu, access, &l3->filter[n], UINT32_MAX);
    }
    return block_class->access(pmu, access);
}

static void fill_registers(LabL3 *l3, uint32_t bits)
{
    l3->monitor_control = bits;
    l3->saturate = l3->flag_top_bit = bits & BLOCK_ALL;
    l3->chain = bits & ODD_COUNTERS;
    for (unsigned i = 0; i < FILTER_COUNT; i++) {
        l3->filter[i] = bits;
    }
}

static void l3_reset(LabPmu *pmu)
{
    block_class->reset(pmu);
    fill_registers(LAB_QCOM_L3(pmu), 0);
}

static void l3_dirty(LabPmu *pmu)
{
    block_class->dirty(pmu);
    fill_registers(LAB_QCOM_L3(pmu), UINT32_MAX);
}

static void l3_class_init(ObjectClass *klass, void *data)
{
    LabPmuClass *pc = LAB_PMU_CLASS(klass);

    block_class = LAB_PMU_CLASS(object_class_get_parent(klass));
    LAB_COUNTER_BLOCK_CLASS(klass)->layout = &l3_layout;
    pc->access = l3_access;
    pc->counts = l3_counts;
    pc->advance = l3_advance;
    pc->reset = l3_reset;
    pc->dirty = l3_dirty;
}

static const TypeInfo l3_types[] = {
    {
        .name = TYPE_LAB_QCOM_L3,
        .parent = TYPE_LAB_COUNTER_BLOCK,
        .instance_size = sizeof(LabL3),
        .class_init = l3_class_init,
    },
};

DEFINE_TYPES(l3_types)
