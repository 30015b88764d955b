/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The PMU of Marvell's DDR controllers: eight counters that select signals
 * through a bitmap and stick when full, and two fixed ones that wrap.
 *
 * Assumed: Start zeroes a counter even while it runs, and a counter in timer
 * mode, whose target no driver sets, counts nothing.
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "pmu.h"

#define TYPE_LAB_MARVELL_DDR "lab-marvell-ddr"
OBJECT_DECLARE_SIMPLE_TYPE(LabDdr, LAB_MARVELL_DDR)

#define COUNTERS 8
#define FIXED_COUNTERS 2        /* writes, then reads; they follow the eight */
#define FIRST_FIXED_EVENT 100

#define CFG_ENABLE BIT_ULL(63)
#define CFG1_SIGNALS MAKE_64BIT_MASK(20, 2)
#define FIRST_CFG1_EVENT 62
#define RANKS 4

typedef struct DdrLayout {
    const char *variant;
    uint64_t window;
    unsigned width;
    unsigned signals;           /* bits of CFG that select something */
    unsigned controls;          /* sets of Mode, Start and End */
    uint64_t mode, start, end, end_status;
    uint64_t cfg, cfg1, value;
    uint64_t fixed_enable, fixed_clear, fixed_value;
} DdrLayout;

static const DdrLayout layouts[] = {
    {
        .variant = "cn10k", .window = 0x10000,
        .width = 48, .signals = 55, .controls = 1,
        .mode = 0x8020, .start = 0x8028, .end = 0x8030, .end_status = 0x8038,
        .cfg = 0x8040, .value = 0x8080,
        .fixed_enable = 0x80c0, .fixed_clear = 0x80c8, .fixed_value = 0x80d0,
    }, {
        .variant = "odyssey", .window = 0x30000,
        .width = 64, .signals = 61, .controls = COUNTERS,
        .mode = 0x20020, .start = 0x200a0, .end = 0x200e0,
        .end_status = 0x20120, .cfg = 0x20160, .value = 0x201c0,
        .fixed_enable = 0x20240, .fixed_clear = 0x20248, .fixed_value = 0x20250,
    }, {
        .variant = "cn20k", .window = 0x30000,
        .width = 64, .signals = 61, .controls = COUNTERS,
        .mode = 0x20000, .start = 0x20080, .end = 0x200c0,
        .end_status = 0x20100, .cfg = 0x20140, .cfg1 = 0x20180,
        .value = 0x201c0,
        .fixed_enable = 0x20240, .fixed_clear = 0x20248, .fixed_value = 0x20250,
    },
};

struct LabDdr {
    LabPmu parent;

    const DdrLayout *layout;
    uint64_t manual[COUNTERS];
    bool started[COUNTERS];
    uint64_t cfg[COUNTERS], cfg1[COUNTERS];
    uint64_t fixed_enable;
};

static unsigned control_of(LabDdr *ddr, unsigned n)
{
    return n % ddr->layout->controls;
}

static uint64_t cfg_signals(LabDdr *ddr)
{
    return MAKE_64BIT_MASK(0, ddr->layout->signals);
}

/* Entering self-refresh, power-down and MPSM each have a signal per rank. */
static bool signal_selected(LabDdr *ddr, unsigned n, const LabTraffic *traffic)
{
    uint64_t event = traffic->event;

    if (event == 27 || event == 31 || event == 35) {
        return extract64(ddr->cfg[n], event - 1 + traffic->rank % RANKS, 1);
    }
    if (event >= 1 && event <= ddr->layout->signals) {
        return extract64(ddr->cfg[n], event - 1, 1);
    }
    if (event == FIRST_CFG1_EVENT || event == FIRST_CFG1_EVENT + 1) {
        return extract64(ddr->cfg1[n], 20 + event - FIRST_CFG1_EVENT, 1);
    }
    return false;
}

static bool ddr_enabled(LabPmu *pmu, unsigned slice, unsigned n)
{
    LabDdr *ddr = LAB_MARVELL_DDR(pmu);

    if (n >= COUNTERS) {
        return extract64(ddr->fixed_enable, n - COUNTERS, 1);
    }
    return (ddr->cfg[n] & CFG_ENABLE) && ddr->started[control_of(ddr, n)];
}

static bool ddr_counts(LabPmu *pmu, unsigned slice, unsigned n,
                       const LabTraffic *traffic)
{
    LabDdr *ddr = LAB_MARVELL_DDR(pmu);

    if (!ddr_enabled(pmu, slice, n)) {
        return false;
    }
    if (n >= COUNTERS) {
        return traffic->event == FIRST_FIXED_EVENT + n - COUNTERS;
    }
    return ddr->manual[control_of(ddr, n)] && signal_selected(ddr, n, traffic);
}

static void ddr_advance(LabPmu *pmu, unsigned slice, unsigned n,
                        uint64_t amount)
{
    lab_pmu_add(pmu, slice, n, amount, n < COUNTERS);
}

/* The bits written to a register that holds nothing; 0 for a read. */
static uint64_t strobe(LabPmu *pmu, LabAccess *access, uint64_t valid)
{
    uint64_t bits = 0;

    lab_access_register(pmu, access, &bits, valid);
    return bits;
}

static bool access_start(LabDdr *ddr, LabAccess *access, unsigned control)
{
    if (!access->write) {
        access->value = ddr->started[control] ? BIT(1) : 0;
    } else if (strobe(&ddr->parent, access, BIT(0))) {
        ddr->started[control] = true;
        for (unsigned n = 0; n < COUNTERS; n++) {
            if (control_of(ddr, n) == control) {
                *lab_pmu_count(&ddr->parent, 0, n) = 0;
            }
        }
    }
    return true;
}

/* A narrow counter that has stuck shows a flag just above its count. */
static bool access_value(LabPmu *pmu, LabAccess *access, unsigned n)
{
    lab_access_counter(pmu, access, 0, n);
    if (!access->write && pmu->width < 64 &&
        access->value == MAKE_64BIT_MASK(0, pmu->width)) {
        access->value |= BIT_ULL(pmu->width);
    }
    return true;
}

static bool access_fixed_clear(LabPmu *pmu, LabAccess *access)
{
    uint64_t bits = strobe(pmu, access, MAKE_64BIT_MASK(0, FIXED_COUNTERS));

    for (unsigned n = 0; n < FIXED_COUNTERS; n++) {
        if (extract64(bits, n, 1)) {
            *lab_pmu_count(pmu, 0, COUNTERS + n) = 0;
        }
    }
    return true;
}

static bool ddr_access(LabPmu *pmu, LabAccess *access)
{
    LabDdr *ddr = LAB_MARVELL_DDR(pmu);
    const DdrLayout *at = ddr->layout;
    uint64_t offset = access->offset;
    unsigned n;

    if (!lab_access_sized(pmu, access, 8)) {
        return true;
    }
    if (lab_access_in_array(offset, at->mode, 8, at->controls, &n)) {
        return lab_access_register(pmu, access, &ddr->manual[n], BIT(0));
    }
    if (lab_access_in_array(offset, at->start, 8, at->controls, &n)) {
        return access_start(ddr, access, n);
    }
    if (lab_access_in_array(offset, at->end, 8, at->controls, &n)) {
        if (strobe(pmu, access, BIT(0))) {
            ddr->started[n] = false;
        }
        return true;
    }
    if (lab_access_in_array(offset, at->end_status, 8, at->controls, &n)) {
        strobe(pmu, access, 0);
        return !access->write;
    }
    if (lab_access_in_array(offset, at->cfg, 8, COUNTERS, &n)) {
        return lab_access_register(pmu, access, &ddr->cfg[n],
                                   CFG_ENABLE | cfg_signals(ddr));
    }
    if (at->cfg1 && lab_access_in_array(offset, at->cfg1, 8, COUNTERS, &n)) {
        return lab_access_register(pmu, access, &ddr->cfg1[n], CFG1_SIGNALS);
    }
    if (lab_access_in_array(offset, at->value, 8, COUNTERS, &n)) {
        return access_value(pmu, access, n);
    }
    if (lab_access_in_array(offset, at->fixed_value, 8, FIXED_COUNTERS, &n)) {
        return lab_access_counter(pmu, access, 0, COUNTERS + n);
    }
    if (offset == at->fixed_enable) {
        return lab_access_register(pmu, access, &ddr->fixed_enable,
                                   MAKE_64BIT_MASK(0, FIXED_COUNTERS));
    }
    return offset == at->fixed_clear && access_fixed_clear(pmu, access);
}

static void ddr_reset(LabPmu *pmu)
{
    LabDdr *ddr = LAB_MARVELL_DDR(pmu);

    for (unsigned n = 0; n < COUNTERS; n++) {
        ddr->manual[n] = ddr->cfg[n] = ddr->cfg1[n] = 0;
        ddr->started[n] = false;
    }
    ddr->fixed_enable = 0;
}

static void ddr_forget(LabPmu *pmu)
{
    LabDdr *ddr = LAB_MARVELL_DDR(pmu);

    for (unsigned n = 0; n < COUNTERS; n++) {
        ddr->cfg[n] = lab_pmu_random(pmu) & cfg_signals(ddr);
        ddr->cfg1[n] = ddr->layout->cfg1 ? CFG1_SIGNALS : 0;
    }
}

/* Left in timer mode, so that a driver that never sets the mode fails. */
static void ddr_dirty(LabPmu *pmu)
{
    LabDdr *ddr = LAB_MARVELL_DDR(pmu);

    ddr_forget(pmu);
    for (unsigned n = 0; n < COUNTERS; n++) {
        ddr->cfg[n] |= CFG_ENABLE;
        ddr->manual[n] = 0;
        ddr->started[n] = true;
    }
    ddr->fixed_enable = MAKE_64BIT_MASK(0, FIXED_COUNTERS);
}

static void ddr_setup(LabPmu *pmu, Error **errp)
{
    LabDdr *ddr = LAB_MARVELL_DDR(pmu);

    for (unsigned i = 0; i < ARRAY_SIZE(layouts); i++) {
        if (!g_strcmp0(pmu->variant, layouts[i].variant)) {
            ddr->layout = &layouts[i];
        }
    }
    if (!ddr->layout) {
        error_setg(errp, "variant must be cn10k, odyssey or cn20k");
        return;
    }
    pmu->counters = COUNTERS;
    pmu->fixed_counters = FIXED_COUNTERS;
    pmu->width = ddr->layout->width;
    pmu->features = MODEL_HAS_ATOMIC64;
    lab_pmu_map(pmu, 0, ddr->layout->window);
}

static void ddr_class_init(ObjectClass *klass, void *data)
{
    LabPmuClass *pc = LAB_PMU_CLASS(klass);

    pc->setup = ddr_setup;
    pc->access = ddr_access;
    pc->counts = ddr_counts;
    pc->enabled = ddr_enabled;
    pc->reset = ddr_reset;
    pc->dirty = ddr_dirty;
    pc->forget = ddr_forget;
    pc->advance = ddr_advance;
}

static const TypeInfo ddr_types[] = {
    {
        .name = TYPE_LAB_MARVELL_DDR,
        .parent = TYPE_LAB_PMU,
        .instance_size = sizeof(LabDdr),
        .class_init = ddr_class_init,
    },
};

DEFINE_TYPES(ddr_types)
