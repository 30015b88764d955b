/* SPDX-License-Identifier: GPL-2.0-only */
/* When a counter counts, and what happens when it is full. */
#include "qemu/osdep.h"
#include "map.h"

uint64_t *lab_pmu_count(LabPmu *pmu, unsigned slice, unsigned n)
{
    return &lab_count(pmu, slice, n)->value;
}

uint64_t lab_counter_max(LabPmu *pmu, unsigned n)
{
    unsigned width = pmu->counters[n].width;

    if (lab_has_flaw(pmu, MODEL_FLAW_NARROW)) {
        width = MIN(width, pmu->flaw_arguments[MODEL_FLAW_NARROW]);
    }
    return width ? MAKE_64BIT_MASK(0, width) : 0;
}

void lab_counter_randomize(LabPmu *pmu, unsigned slice, unsigned n)
{
    *lab_pmu_count(pmu, slice, n) = lab_pmu_random(pmu) &
                                    lab_counter_max(pmu, n);
}

/* Do all the lines of this kind hold? True if there are none. */
bool lab_rules_hold(LabRule rule, const LabContext *context)
{
    GSList *each = context->pmu->counters[context->at.n].rules[rule];

    while (each && lab_evaluate(each->data, context)) {
        each = each->next;
    }
    return !each;
}

/* A counter that has no gate of its own is not said to be enabled. */
bool lab_counter_enabled(LabPmu *pmu, unsigned slice, unsigned n)
{
    return pmu->counters[n].rules[LAB_RULE_ENABLED] &&
           lab_rules_hold(LAB_RULE_ENABLED,
                          LAB_CONTEXT(pmu, .at = { slice, n }));
}

bool lab_counter_globally_enabled(LabPmu *pmu, unsigned slice, unsigned n)
{
    return pmu->counters[n].rules[LAB_RULE_RUNNING] &&
           lab_rules_hold(LAB_RULE_RUNNING,
                          LAB_CONTEXT(pmu, .at = { slice, n }));
}

/* A counter that is enabled in any slice counts once. */
unsigned lab_pmu_enabled_counters(LabPmu *pmu)
{
    unsigned enabled = 0;

    for (unsigned n = 0; n < pmu->slots; n++) {
        for (unsigned slice = 0; slice < pmu->slices; slice++) {
            if (lab_counter_enabled(pmu, slice, n)) {
                enabled++;
                break;
            }
        }
    }
    return enabled;
}

bool lab_counter_interrupts(LabPmu *pmu, unsigned slice, unsigned n,
                            LabRule rule)
{
    LabContext *context = LAB_CONTEXT(pmu, .at = { slice, n });

    for (GSList *each = pmu->counters[n].rules[rule]; each; each = each->next) {
        if (lab_evaluate(each->data, context)) {
            return true;
        }
    }
    return false;
}

bool lab_counter_takes(LabPmu *pmu, unsigned slice, unsigned n,
                       const LabTraffic *traffic)
{
    LabContext *now = LAB_CONTEXT(pmu, .at = { slice, n }, .traffic = traffic);
    LabContext own = *now;

    own.state = lab_count(pmu, slice, n)->stuck_state ?: pmu->state;
    return pmu->counters[n].width &&
           lab_rules_hold(LAB_RULE_ENABLED, &own) &&
           lab_rules_hold(LAB_RULE_SELECTS, &own) &&
           (lab_rules_hold(LAB_RULE_RUNNING, now) ||
            lab_flawed(pmu, MODEL_FLAW_STUCK_GLOBAL_GATE, n)) &&
           (lab_rules_hold(LAB_RULE_PASSES, &own) ||
            lab_flawed(pmu, MODEL_FLAW_FILTER_IGNORED, n)) &&
           (!pmu->hooks.passes || pmu->hooks.passes(pmu, slice, n, traffic));
}

bool lab_pmu_add(LabPmu *pmu, unsigned slice, unsigned n, uint64_t amount,
                 bool saturate)
{
    uint64_t *count = lab_pmu_count(pmu, slice, n);
    uint64_t max = lab_counter_max(pmu, n);
    bool wraps = amount > max - *count;

    saturate = (saturate || lab_flawed(pmu, MODEL_FLAW_SATURATES, n)) &&
               !lab_flawed(pmu, MODEL_FLAW_WRAPS, n);
    *count = wraps && saturate ? max : (*count + amount) & max;
    return wraps && !saturate;
}

static void raise_flag(LabPmu *pmu, unsigned slice, unsigned n)
{
    for (unsigned k = 0; k < pmu->fields->len; k++) {
        const LabField *field = pmu->fields->pdata[k];

        if (field->kind == LAB_FLAG) {
            lab_field_store(pmu, field, (LabPlace){ slice, n }, UINT64_MAX);
        }
    }
}

void lab_pmu_overflow(LabPmu *pmu, unsigned slice, unsigned n)
{
    if (lab_flawed(pmu, MODEL_FLAW_LATE_FLAG, n)) {
        lab_count(pmu, slice, n)->flag_held = true;
        return;
    }
    raise_flag(pmu, slice, n);
    pmu->edge_due |= lab_counter_interrupts(pmu, slice, n, LAB_RULE_EDGE) &&
                     !lab_has_flaw(pmu, MODEL_FLAW_DEAD_INTERRUPT);
}

/* Would an overflow fail to interrupt? Tried on a copy of the fields. */
static bool is_masked(LabPmu *pmu, unsigned slice, unsigned n)
{
    g_autofree uint64_t *copy = lab_pmu_copy_state(pmu);
    uint64_t *state = pmu->state;
    bool interrupts;

    pmu->state = copy;
    raise_flag(pmu, slice, n);
    interrupts = lab_counter_interrupts(pmu, slice, n, LAB_RULE_INTERRUPT) ||
                 lab_counter_interrupts(pmu, slice, n, LAB_RULE_EDGE);
    pmu->state = state;
    return !interrupts;
}

void lab_counter_advance(LabPmu *pmu, unsigned slice, unsigned n,
                         uint64_t amount)
{
    const LabExpr *saturates = pmu->counters[n].saturates;
    uint64_t *count = lab_pmu_count(pmu, slice, n);
    uint64_t max = lab_counter_max(pmu, n);
    bool was_full = *count == max, saturate;

    if (lab_flawed(pmu, MODEL_FLAW_DEAD_COUNTER, n) ||
        lab_flawed(pmu, MODEL_FLAW_DEAD_SLICE, slice)) {
        return;
    }
    amount <<= lab_flawed(pmu, MODEL_FLAW_COUNTS_DOUBLE, n);
    if (pmu->hooks.advance) {
        pmu->hooks.advance(pmu, slice, n, amount);
        return;
    }
    if ((pmu->quirks & MODEL_QUIRK_SATURATES) && is_masked(pmu, slice, n)) {
        lab_pmu_add(pmu, slice, n, amount, true);
        return;
    }

    saturate = saturates && !lab_flawed(pmu, MODEL_FLAW_WRAPS, n) &&
               lab_evaluate(saturates, LAB_CONTEXT(pmu, .at = { slice, n }));
    /* A counter that is meant to saturate raises its flag as it fills. */
    if (lab_pmu_add(pmu, slice, n, amount, saturate) ||
        (saturate && !was_full && *count == max)) {
        lab_pmu_overflow(pmu, slice, n);
    }
}
