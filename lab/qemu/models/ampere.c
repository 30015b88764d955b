/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * AmpereOne MCU: a CoreSight PMU with three filters for all event counters.
 * No source says what their values mean. Here rank and bank are bit masks in
 * which zero passes everything, and threshold is a queue depth to exceed.
 */
#include "qemu/osdep.h"
#include "coresight.h"

enum { AUX_THRESHOLD, AUX_RANK, AUX_BANK };

#define FIRST_THRESHOLD_EVENT 0x27
#define LAST_THRESHOLD_EVENT 0x29

static bool in_mask(uint64_t mask, uint64_t index)
{
    return !mask || (index < 64 && (mask >> index & 1));
}

static bool mcu_passes(LabCoreSight *cs, unsigned n, const LabTraffic *traffic)
{
    if (traffic->event == MODEL_CYCLES) {
        return true;
    }
    if (traffic->event >= FIRST_THRESHOLD_EVENT &&
        traffic->event <= LAST_THRESHOLD_EVENT &&
        traffic->depth <= (uint8_t)cs->aux[AUX_THRESHOLD]) {
        return false;
    }
    return in_mask((uint16_t)cs->aux[AUX_RANK], traffic->rank) &&
           in_mask(cs->aux[AUX_BANK], traffic->bank);
}

static void mcu_init(Object *object)
{
    LabCoreSight *cs = LAB_CORESIGHT(object);

    cs->parent.counters = 4;
    cs->atomic64 = false;
    cs->iidr = 0xa16;
}

static void mcu_class_init(ObjectClass *class, void *data)
{
    LabCoreSightClass *cc = LAB_CORESIGHT_CLASS(class);

    DEVICE_CLASS(class)->desc = "AmpereOne memory controller PMU";
    cc->passes = mcu_passes;
    cc->filters_reserved = true;
    cc->aux_registers = 4;
}

static const TypeInfo mcu_types[] = {
    {
        .name = "lab-ampere-mcu",
        .parent = TYPE_LAB_CORESIGHT,
        .instance_init = mcu_init,
        .class_init = mcu_class_init,
    },
};

DEFINE_TYPES(mcu_types)
