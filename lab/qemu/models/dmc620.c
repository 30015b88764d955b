/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The PMU of Arm's DMC-620: eight 32-bit counters on the divided clock and two
 * on the full one. There is no global gate and no interrupt mask.
 *
 * Traffic of the divided clock has DIVIDED_CLOCK added to its event code.
 * Assumed: a counter takes traffic whose tag equals Match in the bits set in
 * Mask, or with Invert the rest; the increment selector changes nothing.
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "pmu.h"

#define TYPE_LAB_DMC620 "lab-dmc620"
OBJECT_DECLARE_SIMPLE_TYPE(LabDmc620, LAB_DMC620)

#define DIVIDED_COUNTERS 8
#define COUNTERS 10
#define DIVIDED_CLOCK 0x40

#define WINDOW 0x200
#define OVERFLOW_DIVIDED 0x08
#define OVERFLOW_FULL 0x0c
#define FIRST_BLOCK 0x10
#define BLOCK_SIZE 0x28
#define BLOCK_VALUE 0x20

/* The words at the start of a counter's block. */
enum { MASK_LOW, MASK_HIGH, MATCH_LOW, MATCH_HIGH, CONTROL, WORDS };

#define CONTROL_ENABLE BIT(0)
#define CONTROL_INVERT BIT(1)

static const uint32_t valid_bits[WORDS] = {
    [MASK_LOW] = UINT32_MAX, [MASK_HIGH] = 0x1fff,
    [MATCH_LOW] = UINT32_MAX, [MATCH_HIGH] = 0x1fff,
    [CONTROL] = 0x1ff,
};

struct LabDmc620 {
    LabPmu parent;

    uint64_t block[COUNTERS][WORDS];
    uint64_t overflow_divided, overflow_full;
};

static bool dmc620_enabled(LabPmu *pmu, unsigned slice, unsigned n)
{
    return LAB_DMC620(pmu)->block[n][CONTROL] & CONTROL_ENABLE;
}

static bool dmc620_counts(LabPmu *pmu, unsigned slice, unsigned n,
                          const LabTraffic *traffic)
{
    const uint64_t *word = LAB_DMC620(pmu)->block[n];
    uint64_t mask = word[MASK_HIGH] << 32 | word[MASK_LOW];
    uint64_t match = word[MATCH_HIGH] << 32 | word[MATCH_LOW];
    uint64_t event = extract64(word[CONTROL], 2, 5);
    bool matches = !((traffic->tag ^ match) & mask);
    bool inverted = word[CONTROL] & CONTROL_INVERT;

    if (n < DIVIDED_COUNTERS) {
        event += DIVIDED_CLOCK;
    }
    return dmc620_enabled(pmu, slice, n) && event == traffic->event &&
           matches != inverted;
}

static void dmc620_advance(LabPmu *pmu, unsigned slice, unsigned n,
                           uint64_t amount)
{
    LabDmc620 *dmc = LAB_DMC620(pmu);

    if (!lab_pmu_add(pmu, slice, n, amount, false)) {
        return;
    }
    if (n < DIVIDED_COUNTERS) {
        dmc->overflow_divided |= BIT(n);
    } else {
        dmc->overflow_full |= BIT(n - DIVIDED_COUNTERS);
    }
}

static bool dmc620_irq_pending(LabPmu *pmu)
{
    LabDmc620 *dmc = LAB_DMC620(pmu);

    return dmc->overflow_divided || dmc->overflow_full;
}

/* Flags are plain storage: writing 0 clears them, seen or not. */
static bool access_overflow(LabPmu *pmu, LabAccess *access, uint64_t *flags,
                            unsigned counters)
{
    lab_access_register(pmu, access, flags, MAKE_64BIT_MASK(0, counters));
    if (!access->write) {
        lab_access_status_read(pmu, access);
    }
    return true;
}

static bool dmc620_access(LabPmu *pmu, LabAccess *access)
{
    LabDmc620 *dmc = LAB_DMC620(pmu);
    uint64_t offset = access->offset;
    unsigned n, within;

    if (!lab_access_sized(pmu, access, 4)) {
        return true;
    }
    if (offset == OVERFLOW_DIVIDED) {
        return access_overflow(pmu, access, &dmc->overflow_divided,
                               DIVIDED_COUNTERS);
    }
    if (offset == OVERFLOW_FULL) {
        return access_overflow(pmu, access, &dmc->overflow_full,
                               COUNTERS - DIVIDED_COUNTERS);
    }
    if (offset < FIRST_BLOCK || offset >= FIRST_BLOCK + COUNTERS * BLOCK_SIZE) {
        return false;
    }

    n = (offset - FIRST_BLOCK) / BLOCK_SIZE;
    within = (offset - FIRST_BLOCK) % BLOCK_SIZE;
    if (within == BLOCK_VALUE) {
        return lab_access_counter(pmu, access, 0, n);
    }
    return within / 4 < WORDS &&
           lab_access_register(pmu, access, &dmc->block[n][within / 4],
                               valid_bits[within / 4]);
}

static void dmc620_reset(LabPmu *pmu)
{
    LabDmc620 *dmc = LAB_DMC620(pmu);

    memset(dmc->block, 0, sizeof(dmc->block));
    dmc->overflow_divided = dmc->overflow_full = 0;
}

static void dmc620_forget(LabPmu *pmu)
{
    LabDmc620 *dmc = LAB_DMC620(pmu);

    for (unsigned n = 0; n < COUNTERS; n++) {
        for (unsigned i = 0; i < WORDS; i++) {
            dmc->block[n][i] = lab_pmu_random(pmu) & valid_bits[i];
        }
        dmc->block[n][CONTROL] &= ~CONTROL_ENABLE;
    }
}

static void dmc620_dirty(LabPmu *pmu)
{
    LabDmc620 *dmc = LAB_DMC620(pmu);

    dmc620_forget(pmu);
    for (unsigned n = 0; n < COUNTERS; n++) {
        dmc->block[n][CONTROL] |= CONTROL_ENABLE;
    }
    dmc->overflow_divided = MAKE_64BIT_MASK(0, DIVIDED_COUNTERS);
    dmc->overflow_full = MAKE_64BIT_MASK(0, COUNTERS - DIVIDED_COUNTERS);
}

static void dmc620_setup(LabPmu *pmu, Error **errp)
{
    pmu->counters = COUNTERS;
    pmu->width = 32;
    lab_pmu_map(pmu, 0, WINDOW);
}

static void dmc620_class_init(ObjectClass *klass, void *data)
{
    LabPmuClass *pc = LAB_PMU_CLASS(klass);

    pc->setup = dmc620_setup;
    pc->access = dmc620_access;
    pc->counts = dmc620_counts;
    pc->enabled = dmc620_enabled;
    pc->reset = dmc620_reset;
    pc->dirty = dmc620_dirty;
    pc->forget = dmc620_forget;
    pc->advance = dmc620_advance;
    pc->irq_pending = dmc620_irq_pending;
}

static const TypeInfo dmc620_types[] = {
    {
        .name = TYPE_LAB_DMC620,
        .parent = TYPE_LAB_PMU,
        .instance_size = sizeof(LabDmc620),
        .class_init = dmc620_class_init,
    },
};

DEFINE_TYPES(dmc620_types)
