/* SPDX-License-Identifier: GPL-2.0-only */
/* A model's state, and what its files need from each other. */
#ifndef LAB_INTERNAL_H
#define LAB_INTERNAL_H

#include "hw/qdev-core.h"
#include "qemu/bitops.h"
#include "qemu/timer.h"
#include "pmu.h"

#define LAB_MAX_COUNTERS 256
#define LAB_MAX_SLICES 1024

typedef struct LabExpr LabExpr;

/* The kinds of line in a map that say when a counter counts or interrupts. */
typedef enum LabRule {
    LAB_RULE_RUNNING,
    LAB_RULE_ENABLED,
    LAB_RULE_SELECTS,
    LAB_RULE_PASSES,
    LAB_RULE_INTERRUPT,
    LAB_RULE_EDGE,          /* "interrupt ..., on overflow" */
    LAB_RULES
} LabRule;

typedef struct LabCounter {
    unsigned width;         /* 0: no counter has this number */
    bool fixed;
    bool readable;          /* some register shows its count */
    const LabExpr *saturates;
    GSList *rules[LAB_RULES];   /* of LabExpr */
} LabCounter;

/* One counter of one slice. */
typedef struct LabCount {
    uint64_t value;
    bool flag_held;         /* by MODEL_FLAW_LATE_FLAG */
    uint64_t *stuck_state;  /* the fields as MODEL_FLAW_STUCK_GATE found them */
} LabCount;

typedef struct LabFlow {
    bool active;
    enum model_pace pace;
    LabTraffic traffic;
    int64_t start_ns;
    uint64_t total;
} LabFlow;

typedef struct LabShot {
    uint64_t countdown;     /* 0: not armed */
    LabTraffic traffic;
} LabShot;

struct LabPmu {
    DeviceState parent;

    /* Properties */
    uint64_t base;
    char *label;
    char *variant;
    char *initial_flows;
    char *pci_id;
    int32_t irq;
    bool edge;
    bool start_dirty;
    bool absent;
    bool trace;
    bool counter_writes;
    uint32_t quirks;
    GHashTable *params;     /* the map's own, as text by name */

    /* From the map */
    LabCounter counters[LAB_MAX_COUNTERS];
    uint32_t programmable_counters;
    uint32_t fixed_counters;
    uint32_t slots;         /* highest counter number + 1 */
    uint32_t width;         /* of the first counters declared */
    uint32_t slices;
    uint32_t features;
    GHashTable *registers;  /* LabRegister by the offset of each 32-bit word */
    GArray *unused;         /* of LabRange */
    GPtrArray *fields;      /* of LabField */
    GArray *implemented;    /* for each entry of state[], the bits it has */
    const char *attributes[MODEL_MAX_ATTRIBUTES];
    LabHooks hooks;

    /* With pci= */
    MemoryRegion *bar;
    PCIDevice *function;

    /* The device's state */
    uint64_t *state;        /* the values of all fields */
    LabCount *counts;
    bool edge_due;
    enum model_presence presence;

    /* The tests' controls and statistics */
    uint64_t random;
    uint32_t next_slice;
    uint32_t allowed_faults;
    uint32_t faults_logged;
    uint32_t flaws;         /* a bit for each enum model_flaw */
    uint64_t flaw_arguments[MODEL_FLAWS];
    struct model_stats stats;
    int64_t last_access_ns, last_counter_read_ns;
    uint64_t reset_gap_ns;
    bool reset_gap_open;
    enum model_mishap mishap;
    uint64_t mishap_countdown;  /* in accesses; 0: not armed */
    uint64_t unstable_high;
    LabFlow flows[MODEL_MAX_FLOWS];
    LabShot shots[MODEL_TRIGGERS];
    QEMUTimer *flow_timer;
    unsigned flows_in_use;  /* none is active from this index up */
};

static inline int64_t lab_now(void)
{
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static inline LabCount *lab_count(LabPmu *pmu, unsigned slice, unsigned n)
{
    assert(slice < pmu->slices && n < pmu->slots);
    return &pmu->counts[slice * pmu->slots + n];
}

static inline bool lab_has_flaw(LabPmu *pmu, enum model_flaw flaw)
{
    return pmu->flaws & BIT(flaw);
}

/* Is the flaw planted in this counter, or slice? */
static inline bool lab_flawed(LabPmu *pmu, enum model_flaw flaw, unsigned which)
{
    return lab_has_flaw(pmu, flaw) &&
           (pmu->flaw_arguments[flaw] == MODEL_EVERY ||
            pmu->flaw_arguments[flaw] == which);
}

/* device.c */
unsigned lab_pmu_total(void);
LabPmu *lab_pmu_at(unsigned index);
const LabHooks *lab_hooks_find(const char *name);

/* bus.c */
void lab_bus_add_window(LabPmu *pmu, uint64_t offset, uint64_t size);

/* pci.c */
void lab_pci_add_window(LabPmu *pmu, uint64_t offset, MemoryRegion *region);
bool lab_pci_plug(LabPmu *pmu, Error **errp);

/* registers.c */
void lab_register_access(LabPmu *pmu, LabAccess *access);

/* counters.c */
uint64_t lab_counter_max(LabPmu *pmu, unsigned n);
void lab_counter_randomize(LabPmu *pmu, unsigned slice, unsigned n);
bool lab_counter_enabled(LabPmu *pmu, unsigned slice, unsigned n);
bool lab_counter_globally_enabled(LabPmu *pmu, unsigned slice, unsigned n);
bool lab_counter_interrupts(LabPmu *pmu, unsigned slice, unsigned n,
                            LabRule rule);
bool lab_counter_takes(LabPmu *pmu, unsigned slice, unsigned n,
                       const LabTraffic *traffic);
void lab_counter_advance(LabPmu *pmu, unsigned slice, unsigned n,
                         uint64_t amount);
unsigned lab_pmu_enabled_counters(LabPmu *pmu);

/* state.c */
uint64_t *lab_pmu_copy_state(LabPmu *pmu);
void lab_pmu_reset(LabPmu *pmu);
void lab_pmu_dirty(LabPmu *pmu);
void lab_pmu_forget(LabPmu *pmu);
void lab_pmu_scramble(LabPmu *pmu);

/* flaws.c */
const char *lab_flaw_plant(LabPmu *pmu, uint64_t flaw, uint64_t argument);
void lab_flaws_mend(LabPmu *pmu);

/* traffic.c */
void lab_traffic_inject(LabPmu *pmu, const LabTraffic *traffic);
void lab_traffic_trigger(LabPmu *pmu, enum model_trigger trigger);
int lab_traffic_attribute(LabPmu *pmu, const char *name);
int lab_flow_start(LabPmu *pmu, enum model_pace pace,
                   const LabTraffic *traffic);
void lab_flows_advance(LabPmu *pmu, enum model_pace pace);
void lab_flows_tick(void *pmu);

/* irq.c */
void lab_irq_update(LabPmu *pmu);
void lab_irq_drive(LabPmu *pmu);

/* ../meter.c */
bool lab_meter_start(uint64_t driver_start, uint64_t driver_end);
bool lab_meter_stop(struct model_meter *result);
uint64_t lab_meter_profile(uint64_t start, uint64_t end);

#endif
