/* SPDX-License-Identifier: GPL-2.0-only */
/* The doorbell through which guest tests control the models. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/address-spaces.h"
#include "qemu/cutils.h"
#include "sysemu/reset.h"
#include "sysemu/sysemu.h"
#include "internal.h"

typedef struct model_request Request;

/* Requests are copied as they are. */
QEMU_BUILD_BUG_ON(HOST_BIG_ENDIAN);
QEMU_BUILD_BUG_ON(sizeof(Request) != __alignof__(Request));

static bool refuse(Request *request, const char *why)
{
    pstrcpy(request->text, sizeof(request->text), why);
    request->status = MODEL_REFUSED;
    return false;
}

static void describe(LabPmu *pmu, struct model_info *info)
{
    *info = (struct model_info){
        .base = pmu->base,
        .counters = pmu->programmable_counters,
        .fixed_counters = pmu->fixed_counters,
        .width = pmu->width,
        .slices = pmu->slices,
        .irq = pmu->irq,
        .features = pmu->features,
    };
    pstrcpy(info->kind, sizeof(info->kind),
            object_get_typename(OBJECT(pmu)) + strlen("lab-"));
    pstrcpy(info->variant, sizeof(info->variant), pmu->variant ?: "");
    pstrcpy(info->pmu, sizeof(info->pmu), pmu->label ?: "");
}

static void report_stats(LabPmu *pmu, struct model_stats *stats)
{
    *stats = pmu->stats;
    stats->longest_gap_ns = MAX(stats->longest_gap_ns,
                                lab_now() - pmu->last_counter_read_ns);
    stats->enabled = lab_pmu_enabled_counters(pmu);
    stats->armed = !!pmu->reset_gap_ns + !!pmu->mishap_countdown;
    for (int trigger = 0; trigger < MODEL_TRIGGERS; trigger++) {
        stats->armed += !!pmu->shots[trigger].countdown;
    }
}

static void clear_stats(LabPmu *pmu)
{
    pmu->stats = (struct model_stats){
        .last_cpu = pmu->stats.last_cpu,
        .irq_level = pmu->stats.irq_level,
    };
    pmu->last_counter_read_ns = lab_now();
}

static int find_counter(LabPmu *pmu, const LabTraffic *traffic)
{
    for (unsigned n = 0; n < pmu->slots; n++) {
        if (lab_counter_takes(pmu, traffic->slice, n, traffic)) {
            return n;
        }
    }
    return -1;
}

static bool traffic_op(LabPmu *pmu, Request *request)
{
    const LabTraffic *traffic = &request->traffic;
    const uint64_t *arg = request->arg;

    if (traffic->slice >= pmu->slices || traffic->placement > MODEL_ONE_SLICE) {
        return refuse(request, "no such slice");
    }
    switch (request->op) {
    case MODEL_OP_INJECT:
        lab_traffic_inject(pmu, traffic);
        return true;
    case MODEL_OP_INJECT_AT:
        if (arg[0] >= MODEL_TRIGGERS || !arg[1]) {
            return false;
        }
        pmu->shots[arg[0]] = (LabShot){ arg[1], *traffic };
        return true;
    case MODEL_OP_FLOW_START:
        if (arg[0] > MODEL_PER_SECOND) {
            return false;
        }
        request->result = lab_flow_start(pmu, arg[0], traffic);
        return request->result < MODEL_MAX_FLOWS;
    default:
        request->result = find_counter(pmu, traffic);
        return true;
    }
}

static bool flow_op(LabPmu *pmu, Request *request)
{
    uint64_t index = request->arg[0];

    if (index >= MODEL_MAX_FLOWS || !pmu->flows[index].active) {
        return false;
    }
    request->result = pmu->flows[index].total;
    pmu->flows[index].active = request->op != MODEL_OP_FLOW_STOP;
    return true;
}

static bool counter_op(LabPmu *pmu, Request *request)
{
    const uint64_t *arg = request->arg;
    uint64_t *count;

    if (arg[0] >= pmu->slices || arg[1] >= pmu->slots) {
        return refuse(request, "no such slice or counter");
    }
    count = lab_pmu_count(pmu, arg[0], arg[1]);
    if (request->op == MODEL_OP_SET_COUNTER) {
        *count = arg[2] & lab_counter_max(pmu, arg[1]);
    }
    request->result = *count;
    return true;
}

static bool backdoor_op(LabPmu *pmu, Request *request)
{
    const uint64_t *arg = request->arg;
    bool write = request->op == MODEL_OP_POKE;
    LabAccess access = {
        .offset = arg[0],
        .size = arg[1],
        .write = write,
        .value = write ? arg[2] : 0,
        .backdoor = true,
    };

    if (arg[1] != 4 && arg[1] != 8) {
        return refuse(request, "the size is 4 or 8 bytes");
    }
    if (arg[1] == 4 && access.value > UINT32_MAX) {
        return refuse(request, "the value does not fit in 4 bytes");
    }
    lab_register_access(pmu, &access);
    request->result = access.value;
    return !access.fault || refuse(request, access.fault);
}

static bool plant_op(LabPmu *pmu, Request *request)
{
    const char *why = lab_flaw_plant(pmu, request->arg[0], request->arg[1]);

    return !why || refuse(request, why);
}

static void set_reset_gap(LabPmu *pmu, uint64_t ns)
{
    pmu->reset_gap_ns = ns;
    pmu->reset_gap_open = false;
}

static bool set_mishap(LabPmu *pmu, uint64_t mishap, uint64_t nth)
{
    if (mishap >= MODEL_MISHAPS || !nth) {
        return false;
    }
    pmu->mishap = mishap;
    pmu->mishap_countdown = nth;
    return true;
}

static bool set_presence(LabPmu *pmu, uint64_t presence)
{
    if (presence > MODEL_UNREACHABLE) {
        return false;
    }
    if (presence == MODEL_POWERED_OFF) {
        lab_pmu_reset(pmu);
        lab_pmu_scramble(pmu);
    } else if (pmu->presence == MODEL_DEAD) {
        lab_pmu_reset(pmu);
    }
    pmu->presence = presence;
    return true;
}

static bool model_op(LabPmu *pmu, Request *request)
{
    switch (request->op) {
    case MODEL_OP_INJECT:
    case MODEL_OP_INJECT_AT:
    case MODEL_OP_FLOW_START:
    case MODEL_OP_FIND_COUNTER:
        return traffic_op(pmu, request);
    case MODEL_OP_FLOW_TOTAL:
    case MODEL_OP_FLOW_STOP:
        return flow_op(pmu, request);
    case MODEL_OP_GET_COUNTER:
    case MODEL_OP_SET_COUNTER:
        return counter_op(pmu, request);
    case MODEL_OP_PEEK:
    case MODEL_OP_POKE:
        return backdoor_op(pmu, request);
    case MODEL_OP_PRESENCE:
        return set_presence(pmu, request->arg[0]);
    case MODEL_OP_MISHAP_AT:
        return set_mishap(pmu, request->arg[0], request->arg[1]);
    case MODEL_OP_PLANT:
        return plant_op(pmu, request);
    case MODEL_OP_MEND:
        lab_flaws_mend(pmu);
        return true;
    case MODEL_OP_FIND_ATTRIBUTE:
        request->text[sizeof(request->text) - 1] = '\0';
        request->result = lab_traffic_attribute(pmu, request->text);
        return true;
    case MODEL_OP_INFO:
        describe(pmu, &request->info);
        return true;
    case MODEL_OP_STATS:
        report_stats(pmu, &request->stats);
        return true;
    case MODEL_OP_CLEAR_STATS:
        clear_stats(pmu);
        return true;
    case MODEL_OP_DIRTY:
        lab_pmu_dirty(pmu);
        return true;
    case MODEL_OP_RESET:
        lab_pmu_reset(pmu);
        return true;
    case MODEL_OP_RESET_IN_GAP:
        set_reset_gap(pmu, request->arg[0]);
        return true;
    case MODEL_OP_IDLE:
        if (lab_pmu_enabled_counters(pmu)) {
            return refuse(request, "a counter is enabled");
        }
        lab_pmu_scramble(pmu);
        return true;
    case MODEL_OP_QUIRKS:
        pmu->quirks = request->arg[0];
        return true;
    case MODEL_OP_ALLOW:
        pmu->allowed_faults = request->arg[0];
        return true;
    case MODEL_OP_TRACE:
        pmu->trace = request->arg[0];
        return true;
    case MODEL_OP_DISARM:
        memset(pmu->flows, 0, sizeof(pmu->flows));
        memset(pmu->shots, 0, sizeof(pmu->shots));
        pmu->flows_in_use = 0;
        pmu->mishap_countdown = 0;
        set_reset_gap(pmu, 0);
        return true;
    default:
        return false;
    }
}

static bool carry_out(Request *request)
{
    LabPmu *pmu = lab_pmu_at(request->model);
    bool done;

    switch (request->op) {
    case MODEL_OP_COUNT:
        request->result = lab_pmu_total();
        return true;
    case MODEL_OP_TIME:
        request->result = lab_now();
        return true;
    case MODEL_OP_METER_START:
        return lab_meter_start(request->arg[0], request->arg[1]);
    case MODEL_OP_METER_STOP:
        return lab_meter_stop(&request->meter);
    case MODEL_OP_METER_PROFILE:
        request->result = lab_meter_profile(request->arg[0], request->arg[1]);
        return true;
    }
    if (!pmu) {
        return false;
    }
    lab_flows_advance(pmu, MODEL_PER_SECOND);
    done = model_op(pmu, request);
    lab_irq_update(pmu);
    return done;
}

/*
 * The address is translated once. The guest cannot reuse the page meanwhile,
 * since its TLB invalidation waits for this CPU to finish the store.
 */
static void doorbell_write(void *opaque, hwaddr offset, uint64_t address,
                           unsigned size)
{
    hwaddr physical = cpu_get_phys_page_debug(current_cpu,
                                              address & TARGET_PAGE_MASK);
    Request request;

    if (physical == -1) {
        return;
    }
    physical += address & ~TARGET_PAGE_MASK;
    cpu_physical_memory_read(physical, &request, sizeof(request));
    if (carry_out(&request)) {
        request.status = MODEL_DONE;
    } else if (request.status != MODEL_REFUSED) {
        refuse(&request, "bad arguments");
    }
    cpu_physical_memory_write(physical, &request, sizeof(request));
}

static uint64_t doorbell_read(void *opaque, hwaddr offset, unsigned size)
{
    return 0;
}

static const MemoryRegionOps doorbell_ops = {
    .read = doorbell_read,
    .write = doorbell_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 8, .max_access_size = 8 },
    .impl = { .min_access_size = 8, .max_access_size = 8 },
};

/* The GIC's reset, which runs before this, forgets the levels of its inputs. */
static void drive_interrupts(void *opaque)
{
    for (unsigned i = 0; i < lab_pmu_total(); i++) {
        lab_irq_drive(lab_pmu_at(i));
    }
}

static void machine_done(Notifier *notifier, void *data)
{
    static MemoryRegion doorbell;

    memory_region_init_io(&doorbell, NULL, &doorbell_ops, NULL, "lab-doorbell",
                          MODEL_DOORBELL_SIZE);
    memory_region_add_subregion(get_system_memory(), MODEL_DOORBELL, &doorbell);
    qemu_register_reset(drive_interrupts, NULL);
}

static void control_register(void)
{
    static Notifier notifier = { .notify = machine_done };

    qemu_add_machine_init_done_notifier(&notifier);
}

type_init(control_register)
