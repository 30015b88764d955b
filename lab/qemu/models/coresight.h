/* SPDX-License-Identifier: GPL-2.0-only */
/* The Arm CoreSight PMU model, which vendors' models subclass. */
#ifndef LAB_CORESIGHT_H
#define LAB_CORESIGHT_H

#include "pmu.h"

#define TYPE_LAB_CORESIGHT "lab-coresight"
OBJECT_DECLARE_TYPE(LabCoreSight, LabCoreSightClass, LAB_CORESIGHT)

#define CORESIGHT_MAX_COUNTERS 256
#define CORESIGHT_CYCLE_COUNTER 31
#define CORESIGHT_AUX_REGISTERS 4

struct LabCoreSight {
    LabPmu parent;

    /* Properties; a subclass changes their defaults in its instance_init. */
    uint64_t page1;
    uint32_t iidr;
    uint32_t devarch;
    uint64_t cfgr_override;
    char *identity;
    bool cycles, ext64, atomic64;

    /* One bit for each counter, 64 to a word. */
    uint64_t present[CORESIGHT_MAX_COUNTERS / 64];
    uint64_t enable[CORESIGHT_MAX_COUNTERS / 64];
    uint64_t irq_enable[CORESIGHT_MAX_COUNTERS / 64];
    uint64_t overflow[CORESIGHT_MAX_COUNTERS / 64];

    /* The cycle counter's type[] entry is PMCCFILTR. */
    uint64_t type[CORESIGHT_MAX_COUNTERS];
    uint64_t filter[CORESIGHT_MAX_COUNTERS];
    uint64_t filter2[CORESIGHT_MAX_COUNTERS];
    uint64_t aux[CORESIGHT_AUX_REGISTERS];
    bool running;
};

struct LabCoreSightClass {
    LabPmuClass parent;

    /* Do the filters let this through to counter @n, which has selected it? */
    bool (*passes)(LabCoreSight *cs, unsigned n, const LabTraffic *traffic);
    /* PMEVFILTR, PMEVFILT2R and PMCCFILTR take only zero. */
    bool filters_reserved;
    /* How many PMAUXR registers there are. */
    unsigned aux_registers;
};

static inline bool coresight_bit(const uint64_t *bitmap, unsigned n)
{
    return bitmap[n / 64] >> n % 64 & 1;
}

static inline bool coresight_is_cycle_counter(LabCoreSight *cs, unsigned n)
{
    return cs->cycles && n == CORESIGHT_CYCLE_COUNTER;
}

/* EXT32 has room for the filters of only so many counters. */
#define CORESIGHT_FILTERS 128

bool coresight_access(LabPmu *pmu, LabAccess *access);

#endif
