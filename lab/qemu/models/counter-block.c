/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * See counter-block.h. All that is known of a counter's control register is
 * that drivers zero it, so here any other value keeps the counter still.
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "counter-block.h"

#define WINDOW 0x1000
#define CONTROL_RUN BIT(0)
#define CONTROL_ZERO_COUNTS BIT(1)
#define EVENT_MASK 0xff

static bool block_enabled(LabPmu *pmu, unsigned slice, unsigned n)
{
    return extract64(LAB_COUNTER_BLOCK(pmu)->enable, n, 1);
}

static bool block_counts(LabPmu *pmu, unsigned slice, unsigned n,
                         const LabTraffic *traffic)
{
    LabBlock *block = LAB_COUNTER_BLOCK(pmu);

    return block->running && block_enabled(pmu, slice, n) &&
           !block->counter_control[n] && block->type[n] == traffic->event;
}

static void block_advance(LabPmu *pmu, unsigned slice, unsigned n,
                          uint64_t amount)
{
    if (lab_pmu_add(pmu, slice, n, amount, false)) {
        LAB_COUNTER_BLOCK(pmu)->overflow |= BIT(n);
    }
}

static bool block_irq_pending(LabPmu *pmu)
{
    LabBlock *block = LAB_COUNTER_BLOCK(pmu);

    return block->overflow & block->irq_enable;
}

static bool access_control(LabPmu *pmu, LabAccess *access)
{
    LabBlock *block = LAB_COUNTER_BLOCK(pmu);
    uint64_t control = block->running ? CONTROL_RUN : 0;

    lab_access_register(pmu, access, &control,
                        CONTROL_RUN | CONTROL_ZERO_COUNTS);
    block->running = control & CONTROL_RUN;
    if (control & CONTROL_ZERO_COUNTS) {
        for (unsigned n = 0; n < BLOCK_COUNTERS; n++) {
            *lab_pmu_count(pmu, 0, n) = 0;
        }
    }
    return true;
}

static bool access_type(LabPmu *pmu, LabAccess *access, unsigned n)
{
    LabBlock *block = LAB_COUNTER_BLOCK(pmu);

    if (lab_access_may_program(pmu, access, block->running)) {
        lab_access_register(pmu, access, &block->type[n], EVENT_MASK);
        if (access->write) {
            lab_pmu_selected(pmu, 0, n);
        }
    }
    return true;
}

static bool block_access(LabPmu *pmu, LabAccess *access)
{
    const LabBlockLayout *at = LAB_COUNTER_BLOCK_GET_CLASS(pmu)->layout;
    LabBlock *block = LAB_COUNTER_BLOCK(pmu);
    uint64_t offset = access->offset;
    unsigned n;

    if (!lab_access_sized(pmu, access, at->size)) {
        return true;
    }
    if (offset % 8 == 0) {
        if (lab_access_in_array(offset, at->count, 8, BLOCK_COUNTERS, &n)) {
            return lab_access_counter(pmu, access, 0, n);
        }
        if (lab_access_in_array(offset, at->type, 8, BLOCK_COUNTERS, &n)) {
            return access_type(pmu, access, n);
        }
        if (lab_access_in_array(offset, at->counter_control, 8, BLOCK_COUNTERS,
                                &n)) {
            return lab_access_register(pmu, access, &block->counter_control[n],
                                       UINT64_MAX);
        }
    }
    if (offset == at->control) {
        return access_control(pmu, access);
    }
    if (offset == at->enable_set) {
        return lab_access_set(access, &block->enable, BLOCK_ALL);
    }
    if (offset == at->enable_clear) {
        return lab_access_clear(access, &block->enable);
    }
    if (offset == at->irq_set) {
        return lab_access_set(access, &block->irq_enable, BLOCK_ALL);
    }
    if (offset == at->irq_clear) {
        return lab_access_clear(access, &block->irq_enable);
    }
    if (offset == at->overflow) {
        lab_access_clear(access, &block->overflow);
        if (!access->write) {
            lab_access_status_read(pmu, access);
        }
        return true;
    }
    return false;
}

static void block_reset(LabPmu *pmu)
{
    LabBlock *block = LAB_COUNTER_BLOCK(pmu);

    block->running = false;
    block->enable = block->irq_enable = block->overflow = 0;
    for (unsigned n = 0; n < BLOCK_COUNTERS; n++) {
        block->type[n] = block->counter_control[n] = 0;
    }
}

static void block_forget(LabPmu *pmu)
{
    for (unsigned n = 0; n < BLOCK_COUNTERS; n++) {
        LAB_COUNTER_BLOCK(pmu)->type[n] = lab_pmu_random(pmu) & EVENT_MASK;
    }
}

static void block_dirty(LabPmu *pmu)
{
    LabBlock *block = LAB_COUNTER_BLOCK(pmu);

    block_forget(pmu);
    block->running = true;
    block->enable = block->irq_enable = block->overflow = BLOCK_ALL;
    for (unsigned n = 0; n < BLOCK_COUNTERS; n++) {
        block->counter_control[n] = 1;
    }
}

static void block_setup(LabPmu *pmu, Error **errp)
{
    pmu->counters = BLOCK_COUNTERS;
    pmu->width = LAB_COUNTER_BLOCK_GET_CLASS(pmu)->layout->size * 8;
    pmu->features = MODEL_HAS_GLOBAL_GATE;
    if (pmu->width == 64) {
        pmu->features |= MODEL_HAS_ATOMIC64;
    }
    lab_pmu_map(pmu, 0, WINDOW);
}

static void block_class_init(ObjectClass *klass, void *data)
{
    LabPmuClass *pc = LAB_PMU_CLASS(klass);

    pc->setup = block_setup;
    pc->access = block_access;
    pc->counts = block_counts;
    pc->enabled = block_enabled;
    pc->reset = block_reset;
    pc->dirty = block_dirty;
    pc->forget = block_forget;
    pc->advance = block_advance;
    pc->irq_pending = block_irq_pending;
}

static const TypeInfo block_types[] = {
    {
        .name = TYPE_LAB_COUNTER_BLOCK,
        .parent = TYPE_LAB_PMU,
        .abstract = true,
        .instance_size = sizeof(LabBlock),
        .class_size = sizeof(LabBlockClass),
        .class_init = block_class_init,
    },
};

DEFINE_TYPES(block_types)
