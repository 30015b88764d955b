/* SPDX-License-Identifier: GPL-2.0-only */
/* Bus accesses to a model: statistics, faults and the trace. */
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "hw/core/cpu.h"
#include "qemu/host-utils.h"
#include "map.h"

/* One bad access in a loop must not bury the log. */
#define MAX_FAULTS_LOGGED 20

static const char *const fault_names[MODEL_FAULT_KINDS] = {
    [MODEL_FAULT_OFFSET] = "no such register",
    [MODEL_FAULT_SIZE] = "wrong access size",
    [MODEL_FAULT_VALUE] = "reserved bits set",
    [MODEL_FAULT_ABSENT] = "device is absent, powered off or removed",
    [MODEL_FAULT_COUNTER_WRITE] = "counter written",
    [MODEL_FAULT_FOREIGN] = "someone else's bits changed",
};

static void print_access(LabPmu *pmu, const LabAccess *access,
                         const char *heading)
{
    LabRegister *reg = lab_register_at(pmu, access->offset);

    fprintf(stderr, "lab-pmu: %s: %s at 0x%" PRIx64 ": %u-bit %s at +0x%" PRIx64
            " (0x%" PRIx64 ") by CPU %d%s%s%s%s\n", heading,
            pmu->label ?: object_get_typename(OBJECT(pmu)), pmu->base,
            access->size * 8, access->write ? "write" : "read", access->offset,
            access->value, current_cpu ? current_cpu->cpu_index : -1,
            reg ? ": " : "", reg ? reg->name : "",
            access->fault ? ": " : "", access->fault ?: "");
}

void lab_access_fault(LabPmu *pmu, LabAccess *access, enum model_fault kind,
                      const char *why)
{
    access->fault = why ?: fault_names[kind];
    if (access->backdoor) {
        return;
    }
    pmu->stats.faults[kind]++;
    if (!(pmu->allowed_faults & BIT(kind)) &&
        pmu->faults_logged++ < MAX_FAULTS_LOGGED) {
        print_access(pmu, access, "FAULT");
    }
}

static void count_access(LabPmu *pmu, const LabAccess *access)
{
    pmu->stats.writes += access->write;
    pmu->stats.reads += !access->write;
    pmu->stats.accesses64 += access->size == 8;
    if (current_cpu) {
        pmu->stats.last_cpu = current_cpu->cpu_index;
        pmu->stats.cpus |= BIT_ULL(current_cpu->cpu_index % 64);
    }
}

static void reset_if_gap_ended(LabPmu *pmu)
{
    int64_t now = lab_now();

    if (pmu->reset_gap_open && now - pmu->last_access_ns >= pmu->reset_gap_ns) {
        pmu->reset_gap_ns = 0;
        lab_pmu_reset(pmu);
    }
    pmu->reset_gap_open = pmu->reset_gap_ns;
    pmu->last_access_ns = now;
}

static void suffer_mishap_if_due(LabPmu *pmu)
{
    if (!pmu->mishap_countdown || --pmu->mishap_countdown) {
        return;
    }
    if (pmu->mishap == MODEL_DIES) {
        pmu->presence = MODEL_DEAD;
    } else {
        lab_pmu_reset(pmu);
    }
}

static void decode(LabPmu *pmu, LabAccess *access)
{
    if (pmu->presence == MODEL_DEAD || pmu->presence == MODEL_UNREACHABLE) {
        if (!access->write) {
            access->value = MAKE_64BIT_MASK(0, access->size * 8);
        }
    } else if (pmu->presence != MODEL_PRESENT) {
        lab_access_fault(pmu, access, MODEL_FAULT_ABSENT, NULL);
    } else {
        lab_register_access(pmu, access);
    }
}

typedef struct LabWindow {
    MemoryRegion region;
    LabPmu *pmu;
    uint64_t offset;
} LabWindow;

static uint64_t bus_access(LabWindow *window, LabAccess *access)
{
    LabPmu *pmu = window->pmu;

    access->offset += window->offset;
    count_access(pmu, access);
    if (pmu->reset_gap_ns) {
        reset_if_gap_ended(pmu);
    }
    suffer_mishap_if_due(pmu);
    lab_flows_advance(pmu, MODEL_PER_SECOND);
    lab_flows_advance(pmu, MODEL_PER_ACCESS);
    lab_traffic_trigger(pmu, MODEL_BEFORE_ACCESS);
    lab_irq_update(pmu);
    decode(pmu, access);
    lab_irq_update(pmu);
    if (pmu->trace) {
        print_access(pmu, access, "trace");
    }
    return access->value;
}

static uint64_t window_read(void *window, hwaddr offset, unsigned size)
{
    return bus_access(window, &(LabAccess){ .offset = offset, .size = size });
}

static void window_write(void *window, hwaddr offset, uint64_t value,
                         unsigned size)
{
    bus_access(window, &(LabAccess){
        .offset = offset, .size = size, .write = true, .value = value,
    });
}

/* Every size gets through, so that the wrong ones can be reported. */
static const MemoryRegionOps window_ops = {
    .read = window_read,
    .write = window_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
    .impl = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
};

void lab_bus_add_window(LabPmu *pmu, uint64_t offset, uint64_t size)
{
    LabWindow *window = g_new0(LabWindow, 1);

    window->pmu = pmu;
    window->offset = offset;
    memory_region_init_io(&window->region, OBJECT(pmu), &window_ops, window,
                          object_get_typename(OBJECT(pmu)), size);
    if (pmu->pci_id) {
        lab_pci_add_window(pmu, offset, &window->region);
        return;
    }
    /* The smaller window wins, so that one can lie between another's slices. */
    memory_region_add_subregion_overlap(get_system_memory(), pmu->base + offset,
                                        &window->region, clz64(size));
}
