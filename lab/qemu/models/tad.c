/* SPDX-License-Identifier: GPL-2.0-only */
/* Marvell LLC-TAD: eight 64-bit counters in each slice of the cache. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "qemu/units.h"
#include "pmu.h"

#define TYPE_LAB_TAD "lab-tad"
OBJECT_DECLARE_SIMPLE_TYPE(LabTad, LAB_TAD)

#define COUNTERS 8
#define PFC 0x800
#define PRF 0x900
#define PRF_CNTSEL 0xff
#define PRF_MATCH_PARTID BIT(8)
#define PRF_MATCH_PMG BIT(9)
#define PRF_PMG BIT(27)
#define PRF_COMMON (PRF_CNTSEL | PRF_MATCH_PARTID | PRF_MATCH_PMG | PRF_PMG)
#define PRF_CN10K (PRF_COMMON | MAKE_64BIT_MASK(10, 10))
#define PRF_ODYSSEY \
    (PRF_COMMON | MAKE_64BIT_MASK(10, 9) | MAKE_64BIT_MASK(35, 15))

#define FIRST_PARTID_EVENT 0x1a
#define LAST_PARTID_EVENT 0x20

struct LabTad {
    LabPmu parent;
    uint64_t stride;
    bool odyssey;
    uint64_t (*prf)[COUNTERS];
};

static bool tad_access(LabPmu *pmu, LabAccess *access)
{
    LabTad *tad = LAB_TAD(pmu);
    uint64_t slice = access->offset / tad->stride;
    uint64_t offset = access->offset % tad->stride;
    unsigned n;

    if (slice >= pmu->slices) {
        return false;
    }
    if (lab_access_in_array(offset, PFC, 8, COUNTERS, &n)) {
        return !lab_access_sized(pmu, access, 8) ||
               lab_access_counter(pmu, access, slice, n);
    }
    if (!lab_access_in_array(offset, PRF, 8, COUNTERS, &n)) {
        return false;
    }
    if (lab_access_sized(pmu, access, 8)) {
        lab_access_register(pmu, access, &tad->prf[slice][n],
                            tad->odyssey ? PRF_ODYSSEY : PRF_CN10K);
        if (access->write && (access->value & PRF_CNTSEL)) {
            lab_pmu_selected(pmu, slice, n);
        }
    }
    return true;
}

static bool partid_matches(LabTad *tad, uint64_t prf, const LabTraffic *traffic)
{
    if (tad->odyssey) {
        return extract64(prf, 10, 9) == traffic->partid;
    }
    return extract64(prf, 11, 9) == traffic->partid &&
           extract64(prf, 10, 1) == !traffic->secure;
}

static bool tad_counts(LabPmu *pmu, unsigned slice, unsigned n,
                       const LabTraffic *traffic)
{
    LabTad *tad = container_of(pmu, LabTad, parent);
    uint64_t prf = tad->prf[slice][n];
    uint64_t event = prf & PRF_CNTSEL;

    if (!event || event != traffic->event) {
        return false;
    }
    if (event < FIRST_PARTID_EVENT || event > LAST_PARTID_EVENT) {
        return true;
    }
    /* All traffic is in monitoring group 0. */
    if ((prf & PRF_MATCH_PMG) && (prf & PRF_PMG)) {
        return false;
    }
    return !(prf & PRF_MATCH_PARTID) || partid_matches(tad, prf, traffic);
}

static bool tad_enabled(LabPmu *pmu, unsigned slice, unsigned n)
{
    return LAB_TAD(pmu)->prf[slice][n] & PRF_CNTSEL;
}

static void tad_reset(LabPmu *pmu)
{
    LabTad *tad = LAB_TAD(pmu);

    memset(tad->prf, 0, sizeof(*tad->prf) * pmu->slices);
}

/* Every other counter is filtered, and they select the most used events. */
static void tad_dirty(LabPmu *pmu)
{
    for (unsigned slice = 0; slice < pmu->slices; slice++) {
        for (unsigned n = 0; n < COUNTERS; n++) {
            LAB_TAD(pmu)->prf[slice][n] = (FIRST_PARTID_EVENT + n) |
                (n % 2 ? PRF_MATCH_PARTID | 0x155 << 10 : 0);
        }
    }
}

static void tad_setup(LabPmu *pmu, Error **errp)
{
    LabTad *tad = LAB_TAD(pmu);

    pmu->variant = pmu->variant ?: g_strdup("cn10k");
    tad->odyssey = !strcmp(pmu->variant, "odyssey");
    if (!tad->odyssey && strcmp(pmu->variant, "cn10k")) {
        error_setg(errp, "variant must be cn10k or odyssey");
        return;
    }
    if (!pmu->slices || tad->stride < PRF + 8 * COUNTERS) {
        error_setg(errp, "slices= or stride= leaves no room for the registers");
        return;
    }
    if (!pmu->width || pmu->width > 64) {
        error_setg(errp, "width must be 1 to 64");
        return;
    }
    pmu->counters = COUNTERS;
    pmu->features = MODEL_HAS_ATOMIC64;
    tad->prf = g_malloc0_n(pmu->slices, sizeof(*tad->prf));
    lab_pmu_map(pmu, 0, pmu->slices * tad->stride);
}

static Property tad_properties[] = {
    DEFINE_PROP_UINT32("slices", LabTad, parent.slices, 48),
    DEFINE_PROP_UINT64("stride", LabTad, stride, 16 * MiB),
    /* No real TAD is narrower; tests of the core need a sliced one that is. */
    DEFINE_PROP_UINT32("width", LabTad, parent.width, 64),
    DEFINE_PROP_END_OF_LIST(),
};

static void tad_class_init(ObjectClass *class, void *data)
{
    LabPmuClass *pc = LAB_PMU_CLASS(class);

    DEVICE_CLASS(class)->desc = "Marvell LLC-TAD PMU";
    device_class_set_props(DEVICE_CLASS(class), tad_properties);
    pc->setup = tad_setup;
    pc->access = tad_access;
    pc->counts = tad_counts;
    pc->enabled = tad_enabled;
    pc->reset = tad_reset;
    pc->dirty = tad_dirty;
}

static const TypeInfo tad_types[] = {
    {
        .name = TYPE_LAB_TAD,
        .parent = TYPE_LAB_PMU,
        .instance_size = sizeof(LabTad),
        .class_init = tad_class_init,
    },
};

DEFINE_TYPES(tad_types)
