/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * NVIDIA's CoreSight PMUs. Their filters are masks in which a set bit includes
 * a port, source or destination, so an empty one counts nothing. The traffic's
 * attributes are the indexes of those bits.
 *
 * The real number and width of the counters are unknown; boards choose them.
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "coresight.h"

#define TYPE_LAB_NVIDIA "lab-nvidia"
OBJECT_DECLARE_SIMPLE_TYPE(LabNvidia, LAB_NVIDIA)

#define PMEVFILT2R 0x800
#define PMEVFILTR 0xa00

typedef struct Product {
    const char *variant;
    uint32_t iidr;
    bool (*passes)(LabCoreSight *cs, unsigned n, const LabTraffic *traffic);
    unsigned ports;
} Product;

struct LabNvidia {
    LabCoreSight parent;

    const Product *product;
};

static LabPmuClass *coresight_class;

static bool includes(uint64_t filter, unsigned first, unsigned bits,
                     uint64_t index)
{
    return index < bits && extract64(filter, first + index, 1);
}

/* Drivers zero the filter of a unit that documents none. */
static bool unfiltered(LabCoreSight *cs, unsigned n, const LabTraffic *traffic)
{
    return !cs->filter[n];
}

static bool by_port(LabCoreSight *cs, unsigned n, const LabTraffic *traffic)
{
    return includes(cs->filter[n], 0, LAB_NVIDIA(cs)->product->ports,
                    traffic->port);
}

static bool ucf_passes(LabCoreSight *cs, unsigned n, const LabTraffic *traffic)
{
    return includes(cs->filter[n], 0, 3, traffic->source) &&
           includes(cs->filter[n], 8, 4, traffic->destination);
}

/*
 * Each counter has room for a requester filter, but the PMU has only one.
 * Assumed: that of the first enabled event counter applies to all.
 */
static uint64_t requester_filter(LabCoreSight *cs)
{
    uint64_t enabled = cs->enable[0] & ~BIT_ULL(CORESIGHT_CYCLE_COUNTER);

    return cs->filter[ctz64(enabled)];
}

static bool t410_pcie_passes(LabCoreSight *cs, unsigned n,
                             const LabTraffic *traffic)
{
    uint64_t requester = requester_filter(cs);

    if (!includes(cs->filter2[n], 0, 5, traffic->destination)) {
        return false;
    }
    if (extract64(requester, 24, 1)) {
        return extract64(requester, 8, 16) == traffic->bdf;
    }
    return by_port(cs, n, traffic);
}

/* The address matchers lie outside the PMU, and are not modelled. */
static bool t410_target_passes(LabCoreSight *cs, unsigned n,
                               const LabTraffic *traffic)
{
    return includes(cs->filter2[n], 0, 8, traffic->port);
}

static bool unknown_passes(LabCoreSight *cs, unsigned n,
                           const LabTraffic *traffic)
{
    return includes(cs->filter[n], 0, 32, traffic->source) &&
           includes(cs->filter2[n], 0, 32, traffic->destination);
}

static const Product products[] = {
    { "scf", 0x2cf0036b, unfiltered },
    { "pcie", 0x1030036b, by_port, .ports = 10 },
    { "c2c1", 0x1040036b, by_port, .ports = 2 },
    { "c2c0", 0x1050036b, by_port, .ports = 2 },
    { "cnvlink", 0x1060036b, by_port, .ports = 4 },
    { "t410-ucf", 0x2cf2036b, ucf_passes },
    { "t410-pcie", 0x1030136b, t410_pcie_passes, .ports = 8 },
    { "t410-pcie-tgt", 0x1070036b, t410_target_passes },
    /* SCF's product number in a variant that no driver knows. */
    { "unknown", 0x2cf7036b, unknown_passes },
};

/* What PMCCFILTR does to the cycle counter is not documented. */
static bool nvidia_passes(LabCoreSight *cs, unsigned n,
                          const LabTraffic *traffic)
{
    return coresight_is_cycle_counter(cs, n) ||
           LAB_NVIDIA(cs)->product->passes(cs, n, traffic);
}

/*
 * On Tegra410 PCIe, NVIDIA's driver zeroes the event filters at the cycle
 * counter's index too, so the hardware must put up with that.
 */
static bool nvidia_access(LabPmu *pmu, LabAccess *access)
{
    uint64_t first = access->offset - 4 * CORESIGHT_CYCLE_COUNTER;

    if (LAB_NVIDIA(pmu)->product->passes == t410_pcie_passes &&
        access->write && !access->value &&
        (first == PMEVFILTR || first == PMEVFILT2R)) {
        return true;
    }
    return coresight_class->access(pmu, access);
}

static void nvidia_setup(LabPmu *pmu, Error **errp)
{
    LabNvidia *nvidia = LAB_NVIDIA(pmu);

    for (unsigned i = 0; i < ARRAY_SIZE(products); i++) {
        if (!g_strcmp0(pmu->variant, products[i].variant)) {
            nvidia->product = &products[i];
            nvidia->parent.iidr = products[i].iidr;
            coresight_class->setup(pmu, errp);
            return;
        }
    }
    error_setg(errp, "variant must name an NVIDIA product, such as scf");
}

/* NVIDIA's firmware never promises atomic 64-bit access. */
static void nvidia_init(Object *object)
{
    LAB_CORESIGHT(object)->atomic64 = false;
}

static void nvidia_class_init(ObjectClass *klass, void *data)
{
    coresight_class = LAB_PMU_CLASS(object_class_get_parent(klass));
    LAB_PMU_CLASS(klass)->setup = nvidia_setup;
    LAB_PMU_CLASS(klass)->access = nvidia_access;
    LAB_CORESIGHT_CLASS(klass)->passes = nvidia_passes;
}

static const TypeInfo nvidia_types[] = {
    {
        .name = TYPE_LAB_NVIDIA,
        .parent = TYPE_LAB_CORESIGHT,
        .instance_size = sizeof(LabNvidia),
        .instance_init = nvidia_init,
        .class_init = nvidia_class_init,
    },
};

DEFINE_TYPES(nvidia_types)
