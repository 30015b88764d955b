/* SPDX-License-Identifier: GPL-2.0-only */
/* The register map of the Arm CoreSight PMU, in both programming models. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "coresight.h"

enum {
    PMEVTYPER = 0x400,
    PMEVFILT2R = 0x800,
    PMEVFILTR = 0xa00,
    PMCNTENSET = 0xc00,
    PMCNTEN = 0xc10,
    PMCNTENCLR = 0xc20,
    PMINTENSET = 0xc40,
    PMINTEN = 0xc50,
    PMINTENCLR = 0xc60,
    PMOVSCLR = 0xc80,
    PMOVS = 0xc90,
    PMOVSSET = 0xcc0,
    PMAUXR = 0xd80,
    PMCFGR = 0xe00,
    PMCR_EXT32 = 0xe04,
    PMIIDR = 0xe08,
    PMCR_EXT64 = 0xe10,
    PMDEVARCH = 0xfbc,
    PMPIDR4 = 0xfd0,
    PMPIDR0 = 0xfe0,
    PMPIDR1 = 0xfe4,
    PMPIDR2 = 0xfe8,
    PMPIDR3 = 0xfec,
    PAGE_END = 0x1000,
};

#define PMCR_E BIT(0)
#define PMCR_P BIT(1)
#define PMCR_C BIT(2)
#define PMPIDR2_JEDEC BIT(3)

/* Room for one bit of each of 256 counters. */
#define BITMAP_SPAN 0x20

/* EXT64 registers may also be accessed in halves. */
static bool sized(LabCoreSight *cs, LabAccess *access)
{
    return cs->ext64 || lab_access_sized(&cs->parent, access, 4);
}

static bool access_counter(LabCoreSight *cs, LabAccess *access, unsigned offset)
{
    LabPmu *pmu = &cs->parent;
    bool wide = pmu->width > 32;
    unsigned n = offset / (wide ? 8 : 4);

    if (!coresight_bit(cs->present, n)) {
        return false;
    }
    if (!(wide && cs->atomic64) && !lab_access_sized(pmu, access, 4)) {
        return true;
    }
    return lab_access_counter(pmu, access, 0, n);
}

/* A selector or filter. True if a write reached it. */
static bool program(LabCoreSight *cs, LabAccess *access, uint64_t *reg,
                    bool reserved)
{
    unsigned shift = cs->ext64 ? access->offset % 8 * 8 : 0;
    uint64_t part;

    if (!sized(cs, access) ||
        !lab_access_may_program(&cs->parent, access, cs->running)) {
        return false;
    }
    part = extract64(*reg, shift, access->size * 8);
    lab_access_register(&cs->parent, access, &part, reserved ? 0 : UINT64_MAX);
    *reg = deposit64(*reg, shift, access->size * 8, part);
    return access->write;
}

static bool access_selection(LabCoreSight *cs, LabAccess *access,
                             unsigned offset)
{
    bool reserved = LAB_CORESIGHT_GET_CLASS(cs)->filters_reserved;
    unsigned stride = cs->ext64 ? 8 : 4;
    uint64_t *array = offset >= PMEVFILTR ? cs->filter :
                      offset >= PMEVFILT2R ? cs->filter2 : cs->type;
    unsigned first = offset >= PMEVFILTR ? PMEVFILTR :
                     offset >= PMEVFILT2R ? PMEVFILT2R : PMEVTYPER;
    unsigned n = (offset - first) / stride;

    if (!coresight_bit(cs->present, n)) {
        return false;
    }
    if (array != cs->type) {
        if (coresight_is_cycle_counter(cs, n)) {
            return false;
        }
        program(cs, access, &array[n], reserved);
    } else if (coresight_is_cycle_counter(cs, n)) {
        program(cs, access, &array[n], reserved);
    } else if (program(cs, access, &array[n], false)) {
        lab_pmu_selected(&cs->parent, 0, n);
    }
    return true;
}

static bool access_bitmap(LabCoreSight *cs, LabAccess *access, unsigned offset)
{
    unsigned reg = QEMU_ALIGN_DOWN(offset, cs->ext64 ? 8 : BITMAP_SPAN);
    unsigned bit = (offset - reg) * 8, bits = access->size * 8;
    uint64_t *bitmap = reg < PMINTENSET ? cs->enable :
                       reg < PMOVSCLR ? cs->irq_enable : cs->overflow;
    uint64_t *word = &bitmap[bit / 64];
    uint64_t part, present;

    if (!sized(cs, access)) {
        return true;
    }
    part = extract64(*word, bit % 64, bits);
    present = extract64(cs->present[bit / 64], bit % 64, bits);
    switch (reg) {
    case PMCNTEN:
    case PMINTEN:
    case PMOVS:
        part = access->write ? 0 : part;
        /* fall through */
    case PMCNTENSET:
    case PMINTENSET:
    case PMOVSSET:
        lab_access_set(access, &part, present);
        break;
    case PMCNTENCLR:
    case PMINTENCLR:
    case PMOVSCLR:
        lab_access_clear(access, &part);
        break;
    default:
        return false;
    }
    *word = deposit64(*word, bit % 64, bits, part);
    if (bitmap == cs->overflow) {
        lab_access_status_read(&cs->parent, access);
    }
    return true;
}

static bool access_control(LabCoreSight *cs, LabAccess *access)
{
    LabPmu *pmu = &cs->parent;
    uint64_t pmcr = cs->running;

    if (!sized(cs, access)) {
        return true;
    }
    lab_access_register(pmu, access, &pmcr, PMCR_E | PMCR_P | PMCR_C);
    cs->running = pmcr & PMCR_E;
    for (unsigned n = 0; (pmcr & ~PMCR_E) && n < pmu->slots; n++) {
        if (pmcr & (coresight_is_cycle_counter(cs, n) ? PMCR_C : PMCR_P)) {
            *lab_pmu_count(pmu, 0, n) = 0;
        }
    }
    return true;
}

static uint32_t configuration(LabCoreSight *cs)
{
    LabPmu *pmu = &cs->parent;

    if (cs->cfgr_override != UINT64_MAX) {
        return cs->cfgr_override;
    }
    return (pmu->counters + cs->cycles - 1) | (pmu->width - 1) << 8 |
           cs->cycles << 14;
}

static bool access_identity(LabCoreSight *cs, LabAccess *access,
                            unsigned offset)
{
    uint32_t id = strcmp(cs->identity, "pmpidr") ? 0 : cs->iidr;
    uint32_t value;

    switch (offset) {
    case PMCFGR:
        value = configuration(cs);
        break;
    case PMIIDR:
        value = strcmp(cs->identity, "pmiidr") ? 0 : cs->iidr;
        break;
    case PMDEVARCH:
        value = cs->devarch;
        break;
    case PMPIDR0:
        value = extract32(id, 20, 8);
        break;
    case PMPIDR1:
        value = extract32(id, 0, 4) << 4 | extract32(id, 28, 4);
        break;
    case PMPIDR2:
        value = extract32(id, 16, 4) << 4 | (id ? PMPIDR2_JEDEC : 0) |
                extract32(id, 4, 3);
        break;
    case PMPIDR3:
        value = extract32(id, 12, 4) << 4;
        break;
    case PMPIDR4:
        value = extract32(id, 8, 4);
        break;
    default:
        return false;
    }
    if (access->write) {
        return false;
    }
    if (sized(cs, access)) {
        access->value = !strcmp(cs->identity, "zeros") ? 0 :
                        !strcmp(cs->identity, "ones") ? UINT32_MAX : value;
    }
    return true;
}

static bool belongs_on_page1(unsigned offset)
{
    return offset < PMEVTYPER ||
           (offset >= PMOVSCLR && offset < PMOVSSET + BITMAP_SPAN);
}

bool coresight_access(LabPmu *pmu, LabAccess *access)
{
    LabCoreSight *cs = LAB_CORESIGHT(pmu);
    bool on_page1 = cs->page1 && access->offset >= cs->page1 - pmu->base;
    uint64_t offset = access->offset - (on_page1 ? cs->page1 - pmu->base : 0);
    unsigned n;

    if (offset >= PAGE_END ||
        (cs->page1 && on_page1 != belongs_on_page1(offset))) {
        return false;
    }
    if (offset < PMEVTYPER) {
        return access_counter(cs, access, offset);
    }
    if (offset < PMCNTENSET) {
        return access_selection(cs, access, offset);
    }
    if (offset < PMOVSSET + BITMAP_SPAN) {
        return access_bitmap(cs, access, offset);
    }
    if (lab_access_in_array(offset, PMAUXR, 4,
                            LAB_CORESIGHT_GET_CLASS(cs)->aux_registers, &n)) {
        if (lab_access_sized(pmu, access, 4) &&
            lab_access_may_program(pmu, access, cs->running)) {
            lab_access_register(pmu, access, &cs->aux[n], UINT32_MAX);
        }
        return true;
    }
    if (offset == (cs->ext64 ? PMCR_EXT64 : PMCR_EXT32)) {
        return access_control(cs, access);
    }
    return access_identity(cs, access, offset);
}
