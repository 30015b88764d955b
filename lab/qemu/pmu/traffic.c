/* SPDX-License-Identifier: GPL-2.0-only */
/* Traffic for the models to count: at once, at a trigger, or as a flow. */
#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "internal.h"

/* Flows catch up at each access; the tick only makes overflows interrupt. */
#define FLOW_TICK_NS (2 * SCALE_MS)

static void inject_slice(LabPmu *pmu, unsigned slice, const LabTraffic *traffic,
                         uint64_t amount)
{
    bool counted = false;

    for (unsigned n = 0; n < pmu->slots; n++) {
        if (lab_counter_takes(pmu, slice, n, traffic)) {
            lab_counter_advance(pmu, slice, n, amount);
            counted = true;
        }
    }
    pmu->stats.uncounted += counted ? 0 : amount;
}

void lab_traffic_inject(LabPmu *pmu, const LabTraffic *traffic)
{
    uint64_t share = traffic->count / pmu->slices;
    unsigned rest = traffic->count % pmu->slices;

    if (!traffic->count || pmu->presence == MODEL_POWERED_OFF) {
        return;
    }
    if (traffic->placement == MODEL_ONE_SLICE) {
        inject_slice(pmu, traffic->slice, traffic, traffic->count);
        return;
    }
    /* The remainder goes round, so that small amounts reach every slice. */
    for (unsigned i = 0; i < (share ? pmu->slices : rest); i++) {
        inject_slice(pmu, (pmu->next_slice + i) % pmu->slices, traffic,
                     share + (i < rest));
    }
    pmu->next_slice = (pmu->next_slice + rest) % pmu->slices;
}

void lab_traffic_trigger(LabPmu *pmu, enum model_trigger trigger)
{
    LabShot *shot = &pmu->shots[trigger];

    if (shot->countdown && !--shot->countdown) {
        lab_traffic_inject(pmu, &shot->traffic);
    }
}

static uint64_t flow_due(const LabFlow *flow, int64_t now)
{
    uint64_t low, high;

    if (flow->pace == MODEL_PER_ACCESS) {
        return flow->traffic.count;
    }
    mulu64(&low, &high, flow->traffic.count, now - flow->start_ns);
    divu128(&low, &high, NANOSECONDS_PER_SECOND);
    return low - flow->total;
}

void lab_flows_advance(LabPmu *pmu, enum model_pace pace)
{
    int64_t now = pmu->flows_in_use ? lab_now() : 0;

    for (unsigned i = 0; i < pmu->flows_in_use; i++) {
        LabFlow *flow = &pmu->flows[i];

        if (flow->active && flow->pace == pace) {
            LabTraffic traffic = flow->traffic;

            traffic.count = flow_due(flow, now);
            flow->total += traffic.count;
            lab_traffic_inject(pmu, &traffic);
        }
    }
}

void lab_flows_tick(void *opaque)
{
    LabPmu *pmu = opaque;

    lab_flows_advance(pmu, MODEL_PER_SECOND);
    lab_irq_update(pmu);
    for (unsigned i = 0; pmu->irq >= 0 && i < pmu->flows_in_use; i++) {
        if (pmu->flows[i].active && pmu->flows[i].pace == MODEL_PER_SECOND) {
            timer_mod(pmu->flow_timer, lab_now() + FLOW_TICK_NS);
            return;
        }
    }
}

/* Where the attribute lies in a LabTraffic; -1 if this model has none such. */
int lab_traffic_attribute(LabPmu *pmu, const char *name)
{
#define ATTRIBUTE(member) { #member, offsetof(LabTraffic, member) }
    static const struct {
        const char *name;
        int offset;
    } common[] = {
        ATTRIBUTE(rank), ATTRIBUTE(bank), ATTRIBUTE(depth), ATTRIBUTE(partid),
        ATTRIBUTE(secure), ATTRIBUTE(source), ATTRIBUTE(destination),
        ATTRIBUTE(port), ATTRIBUTE(bdf), ATTRIBUTE(tag), ATTRIBUTE(tag2),
    };

    for (unsigned i = 0; i < ARRAY_SIZE(common); i++) {
        if (!strcmp(name, common[i].name)) {
            return common[i].offset;
        }
    }
    for (unsigned i = 0; i < MODEL_MAX_ATTRIBUTES; i++) {
        if (!g_strcmp0(name, pmu->attributes[i])) {
            return offsetof(LabTraffic, own) + i * sizeof(uint64_t);
        }
    }
    return -1;
}

int lab_flow_start(LabPmu *pmu, enum model_pace pace, const LabTraffic *traffic)
{
    for (unsigned i = 0; i < MODEL_MAX_FLOWS; i++) {
        if (!pmu->flows[i].active) {
            pmu->flows[i] = (LabFlow){
                .active = true,
                .pace = pace,
                .traffic = *traffic,
                .start_ns = lab_now(),
            };
            pmu->flows_in_use = MAX(pmu->flows_in_use, i + 1);
            lab_flows_tick(pmu);
            return i;
        }
    }
    return -1;
}
