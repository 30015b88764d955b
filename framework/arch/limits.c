// SPDX-License-Identifier: GPL-2.0-only
/* What each CPU's ID registers promise */

#include <linux/bitfield.h>
#include <linux/percpu.h>

#include <asm/sysreg.h>

#include "hook.h"

#define DFR0_PMUVER	GENMASK_ULL(11, 8)
#define DFR0_PMSVER	GENMASK_ULL(35, 32)
#define PMUVER_V3P5	6
#define PMUVER_NOT_V3	15
#define PMMIR_THWIDTH	GENMASK_ULL(23, 20)
#define PMMIR_EDGE	GENMASK_ULL(27, 24)
#define PMBIDR_P	BIT(4)
#define PMSIDR_FNE	BIT(6)

/* All zero until the CPU has been seen online, and constant from then on. */
static DEFINE_PER_CPU(unsigned int [MPMU_NUM_FEATURES], limits);
static struct cpumask seen_cpus;

void mpmu_limits_read_this_cpu(void)
{
	unsigned int *limit = *this_cpu_ptr(&limits);
	u64 dfr0 = read_sysreg(id_aa64dfr0_el1);
	unsigned int pmuver = FIELD_GET(DFR0_PMUVER, dfr0);

	/*
	 * From PMUv3p5 on, no event is a chained pair of counters. The copy of
	 * PMMIR in struct arm_pmu is one CPU's, and can be left zero by Linux 6.1.
	 */
	if (pmuver >= PMUVER_V3P5 && pmuver != PMUVER_NOT_V3) {
		u64 pmmir = read_sysreg_s(SYS_PMMIR_EL1);

		limit[MPMU_THRESHOLD] = (BIT(FIELD_GET(PMMIR_THWIDTH, pmmir)) - 1) &
					FIELD_MAX(MPMU_PMEVTYPER_TH);
		limit[MPMU_EDGE] = !!(pmmir & PMMIR_EDGE);
	}

	/* PMSIDR traps if a higher exception level owns the profiling buffer. */
	if ((dfr0 & DFR0_PMSVER) && !(read_sysreg_s(SYS_PMBIDR_EL1) & PMBIDR_P))
		limit[MPMU_INVERTED_FILTER] = !!(read_sysreg_s(SYS_PMSIDR_EL1) & PMSIDR_FNE);

	/* A reader that overtakes the limits sees zeroes, and merely refuses an event. */
	cpumask_set_cpu(smp_processor_id(), &seen_cpus);
}

unsigned int mpmu_this_cpu_limit(enum mpmu_feature_id id)
{
	return this_cpu_read(limits[id]);
}

/* The least among the PMU's CPUs, so it can drop when one first comes online. */
unsigned int mpmu_hook_limit(const struct mpmu_hook *hook, enum mpmu_feature_id id)
{
	unsigned int least = UINT_MAX;
	int cpu;

	for_each_cpu_and(cpu, hook->cpus, &seen_cpus)
		least = min(least, per_cpu(limits[id], cpu));
	return least == UINT_MAX ? 0 : least;
}
