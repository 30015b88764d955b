/* SPDX-License-Identifier: GPL-2.0-only */
/* The values of a model's fields, and the states that it can be put in. */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "map.h"

uint64_t lab_pmu_random(LabPmu *pmu)
{
    /* Marsaglia's xorshift */
    pmu->random ^= pmu->random << 13;
    pmu->random ^= pmu->random >> 7;
    pmu->random ^= pmu->random << 17;
    return pmu->random;
}

uint64_t *lab_pmu_copy_state(LabPmu *pmu)
{
    return g_memdup2(pmu->state, pmu->implemented->len * sizeof(*pmu->state));
}

void lab_field_store(LabPmu *pmu, const LabField *field, LabPlace at,
                     uint64_t value)
{
    int entry = lab_field_entry(field, at);

    if (entry >= 0) {
        pmu->state[entry] = value &
                            g_array_index(pmu->implemented, uint64_t, entry);
    }
}

static const LabField *field_named(LabPmu *pmu, const char *name)
{
    for (unsigned k = 0; k < pmu->fields->len; k++) {
        const LabField *field = pmu->fields->pdata[k];

        if (!strcmp(field->name, name)) {
            return field;
        }
    }
    error_report("the map of %s has no field '%s', which its hooks use",
                 object_get_typename(OBJECT(pmu)), name);
    exit(1);
}

uint64_t lab_pmu_field(LabPmu *pmu, const char *name, unsigned slice,
                       unsigned n)
{
    int entry = lab_field_entry(field_named(pmu, name),
                                (LabPlace){ slice, n, n });

    return entry < 0 ? 0 : pmu->state[entry];
}

void lab_pmu_set_field(LabPmu *pmu, const char *name, unsigned slice,
                       unsigned n, uint64_t value)
{
    lab_field_store(pmu, field_named(pmu, name), (LabPlace){ slice, n, n },
                    value);
}

static uint64_t reset_value(const LabField *field, const LabContext *context)
{
    return field->reset ? lab_evaluate(field->reset, context) : 0;
}

static uint64_t dirty_value(const LabField *field, const LabContext *context)
{
    if (field->dirty) {
        return lab_evaluate(field->dirty, context);
    }
    switch (field->kind) {
    case LAB_GATE:
    case LAB_FLAG:
        return UINT64_MAX;
    case LAB_STROBE:
    case LAB_STATE:
        return reset_value(field, context);
    default:
        return lab_pmu_random(context->pmu);
    }
}

/* Give every entry of the fields of these kinds a new value. */
static void fill_fields(LabPmu *pmu, unsigned kinds,
                        uint64_t (*value)(const LabField *, const LabContext *))
{
    for (unsigned k = 0; k < pmu->fields->len; k++) {
        const LabField *field = pmu->fields->pdata[k];
        unsigned slices = field->uses & LAB_USES_SLICE ? pmu->slices : 1;

        for (unsigned entry = 0;
             (kinds & BIT(field->kind)) && entry < slices * field->entries;
             entry++) {
            unsigned index = entry % field->entries;
            LabPlace at = {
                .slice = entry / field->entries,
                .n = field->uses & LAB_USES_COUNTER ? index : 0,
                .i = index,
            };

            lab_field_store(pmu, field, at,
                            value(field, LAB_CONTEXT(pmu, .at = at)));
        }
    }
}

static void randomize_counts(LabPmu *pmu)
{
    for (unsigned slice = 0; slice < pmu->slices; slice++) {
        for (unsigned n = 0; n < pmu->slots; n++) {
            lab_counter_randomize(pmu, slice, n);
        }
    }
}

void lab_pmu_reset(LabPmu *pmu)
{
    for (unsigned k = 0; k < pmu->slices * pmu->slots; k++) {
        g_free(pmu->counts[k].stuck_state);
        pmu->counts[k] = (LabCount){ };
    }
    pmu->edge_due = false;
    fill_fields(pmu, ~0U, reset_value);
}

void lab_pmu_dirty(LabPmu *pmu)
{
    randomize_counts(pmu);
    fill_fields(pmu, ~0U, dirty_value);
}

/* A selector that doubles as the gate stays as it was, so nothing starts. */
static uint64_t stopped_value(const LabField *field, const LabContext *context)
{
    LabPmu *pmu = context->pmu;
    LabPlace at = context->at;
    uint64_t old = pmu->state[lab_field_entry(field, at)];
    uint64_t value = dirty_value(field, context);

    lab_field_store(pmu, field, at, value);
    return lab_counter_enabled(pmu, at.slice, at.n) ? old : value;
}

void lab_pmu_forget(LabPmu *pmu)
{
    fill_fields(pmu, BIT(LAB_SELECTOR) | BIT(LAB_FILTER), stopped_value);
}

void lab_pmu_scramble(LabPmu *pmu)
{
    randomize_counts(pmu);
    lab_pmu_forget(pmu);
}
