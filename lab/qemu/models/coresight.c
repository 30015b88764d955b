/* SPDX-License-Identifier: GPL-2.0-only */
/* The Arm CoreSight PMU: its shapes, and how it counts and overflows. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "coresight.h"

#define PAGE_BYTES 0x1000

/* The architecture leaves filters to vendors. Ours pass one tag, or all. */
static bool tags_pass(LabCoreSight *cs, unsigned n, const LabTraffic *traffic)
{
    if (coresight_is_cycle_counter(cs, n)) {
        return !cs->type[n] || cs->type[n] == traffic->tag;
    }
    return (!cs->filter[n] || cs->filter[n] == traffic->tag) &&
           (!cs->filter2[n] || cs->filter2[n] == traffic->tag2);
}

static bool coresight_enabled(LabPmu *pmu, unsigned slice, unsigned n)
{
    return coresight_bit(container_of(pmu, LabCoreSight, parent)->enable, n);
}

static bool coresight_counts(LabPmu *pmu, unsigned slice, unsigned n,
                             const LabTraffic *traffic)
{
    LabCoreSight *cs = container_of(pmu, LabCoreSight, parent);
    uint64_t event = coresight_is_cycle_counter(cs, n) ? MODEL_CYCLES
                                                       : cs->type[n];

    return cs->running && coresight_bit(cs->enable, n) &&
           event == traffic->event &&
           LAB_CORESIGHT_GET_CLASS(cs)->passes(cs, n, traffic);
}

static void coresight_advance(LabPmu *pmu, unsigned slice, unsigned n,
                              uint64_t amount)
{
    LabCoreSight *cs = LAB_CORESIGHT(pmu);
    bool stick = (pmu->quirks & MODEL_QUIRK_SATURATES) &&
                 !coresight_bit(cs->irq_enable, n);

    if (lab_pmu_add(pmu, slice, n, amount, stick)) {
        cs->overflow[n / 64] |= BIT_ULL(n % 64);
    }
}

static bool coresight_irq_pending(LabPmu *pmu)
{
    LabCoreSight *cs = container_of(pmu, LabCoreSight, parent);
    uint64_t pending = 0;

    for (int i = 0; i < ARRAY_SIZE(cs->overflow); i++) {
        pending |= cs->overflow[i] & cs->irq_enable[i];
    }
    return cs->running && pending;
}

static void coresight_reset(LabPmu *pmu)
{
    LabCoreSight *cs = LAB_CORESIGHT(pmu);

    memset(cs->enable, 0, sizeof(cs->enable));
    memset(cs->irq_enable, 0, sizeof(cs->irq_enable));
    memset(cs->overflow, 0, sizeof(cs->overflow));
    memset(cs->type, 0, sizeof(cs->type));
    memset(cs->filter, 0, sizeof(cs->filter));
    memset(cs->filter2, 0, sizeof(cs->filter2));
    memset(cs->aux, 0, sizeof(cs->aux));
    cs->running = false;
}

/* A filter that ordinary traffic does not pass, as a mask or as a tag. */
static uint64_t stale_filter(LabCoreSight *cs)
{
    uint64_t value = (lab_pmu_random(&cs->parent) | 0x80) & ~1ULL;

    return cs->ext64 ? value : (uint32_t)value;
}

static void coresight_forget(LabPmu *pmu)
{
    LabCoreSight *cs = LAB_CORESIGHT(pmu);
    LabCoreSightClass *class = LAB_CORESIGHT_GET_CLASS(cs);

    for (unsigned n = 0; n < pmu->slots; n++) {
        bool filtered = !class->filters_reserved && n < CORESIGHT_FILTERS;

        if (coresight_is_cycle_counter(cs, n)) {
            cs->type[n] = filtered ? stale_filter(cs) : 0;
            continue;
        }
        /* Low codes, so that a counter left running sees a test's traffic. */
        cs->type[n] = lab_pmu_random(pmu) % 16;
        cs->filter[n] = filtered ? stale_filter(cs) : 0;
        cs->filter2[n] = filtered ? stale_filter(cs) : 0;
    }
    for (unsigned n = 0; n < class->aux_registers; n++) {
        cs->aux[n] = (uint32_t)stale_filter(cs);
    }
}

static void coresight_dirty(LabPmu *pmu)
{
    LabCoreSight *cs = LAB_CORESIGHT(pmu);

    coresight_forget(pmu);
    memcpy(cs->enable, cs->present, sizeof(cs->present));
    memcpy(cs->irq_enable, cs->present, sizeof(cs->present));
    memcpy(cs->overflow, cs->present, sizeof(cs->present));
    cs->running = true;
}

static bool check_properties(LabCoreSight *cs, Error **errp)
{
    static const char *const identities[] = {
        "pmiidr", "pmpidr", "none", "zeros", "ones", NULL
    };
    LabPmu *pmu = &cs->parent;
    unsigned most = cs->ext64 ? 64 : pmu->width > 32 ? 128 : 256;
    uint64_t total = (uint64_t)pmu->counters + cs->cycles;

    if (!pmu->width || pmu->width > 64 || (cs->ext64 && pmu->width <= 32)) {
        error_setg(errp, "width must be 1 to 64, and above 32 with ext64");
    } else if (!total || total > most) {
        error_setg(errp, "this shape has 1 to %u counters, cycles included",
                   most);
    } else if (cs->page1 && cs->page1 < pmu->base + PAGE_BYTES) {
        error_setg(errp, "page1 must lie above page 0");
    } else if (!g_strv_contains(identities, cs->identity)) {
        error_setg(errp, "identity is pmiidr, pmpidr, none, zeros or ones");
    } else {
        return true;
    }
    return false;
}

static void add_counter(LabCoreSight *cs, unsigned n)
{
    cs->present[n / 64] |= BIT_ULL(n % 64);
    cs->parent.slots = MAX(cs->parent.slots, n + 1);
}

static void coresight_setup(LabPmu *pmu, Error **errp)
{
    LabCoreSight *cs = LAB_CORESIGHT(pmu);

    cs->identity = cs->identity ?: g_strdup("pmiidr");
    if (!check_properties(cs, errp)) {
        return;
    }
    for (unsigned i = 0; i < pmu->counters; i++) {
        add_counter(cs, i + (cs->cycles && i >= CORESIGHT_CYCLE_COUNTER));
    }
    if (cs->cycles) {
        add_counter(cs, CORESIGHT_CYCLE_COUNTER);
    }
    pmu->fixed_counters = cs->cycles;
    pmu->features = MODEL_HAS_GLOBAL_GATE |
                    (cs->cycles ? MODEL_HAS_CYCLES : 0) |
                    (cs->atomic64 ? MODEL_HAS_ATOMIC64 : 0) |
                    (cs->ext64 ? MODEL_HAS_EXT64 : 0) |
                    (cs->page1 ? MODEL_HAS_PAGE1 : 0);
    lab_pmu_map(pmu, 0, PAGE_BYTES);
    if (cs->page1) {
        lab_pmu_map(pmu, cs->page1 - pmu->base, PAGE_BYTES);
    }
}

static Property coresight_properties[] = {
    DEFINE_PROP_UINT64("page1", LabCoreSight, page1, 0),
    DEFINE_PROP_UINT32("counters", LabCoreSight, parent.counters, 8),
    DEFINE_PROP_UINT32("width", LabCoreSight, parent.width, 64),
    DEFINE_PROP_BOOL("cycles", LabCoreSight, cycles, true),
    DEFINE_PROP_BOOL("ext64", LabCoreSight, ext64, false),
    DEFINE_PROP_BOOL("atomic64", LabCoreSight, atomic64, true),
    DEFINE_PROP_UINT32("iidr", LabCoreSight, iidr, 0),
    DEFINE_PROP_STRING("identity", LabCoreSight, identity),
    DEFINE_PROP_UINT32("devarch", LabCoreSight, devarch, 0),
    DEFINE_PROP_UINT64("cfgr", LabCoreSight, cfgr_override, UINT64_MAX),
    DEFINE_PROP_END_OF_LIST(),
};

static void coresight_class_init(ObjectClass *class, void *data)
{
    LabPmuClass *pc = LAB_PMU_CLASS(class);

    DEVICE_CLASS(class)->desc = "Arm CoreSight PMU";
    device_class_set_props(DEVICE_CLASS(class), coresight_properties);
    pc->setup = coresight_setup;
    pc->access = coresight_access;
    pc->counts = coresight_counts;
    pc->enabled = coresight_enabled;
    pc->reset = coresight_reset;
    pc->dirty = coresight_dirty;
    pc->forget = coresight_forget;
    pc->advance = coresight_advance;
    pc->irq_pending = coresight_irq_pending;
    LAB_CORESIGHT_CLASS(class)->passes = tags_pass;
}

static const TypeInfo coresight_types[] = {
    {
        .name = TYPE_LAB_CORESIGHT,
        .parent = TYPE_LAB_PMU,
        .instance_size = sizeof(LabCoreSight),
        .class_size = sizeof(LabCoreSightClass),
        .class_init = coresight_class_init,
    },
};

DEFINE_TYPES(coresight_types)
