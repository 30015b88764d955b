/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * FEAT_PMUv3_TH and FEAT_PMUv3_EDGE
 *
 * The architecture applies the threshold to the amount V that an event adds in
 * each cycle. QEMU counts lazily, from running totals, so the rule is applied
 * to the events whose V is known for every cycle: those that repeat a
 * sequence, and instructions, of which a cycle retires one or none.
 */

#include "qemu/osdep.h"
#include "qemu/log.h"
#include "qemu/timer.h"
#include "profiling-state.h"

FIELD(PMMIR, THWIDTH, 20, 4)
FIELD(PMMIR, EDGE, 24, 4)
FIELD(PMEVTYPER, EVENT, 0, 16)
FIELD(PMEVTYPER, TH, 32, 12)
FIELD(PMEVTYPER, TE, 60, 1)
FIELD(PMEVTYPER, TC, 61, 3)

#define EVENT_SW_INCR       0x00
#define EVENT_INSTRUCTIONS  0x08
#define EVENT_CYCLES        0x11

#define PERIOD 16

static const uint8_t pattern[PERIOD] = {
    0, 0, 1, 2, 2, 3, 5, 0, 2, 4, 4, 1, 0, 7, 1, 2
};

/* A cycle is a nanosecond of virtual time */
static uint64_t current_cycle(void)
{
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static bool condition(uint64_t typer, unsigned int v)
{
    unsigned int th = FIELD_EX64(typer, PMEVTYPER, TH);

    switch (FIELD_EX64(typer, PMEVTYPER, TC) >> 1) {
    case 0:
        return v != th;
    case 1:
        return v == th;
    case 2:
        return v >= th;
    default:
        return v < th;
    }
}

/* What the counter adds in a cycle of value @v that follows one of @before */
static unsigned int step(uint64_t typer, unsigned int before, unsigned int v)
{
    unsigned int tc = FIELD_EX64(typer, PMEVTYPER, TC);
    bool now = condition(typer, v);

    if (!FIELD_EX64(typer, PMEVTYPER, TE)) {
        return !now ? 0 : tc & 1 ? 1 : v;
    }
    if (now == condition(typer, before)) {
        return 0;
    }
    /* TC 2 and 6 count both directions; 0 and 4 are reserved */
    return tc & 1 ? now : !!(tc & 2);
}

static unsigned int periodic_value(uint64_t typer, uint64_t cycle)
{
    switch (FIELD_EX64(typer, PMEVTYPER, EVENT)) {
    case ARM_PATTERN_EVENT:
        return pattern[cycle % PERIOD];
    case EVENT_CYCLES:
        return 1;
    default:
        return 0; /* TCG never stalls */
    }
}

static unsigned int periodic_step(uint64_t typer, uint64_t cycle)
{
    return step(typer, periodic_value(typer, cycle - 1),
                periodic_value(typer, cycle));
}

static unsigned int prefix_sum(uint64_t typer, unsigned int cycles)
{
    unsigned int sum = 0;

    while (cycles--) {
        sum += periodic_step(typer, cycles);
    }
    return sum;
}

/* Whether QEMU's own total is the answer. PMSWINC goes round the threshold */
static bool is_plain(uint64_t typer)
{
    unsigned int event = FIELD_EX64(typer, PMEVTYPER, EVENT);

    return event == EVENT_SW_INCR ||
           (!(typer >> 32) && event != ARM_PATTERN_EVENT);
}

uint64_t arm_threshold_total(uint64_t typer, uint64_t total)
{
    uint64_t cycles;

    if (is_plain(typer)) {
        return total;
    }
    cycles = current_cycle();
    if (FIELD_EX64(typer, PMEVTYPER, EVENT) == EVENT_INSTRUCTIONS) {
        return step(typer, 1, 1) * total + step(typer, 0, 0) * (cycles - total);
    }
    return cycles / PERIOD * prefix_sum(typer, PERIOD) +
           prefix_sum(typer, cycles % PERIOD);
}

static int64_t periodic_overflow_ns(uint64_t typer, uint64_t room)
{
    unsigned int per_period = prefix_sum(typer, PERIOD);
    uint64_t cycle = current_cycle();
    int64_t ns;

    if (!per_period || room / per_period >= INT64_MAX / PERIOD) {
        return -1;
    }
    ns = room / per_period * PERIOD;
    for (int left = room % per_period; left >= 0; ns++) {
        left -= periodic_step(typer, cycle++);
    }
    return ns;
}

int64_t arm_threshold_overflow_ns(CPUARMState *env, int counter, uint64_t room,
                                  int64_t plain_ns)
{
    uint64_t typer = env->cp15.c14_pmevtyper[counter];

    if (is_plain(typer)) {
        /*
         * QEMU aims one count short and arms no timer for the last one, which
         * loses the interrupt when -icount makes that timer punctual.
         */
        return !plain_ns && arm_pattern_supported(env) ? 1 : plain_ns;
    }
    if (FIELD_EX64(typer, PMEVTYPER, EVENT) == EVENT_INSTRUCTIONS) {
        bool advances = step(typer, 1, 1) || step(typer, 0, 0);

        return advances && room < INT64_MAX ? room + 1 : -1;
    }
    return periodic_overflow_ns(typer, room);
}

uint64_t arm_threshold_fields(CPUARMState *env, int counter, uint64_t value)
{
    const unsigned int *option = env_archcpu(env)->profiling->option;
    unsigned int event = FIELD_EX64(value, PMEVTYPER, EVENT);
    unsigned int width = option[OPTION_THRESHOLD_WIDTH];

    if (!width) {
        return 0;
    }
    if (!is_a64(env)) {
        value = env->cp15.c14_pmevtyper[counter];
    }
    value &= MAKE_64BIT_MASK(R_PMEVTYPER_TH_SHIFT, width) |
             R_PMEVTYPER_TC_MASK |
             (option[OPTION_EDGE] ? R_PMEVTYPER_TE_MASK : 0);

    if ((event == EVENT_SW_INCR && value) ||
        (event == EVENT_INSTRUCTIONS && FIELD_EX64(value, PMEVTYPER, TE))) {
        qemu_log_mask(LOG_UNIMP, "PMU: no such mode on event 0x%x\n", event);
    }
    return value;
}

uint64_t arm_threshold_pmmir(ARMCPU *cpu)
{
    const unsigned int *option = cpu->profiling->option;

    return option[OPTION_THRESHOLD_WIDTH] << R_PMMIR_THWIDTH_SHIFT |
           option[OPTION_EDGE] << R_PMMIR_EDGE_SHIFT;
}

/* Any width, even 0, brings the event: QEMU has one event map for all CPUs */
bool arm_pattern_supported(CPUARMState *env)
{
    return env_archcpu(env)->profiling->option_text[OPTION_THRESHOLD_WIDTH];
}
