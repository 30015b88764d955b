/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPU's model, as perf's mapfile.csv and strcmp_cpuid_str() name it. */
#ifndef CPUID_H
#define CPUID_H

#include <stdbool.h>

/* "0x00000000410fd493" or "GenuineIntel-6-AD-1"; "" if unknown. PERF_CPUID overrides it. */
const char *cpu_id(void);

/*
 * On arm64 @pattern is a MIDR, which stands for its part in that revision and in all later ones.
 * On x86 it is a regular expression, which may leave the stepping out.
 */
bool cpu_id_matches(const char *pattern);

#endif
