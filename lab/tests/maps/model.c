/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks of oddities.map, which try those that no family needs. */
#include "qemu/osdep.h"
#include "hw/lab/pmu/pmu.h"

#define ODDITIES_BLOCK_PORT 0x80

/* Writing a port's number blocks its traffic. */
static bool oddities_access(LabPmu *pmu, LabAccess *access)
{
    if (access->offset != ODDITIES_BLOCK_PORT) {
        return false;
    }
    if (access->write) {
        lab_pmu_set_field(pmu, "blocked", 0, 0, access->value);
    } else {
        lab_access_fault(pmu, access, MODEL_FAULT_OFFSET, NULL);
    }
    return true;
}

static bool oddities_passes(LabPmu *pmu, unsigned slice, unsigned n,
                            const LabTraffic *traffic)
{
    return traffic->port != lab_pmu_field(pmu, "blocked", slice, n);
}

static const LabHooks oddities_hooks = {
    .name = "oddities",
    .access = oddities_access,
    .passes = oddities_passes,
};

LAB_HOOKS(oddities_hooks)
