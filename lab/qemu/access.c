/* SPDX-License-Identifier: GPL-2.0-only */
/* Bus accesses to a model: counting, checking and common register shapes. */
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "internal.h"

/* One bad access in a loop must not bury the log. */
#define MAX_FAULTS_LOGGED 20

static const char *const fault_names[MODEL_FAULT_KINDS] = {
    [MODEL_FAULT_OFFSET] = "no such register",
    [MODEL_FAULT_SIZE] = "wrong access size",
    [MODEL_FAULT_VALUE] = "reserved bits set",
    [MODEL_FAULT_ABSENT] = "device is powered off or removed",
    [MODEL_FAULT_COUNTER_WRITE] = "counter written",
};

static void print_access(LabPmu *pmu, const LabAccess *access,
                         const char *heading, const char *remark)
{
    fprintf(stderr, "lab-pmu: %s: %s at 0x%" PRIx64 ": %u-bit %s at +0x%" PRIx64
            " (0x%" PRIx64 ") by CPU %d%s%s\n", heading,
            pmu->label ?: object_get_typename(OBJECT(pmu)), pmu->base,
            access->size * 8, access->write ? "write" : "read", access->offset,
            access->value, current_cpu ? current_cpu->cpu_index : -1,
            remark ? ": " : "", remark ?: "");
}

void lab_access_fault(LabPmu *pmu, LabAccess *access, enum model_fault kind)
{
    access->faulted = true;
    if (access->backdoor) {
        return;
    }
    pmu->stats.faults[kind]++;
    if (!(pmu->allowed_faults & BIT(kind)) &&
        pmu->faults_logged++ < MAX_FAULTS_LOGGED) {
        print_access(pmu, access, "FAULT", fault_names[kind]);
    }
}

bool lab_access_sized(LabPmu *pmu, LabAccess *access, unsigned size)
{
    if (access->size != size) {
        lab_access_fault(pmu, access, MODEL_FAULT_SIZE);
    }
    return access->size == size;
}

bool lab_access_in_array(uint64_t offset, uint64_t first, unsigned stride,
                         unsigned entries, unsigned *n)
{
    if (offset < first || offset - first >= (uint64_t)stride * entries) {
        return false;
    }
    *n = (offset - first) / stride;
    return true;
}

static void note_counter_read(LabPmu *pmu)
{
    int64_t now = lab_now();

    pmu->stats.counter_reads++;
    pmu->stats.longest_gap_ns = MAX(pmu->stats.longest_gap_ns,
                                    now - pmu->last_counter_read_ns);
    pmu->last_counter_read_ns = now;
}

bool lab_access_counter(LabPmu *pmu, LabAccess *access, unsigned slice,
                        unsigned n)
{
    uint64_t *count = lab_pmu_count(pmu, slice, n);
    bool high = pmu->width > 32 && access->size == 4 && (access->offset & 4);
    unsigned shift = high ? 32 : 0;

    if (access->write) {
        if (!pmu->counter_writes && !access->backdoor) {
            lab_access_fault(pmu, access, MODEL_FAULT_COUNTER_WRITE);
        }
        *count = deposit64(*count, shift, access->size * 8, access->value) &
                 MAKE_64BIT_MASK(0, pmu->width);
        return true;
    }

    access->value = extract64(*count, shift, access->size * 8);
    if (access->backdoor) {
        return true;
    }
    if (high && (pmu->quirks & MODEL_QUIRK_UNSTABLE_HIGH)) {
        access->value = extract64(access->value + ++pmu->unstable_high, 0,
                                  pmu->width - 32);
    }
    note_counter_read(pmu);
    lab_traffic_trigger(pmu, high ? MODEL_AFTER_HIGH_READ
                                  : MODEL_AFTER_LOW_READ);
    return true;
}

bool lab_access_register(LabPmu *pmu, LabAccess *access, uint64_t *reg,
                         uint64_t valid)
{
    if (!access->write) {
        access->value = *reg;
        return true;
    }
    if (access->value & ~valid) {
        lab_access_fault(pmu, access, MODEL_FAULT_VALUE);
    }
    *reg = access->value & valid;
    return true;
}

bool lab_access_set(LabAccess *access, uint64_t *reg, uint64_t valid)
{
    if (access->write) {
        *reg |= access->value & valid;
    } else {
        access->value = *reg;
    }
    return true;
}

bool lab_access_clear(LabAccess *access, uint64_t *reg)
{
    if (access->write) {
        *reg &= ~access->value;
    } else {
        access->value = *reg;
    }
    return true;
}

void lab_access_status_read(LabPmu *pmu, LabAccess *access)
{
    if (access->write || access->backdoor) {
        return;
    }
    pmu->quirks &= ~MODEL_QUIRK_IRQ_SPURIOUS;
    if (access->value) {
        lab_traffic_trigger(pmu, MODEL_AFTER_STATUS_READ);
    }
}

bool lab_access_may_program(LabPmu *pmu, LabAccess *access, bool gate_open)
{
    return !access->write || access->backdoor || !gate_open ||
           !(pmu->quirks & MODEL_QUIRK_NEEDS_STOP);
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

static void decode(LabPmu *pmu, LabAccess *access)
{
    LabPmuClass *class = LAB_PMU_GET_CLASS(pmu);
    bool may_forget = (pmu->quirks & MODEL_QUIRK_FORGETS) && class->forget &&
                      access->write && lab_pmu_enabled_counters(pmu);

    if (pmu->presence != MODEL_PRESENT) {
        lab_access_fault(pmu, access, MODEL_FAULT_ABSENT);
    } else if (access->size < 4 || access->offset % access->size) {
        lab_access_fault(pmu, access, MODEL_FAULT_SIZE);
    } else if (!class->access(pmu, access)) {
        lab_access_fault(pmu, access, MODEL_FAULT_OFFSET);
    }
    if (may_forget && !lab_pmu_enabled_counters(pmu)) {
        class->forget(pmu);
    }
}

static uint64_t bus_access(LabWindow *window, LabAccess *access)
{
    LabPmu *pmu = window->pmu;

    access->offset += window->offset;
    count_access(pmu, access);
    if (pmu->reset_gap_ns) {
        reset_if_gap_ended(pmu);
    }
    lab_flows_advance(pmu, MODEL_PER_SECOND);
    lab_flows_advance(pmu, MODEL_PER_ACCESS);
    lab_traffic_trigger(pmu, MODEL_BEFORE_ACCESS);
    lab_irq_update(pmu);
    decode(pmu, access);
    lab_irq_update(pmu);
    if (pmu->trace) {
        print_access(pmu, access, "trace", NULL);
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
const MemoryRegionOps lab_window_ops = {
    .read = window_read,
    .write = window_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
    .impl = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
};
