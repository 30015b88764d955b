/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The instruction meter, which divides up what -icount counts.
 *
 * While it runs, the kernel's blocks of code are not chained, so that it sees
 * each. A block ends at every branch and every change of the interrupt mask.
 * Under -icount one thread runs all CPUs, so nothing here needs a lock.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "sysemu/cpu-timers.h"
#include "pmu/internal.h"
#include "meter.h"

#define LINK_REGISTER 30
#define BARRIER_MASK 0xfffff09f
#define BARRIER 0xd503309f

typedef struct MeterCpu {
    uint64_t driver_return;     /* 0 unless a call to the driver is under way */
    uint64_t masked;            /* instructions since interrupts went off */
    bool masked_driver;         /* some of those were the driver's */
} MeterCpu;

typedef struct MeterBlock {
    CPUState *cs;
    MeterCpu *cpu;              /* NULL in user space */
    uint64_t pc;
    bool masked;
    int64_t start;
} MeterBlock;

bool lab_meter_running;

static uint64_t driver_start, driver_end;
static struct model_meter totals;
static GHashTable *profile;     /* instructions by the address of their block */
static MeterCpu *meter_cpus;
static MeterBlock running;

static bool is_driver(uint64_t pc)
{
    return pc >= driver_start && pc < driver_end;
}

static unsigned int count_barriers(const MeterBlock *block, uint64_t count)
{
    unsigned int barriers = 0;
    uint32_t code;

    for (uint64_t i = 0; i < count; i++) {
        if (!cpu_memory_rw_debug(block->cs, block->pc + i * sizeof(code), &code,
                                 sizeof(code), false)) {
            barriers += (le32_to_cpu(code) & BARRIER_MASK) == BARRIER;
        }
    }
    return barriers;
}

static void charge(const MeterBlock *block, uint64_t count)
{
    MeterCpu *cpu = block->cpu;
    void *key = GSIZE_TO_POINTER(block->pc);

    g_hash_table_insert(profile, key,
                        g_hash_table_lookup(profile, key) + count);
    totals.kernel += count;
    if (is_driver(block->pc)) {
        totals.driver += count;
        totals.barriers += count_barriers(block, count);
    }
    totals.driver_and_callees += cpu->driver_return ? count : 0;
    if (block->masked) {
        cpu->masked += count;
        cpu->masked_driver |= is_driver(block->pc);
    }
    if (cpu->masked_driver) {
        totals.longest_masked = MAX(totals.longest_masked, cpu->masked);
    }
}

bool lab_meter_watches(CPUState *cs)
{
    return arm_current_el(cs->env_ptr) > 0;
}

void lab_meter_block(CPUState *cs, uint64_t pc)
{
    CPUARMState *env = cs->env_ptr;
    MeterCpu *cpu = &meter_cpus[cs->cpu_index];
    int64_t now = icount_get_raw();

    /* Only now is it known how far the previous block got. */
    if (running.cpu) {
        charge(&running, now - running.start);
    }
    running = (MeterBlock){
        .cs = cs,
        .cpu = lab_meter_watches(cs) ? cpu : NULL,
        .pc = pc,
        .masked = env->daif & PSTATE_I,
        .start = now,
    };

    if (!running.masked) {
        cpu->masked = 0;
        cpu->masked_driver = false;
    }
    if (pc == cpu->driver_return) {
        cpu->driver_return = 0;
    } else if (!cpu->driver_return && is_driver(pc)) {
        cpu->driver_return = env->xregs[LINK_REGISTER];
        totals.driver_calls++;
    }
}

bool lab_meter_start(uint64_t start, uint64_t end)
{
    CPUState *cs;
    int count = 0;

    if (!icount_enabled()) {
        return false;
    }
    CPU_FOREACH(cs) {
        count = MAX(count, cs->cpu_index + 1);
    }
    g_free(meter_cpus);
    meter_cpus = g_new0(MeterCpu, count);
    g_clear_pointer(&profile, g_hash_table_destroy);
    profile = g_hash_table_new(NULL, NULL);
    driver_start = start;
    driver_end = end;
    totals = (struct model_meter){ };
    running = (MeterBlock){ };
    lab_meter_running = true;
    return true;
}

bool lab_meter_stop(struct model_meter *result)
{
    bool was_running = lab_meter_running;

    lab_meter_running = false;
    *result = totals;
    return was_running;
}

uint64_t lab_meter_profile(uint64_t start, uint64_t end)
{
    GHashTableIter blocks;
    void *pc, *count;
    uint64_t sum = 0;

    if (!profile) {
        return 0;
    }
    g_hash_table_iter_init(&blocks, profile);
    while (g_hash_table_iter_next(&blocks, &pc, &count)) {
        if (GPOINTER_TO_SIZE(pc) >= start && GPOINTER_TO_SIZE(pc) < end) {
            sum += GPOINTER_TO_SIZE(count);
        }
    }
    return sum;
}
