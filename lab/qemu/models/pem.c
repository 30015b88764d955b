/* SPDX-License-Identifier: GPL-2.0-only */
/* Marvell Odyssey PEM: one free-running 64-bit counter for each event. */
#include "qemu/osdep.h"
#include "pmu.h"

#define WINDOW_SIZE 0x3000

/* Runs of adjacent counters, in the order in which events are numbered. */
static const struct {
    unsigned offset, counters;
} groups[] = {
    { 0x000, 3 },   /* inbound TLPs */
    { 0x100, 3 },   /* inbound dwords */
    { 0x200, 1 },   /* inbound read latency */
    { 0x300, 1 },   /* inbound reads */
    { 0x400, 2 },   /* inbound without relaxed ordering */
    { 0x500, 3 },   /* outbound TLPs */
    { 0x600, 3 },   /* outbound dwords */
    { 0x700, 1 },   /* outbound read latency */
    { 0x800, 1 },   /* outbound reads */
    { 0x900, 3 },   /* outbound merges */
    { 0x2d18, 6 },  /* ATS */
};

static bool pem_access(LabPmu *pmu, LabAccess *access)
{
    unsigned first = 0, n;

    for (int i = 0; i < ARRAY_SIZE(groups); first += groups[i++].counters) {
        if (lab_access_in_array(access->offset, groups[i].offset, 8,
                                groups[i].counters, &n)) {
            return !lab_access_sized(pmu, access, 8) ||
                   lab_access_counter(pmu, access, 0, first + n);
        }
    }
    return false;
}

static bool pem_counts(LabPmu *pmu, unsigned slice, unsigned n,
                       const LabTraffic *traffic)
{
    return traffic->event == n;
}

static void pem_setup(LabPmu *pmu, Error **errp)
{
    for (int i = 0; i < ARRAY_SIZE(groups); i++) {
        pmu->fixed_counters += groups[i].counters;
    }
    pmu->width = 64;
    pmu->features = MODEL_HAS_ATOMIC64;
    lab_pmu_map(pmu, 0, WINDOW_SIZE);
}

static void pem_class_init(ObjectClass *class, void *data)
{
    LabPmuClass *pc = LAB_PMU_CLASS(class);

    DEVICE_CLASS(class)->desc = "Marvell Odyssey PEM PMU";
    pc->setup = pem_setup;
    pc->access = pem_access;
    pc->counts = pem_counts;
}

static const TypeInfo pem_types[] = {
    { .name = "lab-pem", .parent = TYPE_LAB_PMU, .class_init = pem_class_init },
};

DEFINE_TYPES(pem_types)
