/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading and writing the registers of a map. */
#include "qemu/osdep.h"
#include "map.h"

#define for_each_bits(bits, reg)                                        \
    for (LabBits *bits = (LabBits *)(reg)->bits->data;                  \
         bits < (LabBits *)(reg)->bits->data + (reg)->bits->len; bits++)

static uint64_t bits_mask(const LabBits *bits)
{
    return MAKE_64BIT_MASK(bits->shift, bits->width);
}

/* The field or count that some bits are a part of. */
static uint64_t *bits_storage(LabPmu *pmu, const LabBits *bits)
{
    if (bits->kind == LAB_COUNT) {
        return lab_pmu_count(pmu, bits->at.slice, bits->at.n);
    }
    return &pmu->state[lab_field_entry(bits->field, bits->at)];
}

/* Between a field's value and the register's bits. */
static uint64_t to_register(const LabBits *bits, uint64_t value)
{
    value = bits->inverted ? ~value : value;
    return value >> bits->from << bits->shift & bits_mask(bits);
}

static uint64_t from_register(const LabBits *bits, uint64_t old, uint64_t raw)
{
    raw = bits->inverted ? ~raw : raw;
    return deposit64(old, bits->from, bits->width, raw >> bits->shift);
}

static void run_actions(LabPmu *pmu, LabRegister *reg, LabAccess *access,
                        uint64_t value)
{
    for (unsigned k = 0; k < reg->actions->len; k++) {
        LabAction *action = &g_array_index(reg->actions, LabAction, k);
        LabContext *context = LAB_CONTEXT(pmu, .at = action->at,
                                          .value = value);

        if (action->on_write != access->write ||
            !lab_evaluate(action->condition, context)) {
            continue;
        }
        if (action->fault) {
            lab_access_fault(pmu, access, MODEL_FAULT_RULE, action->fault);
        } else {
            lab_assign(action->target, context,
                       lab_evaluate(action->value, context));
        }
    }
}

/* The lowest bit of the count that an access to @lanes sees. */
static unsigned lowest_count_bit(const LabBits *bits, uint64_t lanes)
{
    return ctz64(bits_mask(bits) & lanes) - bits->shift + bits->from;
}

static uint64_t read_bits(LabPmu *pmu, const LabBits *bits, uint64_t lanes,
                          bool backdoor)
{
    uint64_t value;

    if (bits->kind == LAB_READS) {
        value = lab_evaluate(bits->reads, LAB_CONTEXT(pmu, .at = bits->at));
        return to_register(bits, value);
    }
    if (bits->kind > LAB_COUNT || (!backdoor && lab_flaw_hides(pmu, bits))) {
        return 0;
    }
    value = *bits_storage(pmu, bits);
    if (bits->kind == LAB_COUNT && !backdoor && lowest_count_bit(bits, lanes) &&
        (pmu->quirks & MODEL_QUIRK_UNSTABLE_HIGH)) {
        pmu->unstable_high++;
        value += pmu->unstable_high << lowest_count_bit(bits, lanes);
        value &= lab_counter_max(pmu, bits->at.n);
    }
    return to_register(bits, value);
}

static void note_counter_read(LabPmu *pmu, bool high)
{
    int64_t now = lab_now();

    pmu->stats.counter_reads++;
    pmu->stats.longest_gap_ns = MAX(pmu->stats.longest_gap_ns,
                                    now - pmu->last_counter_read_ns);
    pmu->last_counter_read_ns = now;
    lab_traffic_trigger(pmu, high ? MODEL_AFTER_HIGH_READ
                                  : MODEL_AFTER_LOW_READ);
}

/* @lanes are the bits of the register that the access covers. */
static uint64_t read_register(LabPmu *pmu, LabRegister *reg, LabAccess *access,
                              uint64_t lanes)
{
    uint64_t value = reg->foreign_value;
    const LabBits *count = NULL;

    for_each_bits(bits, reg) {
        if (!bits->writeonly && (bits_mask(bits) & lanes)) {
            value |= read_bits(pmu, bits, lanes, access->backdoor);
            count = bits->kind == LAB_COUNT ? bits : count;
        }
    }
    value &= lanes;
    if (access->backdoor) {
        return value;
    }

    run_actions(pmu, reg, access, value);
    if (count) {
        note_counter_read(pmu, lowest_count_bit(count, lanes));
    }
    if (reg->is_status) {
        pmu->quirks &= ~MODEL_QUIRK_IRQ_SPURIOUS;
        if (value) {
            lab_traffic_trigger(pmu, MODEL_AFTER_STATUS_READ);
        }
        if (lab_has_flaw(pmu, MODEL_FLAW_STRAY_STATUS)) {
            value |= pmu->flaw_arguments[MODEL_FLAW_STRAY_STATUS] & lanes &
                     ~(reg->read_bits | reg->foreign_bits);
        }
    }
    return value;
}

static bool is_writable(LabPmu *pmu, const LabBits *bits, LabAccess *access)
{
    if (bits->readonly || bits->kind > LAB_COUNT) {
        return false;
    }
    if (access->backdoor) {
        return true;
    }
    if (bits->kind == LAB_COUNT && !pmu->counter_writes) {
        lab_access_fault(pmu, access, MODEL_FAULT_COUNTER_WRITE, NULL);
    }
    return !lab_flaw_drops_write(pmu, bits) &&
           !(bits->locked &&
             lab_evaluate(bits->locked, LAB_CONTEXT(pmu, .at = bits->at)));
}

static void write_bits(LabPmu *pmu, const LabBits *bits, uint64_t value,
                       uint64_t lanes)
{
    uint64_t *storage = bits_storage(pmu, bits);
    uint64_t raw = to_register(bits, *storage);

    raw = bits->set ? raw | value :
          bits->clear ? raw & ~value : (raw & ~lanes) | value;
    *storage = from_register(bits, *storage, raw);
    if (bits->kind == LAB_COUNT) {
        *storage &= lab_counter_max(pmu, bits->at.n);
    }
}

static void check_other_bits(LabPmu *pmu, LabRegister *reg, LabAccess *access,
                             uint64_t value, uint64_t lanes)
{
    uint64_t known = reg->read_bits | reg->write_bits | reg->foreign_bits;
    uint64_t changed = (value ^ reg->foreign_value) & reg->foreign_bits & lanes;

    if ((value & ~known) && !reg->rest_ignored) {
        lab_access_fault(pmu, access, MODEL_FAULT_VALUE, NULL);
    }
    /* A poke stands for the bits' owner. */
    if (changed && !access->backdoor) {
        lab_access_fault(pmu, access, MODEL_FAULT_FOREIGN, NULL);
    }
    reg->foreign_value ^= changed;
}

static void write_register(LabPmu *pmu, LabRegister *reg, LabAccess *access,
                           uint64_t value, uint64_t lanes)
{
    g_autofree uint64_t *before = access->backdoor ? NULL :
                                  lab_flaws_before_write(pmu);
    /* A register has at most a field for each bit and direction. */
    const LabBits *written[2 * 64];
    unsigned count = 0;

    check_other_bits(pmu, reg, access, value, lanes);
    /* Locks are judged by the state before the write. */
    for_each_bits(bits, reg) {
        if ((bits_mask(bits) & lanes) && is_writable(pmu, bits, access)) {
            written[count++] = bits;
        }
    }
    for (unsigned k = 0; k < count; k++) {
        write_bits(pmu, written[k], value, lanes);
    }
    run_actions(pmu, reg, access, value);
    for (unsigned k = 0; k < count; k++) {
        if (written[k]->kind == LAB_STROBE) {
            *bits_storage(pmu, written[k]) = 0;
        }
    }
    if (before) {
        lab_flaws_after_write(pmu, written, count, before);
    }
}

static bool is_unused(LabPmu *pmu, uint64_t offset)
{
    for (unsigned k = 0; k < pmu->unused->len; k++) {
        LabRange range = g_array_index(pmu->unused, LabRange, k);

        if (offset - range.offset < range.size) {
            return true;
        }
    }
    return false;
}

static bool takes_size(const LabRegister *reg, const LabAccess *access)
{
    if (access->size == 4) {
        return reg->access != LAB_ACCESS_64 || access->backdoor;
    }
    return access->offset == reg->offset && reg->access != LAB_ACCESS_32 &&
           (reg->access != LAB_ACCESS_HALVES || access->backdoor);
}

/* False, with a fault reported, if the register does not take the access. */
static bool admit(LabPmu *pmu, LabRegister *reg, LabAccess *access)
{
    LabContext *context = LAB_CONTEXT(pmu, .at = reg->at);
    bool readonly = reg->read_bits && !reg->write_bits && !reg->foreign_bits &&
                    !reg->rest_ignored && !reg->actions->len;

    if (!takes_size(reg, access)) {
        lab_access_fault(pmu, access, MODEL_FAULT_SIZE, NULL);
    } else if (access->write && readonly) {
        lab_access_fault(pmu, access, MODEL_FAULT_OFFSET, "it is read-only");
    } else if (access->backdoor) {
        return true;
    } else if (!access->write && reg->writeonly) {
        lab_access_fault(pmu, access, MODEL_FAULT_OFFSET, "it is write-only");
    } else if (reg->needs && !lab_evaluate(reg->needs, context)) {
        lab_access_fault(pmu, access, MODEL_FAULT_ABSENT,
                         "what it needs is off");
    }
    return !access->fault;
}

void lab_register_access(LabPmu *pmu, LabAccess *access)
{
    LabRegister *reg = lab_register_at(pmu, access->offset);
    uint64_t lanes;
    unsigned shift;

    if (access->size < 4 || access->offset % access->size) {
        lab_access_fault(pmu, access, MODEL_FAULT_SIZE, NULL);
        return;
    }
    if (pmu->hooks.access && pmu->hooks.access(pmu, access)) {
        return;
    }
    if (!reg && !is_unused(pmu, access->offset)) {
        lab_access_fault(pmu, access, MODEL_FAULT_OFFSET, NULL);
    }
    if (!reg || !admit(pmu, reg, access)) {
        return;
    }

    shift = (access->offset - reg->offset) * 8;
    lanes = MAKE_64BIT_MASK(shift, access->size * 8);
    if (access->write) {
        write_register(pmu, reg, access, access->value << shift, lanes);
    } else if (reg->access == LAB_ACCESS_TORN && access->size == 8 &&
               !access->backdoor) {
        access->value = read_register(pmu, reg, access, UINT32_MAX);
        lab_flows_advance(pmu, MODEL_PER_ACCESS);
        access->value |= read_register(pmu, reg, access, ~0ULL << 32);
    } else {
        access->value = read_register(pmu, reg, access, lanes) >> shift;
    }
}
