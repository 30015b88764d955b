/* SPDX-License-Identifier: GPL-2.0-only */
/* Planting flaws, and the flaws and quirks that an access brings out. */
#include "qemu/osdep.h"
#include "map.h"

/* Returns why the flaw cannot be planted, or NULL. */
const char *lab_flaw_plant(LabPmu *pmu, uint64_t flaw, uint64_t argument)
{
    bool every = argument == MODEL_EVERY;

    switch (flaw) {
    case MODEL_FLAW_DEAD_SLICE:
        if (!every && argument >= pmu->slices) {
            return "no such slice";
        }
        break;
    case MODEL_FLAW_NARROW:
        if (!argument || argument >= pmu->width) {
            return "it needs a number of bits, below the counters' width";
        }
        break;
    case MODEL_FLAW_DEAD_INTERRUPT:
        if (!every) {
            return "it takes no argument";
        }
        break;
    case MODEL_FLAW_STRAY_STATUS:
        break;
    default:
        if (flaw >= MODEL_FLAWS) {
            return "no such flaw";
        }
        if (!every &&
            (argument >= pmu->slots || !pmu->counters[argument].width)) {
            return "no such counter";
        }
    }
    if ((flaw == MODEL_FLAW_STUCK_GLOBAL_GATE ||
         flaw == MODEL_FLAW_SELECT_NEEDS_STOP) &&
        !(pmu->features & MODEL_HAS_GLOBAL_GATE)) {
        return "the device has no global gate";
    }

    pmu->flaws |= BIT(flaw);
    pmu->flaw_arguments[flaw] = argument;
    for (unsigned k = 0; k < pmu->slices * pmu->slots; k++) {
        pmu->counts[k].value &= lab_counter_max(pmu, k % pmu->slots);
    }
    return NULL;
}

void lab_flaws_mend(LabPmu *pmu)
{
    pmu->flaws = 0;
    for (unsigned k = 0; k < pmu->slices * pmu->slots; k++) {
        LabCount *count = &pmu->counts[k];

        g_clear_pointer(&count->stuck_state, g_free);
        if (count->flag_held) {
            count->flag_held = false;
            lab_pmu_overflow(pmu, k / pmu->slots, k % pmu->slots);
        }
    }
}

bool lab_flaw_drops_write(LabPmu *pmu, const LabBits *bits)
{
    return (bits->kind == LAB_SELECTOR || bits->kind == LAB_FILTER) &&
           ((pmu->quirks & MODEL_QUIRK_NEEDS_STOP) ||
            lab_flawed(pmu, MODEL_FLAW_SELECT_NEEDS_STOP, bits->at.n)) &&
           lab_counter_globally_enabled(pmu, bits->at.slice, bits->at.n);
}

bool lab_flaw_hides(LabPmu *pmu, const LabBits *bits)
{
    return (bits->kind == LAB_SELECTOR &&
            lab_flawed(pmu, MODEL_FLAW_SELECTOR_READS_ZERO, bits->at.n)) ||
           (bits->kind == LAB_FILTER &&
            lab_flawed(pmu, MODEL_FLAW_FILTER_READS_ZERO, bits->at.n));
}

/* The fields as they are, if anything will want to compare them afterwards. */
uint64_t *lab_flaws_before_write(LabPmu *pmu)
{
    return pmu->flaws || pmu->quirks ? lab_pmu_copy_state(pmu) : NULL;
}

static bool was_enabled(LabPmu *pmu, const uint64_t *before, LabPlace at)
{
    LabContext then = { .pmu = pmu, .at = at, .state = before };

    return pmu->counters[at.n].rules[LAB_RULE_ENABLED] &&
           lab_rules_hold(LAB_RULE_ENABLED, &then);
}

/*
 * A selector is also written when its register is written for the sake of
 * another counter or of the gate. That does not select an event.
 */
static bool selects_event(LabPmu *pmu, const LabBits *bits, bool shared,
                          const uint64_t *before)
{
    int entry = lab_field_entry(bits->field, bits->at);

    if (was_enabled(pmu, before, bits->at) &&
        !lab_counter_enabled(pmu, bits->at.slice, bits->at.n)) {
        return false;
    }
    return !shared || before[entry] != pmu->state[entry];
}

static void spoil_selection(LabPmu *pmu, const LabBits *bits)
{
    LabPlace at = bits->at;

    if (pmu->quirks & MODEL_QUIRK_SELECT_DISTURBS) {
        lab_counter_randomize(pmu, at.slice, at.n);
    }
    for (unsigned n = 0; n < pmu->slots; n++) {
        enum model_flaw flaw = n == at.n ? MODEL_FLAW_SELECT_CLEARS
                                         : MODEL_FLAW_SELECT_CLEARS_OTHERS;

        if (lab_flawed(pmu, flaw, at.n)) {
            *lab_pmu_count(pmu, at.slice, n) = 0;
        }
    }
    if (lab_flawed(pmu, MODEL_FLAW_SELECTOR_ALIAS, at.n)) {
        lab_field_store(pmu, bits->field, (LabPlace){ at.slice, at.n ^ 1 },
                        pmu->state[lab_field_entry(bits->field, at)]);
    }
}

/* Returns whether the write stopped this counter. */
static bool spoil_stop(LabPmu *pmu, LabPlace at, const uint64_t *before)
{
    LabCount *count = lab_count(pmu, at.slice, at.n);

    if (lab_counter_enabled(pmu, at.slice, at.n)) {
        g_clear_pointer(&count->stuck_state, g_free);
        return false;
    }
    if (!was_enabled(pmu, before, at)) {
        return false;
    }
    if (lab_flawed(pmu, MODEL_FLAW_STOP_CLEARS, at.n)) {
        count->value = 0;
    }
    if (lab_flawed(pmu, MODEL_FLAW_STUCK_GATE, at.n)) {
        g_free(count->stuck_state);
        count->stuck_state = g_memdup2(before,
                                       pmu->implemented->len * sizeof(*before));
    }
    return true;
}

void lab_flaws_after_write(LabPmu *pmu, const LabBits **written,
                           unsigned count, const uint64_t *before)
{
    bool shared = false, stopped = false;

    for (unsigned k = 0; k < count; k++) {
        shared |= written[k]->at.n != written[0]->at.n;
    }
    for (unsigned k = 0; k < count; k++) {
        if (written[k]->kind == LAB_SELECTOR &&
            selects_event(pmu, written[k], shared, before)) {
            spoil_selection(pmu, written[k]);
        }
    }
    for (unsigned k = 0; k < pmu->slices * pmu->slots; k++) {
        stopped |= spoil_stop(pmu, (LabPlace){ k / pmu->slots, k % pmu->slots },
                              before);
    }
    if (stopped && (pmu->quirks & MODEL_QUIRK_FORGETS) &&
        !lab_pmu_enabled_counters(pmu)) {
        lab_pmu_forget(pmu);
    }
}
