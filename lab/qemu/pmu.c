/* SPDX-License-Identifier: GPL-2.0-only */
/* The PMU models' base class: properties, counts and whole-device state. */
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "qemu/bitops.h"
#include "qemu/host-utils.h"
#include "internal.h"

#define MAX_SLICES 1024
#define VIRT_SPIS 256

static GPtrArray *models;

unsigned lab_pmu_total(void)
{
    return models->len;
}

LabPmu *lab_pmu_at(unsigned index)
{
    return index < models->len ? models->pdata[index] : NULL;
}

uint64_t lab_pmu_random(LabPmu *pmu)
{
    /* Marsaglia's xorshift */
    pmu->random ^= pmu->random << 13;
    pmu->random ^= pmu->random >> 7;
    pmu->random ^= pmu->random << 17;
    return pmu->random;
}

uint64_t *lab_pmu_count(LabPmu *pmu, unsigned slice, unsigned n)
{
    assert(slice < pmu->slices && n < pmu->slots);
    return &pmu->count[slice * pmu->slots + n];
}

bool lab_pmu_add(LabPmu *pmu, unsigned slice, unsigned n, uint64_t amount,
                 bool stick)
{
    uint64_t *count = lab_pmu_count(pmu, slice, n);
    uint64_t max = MAKE_64BIT_MASK(0, pmu->width);
    bool wraps = amount > max - *count;

    *count = wraps && stick ? max : (*count + amount) & max;
    return wraps && !stick;
}

static void randomize_count(LabPmu *pmu, unsigned slice, unsigned n)
{
    *lab_pmu_count(pmu, slice, n) = lab_pmu_random(pmu) >> (64 - pmu->width);
}

static void randomize_counts(LabPmu *pmu)
{
    for (unsigned slice = 0; slice < pmu->slices; slice++) {
        for (unsigned n = 0; n < pmu->slots; n++) {
            randomize_count(pmu, slice, n);
        }
    }
}

void lab_pmu_selected(LabPmu *pmu, unsigned slice, unsigned n)
{
    if (pmu->quirks & MODEL_QUIRK_SELECT_DISTURBS) {
        randomize_count(pmu, slice, n);
    }
}

/* A counter that is enabled in any slice counts once. */
unsigned lab_pmu_enabled_counters(LabPmu *pmu)
{
    LabPmuClass *class = LAB_PMU_GET_CLASS(pmu);
    unsigned enabled = 0;

    for (unsigned n = 0; class->enabled && n < pmu->slots; n++) {
        for (unsigned slice = 0; slice < pmu->slices; slice++) {
            if (class->enabled(pmu, slice, n)) {
                enabled++;
                break;
            }
        }
    }
    return enabled;
}

void lab_pmu_reset(LabPmu *pmu)
{
    LabPmuClass *class = LAB_PMU_GET_CLASS(pmu);

    memset(pmu->count, 0, sizeof(*pmu->count) * pmu->slices * pmu->slots);
    if (class->reset) {
        class->reset(pmu);
    }
}

void lab_pmu_dirty(LabPmu *pmu)
{
    LabPmuClass *class = LAB_PMU_GET_CLASS(pmu);

    randomize_counts(pmu);
    if (class->dirty) {
        class->dirty(pmu);
    }
}

void lab_pmu_scramble(LabPmu *pmu)
{
    LabPmuClass *class = LAB_PMU_GET_CLASS(pmu);

    randomize_counts(pmu);
    if (class->forget) {
        class->forget(pmu);
    }
}

void lab_pmu_map(LabPmu *pmu, uint64_t offset, uint64_t size)
{
    LabWindow *window = g_new0(LabWindow, 1);

    window->pmu = pmu;
    window->offset = offset;
    memory_region_init_io(&window->region, OBJECT(pmu), &lab_window_ops, window,
                          object_get_typename(OBJECT(pmu)), size);
    /* The smaller window wins, so that one can lie between another's slices. */
    memory_region_add_subregion_overlap(get_system_memory(), pmu->base + offset,
                                        &window->region, clz64(size));
}

static void lab_pmu_realize(DeviceState *dev, Error **errp)
{
    ERRP_GUARD();
    LabPmu *pmu = LAB_PMU(dev);

    if (!pmu->base) {
        error_setg(errp, "base= is required");
        return;
    }
    if (pmu->irq < -1 || pmu->irq >= VIRT_SPIS) {
        error_setg(errp, "irq=%d is not an SPI of this machine", pmu->irq);
        return;
    }
    pmu->random = pmu->base * 0x9e3779b97f4a7c15ULL | 1;
    LAB_PMU_GET_CLASS(pmu)->setup(pmu, errp);
    if (*errp) {
        return;
    }
    if (pmu->slices > MAX_SLICES) {
        error_setg(errp, "slices=%u is above %u", pmu->slices, MAX_SLICES);
        return;
    }
    assert(pmu->width >= 1 && pmu->width <= 64);

    pmu->slices = pmu->slices ?: 1;
    pmu->slots = pmu->slots ?: pmu->counters + pmu->fixed_counters;
    pmu->count = g_new0(uint64_t, pmu->slices * pmu->slots);
    pmu->features |= pmu->edge ? MODEL_HAS_EDGE_IRQ : 0;
    pmu->stats.last_cpu = -1;
    pmu->flow_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, lab_flows_tick, pmu);
    g_ptr_array_add(models, pmu);

    lab_pmu_reset(pmu);
    if (pmu->start_dirty) {
        lab_pmu_dirty(pmu);
    }
    lab_irq_update(pmu);
}

static Property lab_pmu_properties[] = {
    DEFINE_PROP_UINT64("base", LabPmu, base, 0),
    DEFINE_PROP_STRING("pmu", LabPmu, label),
    DEFINE_PROP_STRING("variant", LabPmu, variant),
    DEFINE_PROP_INT32("irq", LabPmu, irq, -1),
    DEFINE_PROP_BOOL("edge", LabPmu, edge, false),
    DEFINE_PROP_BOOL("dirty", LabPmu, start_dirty, true),
    DEFINE_PROP_BOOL("trace", LabPmu, trace, false),
    DEFINE_PROP_BOOL("counter-writes", LabPmu, counter_writes, false),
    DEFINE_PROP_UINT32("quirks", LabPmu, quirks, 0),
    DEFINE_PROP_END_OF_LIST(),
};

static void lab_pmu_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->realize = lab_pmu_realize;
    dc->hotpluggable = false;
    device_class_set_props(dc, lab_pmu_properties);
}

static const TypeInfo lab_pmu_type = {
    .name = TYPE_LAB_PMU,
    .parent = TYPE_DEVICE,
    .abstract = true,
    .instance_size = sizeof(LabPmu),
    .class_size = sizeof(LabPmuClass),
    .class_init = lab_pmu_class_init,
};

static void lab_pmu_register(void)
{
    models = g_ptr_array_new();
    type_register_static(&lab_pmu_type);
}

type_init(lab_pmu_register)
