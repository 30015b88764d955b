/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The base class of all PMU models. It owns the counts, the interrupt line,
 * the statistics and the control protocol; a subclass decodes registers and
 * says which counter sees which traffic.
 */
#ifndef LAB_PMU_H
#define LAB_PMU_H

#include "exec/memory.h"
#include "hw/qdev-core.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qom/object.h"
#include "protocol.h"

#define TYPE_LAB_PMU "lab-pmu"
OBJECT_DECLARE_TYPE(LabPmu, LabPmuClass, LAB_PMU)

typedef struct model_traffic LabTraffic;

typedef struct LabAccess {
    uint64_t offset;        /* from the model's base */
    unsigned size;
    bool write;
    uint64_t value;         /* what is written, or what a read returns */
    bool backdoor;          /* a test's peek or poke: not counted, no trigger */
    bool faulted;
} LabAccess;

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
    int32_t irq;
    bool edge;
    bool start_dirty;
    bool trace;
    bool counter_writes;
    uint32_t quirks;

    /* Geometry, from the subclass's setup() or its own properties */
    uint32_t counters;      /* programmable */
    uint32_t fixed_counters;
    uint32_t slots;         /* highest counter number + 1; 0: their sum */
    uint32_t width;
    uint32_t slices;        /* 0: one */
    uint32_t features;

    /* Private to the base class */
    uint64_t *count;
    uint64_t random;
    uint32_t next_slice;
    uint32_t allowed_faults;
    uint32_t faults_logged;
    enum model_presence presence;
    struct model_stats stats;
    int64_t last_access_ns, last_counter_read_ns;
    uint64_t reset_gap_ns;
    bool reset_gap_open;
    uint32_t unstable_high;
    LabFlow flows[MODEL_MAX_FLOWS];
    LabShot shots[MODEL_TRIGGERS];
    QEMUTimer *flow_timer;
    unsigned flows_in_use;  /* none is active from this index up */
};

struct LabPmuClass {
    DeviceClass parent;

    /* Check properties, fill in the geometry and call lab_pmu_map(). */
    void (*setup)(LabPmu *pmu, Error **errp);
    /* Carry out an access; false if there is no such register. */
    bool (*access)(LabPmu *pmu, LabAccess *access);
    /* Would counter @n count this traffic now, gates and filters considered? */
    bool (*counts)(LabPmu *pmu, unsigned slice, unsigned n,
                   const LabTraffic *traffic);

    /* The rest is optional. */

    /* Is counter @n enabled, the global gate aside? Default: no. */
    bool (*enabled)(LabPmu *pmu, unsigned slice, unsigned n);
    /* Stop and zero all control state. The base class zeroes the counts. */
    void (*reset)(LabPmu *pmu);
    /* Set everything running, filtered and overflowed. Counts are random. */
    void (*dirty)(LabPmu *pmu);
    /* Scramble selectors and filters, but start nothing. */
    void (*forget)(LabPmu *pmu);
    /* Add to a counter. Default: lab_pmu_add(), ignoring the wrap. */
    void (*advance)(LabPmu *pmu, unsigned slice, unsigned n, uint64_t amount);
    /* The interrupt condition; sampled after everything that may change it. */
    bool (*irq_pending)(LabPmu *pmu);
};

/* Decode @size bytes at @offset from the base. */
void lab_pmu_map(LabPmu *pmu, uint64_t offset, uint64_t size);

uint64_t *lab_pmu_count(LabPmu *pmu, unsigned slice, unsigned n);
/* Add modulo the width, or up to the maximum if @stick. True if it wrapped. */
bool lab_pmu_add(LabPmu *pmu, unsigned slice, unsigned n, uint64_t amount,
                 bool stick);
/* Repeatable from run to run. */
uint64_t lab_pmu_random(LabPmu *pmu);

/*
 * Helpers for access(). Those that return bool, lab_access_sized() and
 * lab_access_in_array() aside, return true so that it can end with them.
 */
void lab_access_fault(LabPmu *pmu, LabAccess *access, enum model_fault kind);
/* Flags a fault, and returns false, if the access has another size. */
bool lab_access_sized(LabPmu *pmu, LabAccess *access, unsigned size);
/* Does @offset lie in an array of registers? If so, @n is its index. */
bool lab_access_in_array(uint64_t offset, uint64_t first, unsigned stride,
                         unsigned entries, unsigned *n);
/* A counter, whole or (by the access's size and alignment) one half of it. */
bool lab_access_counter(LabPmu *pmu, LabAccess *access, unsigned slice,
                        unsigned n);
/* A plain register; writing a bit outside @valid is a fault. */
bool lab_access_register(LabPmu *pmu, LabAccess *access, uint64_t *reg,
                         uint64_t valid);
/* The two faces of a set/clear pair; bits outside @valid are ignored. */
bool lab_access_set(LabAccess *access, uint64_t *reg, uint64_t valid);
bool lab_access_clear(LabAccess *access, uint64_t *reg);
/* Call after reading overflow flags into access->value. */
void lab_access_status_read(LabPmu *pmu, LabAccess *access);
/* False if MODEL_QUIRK_NEEDS_STOP drops this selector or filter write. */
bool lab_access_may_program(LabPmu *pmu, LabAccess *access, bool gate_open);
/* Call after an event was selected, for MODEL_QUIRK_SELECT_DISTURBS. */
void lab_pmu_selected(LabPmu *pmu, unsigned slice, unsigned n);

#endif
