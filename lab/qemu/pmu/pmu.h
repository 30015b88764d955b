/* SPDX-License-Identifier: GPL-2.0-only */
/* What a family's C model can use. See Documentation/models.rst. */
#ifndef LAB_PMU_H
#define LAB_PMU_H

#include "protocol.h"

typedef struct LabPmu LabPmu;
typedef struct model_traffic LabTraffic;

typedef struct LabAccess {
    uint64_t offset;        /* from the model's base */
    unsigned size;
    bool write;
    uint64_t value;         /* what is written, or what a read returns */
    bool backdoor;          /* a test's peek or poke: not counted, no trigger */
    const char *fault;      /* what was wrong with it */
} LabAccess;

/* Behaviour that a map cannot describe. Each function is optional. */
typedef struct LabHooks {
    const char *name;       /* as in the map's "hooks" line */
    /* Sees each access first. True if the map is not to handle it. */
    bool (*access)(LabPmu *pmu, LabAccess *access);
    /* One more condition for counter @n to take this traffic. */
    bool (*passes)(LabPmu *pmu, unsigned slice, unsigned n,
                   const LabTraffic *traffic);
    /* In place of lab_pmu_add() followed, on a wrap, by lab_pmu_overflow(). */
    void (*advance)(LabPmu *pmu, unsigned slice, unsigned n, uint64_t amount);
} LabHooks;

void lab_hooks_register(const LabHooks *hooks);

#define LAB_HOOKS(hooks)                                                \
    static void __attribute__((constructor)) register_##hooks(void)     \
    {                                                                   \
        lab_hooks_register(&hooks);                                     \
    }

/* A field of the map. It is 0 for a counter that does not have it. */
uint64_t lab_pmu_field(LabPmu *pmu, const char *name, unsigned slice,
                       unsigned n);
void lab_pmu_set_field(LabPmu *pmu, const char *name, unsigned slice,
                       unsigned n, uint64_t value);

uint64_t *lab_pmu_count(LabPmu *pmu, unsigned slice, unsigned n);
/* Add modulo the width, or up to the maximum. True if the counter wrapped. */
bool lab_pmu_add(LabPmu *pmu, unsigned slice, unsigned n, uint64_t amount,
                 bool saturate);
/* Raise the counter's flag, and with it the interrupt if the map says so. */
void lab_pmu_overflow(LabPmu *pmu, unsigned slice, unsigned n);
/* Repeatable from run to run. */
uint64_t lab_pmu_random(LabPmu *pmu);
/* @why may be NULL, except for MODEL_FAULT_RULE. */
void lab_access_fault(LabPmu *pmu, LabAccess *access, enum model_fault kind,
                      const char *why);

#endif
