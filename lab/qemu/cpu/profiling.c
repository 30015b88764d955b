/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The CPU properties that switch on event thresholds and SPE
 *
 * Each holds the value of an ID register field. A list, as in
 * pmu-threshold-width=12:4, gives one value a CPU; the last one repeats.
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "qemu/cutils.h"
#include "profiling-state.h"

static const struct {
    const char *name;
    unsigned int max;
} options[NUM_OPTIONS] = {
    [OPTION_THRESHOLD_WIDTH] = { "pmu-threshold-width", 12 },
    [OPTION_EDGE] = { "pmu-edge", 1 },
    [OPTION_SPE_VERSION] = { "spe-version", 3 },
};

static void set_option(Object *obj, Visitor *v, const char *name, void *opaque,
                       Error **errp)
{
    char **text = opaque;

    g_clear_pointer(text, g_free);
    visit_type_str(v, name, text, errp);
}

void arm_profiling_init(ARMCPU *cpu)
{
    cpu->profiling = g_new0(ARMProfiling, 1);
    for (int i = 0; i < NUM_OPTIONS; i++) {
        object_property_add(OBJECT(cpu), options[i].name, "str", NULL,
                            set_option, NULL, &cpu->profiling->option_text[i]);
    }
}

static bool parse_option(ARMCPU *cpu, ARMProfilingOption i, Error **errp)
{
    ARMProfiling *p = cpu->profiling;
    g_auto(GStrv) values = g_strsplit(p->option_text[i] ?: "0", ":", 0);
    int last = (int)g_strv_length(values) - 1;

    if (last < 0 ||
        qemu_strtoui(values[MIN(CPU(cpu)->cpu_index, last)], NULL, 10,
                     &p->option[i]) ||
        p->option[i] > options[i].max) {
        error_setg(errp, "%s=%s: expected values from 0 to %u, joined by ':'",
                   options[i].name, p->option_text[i], options[i].max);
        return false;
    }
    if (last > 0) {
        /* A cluster shares translated code, with its ID registers built in */
        CPU(cpu)->cluster_index = CPU(cpu)->cpu_index;
    }
    return true;
}

bool arm_profiling_realize(ARMCPU *cpu, Error **errp)
{
    ARMProfiling *p = cpu->profiling;

    if (!p) {
        return true;
    }
    for (int i = 0; i < NUM_OPTIONS; i++) {
        if (!parse_option(cpu, i, errp)) {
            return false;
        }
    }
    if (p->option[OPTION_EDGE] && !p->option[OPTION_THRESHOLD_WIDTH]) {
        error_setg(errp, "pmu-edge needs a pmu-threshold-width");
        return false;
    }
    if (p->option[OPTION_THRESHOLD_WIDTH] &&
        !cpu_isar_feature(aa64_pmuv3p5, cpu)) {
        error_setg(errp, "pmu-threshold-width needs PMUv3p5, as in -cpu max");
        return false;
    }
    return !p->option[OPTION_SPE_VERSION] || arm_spe_realize(cpu, errp);
}
