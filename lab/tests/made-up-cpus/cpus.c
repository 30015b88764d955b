// SPDX-License-Identifier: GPL-2.0-only
/* HiSilicon's table, for which parameters stand in for the CPUs' ID registers. */
#include "mmio_pmu.h"

static unsigned long mpidr_of[4];
module_param_array_named(mpidr, mpidr_of, ulong, NULL, 0);
MODULE_PARM_DESC(mpidr, "MPIDR_EL1 of each CPU");

static unsigned int part;
module_param(part, uint, 0);
MODULE_PARM_DESC(part, "The part number in MIDR_EL1");

#define read_cpuid_mpidr() mpidr_of[smp_processor_id()]
#define read_cpuid_part_number() part

#include "hisi.c"
