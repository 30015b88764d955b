/* SPDX-License-Identifier: GPL-2.0-only */
/* What qcom-l3.map cannot say: carries between counters, and top-bit flags. */
#include "qemu/osdep.h"
#include "hw/lab/pmu/pmu.h"

static void qcom_l3_advance(LabPmu *pmu, unsigned slice, unsigned n,
                            uint64_t amount)
{
    uint64_t before = *lab_pmu_count(pmu, slice, n);
    uint64_t after = before + amount;
    bool wrapped = lab_pmu_add(pmu, slice, n, amount,
                               lab_pmu_field(pmu, "saturate", slice, n));
    bool top_bit_changed = before >> 31 != after >> 31;

    if (lab_pmu_field(pmu, "flag_top_bit", slice, n) ? top_bit_changed
                                                     : wrapped) {
        lab_pmu_overflow(pmu, slice, n);
    }
    if (wrapped && lab_pmu_field(pmu, "chained", slice, n + 1) &&
        lab_pmu_field(pmu, "enable", slice, n + 1)) {
        qcom_l3_advance(pmu, slice, n + 1, after >> 32);
    }
}

static const LabHooks qcom_l3_hooks = {
    .name = "qcom-l3",
    .advance = qcom_l3_advance,
};

LAB_HOOKS(qcom_l3_hooks)
