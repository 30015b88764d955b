/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of the base class need from each other. */
#ifndef LAB_INTERNAL_H
#define LAB_INTERNAL_H

#include "qemu/timer.h"
#include "models/pmu.h"

static inline int64_t lab_now(void)
{
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

/* pmu.c */
unsigned lab_pmu_total(void);
LabPmu *lab_pmu_at(unsigned index);
unsigned lab_pmu_enabled_counters(LabPmu *pmu);
void lab_pmu_reset(LabPmu *pmu);
void lab_pmu_dirty(LabPmu *pmu);
void lab_pmu_scramble(LabPmu *pmu);

/* access.c */
extern const MemoryRegionOps lab_window_ops;
typedef struct LabWindow {
    MemoryRegion region;
    LabPmu *pmu;
    uint64_t offset;
} LabWindow;

/* traffic.c */
void lab_traffic_inject(LabPmu *pmu, const LabTraffic *traffic);
void lab_traffic_trigger(LabPmu *pmu, enum model_trigger trigger);
int lab_flow_start(LabPmu *pmu, enum model_pace pace,
                   const LabTraffic *traffic);
void lab_flows_advance(LabPmu *pmu, enum model_pace pace);
void lab_flows_tick(void *pmu);

/* meter.c */
bool lab_meter_start(uint64_t driver_start, uint64_t driver_end);
bool lab_meter_stop(struct model_meter *result);
uint64_t lab_meter_profile(uint64_t start, uint64_t end);

/* irq.c */
void lab_irq_update(LabPmu *pmu);
void lab_irq_drive(LabPmu *pmu);

#endif
